//! Editing `plugin.json` and `marketplace.json`.

use super::index::{Catalogue, File};
use super::model::Role;
use super::shape::COMPONENTS;
use crate::engine::ide_prelude::*;
use crate::files::Place;
use crate::formats::agent::model::{ManifestKind, SKILL_FILE, component_paths, is_about_folder};
use crate::schema::{Key, Schema};

static PLUGIN: Schema = Schema::embedded(include_str!("../../../../schemas/plugin.json"));
static MARKETPLACE: Schema = Schema::embedded(include_str!("../../../../schemas/marketplace.json"));

const NEW_PLUGIN: &str = r#"{
  "name": "{name}",
  "description": "«TODO what the plugin adds»",
  "author": { "name": "«TODO a person or a team»" }
}
"#;

const NEW_MARKETPLACE: &str = r#"{
  "name": "{name}",
  "owner": { "name": "«TODO a person or a team»" },
  "plugins": [
    {
      "name": "«TODO the name of a plugin»",
      "source": "./«TODO its folder»"
    }
  ]
}
"#;

pub(super) fn skeleton(role: Role, file: &str) -> Option<Skeleton> {
    let name = name_by_folder(file).unwrap_or("«TODO its name»");
    match role {
        Role::Manifest(ManifestKind::Plugin) => Some(Skeleton::new("plugin", NEW_PLUGIN, name)),
        Role::Manifest(_) => Some(Skeleton::new("marketplace", NEW_MARKETPLACE, name)),
        Role::Misplaced(_) => None,
    }
}

/// At the project's root there is none.
fn name_by_folder(manifest: &str) -> Option<&str> {
    Some(path::name(ManifestKind::of(manifest)?.1)).filter(|it| !it.is_empty())
}

impl Assist for Catalogue<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        if !search.wants(&SymbolKind::FILE) {
            return found;
        }
        for listing in self.listings().filter(|it| search.covers(&it.file.path)) {
            let Some(folder) = &listing.folder else { continue };
            let source = listing.node.get("source");
            found.extend(source.and_then(|it| self.mention(listing.file, it, folder)));
            for node in COMPONENTS.iter().flat_map(|key| component_paths(listing.node, key)) {
                let target = node.as_str().and_then(|it| path::resolve(folder, it));
                found.extend(target.and_then(|it| self.mention(listing.file, node, &it)));
            }
        }
        found
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        let (cursor, schema) = cursor_in(file.spec()?, offset)?;
        cursor.schema_hover(schema)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        let Some(file) = file.spec() else { return Vec::new() };
        let Some((cursor, schema)) = cursor_in(file, offset) else { return Vec::new() };
        let mut offered = cursor.schema_completions(schema, |_| true);
        if cursor.is_value_of(&["name"]) {
            offered.extend(name_by_folder(&file.file.path).map(|it| cursor.name(Icon::Module, it)));
        }
        if cursor.slot != Slot::Key {
            let paths = self.paths_for(file, &cursor).into_iter();
            offered.extend(paths.map(|it| cursor.name(Icon::File, &format!("./{it}"))));
        }
        offered
    }
}

impl<'p> Catalogue<'p> {
    fn mention(&self, file: &Document, node: &Node, target: &str) -> Option<Mention<'p>> {
        let (tree, written) = (self.project.tree(), Excerpt::whole(node)?);
        let path = written.part(file.text(), written.text.trim_end_matches('/'));
        let mut mention = Mention::of_file(tree, target, file.at(path.span));
        // An editor cannot go to a folder.
        let mut entrances =
            [SKILL_FILE, ManifestKind::Plugin.path()].map(|it| path::join(target, it)).into_iter();
        let entrance = entrances.find(|it| tree.exists(it));
        let first = || tree.files_below(target).next().map(|it| it.to_string());
        mention.target = entrance.or_else(first).map(|it| Place::top_of(&it));
        tree.exists(target).then_some(mention)
    }

    /// The paths that the value at `cursor` could have, without their `./`.
    fn paths_for(&self, file: File<'_>, cursor: &Cursor<'_>) -> Vec<&'p str> {
        let (folder, key) = match (&*cursor.keys, cursor.sibling_value("source")) {
            ([key], _) | (["plugins", key @ "source"], _) => (file.folder().to_owned(), *key),
            (["plugins", key], Some(source)) => {
                (path::resolve(file.folder(), source).unwrap_or_default(), *key)
            }
            _ => return Vec::new(),
        };
        let files = self.project.tree().files_below(&folder);
        let paths = files.filter_map(|it| path::below(it, &folder)).filter_map(|file| {
            let is_page = path::is_markdown(file) && !is_about_folder(file);
            match key {
                "source" => {
                    ManifestKind::of(file).filter(|it| it.0 == ManifestKind::Plugin).map(|it| it.1)
                }
                "skills" if path::name(file) == SKILL_FILE => Some(path::parent(file)),
                "agents" | "commands" if is_page && path::parent(file).contains(key) => Some(file),
                "hooks" if file.ends_with(".json") && file.contains("hook") => Some(file),
                "mcpServers" if file.ends_with(".json") && file.contains("mcp") => Some(file),
                _ => None,
            }
        });
        paths.unique().collect()
    }
}

fn cursor_in(file: File<'_>, offset: usize) -> Option<(Cursor<'_>, &'static Key)> {
    let text = file.file.text();
    let cursor = Cursor::in_json(text, Span::new(0, text.len()), offset)?;
    match file.role {
        Role::Manifest(ManifestKind::Plugin) => Some((cursor, PLUGIN.root())),
        Role::Manifest(ManifestKind::Marketplace) => Some((cursor, MARKETPLACE.root())),
        Role::Misplaced(_) => None,
    }
}
