//! A Markdown file as the lines that patterns see.

use std::borrow::Cow;
use std::cell::OnceCell;

use itertools::Itertools;

use crate::formats::declared::pack::Pattern;
use crate::span::{self, Span};
use crate::syntax::markdown::Regions;

const LONGEST_LINE: usize = 10_000;

pub struct Body<'t> {
    /// With spaces in place of each HTML comment.
    pub text: Cow<'t, str>,
    pub lines: Vec<Line>,
    original: &'t str,
    start: usize,
    regions: OnceCell<Regions>,
    /// For each line, where its section or list item ends, or else the line itself.
    ends: OnceCell<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct Line {
    /// Without trailing space, and cut off where matching stops.
    pub span: Span,
    pub kind: LineKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    Frontmatter,
    Fenced,
    Heading(usize),
    Text,
}

impl Line {
    pub fn is_prose(self) -> bool {
        matches!(self.kind, LineKind::Heading(_) | LineKind::Text)
    }

    fn is_blank(self) -> bool {
        self.kind == LineKind::Text && self.span.is_empty()
    }
}

impl<'t> Body<'t> {
    /// The Markdown begins at `start`.
    pub fn read(original: &'t str, start: usize) -> Self {
        let (regions, ends) = Default::default();
        let mut body =
            Self { text: original.into(), lines: Vec::new(), original, start, regions, ends };
        let fences = plain_fences(original, start).unwrap_or_else(|| {
            body.blank_comments();
            body.regions().fences.iter().map(|fence| fence.span).collect()
        });
        let text = &*body.text;
        let mut fences = fences.into_iter().peekable();
        let mut lines = Vec::with_capacity(bytecount::count(text.as_bytes(), b'\n') + 1);
        let mut from = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = first_characters(&text[from..end]).trim_end();
            while fences.next_if(|fence| fence.end <= from).is_some() {}
            let kind = if from < start {
                LineKind::Frontmatter
            } else if fences.peek().is_some_and(|fence| fence.start < end) {
                LineKind::Fenced
            } else {
                heading_level(line).map_or(LineKind::Text, LineKind::Heading)
            };
            lines.push(Line { span: Span::new(from, from + line.len()), kind });
            from = end + 1;
        }
        Self { lines, ..body }
    }

    pub fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Regions::of(self.original, self.start))
    }

    fn blank_comments(&mut self) {
        let mut text = String::with_capacity(self.original.len());
        for comment in &self.regions().comments {
            text += &self.original[text.len().min(comment.start)..comment.start];
            let rest = self.original.as_bytes().get(text.len()..comment.end).unwrap_or_default();
            text.extend(rest.iter().map(|byte| if *byte == b'\n' { '\n' } else { ' ' }));
        }
        text += &self.original[text.len()..];
        self.text = text.into();
    }

    /// Whether a comment stands anywhere in `span`.
    pub fn has_comment_in(&self, span: Span) -> bool {
        self.original.get(span.range()) != Some(&self.text[span])
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.span.start <= offset) - 1
    }

    /// The positions of the lines outside fences in which `pattern` may match.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = usize> {
        let mut next = 0;
        let all = std::iter::from_fn(move || {
            let from = self.lines.get(next)?.span.start;
            let offset = pattern.next_candidate(&self.text, from)?;
            let at = if offset == from { next } else { self.line_at(offset) };
            next = at + 1;
            Some(at)
        });
        all.filter(|at| self.lines[*at].kind != LineKind::Fenced)
    }

    /// The lines that match, those of the frontmatter included.
    pub fn matching(&self, pattern: &Pattern) -> Vec<Span> {
        let lines = self.candidates(pattern).map(|at| self.lines[at].span);
        lines.filter(|line| pattern.is_match(&self.text[*line])).collect()
    }

    /// What lies below each heading that matches, within its section. Sorted, and disjoint.
    pub fn sections(&self, heading: &Pattern) -> Vec<Span> {
        let mut sections: Vec<Span> = Vec::new();
        for at in self.candidates(heading) {
            let Line { span, kind } = self.lines[at];
            if matches!(kind, LineKind::Heading(_))
                && !span::any_contains(&sections, span.start)
                && heading.is_match(&self.text[span])
            {
                sections.push(Span::new(span.end, self.extent(at).end));
            }
        }
        sections
    }

    /// Whether the section of the heading at `at` holds only blank lines.
    pub fn is_empty_section(&self, at: usize) -> bool {
        let next = self.lines[at + 1..].iter().find(|line| !line.is_blank());
        next.is_none_or(|next| match (self.lines[at].kind, next.kind) {
            (LineKind::Heading(own), LineKind::Heading(other)) => other <= own,
            _ => false,
        })
    }

    /// The section or list item that the line at `at` starts, or else that line.
    pub fn extent(&self, at: usize) -> Span {
        Span::new(self.lines[at].span.start, self.ends.get_or_init(|| self.find_ends())[at])
    }

    fn find_ends(&self) -> Vec<usize> {
        let next_starts = self.lines.iter().skip(1).map(|line| line.span.start);
        let mut ends = next_starts.chain([self.text.len()]).collect_vec();
        // Those that are still open, each with its level or indentation.
        let (mut headings, mut items) = (Vec::new(), Vec::new());
        let mut close = |open: &mut Vec<(usize, usize)>, depth: usize, end: usize| {
            while let Some((at, _)) = open.pop_if(|(_, own)| *own >= depth) {
                ends[at] = end;
            }
        };
        for (at, line) in self.lines.iter().enumerate() {
            if line.is_blank() || line.kind == LineKind::Frontmatter {
                continue;
            }
            let text = &self.text[line.span];
            let before = at.checked_sub(1).map(|it| self.lines[it]);
            let follows = |kind| before.is_some_and(|it| it.kind == kind && !it.is_blank());
            let is_item = line.kind == LineKind::Text && starts_list_item(text.trim_start());
            let goes_on = match line.kind {
                LineKind::Text => {
                    follows(LineKind::Text) && !is_item && !starts_block(text.trim_start())
                }
                _ => line.kind == LineKind::Fenced && follows(LineKind::Fenced),
            };
            if !goes_on {
                close(&mut items, indentation(text), line.span.start);
            }
            if let LineKind::Heading(level) = line.kind {
                close(&mut headings, level, line.span.start);
                headings.push((at, level));
            } else if is_item {
                items.push((at, indentation(text)));
            }
        }
        close(&mut headings, 0, self.text.len());
        close(&mut items, 0, self.text.len());
        ends
    }
}

