//! What a key means, and what Claude Code makes of a name or a list of tools.

use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Origin, SpecKind, Word};
use crate::prose::{markdown_code, markdown_excerpt, series};

const LONGEST_SUMMARY: usize = 300;
const MOST_TOOLS: usize = 500;

pub(super) fn hover<'p>(agents: &Agents<'p>, item: Item<'p>, offset: usize) -> Option<Hover> {
    let named = agents.named_in(item).into_iter().find(|(word, _)| word.span.touches(offset));
    if let Some((word, target)) = named.filter(|(_, it)| it.file.path != item.file.path) {
        return Some(Hover { span: word.span, markdown: summary(target) });
    }
    if let Some(owner) = item.other_host() {
        return super::hosted::hover(item, owner, offset);
    }
    let meaning = Cursor::in_frontmatter(item.file.text(), offset).and_then(|cursor| {
        let key = cursor.keys.first().copied().unwrap_or(cursor.word_text());
        cursor.schema_hover(item.kind.schema()).filter(|_| item.has_key(key))
    });
    let entry = item
        .model
        .entries()
        .find(|entry| entry.span().touches(offset))
        .filter(|_| item.origin.is_claude_code());
    let effect = entry.and_then(|entry| {
        let markdown = match (item.kind, entry.name()) {
            (_, "name") => identity(item),
            (SpecKind::Agent, "tools" | "disallowedTools") => effective_tools(item),
            _ => return None,
        };
        Some(Hover { span: entry.span(), markdown })
    });
    match (meaning, effect) {
        (Some(meaning), Some(effect)) => Some(Hover {
            markdown: format!("{}\n\n{}", meaning.markdown, effect.markdown),
            ..meaning
        }),
        (meaning, effect) => meaning.or(effect),
    }
}

pub fn summary(item: Item<'_>) -> String {
    let title = format!(
        "The {} {}, in {}",
        item.kind.noun(),
        markdown_code(&item.identity()),
        markdown_code(&item.file.path)
    );
    let Some(description) = item.string("description") else { return title };
    format!("{title}\n\n{}", markdown_excerpt(description, LONGEST_SUMMARY))
}

fn identity(item: Item<'_>) -> String {
    if item.kind == SpecKind::Agent {
        return match item.string("name") {
            None if item.origin != Origin::Plugin => {
                "Without a name, Claude Code does not load this agent.".to_owned()
            }
            _ => format!("Claude Code knows this agent as {}.", markdown_code(&item.identity())),
        };
    }
    let alias = item.string("name").filter(|name| *name != item.name());
    format!(
        "Claude Code knows this {} as {}, after its {}{}.",
        item.kind.noun(),
        markdown_code(&format!("/{}", item.identity())),
        if item.kind == SpecKind::Skill { "folder" } else { "file" },
        alias.map(|alias| format!(", and also as {}", markdown_code(alias))).unwrap_or_default(),
    )
}

fn effective_tools(agent: Item<'_>) -> String {
    let doubted: FxHashSet<usize> =
        agent.tool_review.doubtful.iter().map(|it| it.span.start).collect();
    let is_known = |word: &Word<'_>| !doubted.contains(&word.span.start);
    let words =
        |key| agent.list(key).map(|list| list.words.into_iter().take(MOST_TOOLS).collect_vec());
    let listed =
        |words: &[Word<'_>]| words.iter().map(|word| markdown_code(word.text)).unique().join(", ");

    let denied =
        words("disallowedTools").unwrap_or_default().into_iter().filter(is_known).collect_vec();
    let (in_part, denied): (Vec<_>, Vec<_>) =
        denied.into_iter().partition(|it| it.starts_agents() && it.specifier().is_some());
    let is_denied = |word: &Word<'_>| denied.iter().any(|it| covers(it, word));
    let mut sentences = Vec::new();
    match words("tools").filter(|words| words.iter().all(|word| word.text != "*")) {
        None if denied.is_empty() => sentences.push("This agent has every tool.".to_owned()),
        None => {
            let names = denied.iter().map(|word| markdown_code(word.name())).unique();
            sentences.push(format!("This agent has every tool but {}.", series(names, "and")));
        }
        Some(granted) => {
            let (known, dropped): (Vec<_>, Vec<_>) = granted.into_iter().partition(is_known);
            let (removed, kept): (Vec<_>, Vec<_>) = known.into_iter().partition(is_denied);
            sentences.push(match &*kept {
                [] => "This agent has no tools.".to_owned(),
                kept => format!("This agent has {}.", listed(kept)),
            });
            for (label, words) in [
                ("Taken away by `disallowedTools`", removed),
                ("Not known, and so dropped", dropped),
            ] {
                sentences
                    .extend((!words.is_empty()).then(|| format!("{label}: {}.", listed(&words))));
            }
        }
    }
    sentences
        .extend((!in_part.is_empty()).then(|| format!("It may not use {}.", listed(&in_part))));
    sentences.join("\n\n")
}

/// Whether denying `denied` takes `tool` away.
fn covers(denied: &Word<'_>, tool: &Word<'_>) -> bool {
    let server = denied.name().trim_end_matches("__*");
    let is_of_server = server.starts_with("mcp__")
        && tool.name().strip_prefix(server).is_some_and(|rest| rest.starts_with("__"));
    denied.name() == tool.name()
        || denied.text == "*"
        || is_of_server
        || denied.starts_agents() && tool.starts_agents()
}
