use twox_hash::XxHash3_64;

use crate::engine::prelude::*;
use crate::formats::agent::model::{Manifest, ManifestKind, component_paths, is_about_folder};
use crate::formats::plugin::index::{Catalogue, File, Listing};
use crate::formats::plugin::shape::is_well_formed;
use crate::syntax::frontmatter;

pub static RULE: Rule = Rule {
    id: "plugin/unloaded-component",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A plugin holds an agent, command, skill or hooks file that it does not load.",
    why: "Claude Code looks for components beside `.claude-plugin`, not inside it. And `agents` or \
          `commands` in `plugin.json` replaces the folder of that name, so a file that the key \
          leaves out is not loaded. A `plugin.json` is read only inside `.claude-plugin`, so the \
          hooks and servers of one beside it are lost.",
    silent: "A path in a manifest, or a link, reaches the file, or an exact copy of it is \
          loaded. A file that is left out has no `description`. The key is an empty list, which turns the folder off.",
    bad: r#"-- .claude-plugin/plugin.json --
{"name": "press"}
-- .claude-plugin/commands/proofread.md --
Proofread the chapter.
"#,
    good: "\
-- .claude-plugin/commands/proofread.md --
-- commands/proofread.md --
Proofread the chapter.
",
};

pub fn check(catalogue: &Catalogue<'_>, report: &mut Report<'_>) {
    for (component, noun) in catalogue.misplaced() {
        let file = component.file;
        let place = match noun {
            "hooks file" => path::join(component.folder(), "hooks/hooks.json"),
            _ => file.path.replacen(".claude-plugin/", "", 1),
        };
        let digest = |file: &str| catalogue.project.derive(file, Digest::of);
        let help = match digest(&place).filter(|_| catalogue.is_loaded(&place)) {
            None => format!("move it to {}", code(place)),
            copy if copy == digest(&file.path) => continue,
            Some(_) => format!("merge it into {}, which differs and is loaded", code(place)),
        };
        let message = format!(
            "Claude Code does not load this {noun}: it does not look inside `.claude-plugin`"
        );
        report.add(file.first_line(), message).subject("file").help(help);
    }
    for marketplace in catalogue.manifests(ManifestKind::Marketplace) {
        for listing in marketplace.listings() {
            check_loose_manifest(catalogue, &listing, report);
        }
    }
    for manifest in catalogue.manifests(ManifestKind::Plugin) {
        for key in ["agents", "commands"] {
            check_omissions(catalogue, manifest, key, report);
        }
    }
}

#[derive(PartialEq)]
struct Digest(u64);

impl Digest {
    fn of(text: &str) -> Self {
        Self(XxHash3_64::oneshot(text.as_bytes()))
    }
}

/// Other hosts read a `plugin.json` in the plugin's folder, so only what is lost is reported.
fn check_loose_manifest(catalogue: &Catalogue<'_>, entry: &Listing<'_>, report: &mut Report<'_>) {
    let (Some(folder), Some(source)) = (&entry.folder, entry.node.get("source")) else { return };
    if catalogue.manifest_in(folder).is_some() {
        return;
    }
    let loose = path::join(folder, "plugin.json");
    let Some(manifest) = catalogue.project.derive(&loose, Manifest::parse) else { return };
    let is_lost = |key: &&str| {
        entry.node.get(key).is_none()
            && manifest.root.get(key).is_some_and(|it| !it.entries().is_empty())
    };
    let lost: Vec<&str> = ["hooks", "mcpServers"].into_iter().filter(is_lost).collect();
    if !lost.is_empty() {
        let message = format!(
            "Claude Code does not read {}, so this plugin loses its {}",
            code(&loose),
            prose::all_of(&lost)
        );
        let place = path::join(folder, ManifestKind::Plugin.path());
        report
            .add(entry.file.at(source.get("path").unwrap_or(source).span), message)
            .help(format!("move it to {}", code(place)));
    }
}

struct IsDescribed(bool);

fn check_omissions(
    catalogue: &Catalogue<'_>,
    manifest: File<'_>,
    key: &str,
    report: &mut Report<'_>,
) {
    let (project, root) = (catalogue.project, &manifest.model.manifest.root);
    let Some(entry) = root.entry(key) else { return };
    let listed = component_paths(root, key);
    // A path that is refused, or a glob, is reported as that.
    let is_sound = |it: &str| is_well_formed(key, it) && !it.contains('*');
    if listed.is_empty() || !listed.iter().filter_map(|it| it.as_str()).all(is_sound) {
        return;
    }
    let is_described = |file: &str| project.derive(file, has_description).is_some_and(|it| it.0);
    let folder = path::join(manifest.folder(), key);
    let pages = project
        .tree()
        .files_below(&folder)
        .filter(|it| path::is_markdown(it) && !is_about_folder(it));
    let omitted: Vec<&str> = pages
        .filter(|it| !catalogue.is_loaded(it) && is_described(it))
        .filter_map(|it| path::below(it, manifest.folder()))
        .collect();
    if !omitted.is_empty() {
        let message = format!(
            "`{key}` replaces the folder of that name, so Claude Code does not load {}",
            prose::all_of(&omitted)
        );
        report
            .add(manifest.file.at(entry.key.span), message)
            .parts(omitted)
            .help("list what is left out, or remove the key to load the whole folder");
    }
}

fn has_description(text: &str) -> IsDescribed {
    let block = frontmatter::find(text).ok().flatten().map_or("", |it| &text[it.inner]);
    IsDescribed(frontmatter::key_lines(block).any(|(key, _)| key == "description"))
}
