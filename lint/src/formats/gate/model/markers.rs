//! Gate openers and closers, and which belong together.

use std::str::Lines;

use super::body::{Body, is_fence_line, is_heading};
use super::{Attribute, Attributes, vocabulary};
use crate::near;
use crate::schema::Key;
use crate::span::Span;

pub const OPENER: &str = "::GATE::";
pub const CLOSER: &str = "::ENDGATE::";

pub struct Gate {
    pub opener: Marker,
    pub attributes: Attributes,
    pub ending: Ending,
    /// Where the line with the attributes ends.
    pub head_end: usize,
}

#[derive(Clone, Copy)]
pub struct Marker {
    pub span: Span,
    /// Indentation, `>` and list markers before it on its line.
    pub prefix: Span,
    /// Where a list number or letter in the prefix ends.
    pub label_end: Option<usize>,
    /// Whether the prefix could make a quotation or a code block of the line.
    pub is_set_apart: bool,
    /// What follows on its line, trimmed.
    pub rest: Span,
    /// Whether that only ends a sentence or clause.
    pub has_full_stop: bool,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Closed(Marker),
    /// Such as `::END GATE::`.
    Misspelled(Span),
    /// The closer ends a line of other text, after the gap.
    Inline {
        gap: Span,
    },
    /// The closer ends the opener's own line, after this prompt, which may be empty.
    OneLine {
        prompt: Span,
        closer: Span,
    },
    /// With the end of the prompt's first paragraph, if there is a prompt.
    Missing {
        prompt_end: Option<usize>,
    },
}

pub struct StrayCloser {
    pub span: Span,
    pub is_misspelled: bool,
    /// An earlier line that would open this gate if it were spelled right.
    pub meant_opener: Option<Span>,
}

impl Gate {
    pub fn id(&self) -> Option<&Attribute> {
        self.attributes.get("id")
    }

    pub fn closer(&self) -> Option<Marker> {
        match self.ending {
            Ending::Closed(closer) => Some(closer),
            _ => None,
        }
    }

    pub fn kind(&self) -> &'static Key {
        vocabulary::effective_kind(self.attributes.literal("kind").map(|it| it.value))
    }

    /// The opener with its attributes.
    pub fn head(&self) -> Span {
        match self.attributes.span.is_empty() {
            true => self.opener.span,
            false => self.opener.span.join(self.attributes.span),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Opener,
    Closer,
    MisspelledOpener,
    MisspelledCloser,
}

pub fn read(body: &Body<'_>) -> (Vec<Gate>, Vec<StrayCloser>) {
    let (mut gates, mut strays) = (Vec::<Gate>::new(), Vec::new());
    let mut meant_opener = None;
    let mut lines = body.lines();
    while let Some(line) = lines.next() {
        let open = gates.last_mut().filter(|gate| gate.closer().is_none());
        let found = marker(body, line).filter(|(_, it)| !body.is_example(it.span.start));
        match (found, open) {
            (Some((Word::Opener, opener)), _) => {
                meant_opener = None;
                gates.push(gate(body, opener, lines.clone()));
            }
            (Some((Word::MisspelledOpener, opener)), _) => meant_opener = Some(opener.span),
            (Some((Word::Closer, closer)), Some(gate)) => {
                meant_opener = None;
                gate.ending = Ending::Closed(closer);
            }
            (Some((Word::MisspelledCloser, closer)), Some(gate)) => {
                gate.suspect(Ending::Misspelled(closer.span))
            }
            (Some((word, closer)), None) => {
                let is_misspelled = word == Word::MisspelledCloser;
                let has_words = body.text[closer.rest].contains(char::is_alphanumeric);
                if meant_opener.is_some() || !(is_misspelled || has_words) {
                    let meant_opener = meant_opener.take();
                    strays.push(StrayCloser { span: closer.span, is_misspelled, meant_opener });
                }
            }
            (None, Some(gate)) => {
                inline_closer(body, line).into_iter().for_each(|it| gate.suspect(it))
            }
            (None, None) => {}
        }
    }
    (gates, strays)
}

impl Gate {
    /// Notes the first thing that was meant to close the gate.
    fn suspect(&mut self, ending: Ending) {
        if matches!(self.ending, Ending::Missing { .. }) {
            self.ending = ending;
        }
    }
}

fn gate(body: &Body<'_>, opener: Marker, mut later: Lines<'_>) -> Gate {
    let read = |written| Attributes::read(body.text, written, &vocabulary::GATE);
    if let Some((written, prompt, closer)) = on_one_line(&body.text[opener.rest]) {
        let ending = Ending::OneLine { prompt: body.span(prompt), closer: body.span(closer) };
        return Gate { opener, attributes: read(written), ending, head_end: opener.rest.end };
    }
    let mut attributes = read(&body.text[opener.rest]);
    if opener.rest.is_empty() {
        // The hook takes the next line for the attributes. If it sets none, it was meant as prompt.
        let mut ahead = later.clone();
        let next = ahead.find(|line| !line.trim().is_empty());
        if let Some(next) = next.filter(|line| marker(body, line).is_none()).map(read)
            && (next.unset().len() < vocabulary::GATE.keys.len() || !next.spaced.is_empty())
        {
            (attributes, later) = (next, ahead);
        }
    }
    let head = Span::line_at(body.text, attributes.span.end);
    let missing = || Ending::Missing { prompt_end: prompt_end(body, later) };
    let ending = inline_closer(body, &body.text[head]).unwrap_or_else(missing);
    Gate { opener, attributes, ending, head_end: head.end }
}

/// The attributes, the prompt and the closer, if what follows an opener ends in one.
fn on_one_line(rest: &str) -> Option<(&str, &str, &str)> {
    let rest = rest.trim_end_matches('.');
    let inner = rest.strip_suffix(CLOSER)?;
    let closer = &rest[inner.len()..];
    let (mut end, mut awaits_value) = (0, false);
    let mut words = inner.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if !word.contains('=')
            && !awaits_value
            && !words.peek().is_some_and(|it| it.starts_with('='))
        {
            break;
        }
        (end, awaits_value) = (Span::of(word, inner).end, word.ends_with('='));
    }
    let prompt = inner[end..].trim_start();
    Some((&inner[..end], prompt.trim_end(), closer))
}

