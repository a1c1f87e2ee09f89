//! The prompt below a task's frontmatter.

use memchr::memmem;

use super::Spawn;
use super::paths::{self, ProsePath, Voice};
use crate::span::{Span, Spanned};
use crate::syntax::markdown;
use crate::text::{holds, is_any, is_name_character};

pub struct Body {
    /// It has more than headings, comments and a lone TODO.
    pub has_work: bool,
    pub is_spawner: bool,
    pub has_halt_marker: bool,
    /// Their spans are in the file.
    pub mentions: Vec<ProsePath>,
    pub spawns: Vec<Spawn>,
}

impl Body {
    pub(super) fn parse(text: &str, start: usize) -> Self {
        let body = &text[start..];
        let has = |phrase: &str| holds(body, phrase);
        let is_spawner = ["converge spawn", "spawn.yml", "spawn.plan.jsonl"].into_iter().any(has);
        let mut mentions: Vec<ProsePath> = paths::mentions(body, Voice::Prose).collect();
        mentions.iter_mut().for_each(|it| it.span = it.span.shifted(start));
        Self {
            has_work: has_work(body),
            is_spawner,
            has_halt_marker: has("halt.marker"),
            mentions,
            spawns: if is_spawner { Spawn::in_fences(text, start) } else { Vec::new() },
        }
    }
}

fn has_work(body: &str) -> bool {
    let comments = markdown::comments(body, Span::new(0, body.len()));
    let between = comments
        .chain([Span::empty(body.len())])
        .scan(0, |from, comment| Some(&body[std::mem::replace(from, comment.end)..comment.start]));
    let mut lines = between.flat_map(str::lines).map(str::trim).peekable();
    let is_rule = |line: &str| !line.is_empty() && line.chars().all(|c| matches!(c, '=' | '-'));
    let mut has_todo = false;
    while let Some(line) = lines.next() {
        let after_hashes = line.trim_start_matches('#');
        let is_heading = lines.peek().is_some_and(|next| is_rule(next) && next.starts_with('='))
            || (line.starts_with('#') && after_hashes.chars().next().is_none_or(|c| c == ' '));
        if line.is_empty() || is_heading || is_rule(line) {
            continue;
        }
        if !is_todo(line) || std::mem::replace(&mut has_todo, true) {
            return true;
        }
    }
    false
}

fn is_todo(line: &str) -> bool {
    let label = line.split(':').next().unwrap_or_default();
    let word = label.trim_matches(|c: char| !c.is_alphanumeric());
    is_any(word, &["TODO", "TBD", "FIXME"])
}

/// The name in each `{{word}}` that the runtime fills in.
pub(super) fn placeholders(text: &str) -> impl Iterator<Item = Spanned<String>> {
    let openings = memmem::find_iter(text.as_bytes(), "{{");
    openings.filter(|at| !text[..*at].ends_with(['$', '\\', '{'])).filter_map(|at| {
        let rest = text[at..].trim_start_matches('{');
        let length = rest.find(|c| !is_name_character(c))?;
        let is_plain = length > 0 && rest[length..].starts_with("}}");
        is_plain.then(|| Spanned::of(&rest[..length], text))
    })
}
