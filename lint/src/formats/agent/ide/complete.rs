//! Completion in frontmatter that need not parse.

use super::hover::summary;
use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{CLAUDE_CODE, SpecKind};
use crate::schema::Key;

pub(super) fn complete<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    offset: usize,
) -> Option<Vec<Completion>> {
    if let Some(owner) = item.other_host() {
        return super::hosted::complete(agents, item, owner, offset);
    }
    let text = item.file.text();
    let cursor = Cursor::in_frontmatter(text, offset)?;
    let schema = item.kind.schema();
    if cursor.keys.first().is_some_and(|key| !item.has_key(key)) {
        return None;
    }
    let is_read =
        |key: &Key| !cursor.keys.is_empty() || item.has_key(&key.name) && key.name != "tier";
    let mut offered = cursor.schema_completions(schema, is_read);
    if cursor.slot == Slot::Key {
        return Some(offered);
    }
    let settings = &item.file.settings.agent;
    let value = |word: &str| cursor.value(word);
    let line = Span::line_at(text, offset);
    // These lists also split at spaces and parentheses.
    let entry = Span::word_at(cursor.word_text(), offset - cursor.word.start, |c| !is_separator(c));
    let entry = entry.shifted(cursor.word.start);
    match (item.kind, &*cursor.keys) {
        (_, ["name"]) => offered.push(own_name(item, &cursor)),
        (_, ["model"]) => offered.extend(
            item.kind.model_aliases().map(value).chain(settings.models.iter().map(|it| value(it))),
        ),
        (SpecKind::Agent, ["skills"]) => offered.extend(skills(agents, item, entry)),
        (SpecKind::Skill | SpecKind::Command, ["agent"]) => {
            offered.extend(agent_names(agents, item, cursor.word))
        }
        (_, [key]) if item.origin.is_claude_code() && item.kind.tool_keys().contains(key) => {
            match open_tool(&text[line.start..offset]) {
                Some("Agent" | "Task") => offered.extend(agent_names(agents, item, entry)),
                Some(_) => {}
                None => {
                    let others = [&text[line.start..entry.start], &text[entry.end..line.end]];
                    let listed = others.iter().flat_map(|it| it.split(is_separator)).collect_vec();
                    let tools = CLAUDE_CODE
                        .tools
                        .iter()
                        .chain(&settings.tools)
                        .filter(|it| !listed.contains(&it.as_str()));
                    offered.extend(
                        tools.map(|tool| Completion::new(CompletionKind::Value, tool, entry)),
                    );
                }
            }
        }
        (_, keys) => offered.extend(schema.descend(keys)?.strings("examples").map(value)),
    }
    Some(offered)
}

/// The name that the file's place gives it.
pub(super) fn own_name(item: Item<'_>, cursor: &Cursor<'_>) -> Completion {
    match item.kind {
        SpecKind::Skill => {
            cursor.name(Icon::Function, item.name()).with_detail("its folder's name")
        }
        _ => cursor.name(Icon::Class, item.file_name()).with_detail("its file's name"),
    }
}

fn skills<'p>(
    agents: &Agents<'p>,
    from: Item<'p>,
    replaces: Span,
) -> impl Iterator<Item = Completion> {
    let loadable =
        neighbours(agents, from).filter(|it| it.kind != SpecKind::Agent && !it.is_manual());
    loadable
        .map(move |skill| named(Icon::Function, skill, &skill.local_name(), replaces))
        .unique_by(|it| it.label.clone())
}

pub(super) fn agent_names<'p>(
    agents: &Agents<'p>,
    from: Item<'p>,
    replaces: Span,
) -> impl Iterator<Item = Completion> {
    let own = neighbours(agents, from)
        .filter(|it| it.kind == SpecKind::Agent)
        .map(|it| (it, it.identity()));
    let own = own.filter(move |(_, name)| agents.agent(from, name).is_some());
    let own = own.map(move |(agent, name)| named(Icon::Class, agent, &name, replaces));
    let host = from.other_host().map_or(&*CLAUDE_CODE, |it| it.host);
    let built_in = host
        .built_in_agents()
        .map(move |name| Completion::name(Icon::Class, name, replaces).with_detail("built in"));
    own.chain(built_in).unique_by(|it| it.label.clone())
}

/// The other files in the scope of `from`.
fn neighbours<'p>(agents: &Agents<'p>, from: Item<'p>) -> impl Iterator<Item = Item<'p>> {
    let is_neighbour = move |it: &Item<'p>| {
        it.scope().is_some() && it.scope() == from.scope() && it.file.path != from.file.path
    };
    agents.items.iter().copied().filter(is_neighbour)
}

fn named(kind: Icon, item: Item<'_>, name: &str, replaces: Span) -> Completion {
    let completion = Completion::name(kind, name, replaces);
    completion.with_detail(item.kind.noun()).with_documentation(summary(item))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",()[]\"'".contains(c)
}

/// The tool whose parenthesis is still open at the end of `typed`.
fn open_tool(typed: &str) -> Option<&str> {
    let (before, _) = typed.rsplit_once('(').filter(|(_, inside)| !inside.contains(')'))?;
    before.rsplit(is_separator).next()
}
