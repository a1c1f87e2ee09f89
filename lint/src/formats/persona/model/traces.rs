//! Everything in a persona that points at evidence, whether or not it backs a claim.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::body::{Body, Heading, Run, RunKind};
use super::citation::{self, Citation, Context, Source};
use super::language;
use super::words::{
    self, COLONS, QUOTE_MARKS, has_any, is_emphasis_or_space, key_words, unemphasised,
};
use crate::span::{self, Span, starting_in};

const SCHEMA_LABEL: &str = "source trace";
const LABELS: [&str; 5] = [SCHEMA_LABEL, "source traces", "sources", "source", "evidence"];
const SOURCE_WORDS: [&str; 5] = ["source", "sources", "evidence", "reference", "references"];

pub struct Trace {
    /// With its label.
    pub span: Span,
    /// What follows the label.
    pub value: Span,
    /// None in a placeholder.
    pub citations: Vec<Citation>,
    /// Only these traces are checked.
    pub backs_a_claim: bool,
    pub(super) is_footnote: bool,
}

pub(super) struct Evidence {
    pub traces: Vec<Trace>,
    /// Where each footnote is referred to, with its place in `traces`.
    pub marks: Vec<(usize, usize)>,
    /// Where addresses, research files and ids of sources stand without a label, in order.
    pub mentions: Vec<usize>,
    pub has_schema_label: bool,
}

/// A trace's label in a run.
struct Label {
    span: Span,
    /// What ends the trace, if it is in brackets.
    brackets: Option<(char, char)>,
    is_the_schemas: bool,
}

impl Evidence {
    pub fn read(body: &Body<'_>) -> Self {
        let context = context(body);
        let mut reader =
            Reader { body, context: &context, traces: Vec::new(), has_schema_label: false };
        let source_cells = source_cells(body);
        for (index, run) in body.runs.iter().enumerate() {
            let is_read = reader.traces.last().is_some_and(|it| it.span.end >= run.span.end);
            if !is_read && !span::any_contains(&source_cells, run.span.start) {
                reader.labelled(run, &body.runs[index + 1..]);
            }
        }
        source_cells.iter().for_each(|cell| reader.unlabelled(*cell, false));
        body.footnotes.iter().for_each(|(_, note)| reader.unlabelled(*note, true));
        let Reader { mut traces, has_schema_label, .. } = reader;
        traces.sort_by_key(|trace| trace.span);

        let notes: FxHashMap<&String, Span> =
            body.footnotes.iter().map(|(name, note)| (name, *note)).collect();
        let marks = body.footnote_marks.iter().filter_map(|(name, at)| {
            let note = notes.get(name)?;
            Some((*at, traces.partition_point(|it| it.span.start < note.start)))
        });
        let mentions = mentions(body, &context, &traces);
        Self { marks: marks.collect(), mentions, traces, has_schema_label }
    }
}

struct Reader<'a> {
    body: &'a Body<'a>,
    context: &'a Context,
    traces: Vec<Trace>,
    has_schema_label: bool,
}

impl<'a> Reader<'a> {
    fn labelled(&mut self, run: &Run, later: &[Run]) {
        let body = self.body;
        let mut labels = labels(body, run.span).peekable();
        while let Some(label) = labels.next() {
            self.has_schema_label |= label.is_the_schemas;
            let end = labels.peek().map_or(run.span.end, |next| next.span.start);
            let rest = body.at(Span::new(label.span.end, end));
            let value = label
                .brackets
                .map_or_else(|| before_next_field(rest), |it| before_closing(rest, it));
            // A label with nothing after it introduces a list of sources.
            let has_list = end == run.span.end && unemphasised(value).is_empty();
            let listed = later.iter().take_while(|it| has_list && it.depth > run.depth);
            let values =
                std::iter::once(value).chain(listed.map(|it| body.at(it.span))).collect_vec();
            self.add(label.span.start, &values, false);
        }
    }

