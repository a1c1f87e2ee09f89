//! Where a workflow names gates, agents and files, and what it asks of an agent's new name.

use crate::engine::ide_prelude::*;
use crate::files::Tree;
use crate::formats::agent::AGENT;
use crate::formats::agent::model::is_plain_name;
use crate::formats::gate::index::{Agent, Root};
use crate::near::squashed;

const GATE: SymbolKind = SymbolKind::new("gate");

pub fn mentions<'r>(tree: &Tree, root: &'r Root<'_>, search: Search<'_>) -> Vec<Mention<'r>> {
    let (mut found, mut reached) = (Vec::new(), FxHashMap::default());
    // Looking up every name would compare each with each agent.
    let may_be_sought = |name: &str| match search {
        Search::Of(symbol) => squashed(name) == squashed(&symbol.name),
        _ => true,
    };
    for file in root.files.iter().chain(&root.guide).filter(|it| search.covers(&it.document.path)) {
        let document = file.document;
        for id in file.gates.iter().filter_map(|it| it.attributes.literal("id")) {
            let mention = Mention::new(GATE.symbol(&document.real, id.value), document.at(id.span));
            found.push(mention.listed_as(Icon::Event, id.value));
        }
        // In a source tree, no other format may know that this is an agent.
        if let Some(agent) = file.as_agent()
            && let Some(name) = agent.profile.name_node.as_ref().and_then(Excerpt::whole)
        {
            let mention = Mention::in_scalar(symbol_of(agent), &document.path, name);
            found.push(Mention { can_rename: true, ..mention.defining() });
        }
        if search.wants(&AGENT) {
            for name in file.consultations.iter().filter(|it| may_be_sought(it)) {
                let agent = *reached.entry(name.as_str()).or_insert_with(|| root.agent(name));
                found.extend(agent.map(|it| Mention::new(symbol_of(it), document.at(name.span))));
            }
        }
        if search.wants(&SymbolKind::FILE) {
            let links = root.links(file);
            found.extend(
                links.map(|it| Mention::of_file(tree, &it.target, document.at(it.written.span))),
            );
        }
    }
    found
}

fn symbol_of(agent: Agent<'_, '_>) -> Symbol {
    AGENT.symbol(&agent.file.document.real, agent.name())
}

pub fn rename(root: &Root<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    let Rename { symbol, new, .. } = *rename;
    let Some(agent) = root.agents().find(|it| symbol_of(*it) == *symbol) else { return Ok(()) };
    if !is_plain_name(new) {
        return Err("An agent's name is one word of letters, digits, `-`, `_` and `.`.".to_owned());
    }
    if let Some(other) = root.agents().find(|it| it.answers_to(new) && symbol_of(*it) != *symbol) {
        return Err(format!("A consultation of {} would reach {}.", code(new), code(other.name())));
    }
    let mut folders = root.files.iter().filter_map(|it| it.specific?.split_once('/'));
    if folders.any(|(folder, _)| agent.answers_to(folder)) {
        let folder = code(root.specific_folder());
        rename.warn(format!("The agent's folder in {folder} keeps its name."));
    }
    Ok(())
}
