//! The statements about pains, workflows and behaviour that need a source, and what backs each.

use itertools::Itertools;

use super::body::{Body, Heading, RunKind};
use super::fields::paragraph_after;
use super::quote::Quote;
use super::traces::{Evidence, Trace, lists_sources};
use super::words::{QUOTE_MARKS, has_any, is_placeholder, unemphasised, words};
use crate::span::{Span, containing, starting_in};
use crate::syntax::edit::Edit;
use crate::text::on_one_line;

const PAINS: [&str; 6] =
    ["pain", "pains", "painpoint", "painpoints", "frustration", "frustrations"];
const WORKFLOWS: [&str; 2] = ["workflow", "workflows"];
const BEHAVIOURS: [&str; 6] =
    ["behavior", "behaviors", "behavioral", "behaviour", "behaviours", "behavioural"];
/// Word starts that mark a section as plans or guesses, which need no source.
const UNCLAIMED: [&str; 6] = ["hypothes", "assum", "question", "feature", "roadmap", "requirement"];
/// The same, unless the heading also names a kind of claim.
const AUXILIARY: [&str; 4] = ["priorit", "source", "evidence", "reference"];

pub struct Claim {
    /// The heading, or the first line of the item or row.
    pub at: Span,
    pub span: Span,
    pub label: String,
    /// It has a heading such as `### P1 — Late deliveries`, where that can only number a pain.
    pub is_numbered: bool,
    /// It has a trace, good or bad, that is no placeholder.
    pub is_traced: bool,
    /// Its placeholder, as a place in [`super::Persona::traces`].
    pub unfilled: Option<usize>,
    /// What it quotes, if it is not traced.
    pub quotes: Vec<Quote>,
    shape: ClaimShape,
    /// The end of its last words.
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ClaimShape {
    Section,
    /// With the offset of its first word.
    Item(usize),
    Row,
}

impl Claim {
    /// Gives the claim the trace `value`: in place of a bare placeholder, or else at its end.
    pub fn add_trace(&self, text: &str, traces: &[Trace], value: &str) -> Edit {
        let placeholder = self.unfilled.map(|index| traces[index].value);
        let is_bare = |it: &Span| {
            let written = &text[*it];
            self.span.contains(it.start)
                && (!written.contains(char::is_whitespace) || is_schema_example(written))
        };
        let line = format!("> *Source trace: {value}*");
        match (placeholder.filter(is_bare), self.shape) {
            (Some(span), _) if span.is_empty() => Edit::insert(span.start, format!(" {value}")),
            (Some(span), _) => Edit::replace(span, value),
            (None, ClaimShape::Section) => paragraph_after(text, self.end, &line),
            (None, ClaimShape::Row) => Edit::insert(self.end, format!(" (Source trace: {value})")),
            (None, ClaimShape::Item(first_word)) => {
                let marker = &text[Span::line_at(text, first_word).start..first_word];
                let margin = marker.replace(|c| c != '>' && c != '\t', " ");
                Edit::insert(Span::line_at(text, self.end).end, format!("\n{margin}{line}"))
            }
        }
    }
}

/// Whether a placeholder is the schema's own, copied with nothing filled in.
fn is_schema_example(trace: &str) -> bool {
    let words = words(trace).filter(|it| it != "n" && !it.starts_with(char::is_numeric)).join(" ");
    ["source reference", "source reference direct quote or close paraphrase"].contains(&&*words)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ClaimKind {
    Plain,
    Exempt,
    ClaimSection,
    Claim,
    /// Below a claim's heading.
    Detail,
}

pub(super) fn read(body: &Body<'_>, evidence: &mut Evidence) -> Vec<Claim> {
    let kinds = kinds(body);
    let mut reader = Reader { body, evidence, claims: Vec::new() };
    for (index, heading) in body.headings.iter().enumerate() {
        let below = starting_in(&body.headings, heading.section, |it| it.span.start).len();
        match kinds[index] {
            ClaimKind::Claim => reader.section(heading),
            ClaimKind::ClaimSection if !kinds[index + 1..][..below].contains(&ClaimKind::Claim) => {
                let next = body.headings.get(index + 1).map_or(body.text.len(), |it| it.span.start);
                reader.undivided(heading, Span::new(heading.section.start, next));
            }
            _ => {}
        }
    }
    reader.claims
}

fn kinds(body: &Body<'_>) -> Vec<ClaimKind> {
    let mut kinds: Vec<ClaimKind> = Vec::new();
    for heading in &body.headings {
        let starts_with_any = |starts: &[&str]| {
            heading.words.iter().any(|word| starts.iter().any(|it| word.starts_with(it)))
        };
        let names_claims = is_about_pains(heading)
            || has_any(&heading.words, &WORKFLOWS)
            || has_any(&heading.words, &BEHAVIOURS);
        let is_exempt =
            starts_with_any(&UNCLAIMED) || (starts_with_any(&AUXILIARY) && !names_claims);
        let groups_pains = || {
            starting_in(&body.headings, heading.section, |it| it.span.start)
                .iter()
                .any(|it| is_numbered_pain(body, it))
        };
        kinds.push(match heading.parent.map(|parent| kinds[parent]) {
            _ if heading.level == 1 => ClaimKind::Plain,
            Some(ClaimKind::Exempt) => ClaimKind::Exempt,
            _ if is_numbered_pain(body, heading) => ClaimKind::Claim,
            _ if lists_sources(heading) => ClaimKind::Exempt,
            Some(ClaimKind::ClaimSection) if groups_pains() => ClaimKind::Detail,
            Some(ClaimKind::ClaimSection) => ClaimKind::Claim,
            _ if is_exempt => ClaimKind::Exempt,
            Some(ClaimKind::Claim | ClaimKind::Detail) => ClaimKind::Detail,
            _ if names_claims => ClaimKind::ClaimSection,
            _ => ClaimKind::Plain,
        });
    }
    kinds
}

pub(super) fn is_about_pains(heading: &Heading) -> bool {
    has_any(&heading.words, &PAINS)
}

/// `P1`, then a dash, colon or dot.
pub(super) fn is_numbered_pain(body: &Body<'_>, heading: &Heading) -> bool {
    let title = body.at(heading.title).trim_start_matches(|c: char| !c.is_alphanumeric());
    title.strip_prefix(['P', 'p']).is_some_and(|number| {
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.len() < number.len() && unemphasised(rest).starts_with(['-', '–', '—', ':', '：', '.'])
    })
}

struct Reader<'a> {
    body: &'a Body<'a>,
    evidence: &'a mut Evidence,
    claims: Vec<Claim>,
}

impl Reader<'_> {
    fn section(&mut self, heading: &Heading) {
        let span = heading.span.join(heading.section);
        let mut claim = self.claim(ClaimShape::Section, span, self.traces_in(span).collect());
        claim.label = on_one_line(unemphasised(self.body.at(heading.title)));
        // Elsewhere `P1` may number a persona or a priority.
        let group = heading.parent.map(|it| &self.body.headings[it]).filter(|it| it.level > 1);
        claim.is_numbered =
            is_numbered_pain(self.body, heading) && group.map_or(heading.level > 2, is_about_pains);
        self.claims.push(claim);
    }

