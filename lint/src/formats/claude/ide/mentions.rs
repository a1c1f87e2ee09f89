//! Where settings, hooks and servers name an agent, a skill, a server or a file.

use super::patterns;
use crate::engine::ide_prelude::*;
use crate::formats::agent::index::Lookup;
use crate::formats::agent::model::is_plain_name;
use crate::formats::agent::{AGENT, SKILL};
use crate::formats::claude::index::{Declared, NameUse, Wiring};
use crate::formats::claude::model::{excerpt, tool_prefix};

const SERVER: SymbolKind = SymbolKind::new("MCP server");

pub(super) fn find<'a>(wiring: &'a Wiring<'_>, search: Search<'_>) -> Vec<Mention<'a>> {
    let mut found = Vec::new();
    if search.wants(&AGENT) || search.wants(&SKILL) {
        let uses = wiring.names_in_matchers().into_iter().chain(wiring.names_in_settings());
        found.extend(
            uses.filter(|it| search.covers(&it.site.file.path))
                .filter_map(|it| of_name(wiring, &it)),
        );
    }
    if search.wants(&SERVER) || matches!(search, Search::Listed) {
        found.extend(of_servers(wiring));
    }
    if search.wants(&SymbolKind::FILE) {
        found.extend(of_files(wiring));
    }
    found
}

fn of_name<'a>(wiring: &Wiring<'_>, usage: &NameUse<'a>) -> Option<Mention<'a>> {
    let NameUse { site, kind, written } = *usage;
    let Lookup::Found(item) = wiring.look_up(site, kind, written.text) else { return None };
    // No rename changes the prefix of a plugin or subfolder.
    let bare = excerpt(site.file.text(), written.node, written.text.rsplit(':').next()?);
    let mention = Mention::in_scalar(item.symbol(), &site.file.path, bare);
    Some(Mention { name: bare.text.into(), reach: Some(written.span), ..mention })
}

fn symbol(declared: &Declared<'_>) -> Symbol {
    SERVER.symbol(&declared.site.file.real, declared.server.name())
}

fn of_servers<'a>(wiring: &'a Wiring<'_>) -> Vec<Mention<'a>> {
    let Some(directory) = wiring.server_directory() else { return Vec::new() };
    let mut found = Vec::new();
    for (site, server) in wiring.all_servers() {
        let Some(key) = Excerpt::whole(&server.entry.key) else { continue };
        let symbol = SERVER.symbol(&site.file.real, server.name());
        let mention = Mention::in_scalar(symbol, &site.file.path, key);
        found.push(Mention { can_rename: true, ..mention.listed_as(Icon::Module, server.name()) });
    }
    for usage in wiring.server_uses() {
        let Some(declared) = directory.resolve(&usage) else { continue };
        let (file, written) = (usage.site.file, usage.written);
        // What comes before it is the plugin's name.
        let own_length = tool_prefix(None, declared.server.name()).len();
        let own = if usage.is_key {
            written.text
        } else {
            &written.text[written.text.len() - own_length..]
        };
        let mention = Mention::in_scalar(
            symbol(declared),
            &file.path,
            excerpt(file.text(), written.node, own),
        );
        found.push(Mention { reach: Some(written.span), ..mention });
    }
    found
}

fn of_files<'a>(wiring: &'a Wiring<'_>) -> Vec<Mention<'a>> {
    let (tree, mut found) = (wiring.project.tree(), Vec::new());
    for script in &wiring.scripts {
        let (file, usage) = (script.site.file, &script.usage);
        let Some((target, span)) = script.found().zip(usage.path_span(file.text())) else {
            continue;
        };
        let mention = Mention::of_file(tree, target, file.at(span));
        found.push(Mention { reach: Some(usage.span(file.text())), can_rename: true, ..mention });
    }
    for (site, settings) in wiring.settings() {
        let Some(style) = settings.root.get("outputStyle").and_then(Excerpt::whole) else {
            continue;
        };
        let styles = wiring.output_styles(site.root.unwrap_or_default());
        if let Some((_, file)) = styles.iter().find(|(name, _)| name == style.text) {
            found.push(Mention::of_file(tree, file, site.file.at(style.span)));
        }
    }
    found
}

pub(super) fn rename(wiring: &Wiring<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    let Rename { symbol, old, new, .. } = *rename;
    let may_name_it = [AGENT, SKILL, SERVER].contains(&symbol.kind);
    if let Some(broken) = wiring.files.iter().find(|it| may_name_it && it.file.is_broken()) {
        rename.warn(format!(
            "{} does not parse, so it may keep the old name.",
            code(&broken.file.path)
        ));
    }
    if let Some(target) = wiring.agents.renamed(rename) {
        patterns::check_name(wiring, target, rename)?;
    } else if symbol.kind == SERVER {
        if new.is_empty() || new.contains("__") || tool_prefix(None, new) != new {
            return Err("Use letters, digits, `-` and single `_`.".to_owned());
        }
        let mut neighbours =
            wiring.all_servers().filter(|(site, _)| site.file.real == symbol.owner);
        if neighbours.any(|(_, server)| server.name() == new) {
            return Err(format!("{} has a server of that name already.", code(&symbol.owner)));
        }
        patterns::check_server(wiring, rename)?;
        rename.warn(format!("Prose and scripts that say {} are not changed.", code(old)));
    } else if symbol.kind == SymbolKind::FILE
        && wiring.scripts.iter().any(|it| it.found() == Some(old))
    {
        let (folder, name) = (path::parent(old), path::name(new));
        if !is_plain_name(name) || name != new && path::parent(new) != folder {
            return Err(
                "Change only the file's name, to letters, digits, `-`, `_` and `.`.".to_owned()
            );
        }
        rename.change.moves.push((old.into(), path::join(folder, name).into()));
    }
    Ok(())
}
