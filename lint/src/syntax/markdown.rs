//! CommonMark, as spans in the whole file.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::span::{self, Span};

/// The events of the Markdown that starts at `body` in `text`.
pub fn events(text: &str, body: usize) -> impl Iterator<Item = (Event<'_>, Span)> {
    let parser = Parser::new_ext(&text[body..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    parser.into_offset_iter().map(move |(event, range)| (event, Span::from(range).shifted(body)))
}

/// Those of [`events`] that tell what stands at `offset` or before it.
pub fn events_through(
    text: &str,
    body: usize,
    offset: usize,
) -> impl Iterator<Item = (Event<'_>, Span)> {
    // A code span that holds it may close later in its paragraph.
    let end = text[offset..].find("\n\n").map_or(text.len(), |at| offset + at);
    events(&text[..end], body)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    /// With both fence lines.
    pub span: Span,
    /// The lines between them.
    pub content: Span,
    /// The first word after the opening fence, in lower case.
    pub language: String,
}

/// The parts of a Markdown body that are not prose. Each list is in file order.
#[derive(Clone, Debug, Default)]
pub struct Regions {
    pub fences: Vec<Fence>,
    pub indented_code: Vec<Span>,
    /// With their backticks.
    pub code_spans: Vec<Span>,
    /// HTML comments, with their delimiters.
    pub comments: Vec<Span>,
}

impl Regions {
    pub fn of(text: &str, body: usize) -> Self {
        let mut regions = Self::default();
        for (event, span) in events(text, body) {
            regions.record(text, &event, span);
        }
        regions
    }

    /// Takes note of one event, for callers that read the events for more than this.
    pub fn record(&mut self, text: &str, event: &Event<'_>, span: Span) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
                let content = Span::empty(span.end.min(Span::line_at(text, span.start).end + 1));
                self.fences.push(Fence { span, content, language });
            }
            Event::Text(_) => {
                if let Some(fence) =
                    self.fences.last_mut().filter(|it| it.span.contains(span.start))
                {
                    fence.content.end = span.end.max(fence.content.start);
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.indented_code.push(span),
            Event::Code(_) => self.code_spans.push(span),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                self.comments.extend(comments(text, span));
            }
            _ => {}
        }
    }

    pub fn in_fence(&self, offset: usize) -> bool {
        span::containing(&self.fences, offset, |fence| fence.span).is_some()
    }

    pub fn in_code_span(&self, offset: usize) -> bool {
        span::any_contains(&self.code_spans, offset)
    }

    pub fn in_comment(&self, offset: usize) -> bool {
        span::any_contains(&self.comments, offset)
    }
}

/// The HTML comments in a part of `text`. One that is never closed runs to the end of the part.
pub fn comments(text: &str, part: Span) -> impl Iterator<Item = Span> {
    let mut at = part.start;
    std::iter::from_fn(move || {
        let start = at + text[at..part.end].find("<!--")?;
        at = text[start..part.end].find("-->").map_or(part.end, |end| start + end + "-->".len());
        Some(Span::new(start, at))
    })
}

/// The spans of the blocks at every depth, in file order, each with its depth from 0.
pub fn blocks(text: &str, body: usize) -> Vec<(Span, usize)> {
    let mut blocks = Vec::new();
    let mut depth = 0;
    for (event, span) in events(text, body) {
        match event {
            Event::Start(_) => {
                blocks.extend((!is_inline(&event)).then_some((span, depth)));
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks
}

/// Whether `event` is a part of the text of a paragraph, heading or table row.
pub fn is_inline(event: &Event<'_>) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        other => return !matches!(other, Event::Rule),
    };
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image | TagEnd::TableCell
    )
}