    /// A claim section without sub-headings, whose own text is `content`.
    fn undivided(&mut self, heading: &Heading, content: Span) {
        let body = self.body;
        let after_marker = |item: Span| {
            let text = body.text[item].trim_start_matches(|c: char| !c.is_whitespace());
            Span::of(text.trim_start(), body.text).start
        };
        let items = starting_in(&body.items, content, |it| it.start).iter();
        let items = items.map(|item| (ClaimShape::Item(after_marker(*item)), *item));
        let mut members = items.filter(|(_, item)| !self.is_only_a_trace(*item)).collect_vec();
        let is_one_workflow =
            !members.is_empty() && has_any(&heading.words, &WORKFLOWS) && !is_about_pains(heading);
        if members.is_empty() {
            let rows = starting_in(&body.rows, content, |row| row.span.start).iter();
            members =
                rows.filter(|row| !row.is_header).map(|row| (ClaimShape::Row, row.span)).collect();
        }
        let is_prose =
            members.is_empty() && starting_in(&body.rows, content, |row| row.span.start).is_empty();
        let says_something =
            |span: Span| body.runs_in(span).iter().any(|it| !is_placeholder(body.at(it.span)));
        members.retain(|(_, span)| says_something(*span));
        if (is_prose && says_something(content)) || (is_one_workflow && !members.is_empty()) {
            self.section(heading);
        } else {
            self.members(&members, content);
        }
    }

