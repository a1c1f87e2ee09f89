//! A host's second try at frontmatter that is not valid YAML.

use crate::formats::agent::hosts::Reader;
use crate::span::Span;
use crate::syntax::edit::single_quoted;
use crate::syntax::{Fault, Node, Style, yaml};
use crate::text::enclosed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repair {
    pub kind: RepairKind,
    /// The value, or the indentation, as written.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RepairKind {
    Tabs,
    /// The rest of the line was taken as text. `is_needed` if the line is not YAML by itself.
    Value {
        key: Span,
        is_needed: bool,
    },
}

impl Repair {
    /// What the host parses in place of the span.
    pub fn replacement(&self, text: &str) -> String {
        match self.kind {
            RepairKind::Tabs => text[self.span].replace('\t', "  "),
            RepairKind::Value { .. } => single_quoted(&text[self.span]),
        }
    }

    /// Whether a strict parser needs it too.
    pub fn is_needed(&self) -> bool {
        matches!(self.kind, RepairKind::Tabs | RepairKind::Value { is_needed: true, .. })
    }
}

/// Parses a `block` that failed with `fault`. Every span points into `text` as written.
pub(super) fn retry(
    text: &str,
    block: Span,
    reader: Reader,
    fault: Fault,
) -> Result<(Node, Vec<Repair>), Fault> {
    let repairs = repairs_in(text, block, reader);
    if repairs.is_empty() {
        return Err(fault);
    }
    if let Ok(root) = parse(text, block, &repairs) {
        return Ok((root, repairs));
    }
    // The fault to show is one that the repair does not mend, and did not cause.
    let is_whole_value = |repair: &Repair| {
        let mut later = text[repair.span.end..block.end].lines().map(str::trim_end);
        let next = later.find(|line| !line.is_empty() && !line.starts_with('#'));
        repair.kind == RepairKind::Tabs || next.is_none_or(|line| key_and_value(line).is_some())
    };
    let harmless: Vec<Repair> =
        repairs.into_iter().filter(|it| it.is_needed() && is_whole_value(it)).collect();
    Err(parse(text, block, &harmless).err().unwrap_or(fault))
}

pub(super) fn repairs_in(text: &str, lines: Span, reader: Reader) -> Vec<Repair> {
    let repair = |line| match reader {
        Reader::Claude | Reader::Portable => repair_of(text, line),
        Reader::OpenCode | Reader::Lines => quoting_of(text, line, reader),
        Reader::Strict | Reader::Toml => None,
    };
    text[lines].lines().filter_map(repair).collect()
}

fn quoting_of(text: &str, line: &str, reader: Reader) -> Option<Repair> {
    let (key, value) = key_and_value(line).filter(|(_, it)| !it.starts_with(['"', '\'']))?;
    let is_needed = yaml::parse(line, 0).is_err();
    let is_quoted = match reader {
        Reader::OpenCode => value.contains(':') && !key.contains('-'),
        _ => is_needed && !value.starts_with(['[', '{']),
    };
    let kind = RepairKind::Value { key: Span::of(key, text), is_needed };
    is_quoted.then(|| Repair { kind, span: Span::of(value, text) })
}

pub(super) fn is_key(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_' || it == b'-')
}

/// The parts of an unindented `key: value` line. The value may be empty.
pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    (is_key(key) && (rest.is_empty() || rest.starts_with([' ', '\t']))).then(|| (key, rest.trim()))
}

fn repair_of(text: &str, line: &str) -> Option<Repair> {
    if line.starts_with('\t') {
        let content = line.trim_start_matches('\t');
        let span = Span::of(&line[..line.len() - content.len()], text);
        let is_content = content.trim_start().starts_with(|c| c != '#');
        return is_content.then_some(Repair { kind: RepairKind::Tabs, span });
    }
    let (key, value) = key_and_value(line)?;
    let is_wrapped = |open, close| enclosed(value, open, close).is_some();
    let is_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
    if !is_special || is_wrapped('"', '"') || is_wrapped('\'', '\'') {
        return None;
    }
    let is_needed = yaml::parse(line, 0).is_err();
    let kind = RepairKind::Value { key: Span::of(key, text), is_needed };
    // A valid list stays one, even with a comment after it.
    (is_needed || !value.starts_with('[')).then(|| Repair { kind, span: Span::of(value, text) })
}

fn parse(text: &str, block: Span, repairs: &[Repair]) -> Result<Node, Fault> {
    let mut repaired = String::with_capacity(block.len());
    // Each repair's span in `repaired`, and in `text`.
    let mut moves: Vec<(Span, Span)> = Vec::new();
    let mut copied = block.start;
    for repair in repairs {
        repaired += &text[copied..repair.span.start];
        let start = repaired.len();
        repaired += &repair.replacement(text);
        moves.push((Span::new(start, repaired.len()), repair.span));
        copied = repair.span.end;
    }
    repaired += &text[copied..block.end];

    let last_move =
        |offset: usize| moves[..moves.partition_point(|it| it.0.start <= offset)].last();
    let as_written = |offset: usize| match last_move(offset) {
        Some((new, old)) if offset >= new.end => old.end + (offset - new.end),
        Some((_, old)) => old.start,
        None => block.start + offset,
    };
    let span_as_written = |span: Span| Span::new(as_written(span.start), as_written(span.end));
    let mut root = yaml::parse(&repaired, 0)
        .map_err(|fault| Fault { span: span_as_written(fault.span), ..fault })?;
    root.visit_mut(&mut |node| {
        if node.style == Style::SingleQuoted
            && last_move(node.span.start).is_some_and(|it| it.0 == node.span)
        {
            node.style = Style::Plain;
        }
        node.span = span_as_written(node.span);
    });
    Ok(root)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn retried(text: &str) -> Result<Node, Fault> {
        let fault = yaml::parse(text, 0).unwrap_err();
        retry(text, Span::new(0, text.len()), Reader::Claude, fault).map(|(root, _)| root)
    }

    #[test]
    fn spans_point_into_the_text_as_written() {
        let text = "a: it's: é\nb:\n\t- x\n\t- 'y'\nc: z # note\nd: [e]\n";
        let root = retried(text).unwrap();
        let scalars = root.descendants().filter_map(|it| Some((it.as_text()?, &text[it.span])));
        let differing: Vec<_> = scalars.filter(|(value, written)| value != written).collect();
        assert_eq!(differing, [("y", "'y'")]);
        assert_eq!(root.get("c").unwrap().as_str(), Some("z # note"));
        assert!(root.get("d").unwrap().is_list());
    }

    #[test]
    fn some_faults_are_beyond_repair() {
        for (text, line) in [
            ("a: b: c\n  more\n", "a: b: c"),
            ("a: ends with:\n", "a: ends with:"),
            ("a: b: c\nd: \"x\" y\n", "d: \"x\" y"),
            ("a: \"\\q\"\n", "a: \"\\q\""),
            ("a:\n  b: c: d\n", "  b: c: d"),
            ("a: |\n  text\nb: c: d\n", "b: c: d"),
        ] {
            let fault = retried(text).unwrap_err();
            assert_eq!(&text[Span::line_at(text, fault.span.start)], line);
        }
    }
}