/// The fenced blocks of a text that has no comment, and whose fences all stand at the margin.
/// Most are such, and parsing one costs several times as much as reading it.
fn plain_fences(text: &str, start: usize) -> Option<Vec<Span>> {
    let (mut fences, mut open) = (Vec::new(), None);
    for at in memchr::memchr3_iter(b'<', b'~', b'`', &text.as_bytes()[start..]) {
        let rest = &text[start + at..];
        if rest.starts_with("<!--") || rest.starts_with("~~~") {
            return None;
        } else if !rest.starts_with("```") {
            continue;
        }
        let line = Span::line_at(text, start + at);
        let after = text[line].strip_prefix("```").filter(|it| !it.contains('`'))?;
        match open {
            None => open = Some(line.start),
            Some(_) if !after.trim().is_empty() => {}
            Some(from) => {
                fences.push(Span::new(from, line.end));
                open = None;
            }
        }
    }
    fences.extend(open.map(|from| Span::new(from, text.len())));
    Some(fences)
}

fn first_characters(line: &str) -> &str {
    if line.len() <= LONGEST_LINE {
        return line;
    }
    line.char_indices().nth(LONGEST_LINE).map_or(line, |(end, _)| &line[..end])
}

fn heading_level(line: &str) -> Option<usize> {
    let indent = line.bytes().take_while(|it| *it == b' ').count();
    let level = line[indent..].bytes().take_while(|it| *it == b'#').count();
    let is_set_off = matches!(line.as_bytes().get(indent + level), None | Some(b' ' | b'\t'));
    (indent < 4 && (1..=6).contains(&level) && is_set_off).then_some(level)
}

fn indentation(line: &str) -> usize {
    let blanks = line.bytes().take_while(|it| matches!(it, b' ' | b'\t'));
    blanks.map(|it| if it == b'\t' { 4 } else { 1 }).sum()
}

fn starts_list_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] =
        if after_number.len() == line.len() { &['-', '*', '+'] } else { &['.', ')'] };
    after_number
        .strip_prefix(markers)
        .is_some_and(|it| it.is_empty() || it.starts_with([' ', '\t']))
}

/// Whether a line ends the paragraph above it, although it is neither a heading nor a list item.
fn starts_block(line: &str) -> bool {
    line.starts_with(['>', '|']) || ["---", "***", "___"].iter().any(|it| line.starts_with(it))
}
