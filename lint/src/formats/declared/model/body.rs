//! A Markdown file as the lines that patterns see.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::iter;

use crate::formats::declared::pack::{Pattern, Within};
use crate::span::{self, Span};
use crate::syntax::markdown::{Regions, plain_fences};

const LONGEST_LINE: usize = 10_000;

pub struct Body<'t> {
    /// With spaces in place of each HTML comment.
    pub text: Cow<'t, str>,
    original: &'t str,
    start: usize,
    fences: Vec<Span>,
    regions: OnceCell<Regions>,
    /// Of each section and list item, by its start.
    extents: OnceCell<Vec<Span>>,
}

#[derive(Clone, Copy)]
pub struct Line {
    /// Without trailing space, and cut off where matching stops.
    pub span: Span,
    pub kind: LineKind,
    /// Where the next one starts, which is past the text for the last.
    next: usize,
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
    /// The Markdown begins at `start`. Most lines match nothing, so none is looked at yet.
    pub fn read(original: &'t str, start: usize) -> Self {
        let (fences, regions, extents) = Default::default();
        let mut body = Self { text: original.into(), original, start, fences, regions, extents };
        body.fences = plain_fences(original, start).unwrap_or_else(|| {
            body.blank_comments();
            body.regions().fences.iter().map(|fence| fence.span).collect()
        });
        body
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

    pub fn line_at(&self, offset: usize) -> Line {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        self.line_from(memchr::memrchr(b'\n', before).map_or(0, |at| at + 1))
    }

    fn line_from(&self, from: usize) -> Line {
        let rest = &self.text[from..];
        let end = from + memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = first_characters(&self.text[from..end]).trim_end();
        let fence = self.fences.get(self.fences.partition_point(|fence| fence.end <= from));
        let kind = if from < self.start {
            LineKind::Frontmatter
        } else if fence.is_some_and(|fence| fence.start < end) {
            LineKind::Fenced
        } else {
            heading_level(line).map_or(LineKind::Text, LineKind::Heading)
        };
        Line { span: Span::new(from, from + line.len()), kind, next: end + 1 }
    }

    /// The lines from `from` on that hold an offset which `find` gives for the start of a line.
    fn lines_found(
        &self,
        mut from: usize,
        find: impl Fn(usize) -> Option<usize>,
    ) -> impl Iterator<Item = Line> {
        iter::from_fn(move || {
            if from > self.text.len() {
                return None;
            }
            let found = find(from)?;
            let line = if found == from { self.line_from(from) } else { self.line_at(found) };
            from = line.next;
            Some(line)
        })
    }

    /// The lines outside fences in which `pattern` may match.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = Line> {
        let lines = self.lines_found(0, |from| pattern.next_candidate(&self.text, from));
        lines.filter(|line| line.kind != LineKind::Fenced)
    }

    /// Each with its level.
    pub fn headings(&self) -> impl Iterator<Item = (Line, usize)> {
        let find = |from: usize| Some(from + memchr::memchr(b'#', &self.text.as_bytes()[from..])?);
        self.lines_found(0, find).filter_map(|line| match line.kind {
            LineKind::Heading(level) => Some((line, level)),
            _ => None,
        })
    }

    /// The lines that match, those of the frontmatter included.
    pub fn matching(&self, pattern: &Pattern) -> Vec<Span> {
        let lines = self.candidates(pattern).map(|line| line.span);
        lines.filter(|line| pattern.is_match(&self.text[*line])).collect()
    }

    /// Tells whether an offset lies `within` those sections.
    pub(in crate::formats::declared) fn confined(&self, within: &Within) -> impl Fn(usize) -> bool {
        let only = within.only.as_ref().map(|it| self.sections(it));
        let except = within.except.as_ref().map(|it| self.sections(it)).unwrap_or_default();
        move |at| {
            only.as_ref().is_none_or(|it| span::any_contains(it, at))
                && !span::any_contains(&except, at)
        }
    }

    /// What lies below each heading that matches, within its section. Sorted, and disjoint.
    fn sections(&self, heading: &Pattern) -> Vec<Span> {
        let mut sections: Vec<Span> = Vec::new();
        for line in self.candidates(heading) {
            if matches!(line.kind, LineKind::Heading(_))
                && !span::any_contains(&sections, line.span.start)
                && heading.is_match(&self.text[line.span])
            {
                sections.push(Span::new(line.span.end, self.extent(line).end));
            }
        }
        sections
    }

    /// Whether the section of `heading` holds only blank lines.
    pub fn is_empty_section(&self, heading: Line) -> bool {
        let next = self.lines_found(heading.next, Some).find(|line| !line.is_blank());
        next.is_none_or(|next| match (heading.kind, next.kind) {
            (LineKind::Heading(own), LineKind::Heading(other)) => other <= own,
            _ => false,
        })
    }

    /// The section or list item that `line` starts, or else that line.
    pub fn extent(&self, line: Line) -> Span {
        let extents = self.extents.get_or_init(|| self.find_extents());
        match extents.binary_search_by_key(&line.span.start, |it| it.start) {
            Ok(at) => extents[at],
            Err(_) => Span::new(line.span.start, line.next.min(self.text.len())),
        }
    }

    fn find_extents(&self) -> Vec<Span> {
        let mut extents: Vec<Span> = Vec::new();
        // Those that are still open, each with its level or indentation.
        let (mut headings, mut items) = (Vec::new(), Vec::new());
        let close = |extents: &mut [Span], open: &mut Vec<(usize, usize)>, depth, end| {
            while let Some((at, _)) = open.pop_if(|(_, own)| *own >= depth) {
                extents[at].end = end;
            }
        };
        let mut last = None;
        for line in self.lines_found(0, Some) {
            let before = last.replace(line);
            if line.is_blank() || line.kind == LineKind::Frontmatter {
                continue;
            }
            let (text, start) = (&self.text[line.span], line.span.start);
            let follows = |kind| before.is_some_and(|it| it.kind == kind && !it.is_blank());
            let is_item = line.kind == LineKind::Text && starts_list_item(text.trim_start());
            let goes_on = match line.kind {
                LineKind::Text => {
                    follows(LineKind::Text) && !is_item && !starts_block(text.trim_start())
                }
                _ => line.kind == LineKind::Fenced && follows(LineKind::Fenced),
            };
            if !goes_on {
                close(&mut extents, &mut items, indentation(text), start);
            }
            if let LineKind::Heading(level) = line.kind {
                close(&mut extents, &mut headings, level, start);
                headings.push((extents.len(), level));
            } else if is_item {
                items.push((extents.len(), indentation(text)));
            } else {
                continue;
            }
            extents.push(Span::new(start, self.text.len()));
        }
        extents
    }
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
    let is_set_off = line[indent + level..].chars().next().is_none_or(char::is_whitespace);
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