    /// The items or rows of one section.
    fn members(&mut self, members: &[(ClaimShape, Span)], content: Span) {
        let (Some((_, first)), Some((_, last))) = (members.first(), members.last()) else { return };
        let text = self.body.text;
        let is_outside = |index: &usize| {
            let start = self.evidence.traces[*index].span.start;
            let line = Span::line_at(text, start);
            let is_unindented = line.start > last.start && !text[line].starts_with([' ', '\t']);
            start < first.start || start >= last.end || is_unindented
        };
        let shared = self.written_in(content).exactly_one().ok().filter(is_outside);
        let ends = members.iter().skip(1).map(|(_, next)| next.start).chain([content.end]);
        for (&(shape, span), end) in members.iter().zip(ends) {
            let traces = self.traces_in(span.join(Span::empty(end))).chain(shared).collect();
            let claim = self.claim(shape, span, traces);
            self.claims.push(claim);
        }
    }

    fn claim(&mut self, shape: ClaimShape, span: Span, traces: Vec<usize>) -> Claim {
        let (body, evidence) = (self.body, &mut *self.evidence);
        traces.iter().for_each(|index| evidence.traces[*index].backs_a_claim = true);
        let is_unfilled = |index: &usize| evidence.traces[*index].citations.is_empty();
        let is_traced = !traces.iter().all(is_unfilled)
            || !starting_in(&evidence.mentions, span, |at| *at).is_empty();
        let runs = body.runs_in(span).iter().filter(|run| !body.at(run.span).trim().is_empty());
        let quoted = runs.clone().filter(|_| !is_traced).flat_map(|run| {
            body.at(run.span).split(QUOTE_MARKS).skip(1).tuples().map(|(inside, _)| inside)
        });
        let label =
            runs.clone().map(|run| body.at(run.span)).find(|it| it.contains(char::is_alphabetic));
        let end = runs.clone().next_back().map_or(span.end, |last| match last.kind {
            RunKind::Heading => starting_in(&body.headings, span, |it| it.span.start)
                .last()
                .map_or(last.span.end, |it| it.span.end),
            _ => last.span.end,
        });
        Claim {
            at: Span::new(span.start, Span::line_at(body.text, span.start).end).trimmed(body.text),
            span,
            label: on_one_line(unemphasised(
                &label.and_then(|it| it.lines().next()).unwrap_or_default().replace("**", ""),
            )),
            is_numbered: false,
            is_traced,
            unfilled: traces.into_iter().find(is_unfilled),
            quotes: quoted.filter_map(|it| Quote::new(it, &body.prose)).collect(),
            shape,
            end,
        }
    }

    /// The traces that stand in `span`, but for footnotes, which belong where they are referred to.
    fn written_in(&self, span: Span) -> impl Iterator<Item = usize> {
        let traces = &self.evidence.traces;
        let from = |offset: usize| traces.partition_point(|it| it.span.start < offset);
        (from(span.start)..from(span.end)).filter(|index| !traces[*index].is_footnote)
    }

    fn traces_in(&self, span: Span) -> impl Iterator<Item = usize> {
        let marks = starting_in(&self.evidence.marks, span, |(at, _)| *at);
        self.written_in(span).chain(marks.iter().map(|(_, index)| *index))
    }

    /// Whether a list item is a source for the text above it.
    fn is_only_a_trace(&self, item: Span) -> bool {
        let text = self.body.runs_in(item).first().map_or("", |run| self.body.at(run.span));
        let Some(at) = text.find(char::is_alphanumeric) else { return false };
        let (first_word, traces) = (self.body.span_of(text).start + at, &self.evidence.traces);
        containing(traces, first_word, |it| it.span).is_some()
    }
}
