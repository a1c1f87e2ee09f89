//! CommonMark, as spans in the whole file.

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::span::{self, Span};
use crate::text::Needle;

static BACKTICKS: Needle = Needle::new("```");

/// The events of the Markdown that starts at `body` in `text`.
pub fn events(text: &str, body: usize) -> impl Iterator<Item = (Event<'_>, Span)> {
    let parser = Parser::new_ext(&text[body..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    parser.into_offset_iter().map(move |(event, range)| (event, Span::from(range).shifted(body)))
}

/// Enough of [`events`] to tell what prose stands within `spans`, which are in order. A link by
/// reference is known only if its definition is within the same span.
pub fn events_around<'t>(
    text: &'t str,
    body: usize,
    spans: &[Span],
) -> impl Iterator<Item = (Event<'t>, Span)> + use<'t> {
    let parts = parts_around(text, body, spans).into_iter();
    parts.flat_map(move |part| events(&text[..part.end], part.start))
}

/// The parts of a text that can each be parsed alone, in order and apart.
fn parts_around(text: &str, body: usize, spans: &[Span]) -> Vec<Span> {
    let Some(last) = spans.last() else { return Vec::new() };
    let before = &text[..Span::line_at(text, last.end).end];
    let (fences, plain_end) = fences_while_plain(before, body);
    let is_prose = |at: &usize| !span::any_contains(&fences, *at);
    let plain_end = html_starts(&text[..plain_end], body).find(is_prose).unwrap_or(plain_end);
    // The last line between two offsets at which no block is open, if that is plain to see.
    let fresh_start = |from: usize, to: usize| {
        let between = text.as_bytes().get(from..to.min(plain_end))?;
        let paragraphs = memmem::rfind_iter(between, "\n\n").map(|at| from + at + 2);
        paragraphs.filter(is_prose).find(|at| !text[*at..].starts_with(char::is_whitespace))
    };
    let mut parts = vec![Span::empty(body)];
    for span in spans {
        let at = parts.len() - 1;
        let is_code = span.end < plain_end
            && span::containing(&fences, span.start, |it| *it).is_some_and(|it| span.end <= it.end);
        if is_code || span.end < parts[at].end {
            continue;
        }
        // A code span may close later in its paragraph.
        let end = text[span.end..].find("\n\n").map_or(text.len(), |at| span.end + at);
        match fresh_start(parts[at].end, span.start) {
            Some(start) => parts.push(Span::new(start, end)),
            None => parts[at].end = end,
        }
    }
    parts.retain(|it| !it.is_empty());
    parts
}

/// Each `<` that may open a block of HTML, in which blank lines and fences mean nothing.
fn html_starts(text: &str, body: usize) -> impl Iterator<Item = usize> {
    let brackets = memchr::memchr_iter(b'<', &text.as_bytes()[body..]).map(move |at| body + at);
    brackets.filter(move |at| text[..*at].trim_end_matches(' ').ends_with('\n') || *at <= body + 3)
}

/// The fenced blocks of a text that has no comment, and whose fences all stand at the margin.
/// Most are such, and parsing one costs several times as much as reading it.
pub fn plain_fences(text: &str, start: usize) -> Option<Vec<Span>> {
    let (fences, plain_end) = fences_while_plain(text, start);
    (plain_end == text.len()).then_some(fences)
}

/// The [`plain_fences`] of as much of a text as has them, and where that much ends.
fn fences_while_plain(text: &str, start: usize) -> (Vec<Span>, usize) {
    static DOUBTS: [Needle; 2] = [Needle::new("<!--"), Needle::new("~~~")];
    let doubts = DOUBTS.iter().filter_map(|it| it.starts_in(&text[start..]).next());
    let mut end = doubts.min().map_or(text.len(), |at| start + at);
    let (mut fences, mut open) = (Vec::new(), None);
    for at in BACKTICKS.starts_in(&text[start..end]) {
        let line = Span::line_at(text, start + at);
        let Some(after) = text[line].strip_prefix("```").filter(|it| !it.contains('`')) else {
            end = start + at;
            break;
        };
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
    (fences, end)
}

/// The fenced block that would take in whatever is added to `text`.
pub fn unclosed_fence(text: &str, body: usize) -> Option<Span> {
    let longer = format!("{text}\n\nmore");
    let last = match plain_fences(&longer, body) {
        Some(mut fences) => fences.pop()?,
        None => Regions::of(&longer, body).fences.pop()?.span,
    };
    (last.end == longer.len()).then_some(last)
}

/// The samples that hold fenced blocks of their own, with fences no shorter than theirs. To
/// CommonMark the first inner block ends the sample, but its writer and a model read on.
pub fn nested_samples(text: &str, body: usize) -> Vec<Span> {
    let (mut samples, mut open, mut is_nested) = (Vec::new(), Vec::new(), false);
    let markdown = &text[body..];
    let starts_line = |at: &usize| {
        let before = markdown[..*at].trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
        before.is_empty() || before.ends_with('\n')
    };
    for at in BACKTICKS.starts_in(markdown).filter(starts_line) {
        let line = markdown[Span::line_at(markdown, at)].trim();
        let (language, span) = (line.trim_start_matches('`'), Span::of(line, text));
        let length = line.len() - language.len();
        match open[..] {
            _ if language.contains('`') => {}
            [] => (open, is_nested) = (vec![(span, length)], false),
            [(_, outer), ..] if length < outer => {}
            _ if !language.is_empty() => {
                open.push((span, length));
                is_nested = true;
            }
            [(first, _)] => {
                samples.extend(is_nested.then(|| first.join(span)));
                open.clear();
            }
            _ => _ = open.pop(),
        }
    }
    samples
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_seen_in_its_surroundings_as_in_the_whole() {
        const LINES: &str = "\n\n\n\n\n\n\n\ntext\n# Title\n- item\n  more\n    deep\n1. step\n> quote\n```\n```\n\
            ```sh\n  ```\n````\n~~~\n<div>\n <pre>\n</pre>\n<!--\n-->\n`\n| a |\n|---|\n[a](b)\n[a](b)\n    [a](b)\n`[a](b)";
        let (lines, mut random) =
            (LINES.split('\n').collect::<Vec<_>>(), fastrand::Rng::with_seed(3));
        let is_link = |at| {
            move |(it, span): &(Event<'_>, Span)| {
                matches!(it, Event::Start(Tag::Link { .. })) && span.start == at
            }
        };
        let (mut shortened, mut split) = (0, 0);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(3..14))
                .flat_map(|_| [*random.choice(&lines).unwrap(), "\n"])
                .collect();
            let places = text.match_indices("[a](b)").map(|it| it.0).filter(|_| random.u8(..4) > 0);
            let places: Vec<usize> = places.collect();
            let spans: Vec<Span> = places.iter().map(|at| Span::empty(at + 2)).collect();
            for at in places {
                let around = events_around(&text, 0, &spans).filter(is_link(at)).count();
                assert_eq!(around, events(&text, 0).filter(is_link(at)).count(), "{text:?}");
            }
            let parts = parts_around(&text, 0, &spans);
            shortened += usize::from(parts.first().is_some_and(|it| it.start > 0));
            split += usize::from(parts.len() > 1);
        }
        assert!(shortened > 500 && split > 100, "{shortened} {split}");
    }
}
