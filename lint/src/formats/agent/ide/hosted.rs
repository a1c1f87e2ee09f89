//! Completion and hover in the files of hosts other than Claude Code, from their data.

use super::complete::{agent_names, own_name};
use crate::engine::ide_prelude::*;
use crate::formats::agent::hosts::{Owner, Reader, SpecKind};
use crate::formats::agent::index::{Agents, Item};
use crate::prose::markdown_code;

fn cursor(item: Item<'_>, owner: Owner, offset: usize) -> Option<Cursor<'_>> {
    match owner.reader {
        Reader::Toml => Cursor::in_toml(item.file.text(), offset),
        _ => Cursor::in_frontmatter(item.file.text(), offset),
    }
}

pub(super) fn complete<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    owner: Owner,
    offset: usize,
) -> Option<Vec<Completion>> {
    let cursor = cursor(item, owner, offset)?;
    let mut offered = cursor.schema_completions(owner.schema(), |key| !key.has("deprecated"));
    let key = owner.schema().descend(&cursor.keys)?;
    let configured = &item.file.settings.agent;
    let tools = owner.host.tools.iter().chain(&configured.tools).filter(|_| key.has("x-tools"));
    if cursor.slot == Slot::Key {
        let is_new = |tool: &&String| {
            key.takes("object")
                && !cursor.siblings.contains(&tool.as_str())
                && key.names().all(|it| it != *tool)
        };
        offered.extend(tools.filter(is_new).map(|tool| {
            Completion::new(CompletionKind::Key, tool, cursor.word)
                .writing(cursor.written_key(tool))
        }));
        return Some(offered);
    }
    if key.takes("array") {
        let listed = cursor.keys.first().and_then(|it| item.list(it));
        let is_listed = |tool: &str| {
            let mut words = listed.iter().flat_map(|it| &it.words);
            words.any(|it| it.text == tool && !it.span.touches(offset))
        };
        offered.extend(tools.filter(|it| !is_listed(it)).map(|it| cursor.value(it)));
    }
    if key.has("x-agent") {
        let names = agent_names(agents, item, cursor.word);
        offered.extend(names.map(|it| Completion { text: cursor.written_string(&it.label), ..it }));
    }
    offered.extend(key.strings("examples").map(|it| cursor.value(it)));
    if cursor.keys == ["name"] {
        offered.push(own_name(item, &cursor));
    }
    if cursor.keys == ["model"] {
        offered.extend(configured.models.iter().map(|it| cursor.value(it)));
    }
    Some(offered)
}

pub(super) fn hover(item: Item<'_>, owner: Owner, offset: usize) -> Option<Hover> {
    let cursor = cursor(item, owner, offset)?;
    let mut hover = cursor.schema_hover(owner.schema())?;
    let top = cursor.keys.first().copied().unwrap_or(cursor.word_text());
    let reader = owner.host.title(owner.schema().get(top)?.strings("x-client").next());
    hover.markdown += &match (item.kind, top) {
        (SpecKind::Agent, "name") if item.string("name").is_some() => {
            format!("\n\n{reader} knows this agent as {}.", markdown_code(&item.identity()))
        }
        _ => format!("\n\nRead by {reader}."),
    };
    Some(hover)
}