    /// A footnote or a table cell, which needs no label but may have one.
    fn unlabelled(&mut self, span: Span, is_footnote: bool) {
        let span = span.trimmed(&self.body.prose);
        let label = labels(self.body, span).next().filter(|it| {
            unemphasised(self.body.at(Span::new(span.start, it.span.start))).is_empty()
        });
        let value = Span::new(label.map_or(span.start, |it| it.span.end), span.end);
        self.add(span.start, &[self.body.at(value)], is_footnote);
    }

    fn add(&mut self, start: usize, values: &[&'a str], is_footnote: bool) {
        let prose = &self.body.prose;
        let spans = values.iter().map(|value| self.body.span_of(unemphasised(value)));
        let Some(value) = spans.reduce(Span::join) else { return };
        let citations =
            values.iter().flat_map(|it| citation::read(prose, it, self.context)).collect();
        let span = Span::new(start, value.end.max(start));
        self.traces.push(Trace { span, value, citations, backs_a_claim: false, is_footnote });
    }
}

/// A label starts a line or a sentence, or follows a dash or an opening bracket.
fn labels(body: &Body<'_>, run: Span) -> impl Iterator<Item = Label> {
    let text = body.at(run);
    text.match_indices(COLONS).filter_map(move |(colon, mark)| {
        let key = text[..colon].trim_end_matches(['*', '_', ' ']);
        let (name, start) = LABELS.into_iter().find_map(|name| {
            let start = key.len().checked_sub(name.len())?;
            let written = key.get(start..)?.replace(['-', '_'], " ");
            written.eq_ignore_ascii_case(name).then_some((name, start))
        })?;
        let before = text[..start].trim_end_matches(|c| c != '\n' && is_emphasis_or_space(c));
        let previous = before.chars().next_back().unwrap_or('\n');
        let is_in_word = previous == '-' && text[..start].ends_with('-');
        let is_the_schemas = name.starts_with(SCHEMA_LABEL);
        let brackets =
            [('(', ')'), ('[', ']'), ('（', '）')].into_iter().find(|it| it.0 == previous);
        let span = Span::new(start, colon + mark.len()).shifted(run.start);
        (is_the_schemas || !(previous.is_alphanumeric() || is_in_word)).then_some(Label {
            span,
            brackets,
            is_the_schemas,
        })
    })
}

fn before_closing(text: &str, (opening, closing): (char, char)) -> &str {
    let (mut depth, mut in_quote) = (1, false);
    let end = text.find(|c| {
        in_quote ^= QUOTE_MARKS.contains(&c);
        depth += i32::from(!in_quote && c == opening) - i32::from(!in_quote && c == closing);
        depth == 0
    });
    &text[..end.unwrap_or(text.len())]
}

/// A trace runs to the end of its paragraph, unless a line such as `**Severity:** high` follows.
fn before_next_field(text: &str) -> &str {
    let is_field = |line: &&str| {
        line.trim_start().starts_with("**")
            && words::label(line).is_some_and(|(key, _)| key != ["quote"])
    };
    text.lines().skip(1).find(is_field).map_or(text, |line| &text[..Span::of(line, text).start])
}

/// The body cells under a Source or Evidence column.
fn source_cells(body: &Body<'_>) -> Vec<Span> {
    let (mut cells, mut columns) = (Vec::new(), Vec::new());
    for row in &body.rows {
        if row.is_header {
            let names = row.cells.iter().map(|cell| key_words(body.at(*cell)).join(" "));
            columns = names
                .map(|name| LABELS.contains(&&*name) || SOURCE_WORDS.contains(&&*name))
                .collect();
        } else {
            cells.extend(
                row.cells.iter().zip(&columns).filter(|(_, is_source)| **is_source).map(|it| *it.0),
            );
        }
    }
    cells
}

/// Whether a heading is exactly Sources, Evidence or References.
pub(super) fn lists_sources(heading: &Heading) -> bool {
    matches!(&heading.words[..], [only] if SOURCE_WORDS.contains(&only.as_str()))
        || heading.words == ["source", "trace"]
}

fn context(body: &Body<'_>) -> Context {
    let is_english = language::is_english(&body.prose);
    let mut definitions = FxHashMap::default();
    let mut define = |name: &str, line: &str| {
        definitions
            .entry(citation::id(name))
            .or_insert_with(|| citation::defined(&body.prose, line, is_english));
    };
    for heading in body.headings.iter().filter(|it| has_any(&it.words, &SOURCE_WORDS)) {
        let rows = starting_in(&body.rows, heading.section, |row| row.span.start);
        let rows = rows.iter().map(|row| body.at(row.span));
        // With its marker, an item of a numbered list starts with its id too.
        let items = starting_in(&body.items, heading.section, |it| it.start).iter();
        for line in body.lines_in(heading.section).chain(rows).chain(items.map(|it| body.at(*it))) {
            if let Some((name, rest)) = leading_id(line) {
                define(name, rest);
            }
        }
    }
    for line in body.prose.lines().filter_map(|line| line.trim_start().strip_prefix('[')) {
        if let Some((name, _)) = line.split_once("]:").filter(|(name, _)| !name.starts_with('^')) {
            define(name, &line[name.len()..]);
        }
    }
    // A heading, or a line below a heading of any name, may define an id too. It is not judged.
    let rows = body.rows.iter().map(|row| body.at(row.span));
    let runs = body.runs.iter().filter(|run| run.kind != RunKind::Cell);
    let lines = runs.flat_map(|run| body.at(run.span).lines());
    for (name, rest) in lines.chain(rows).filter_map(leading_id) {
        let is_described =
            rest.split(QUOTE_MARKS).next().is_some_and(|it| it.contains(char::is_alphabetic));
        if is_described && name.starts_with(['S', 's', 'R', 'r']) {
            definitions.entry(citation::id(name)).or_insert(Source::Elsewhere);
        }
    }
    Context { definitions, is_english }
}

/// The `S2` that a line starts with, and the rest of it.
fn leading_id(line: &str) -> Option<(&str, &str)> {
    let name = citation::tokens(line).next()?;
    let is_id = name.ends_with(|c: char| c.is_ascii_digit()) && !name.contains('/');
    is_id.then(|| (name, &line[Span::of(name, line).end..]))
}

fn mentions(body: &Body<'_>, context: &Context, traces: &[Trace]) -> Vec<usize> {
    let is_source = |token: &str| citation::is_address(token) || citation::is_research(token);
    let counts = |source: &Source| !matches!(source, Source::Unacceptable(_));
    let is_id = |token: &str| {
        body.prose[..body.span_of(token).start].ends_with('[')
            && context.definitions.get(&citation::id(token)).is_some_and(counts)
    };
    let tokens = body.runs.iter().flat_map(|run| citation::tokens(body.at(run.span)));
    let written = tokens.filter(|it| is_source(it) || is_id(it)).map(|it| body.span_of(it).start);
    let linked = body.links.iter().filter(|(target, _)| is_source(target)).map(|(_, at)| *at);
    let under_heading = body.headings.iter().filter(|it| lists_sources(it)).filter_map(|heading| {
        let mut runs =
            body.runs_in(heading.section).iter().filter(|run| run.kind != RunKind::Heading);
        let names_source = |run: &&Run| {
            let text = body.at(run.span);
            !words::is_placeholder(text)
                && counts(&citation::defined(&body.prose, text, context.is_english))
        };
        Some(runs.find(names_source)?.span.start)
    });
    let traced = traces.iter().map(|trace| trace.span).collect_vec();
    let found = written.chain(linked).chain(under_heading);
    found.filter(|at| !span::any_contains(&traced, *at)).sorted().collect()
}
