//! Turning a description that runs over several lines, and so breaks the YAML, into a block scalar.

use itertools::Itertools;

use super::AgentFile;
use super::repair::{key_and_value, repairs_in};
use crate::formats::agent::hosts::Reader;
use crate::near;
use crate::schema::Key;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::yaml;

impl AgentFile {
    /// The edits, if they leave valid YAML. Claude Code's repair breaks a block scalar, so they
    /// also mend every other line that relies on it.
    pub(crate) fn description_as_block(&self, text: &str) -> Option<Vec<Edit>> {
        let block = self.header.block?;
        let entry = description(text, block, self.schema())?;
        let (first, later) = text[entry].split_once('\n')?;
        if yaml::parse(&text[entry], 0).is_ok() {
            return None;
        }
        let (_, start) = key_and_value(first)?;
        let has_header = matches!(start.trim_end_matches(['-', '+']), "|" | ">");
        let (header, start) = if has_header { (start, "") } else { ("|-", start) };
        let lines = [start].into_iter().filter(|it| !it.is_empty()).chain(later.lines());
        let indented = lines.map(|line| match line.trim_start() {
            "" => String::new(),
            _ if line.starts_with("  ") => line.to_owned(),
            content => format!("  {content}"),
        });
        let written = [format!("description: {header}")].into_iter().chain(indented).join("\n");

        let others = [Span::new(block.start, entry.start), Span::new(entry.end, block.end)];
        let repairs = others
            .into_iter()
            .flat_map(|lines| repairs_in(text, lines, Reader::Claude))
            .filter(|it| it.is_needed());
        let edits = repairs.map(|it| Edit::replace(it.span, it.replacement(text)));
        let edits =
            edits.chain([Edit::replace(entry, written)]).sorted_by_key(|it| it.span).collect_vec();
        let (mut mended, mut copied) = (String::new(), block.start);
        for edit in &edits {
            mended.extend([&text[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
        }
        mended += &text[copied..block.end];
        yaml::parse(&mended, 0).is_ok_and(|root| root.duplicate_keys().is_empty()).then_some(edits)
    }
}

/// The `description` line and those after it, up to the next key.
fn description(text: &str, block: Span, schema: &Key) -> Option<Span> {
    let key_of = |line| key_and_value(line).map(|(key, _)| key);
    let mut lines = text[block].lines().skip_while(|line| key_of(line) != Some("description"));
    let first = lines.next()?;
    let later = lines
        .take_while(|line| key_of(line).is_none_or(|key| schema.get(key).is_none()))
        .collect_vec();
    // After the last example, the user's own keys (`version`, `tags`) stay keys too.
    let examples = later.iter().rposition(|line| line.contains("</")).map_or(0, |at| at + 1);
    let is_own_key =
        |key: &str| key.starts_with(char::is_lowercase) && !matches!(key, "user" | "assistant");
    let prose =
        later[examples..].iter().take_while(|line| !key_of(line).is_some_and(is_own_key)).count();
    let last = later[..examples + prose]
        .iter()
        .rfind(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    // A mistyped key, or the body of an unclosed block, must not vanish into the description.
    let is_foreign = |line: &&str| {
        let key = line
            .split_once([':', '：'])
            .map(|(key, _)| near::squashed(key.trim().trim_matches(['"', '\''])));
        let is_heading = line.starts_with('#') && Span::of(line, text) < Span::of(last, text);
        is_heading || key.is_some_and(|key| schema.keys.iter().any(|field| field.squashed == key))
    };
    let is_prose = !later[examples..examples + prose].iter().any(is_foreign);
    is_prose.then(|| Span::of(first, text).join(Span::of(last, text)))
}