fn prompt_end(body: &Body<'_>, lines: Lines<'_>) -> Option<usize> {
    let is_prompt = |line: &&str| {
        let is_rule = line.trim().chars().all(|c| matches!(c, '-' | '*' | '_'));
        let is_block =
            is_heading(line) || is_fence_line(line) || line.trim_start().starts_with("<!--");
        !is_rule && !is_block && marker(body, line).is_none()
    };
    let paragraph = lines.skip_while(|line| line.trim().is_empty()).take_while(is_prompt);
    paragraph.last().map(|line| body.span(line).end)
}

fn inline_closer(body: &Body<'_>, line: &str) -> Option<Ending> {
    let before = line.trim_end().strip_suffix(CLOSER)?;
    let gap = body.span(&before[before.trim_end().len()..]);
    (!body.is_example(gap.end)).then_some(Ending::Inline { gap })
}

fn marker(body: &Body<'_>, line: &str) -> Option<(Word, Marker)> {
    let (content, label) = undecorated(line);
    if !content.starts_with(':') {
        return None;
    }
    let (word, len) = word(content)?;
    let (written, rest) = (&content[..len], content[len..].trim());
    let counts = match word {
        Word::Opener => {
            // `::GATE:: ... ::ENDGATE::` and `::GATE:: and ::ENDGATE::` only speak of gates.
            let has_prompt = |(_, prompt, _): (&str, &str, &str)| {
                prompt.contains(char::is_alphabetic) && !["and", "to", "or"].contains(&prompt)
            };
            rest.is_empty() || rest.contains('=') || on_one_line(rest).is_some_and(has_prompt)
        }
        Word::Closer => true,
        Word::MisspelledOpener => rest.contains('='),
        Word::MisspelledCloser => rest.is_empty(),
    };
    let span = body.span(written);
    let prefix = Span::new(body.span(line).start, span.start);
    let label_end = label.map(|it| body.span(it).end);
    let is_set_apart = [">", "\t", "    "].iter().any(|it| body.text[prefix].contains(it));
    let has_full_stop = matches!(rest, "." | "," | ";" | "。");
    let rest = if rest.is_empty() { Span::empty(span.end) } else { body.span(rest) };
    counts.then_some((word, Marker { span, prefix, label_end, is_set_apart, rest, has_full_stop }))
}

/// The marker that `content` starts with, however it is spelled, and its length.
fn word(content: &str) -> Option<(Word, usize)> {
    if content.starts_with(OPENER) {
        return Some((Word::Opener, OPENER.len()));
    }
    if content.starts_with(CLOSER) {
        return Some((Word::Closer, CLOSER.len()));
    }
    let named = content.trim_start_matches(':');
    let (name, after) = named.split_at(named.find(':').unwrap_or(named.len()));
    let word = match near::squashed(name).as_str() {
        "gate" => Word::MisspelledOpener,
        "endgate" | "/gate" | "gateend" => Word::MisspelledCloser,
        _ => return None,
    };
    Some((word, content.len() - after.trim_start_matches(':').len()))
}

/// A line after its indentation, `>` and list markers, and the last list number or letter of those.
pub fn undecorated(line: &str) -> (&str, Option<&str>) {
    let (mut rest, mut label) = (line, None);
    loop {
        rest = rest.trim_start_matches(|c: char| c == '>' || c.is_whitespace());
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let len = match &rest.as_bytes()[digits.saturating_sub(1)..] {
            [b'-' | b'*' | b'+', b' ' | b'\t', ..] => 1,
            [last, b'.' | b')', b' ' | b'\t', ..] if last.is_ascii_alphanumeric() => {
                label = Some(&rest[..digits.max(1) + 1]);
                digits.max(1) + 1
            }
            _ => return (rest, label),
        };
        rest = &rest[len..];
    }
}

pub fn shown_ids(body: &Body<'_>) -> Vec<String> {
    let ids = body.find(OPENER).filter_map(|at| {
        let after = &body.text[at + OPENER.len()..];
        let words = after.split("::").next()?.trim_start().split(['\n', '`']).next()?;
        words.split_whitespace().find_map(|word| word.strip_prefix("id="))
    });
    ids.map(str::to_owned).collect()
}
