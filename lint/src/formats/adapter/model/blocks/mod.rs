//! Fenced blocks, read twice: as the author sees them, and as the server finds its contracts.
//! Neither is CommonMark, which takes the closer of `` Example ```json `` for an opener.

mod kind;

pub use kind::{BlockKind, Lapse};

use memchr::memmem;

use super::Example;
use super::headings::Heading;
use crate::span::{self, Span};
use crate::syntax::{Fault, Node, frontmatter, json};
use crate::text::is_any;

const FENCE: &str = "```";
const LIVE_OPENER: &str = "```json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Margin,
    /// After white space, a list marker or `>`.
    Indented,
    /// After other text, as in `` Example ```json ``.
    Prefixed,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// With both fence lines, less the last line break.
    pub span: Span,
    /// The whole opening line.
    pub opener: Span,
    /// The opening backticks or tildes.
    pub marker: Span,
    pub content: Span,
    /// The closing backticks or tildes.
    pub closer: Option<Span>,
    pub placement: Placement,
    pub kind: BlockKind,
    /// It has a `contract.type` that some server knows.
    pub(super) is_typed: bool,
}

impl Block {
    /// What follows the opening backticks.
    pub fn info<'t>(&self, text: &'t str) -> &'t str {
        text[self.marker.end..self.opener.end].trim()
    }

    pub(super) fn has_language(&self, text: &str, languages: &[&str]) -> bool {
        let language = self.info(text).split([' ', '\t', ',', '{', ':']).next();
        is_any(language.unwrap_or_default(), languages)
    }

    /// The block that `line` opens, as yet without an end.
    fn opened_by(line: &str, text: &str) -> Option<Self> {
        let opener = Span::of(line, text);
        let rest = without_containers(line);
        let sample = line.trim_end().strip_suffix(LIVE_OPENER).filter(|prefix| {
            !prefix.trim().is_empty()
                && !prefix.ends_with('`')
                && text[opener.end..].starts_with("\n{")
        });
        let (marker, placement) = match sample {
            Some(prefix) => (&line[prefix.len()..][..FENCE.len()], Placement::Prefixed),
            None if rest.len() == line.len() => (opening_marker(rest)?, Placement::Margin),
            None => (opening_marker(rest)?, Placement::Indented),
        };
        Some(Self {
            span: Span::new(opener.start, text.len()),
            opener,
            marker: Span::of(marker, text),
            content: Span::new(text.len().min(opener.end + 1), text.len()),
            closer: None,
            placement,
            kind: BlockKind::Code,
            is_typed: false,
        })
    }

    /// Ends the block if `line` is its closing fence.
    fn close(&mut self, line: &str, text: &str) -> bool {
        let marker = &text[self.marker];
        let opening_column = self.marker.start - self.opener.start;
        let is_quoted = self.placement == Placement::Indented;
        let fence = line.trim_start_matches(|c| c == ' ' || c == '\t' || (is_quoted && c == '>'));
        let is_closer = line.len() - fence.len() < opening_column + 4
            && fence.starts_with(marker)
            && fence.trim_end().bytes().all(|it| it == marker.as_bytes()[0]);
        if is_closer {
            let line = Span::of(line, text);
            (self.span.end, self.content.end) = (line.end, line.start);
            self.closer = Some(Span::of(fence.trim_end(), text));
        }
        is_closer
    }
}

/// `line` without its indentation, `>` and list markers.
fn without_containers(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches([' ', '\t', '>']);
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] =
            if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
        match after_number.strip_prefix(markers).filter(|rest| rest.starts_with(' ')) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

fn opening_marker(line: &str) -> Option<&str> {
    let symbol = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(symbol);
    let marker = &line[..line.len() - info.len()];
    (marker.len() >= FENCE.len() && (symbol == '~' || !info.contains('`'))).then_some(marker)
}

/// A block that the server makes a layer of.
pub struct Layer {
    /// From the start of its first line to the end of its last.
    pub span: Span,
    pub root: Node,
    /// What keeps the author from seeing it as one.
    pub hidden_by: Option<Example>,
}

