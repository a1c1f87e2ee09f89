//! What a name refers to, and renaming an agent.

use crate::engine::{Change, Icon, Symbol, rewrite};
use crate::files::Place;
use crate::formats::agent::model::is_plain_name;
use crate::formats::gate::index::{Agent, File, Gates, Root};
use crate::prose::code;
use crate::span::Span;
use crate::syntax::{Node, edit};

pub fn at(root: &Root<'_>, file: &File<'_>, offset: usize) -> Option<Symbol> {
    let here = |span| file.document.at(span);
    if let Some(name) = file.consultations.iter().find(|name| name.span.touches(offset)) {
        return agent(root, root.agent(name)?, here(name.span));
    }
    // With its quotes: that is where the `agent/` format says an agent is defined.
    let is_here = |name: &Node| name.span.touches(offset);
    if let Some(it) = file.as_agent().filter(|it| it.profile.name_node.iter().any(is_here)) {
        return agent(root, it, here(name_span(it)?));
    }
    let link = root.links(file).find(|link| link.written.span.touches(offset))?;
    let others = root.all_links().filter(|(_, other)| other.target == link.target);
    let definition = Place::top_of(&link.target);
    Some(Symbol {
        definitions: root.leads_to_file(&link).then_some(definition).into_iter().collect(),
        references: others.map(|(file, other)| file.document.at(other.written.span)).collect(),
        ..Symbol::new(Icon::File, link.written.value, here(link.written.span))
    })
}

fn name_span(agent: Agent<'_, '_>) -> Option<Span> {
    let node = agent.profile.name_node.as_ref()?;
    // Without its quotes.
    let quote = usize::from(node.span.len() == agent.name().len() + 2);
    Some(Span::new(node.span.start + quote, node.span.end - quote))
}

fn agent(root: &Root<'_>, agent: Agent<'_, '_>, at: Place) -> Option<Symbol> {
    let is_namesake =
        |name: &str| name != agent.name() && root.agents().any(|it| it.name() == name);
    let calls =
        root.consultations().filter(|(_, name)| agent.answers_to(name) && !is_namesake(name));
    Some(Symbol {
        definitions: vec![agent.file.document.at(name_span(agent)?)],
        references: calls.map(|(file, name)| file.document.at(name.span)).collect(),
        can_rename: true,
        ..Symbol::new(Icon::Class, agent.name(), at)
    })
}

pub fn rename(index: &Gates<'_>, symbol: &Symbol, new_name: &str) -> Result<Change, String> {
    let refusal = || symbol.cannot_be_renamed();
    let definition =
        symbol.definitions.first().filter(|_| symbol.can_rename).ok_or_else(refusal)?;
    let (root, file) = index.find(&definition.path).ok_or_else(refusal)?;
    let agent = file.as_agent().ok_or_else(refusal)?;
    if !is_plain_name(new_name) {
        return Err("An agent's name is one word of letters, digits, `-`, `_` and `.`.".to_owned());
    }
    let is_other = |other: &Agent<'_, '_>| other.file.document.real != file.document.real;
    if let Some(other) = root.agents().filter(is_other).find(|it| it.answers_to(new_name)) {
        return Err(format!(
            "A consultation of {} would reach {}.",
            code(new_name),
            code(other.name())
        ));
    }

    let name = agent.profile.name_node.as_ref().and_then(|it| edit::set_string(it, new_name));
    let name = (definition.path.clone(), name.ok_or_else(refusal)?);
    let calls = symbol.references.iter().map(|it| rewrite(it, new_name));
    let owns_folder = root
        .files
        .iter()
        .filter_map(|it| it.specific?.split_once('/'))
        .any(|it| agent.answers_to(it.0));
    let warning = owns_folder
        .then(|| format!("The agent's folder in {} keeps its name.", code(root.specific_folder())));
    Ok(Change { edits: [name].into_iter().chain(calls).collect(), warning, ..Change::default() })
}
