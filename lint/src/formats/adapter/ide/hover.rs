//! What a name leads to, what a key means, and whether a block is live.

use super::complete::contract_cursor;
use super::{layer_contracts, names};
use crate::engine::Hover;
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::slug::{self, Name};
use crate::formats::adapter::model::{
    Adapter, Block, BlockKind, Example, Placement, Via, vocabulary,
};
use crate::prose::{markdown_code, markdown_text};
use crate::span::Span;

pub fn at(adapters: &Adapters<'_>, entry: &Entry<'_>, offset: usize) -> Option<Hover> {
    let (adapter, text) = (&entry.adapter, entry.adapter.file.text());
    if let Some(name) = names::used_in(adapters, adapter).find(|it| it.span.touches(offset)) {
        let markdown = format!("{}\n\n{}", identity(adapters, name), role(adapters, entry, name));
        return Some(Hover { span: name.span, markdown });
    }
    on_fence(adapter, text, offset).or_else(|| on_key(adapter, text, offset))
}

fn identity(adapters: &Adapters<'_>, name: &Name) -> String {
    let slug = markdown_code(&name.slug);
    match adapters.with_slug(&name.slug).first() {
        Some(it) => {
            let title = it.title.as_ref().map_or(&it.slug, |title| &title.value);
            format!("**{}**, in {}", markdown_text(title), markdown_code(&it.file.path))
        }
        None if name.is_retired() && adapters.is_squadrules() => {
            format!(
                "{slug} is retired: SquadRules has `{}` in its place.",
                slug::current(&name.slug)
            )
        }
        None if slug::is_bundled(&name.slug) => format!("{slug} ships with the server."),
        None => format!("{slug} is not in this project; the server may hold it."),
    }
}

fn role(adapters: &Adapters<'_>, entry: &Entry<'_>, name: &Name) -> String {
    let Some(critic) = adapters.critic(&name.slug) else {
        return "**Continuation**: it is not a critic, so `forward` is the way to reach it."
            .to_owned();
    };
    let is_forward = entry.adapter.contracts.iter().any(|it| it.link(Via::Forward) == Some(name));
    let remark = match entry.hops.iter().find(|hop| hop.name == name) {
        Some(hop) if hop.is_forward() => {
            " Reached by `forward`, it runs in the context that did the work."
        }
        Some(_) => " It runs in a subagent's own context.",
        None if is_forward && entry.critic.is_some() => {
            return "**Continuation**: one critic hands over to another.".to_owned();
        }
        None if is_forward => {
            return "**Continuation**: it gives a verdict, but no later command here reads one."
                .to_owned();
        }
        None => "",
    };
    format!("**Critic**, because {}.{remark}", critic.reason())
}

fn on_fence(adapter: &Adapter, text: &str, offset: usize) -> Option<Hover> {
    let line = Span::line_at(text, offset);
    let is_edge = |block: Span| block.start == line.start || block.end == line.end;
    let block = adapter.blocks.iter().find(|it| is_edge(it.span));
    let layers = layer_contracts(adapter);
    let live = layers.iter().position(|it| is_edge(it.block));
    let markdown = match live.filter(|_| block.is_none_or(|it| it.kind != BlockKind::StandIn)) {
        Some(index) => {
            let example = adapter.examples.iter().find(|(it, _)| is_edge(it.block));
            let why = match example.map(|(_, example)| example) {
                Some(Example::InComment) => "The server reads contracts in comments too.",
                Some(Example::InFence) => "The server reads contracts inside other fences too.",
                _ => "It is a `json` fence at the margin with an object under `contract`.",
            };
            format!("**Live contract**: layer {} of {}. {why}", index + 1, layers.len())
        }
        None => why_not_live(block?)?,
    };
    Some(Hover { span: line.trimmed(text), markdown })
}

fn why_not_live(block: &Block) -> Option<String> {
    Some(match (block.kind, block.placement) {
        (BlockKind::Code | BlockKind::Live, _) => return None,
        (BlockKind::Broken, _) => "**Not live**: it is not valid JSON.".to_owned(),
        (BlockKind::Ignored(lapse), _) => format!("**Not live**: {}.", lapse.explain().0),
        (_, Placement::Prefixed) => {
            "**Sample**, not a layer: text stands before its fence.".to_owned()
        }
        (_, Placement::Indented) => "**Sample**, not a layer: its fence is indented.".to_owned(),
        (_, Placement::Margin) => {
            "**Sample**, not a layer: it is not a contract in a `json` fence.".to_owned()
        }
    })
}

fn on_key(adapter: &Adapter, text: &str, offset: usize) -> Option<Hover> {
    let cursor = contract_cursor(adapter, text, offset)?;
    if cursor.is_value_of(&["contract", "type"]) {
        let payload = vocabulary::payload(cursor.word_text())?;
        return Some(Hover { span: cursor.word, markdown: payload.explanation(&payload.name) });
    }
    cursor.schema_hover(vocabulary::block())
}
