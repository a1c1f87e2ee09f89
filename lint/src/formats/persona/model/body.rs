//! The Markdown of a persona, flattened into the lists that fields, claims and traces are read from.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::words;
use crate::span::{Span, starting_in};
use crate::syntax::markdown;

/// Every list is in file order.
#[derive(Default)]
pub(super) struct Body<'t> {
    pub text: &'t str,
    /// `text` with all but prose turned to spaces: frontmatter, code blocks, comments, tags, rules
    /// and the `>` of block quotes. Its offsets are those of `text`.
    pub prose: String,
    pub headings: Vec<Heading>,
    pub runs: Vec<Run>,
    /// The items of outermost lists.
    pub items: Vec<Span>,
    pub rows: Vec<Row>,
    /// Each definition's name and text.
    pub footnotes: Vec<(String, Span)>,
    pub footnote_marks: Vec<(String, usize)>,
    /// Each link's target and start.
    pub links: Vec<(String, usize)>,
}

#[derive(Default)]
pub(super) struct Heading {
    pub level: usize,
    pub span: Span,
    pub title: Span,
    pub words: Vec<String>,
    /// What follows it, up to the next heading that is not deeper.
    pub section: Span,
    pub parent: Option<usize>,
}

/// The text of one paragraph, list item, table cell or heading.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub span: Span,
    pub kind: RunKind,
    /// How many list items it is in.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunKind {
    Text,
    Heading,
    Cell,
}

pub(super) struct Row {
    pub span: Span,
    pub cells: Vec<Span>,
    pub is_header: bool,
}

impl<'t> Body<'t> {
    pub fn read(text: &'t str, start: usize) -> Self {
        let mut reader = Reader {
            body: Self { text, ..Self::default() },
            hidden: vec![Span::new(0, start)],
            ..Reader::default()
        };
        for (event, span) in markdown::events(&words::with_intended_headings(text), start) {
            reader.read(event, span);
        }
        let Reader { mut body, hidden, .. } = reader;
        body.prose = without(text, &hidden);
        body.nest_headings();
        body
    }

    fn nest_headings(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..self.headings.len() {
            let Heading { level, span, title, .. } = self.headings[index];
            while let Some(closed) = open.pop_if(|it| self.headings[*it].level >= level) {
                self.headings[closed].section.end = span.start;
            }
            self.headings[index].parent = open.last().copied();
            self.headings[index].words = words::words(self.at(title)).collect();
            open.push(index);
        }
    }

    pub fn at(&self, span: Span) -> &str {
        &self.prose[span.range()]
    }

    pub fn span_of(&self, part: &str) -> Span {
        Span::of(part, &self.prose)
    }

    pub fn runs_in(&self, span: Span) -> &[Run] {
        starting_in(&self.runs, span, |run| run.span.start)
    }

    /// The lines of the paragraphs and list items in `span`.
    pub fn lines_in(&self, span: Span) -> impl Iterator<Item = &str> {
        let runs = self.runs_in(span).iter().filter(|run| run.kind == RunKind::Text);
        runs.flat_map(|run| self.at(run.span).lines())
    }
}

#[derive(Default)]
struct Reader<'t> {
    body: Body<'t>,
    hidden: Vec<Span>,
    /// The inline text since the last block started or ended.
    run: Option<Span>,
    depth: usize,
    /// How many tags are open in the code block or footnote being passed over.
    skipping: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, span: Span) {
        let text = self.body.text;
        if let Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) = event {
            self.hidden.extend(markdown::comments(text, span).chain(tags(text, span)));
        }
        match event {
            Event::Start(_) if self.skipping > 0 => self.skipping += 1,
            Event::End(_) if self.skipping > 0 => self.skipping -= 1,
            _ if self.skipping > 0 => {}
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.body.links.push((dest_url.to_string(), span.start));
                self.extend_run(span);
            }
            Event::FootnoteReference(name) => {
                self.body.footnote_marks.push((name.to_lowercase(), span.start));
                self.extend_run(span);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Image { .. }) => self.extend_run(span),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => {
                self.end_run(RunKind::Text);
                self.start_block(tag, span);
            }
            Event::End(TagEnd::Heading(level)) => {
                let title = self.run.unwrap_or(Span::empty(span.start));
                let (level, span) = (level as usize, span.trimmed(text));
                let section = Span::new(span.end, text.len());
                self.body.headings.push(Heading {
                    level,
                    span,
                    title,
                    section,
                    ..Heading::default()
                });
                self.end_run(RunKind::Heading);
            }
            Event::End(TagEnd::TableCell) => self.end_run(RunKind::Cell),
            Event::End(tag) => {
                self.end_run(RunKind::Text);
                self.depth -= usize::from(tag == TagEnd::Item);
            }
            Event::Rule => {
                self.end_run(RunKind::Text);
                self.hidden.push(span);
            }
            _ => self.extend_run(span),
        }
    }

    fn start_block(&mut self, tag: Tag<'_>, span: Span) {
        let Body { text, items, rows, footnotes, .. } = &mut self.body;
        match tag {
            Tag::CodeBlock(_) => {
                self.hidden.push(span);
                self.skipping = 1;
            }
            Tag::FootnoteDefinition(name) => {
                let note = text[span].split_once("]:").map_or(span, |(_, it)| Span::of(it, text));
                footnotes.push((name.to_lowercase(), note));
                self.skipping = 1;
            }
            Tag::Item => {
                items.extend((self.depth == 0).then(|| span.trimmed(text)));
                self.depth += 1;
            }
            Tag::TableHead | Tag::TableRow => {
                let is_header = tag == Tag::TableHead;
                rows.push(Row { span: span.trimmed(text), cells: Vec::new(), is_header });
            }
            Tag::TableCell => {
                // A short row is filled up with cells that are written nowhere.
                if let Some(row) = rows.last_mut().filter(|row| span.start < row.span.end) {
                    row.cells.push(span);
                }
            }
            _ => {}
        }
    }

    fn extend_run(&mut self, span: Span) {
        self.run = Some(self.run.map_or(span, |run| run.join(span)));
    }

    fn end_run(&mut self, kind: RunKind) {
        let span = self.run.take().map(|span| span.trimmed(self.body.text));
        self.body.runs.extend(span.map(|span| Run { span, kind, depth: self.depth }));
    }
}

/// The HTML tags in `part`, except those that hold an address.
fn tags(text: &str, part: Span) -> impl Iterator<Item = Span> {
    let closed = text[part].split_inclusive('>').filter(|piece| piece.ends_with('>'));
    let tags = closed.filter_map(|piece| Some(&piece[piece.rfind('<')?..]));
    tags.filter(|tag| !tag.contains("://")).map(|tag| Span::of(tag, text))
}

fn without(text: &str, hidden: &[Span]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let margins = text.lines().map(|line| {
        let rest = line.trim_start_matches([' ', '\t', '>']);
        Span::of(&line[..line.len() - rest.len()], text)
    });
    for span in hidden.iter().copied().chain(margins) {
        bytes[span.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).expect("whole characters were replaced")
}