#[derive(Default)]
pub struct Scan {
    pub blocks: Vec<Block>,
    /// Outside blocks; those in comments and frontmatter too, since `train` counts them.
    pub headings: Vec<Heading>,
    pub comments: Vec<Span>,
    pub layers: Vec<Layer>,
    pub faults: Vec<Fault>,
    body: usize,
    /// The prefixed samples that have a type: each one's block, and its JSON.
    pub(super) typed_samples: Vec<(usize, Node)>,
}

impl Scan {
    pub fn of(text: &str) -> Self {
        let mut scan = Self { body: frontmatter::body_start(text), ..Self::default() };
        scan.read_lines(text);
        scan.find_layers(text);
        scan.interpret_blocks(text);
        scan
    }

    pub fn visible_headings(&self) -> Vec<Heading> {
        let is_visible = |at: usize| at >= self.body && !span::any_contains(&self.comments, at);
        self.headings.iter().filter(|it| is_visible(it.line.start)).copied().collect()
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        span::containing(&self.blocks, offset, |block| block.span)
    }

    /// With no live contract, samples were surely copied from a guide, prefix and all.
    pub fn promote_stand_ins(&mut self) -> bool {
        let has_stand_ins = self.layers.is_empty() && !self.typed_samples.is_empty();
        for (index, root) in self.typed_samples.extract_if(.., |_| has_stand_ins) {
            self.blocks[index].kind = BlockKind::StandIn;
            self.layers.push(Layer { span: self.blocks[index].span, root, hidden_by: None });
        }
        has_stand_ins
    }

    fn read_lines(&mut self, text: &str) {
        let last_comment_end = memmem::rfind(text.as_bytes(), b"-->").unwrap_or(0);
        let mut open: Option<Block> = None;
        for line in text.lines() {
            if let Some(block) = &mut open {
                if block.close(line, text) {
                    self.blocks.extend(open.take());
                }
                continue;
            }
            let is_body = Span::of(line, text).start >= self.body;
            open = is_body.then(|| Block::opened_by(line, text)).flatten();
            if open.is_none() {
                self.headings.extend(Heading::on(line, text));
                if is_body && line.contains('<') {
                    self.read_comments(line, text, last_comment_end);
                }
            }
        }
        self.blocks.extend(open);
    }

    /// Records the comments that start on `line`, outside code spans.
    fn read_comments(&mut self, line: &str, text: &str, last_end: usize) {
        let whole = Span::of(line, text);
        let (mut counted, mut backticks) = (whole.start, 0);
        for start in line.match_indices("<!--").map(|(at, _)| whole.start + at) {
            let free = self.comments.last().map_or(0, |it| it.end);
            if start < free || start + 2 > last_end {
                continue;
            }
            backticks += bytecount::count(&text.as_bytes()[counted.max(free)..start], b'`');
            counted = start;
            if backticks % 2 == 0 {
                let rest = Span::new(start, text.len());
                self.comments.extend(crate::syntax::markdown::comments(text, rest).next());
            }
        }
    }

    /// The server's reading: no context, and a body that ends at any three backticks.
    fn find_layers(&mut self, text: &str) {
        let mut read_to = 0;
        for start in memmem::find_iter(text.as_bytes(), LIVE_OPENER) {
            if start < read_to || (start > 0 && text.as_bytes()[start - 1] != b'\n') {
                continue;
            }
            let opener = Span::line_at(text, start);
            if text[opener].trim_end() != LIVE_OPENER {
                continue;
            }
            let Some(length) = text[opener.end..].find(FENCE) else { return };
            let body = &text[opener.end..][..length];
            read_to = opener.end + length + FENCE.len();
            let root =
                body.contains("contract").then(|| json::parse(body, opener.end).ok()).flatten();
            if let Some(root) = root.filter(|it| it.get("contract").is_some_and(Node::is_map)) {
                let span = Span::new(start, Span::line_at(text, read_to).end);
                self.layers.push(Layer { span, root, hidden_by: self.hiding_place(text, start) });
            }
        }
    }

    fn hiding_place(&self, text: &str, offset: usize) -> Option<Example> {
        // Three backticks around a contract are a fence left open, not a quotation.
        let quotes = |outer: &Block| outer.span.start < offset && &text[outer.marker] != FENCE;
        if span::any_contains(&self.comments, offset) {
            Some(Example::InComment)
        } else {
            self.block_at(offset).is_some_and(quotes).then_some(Example::InFence)
        }
    }
}
