use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;
use crate::formats::persona::model::{BadSource, Source};

pub static RULE: Rule = Rule {
    id: "persona/unacceptable-source",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A trace names hearsay, nobody in particular, or a metric without a timeframe.",
    why: "The schema accepts a research document, a URL, an attributed interview note, or a \
          metric with its timeframe. Anything else gives a reader nothing to check.",
    silent: "The trace also has an acceptable source, or the phrase is only in its quote, a path \
          or a URL.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

### P1 — Lost paths

> *Source trace: common knowledge*
",
    good: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker
Goal: Get home dry
Tasks: Plans a route
Approach: Prints the map
Context: Walks on Sundays
Knowledge: Reads contours
Biography: Grew up on a farm

### P1 — Lost paths

> *Source trace: analytics, abandoned routes, March 2026*
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for followed in personas.traces() {
        let bad_sources = followed.trace.citations.iter().map(|citation| match citation.source {
            Source::Unacceptable(bad_source) => Some(bad_source),
            _ => None,
        });
        let Some(&[bad_source, ..]) = bad_sources.collect::<Option<Vec<_>>>().as_deref() else {
            continue;
        };
        let (cause, help) = match bad_source {
            BadSource::Hearsay(phrase) => (
                format!("{} is not a source", code(phrase)),
                "cite research, an interview, a URL or a dated metric, or move the claim under `## Assumptions`",
            ),
            BadSource::Unattributed(phrase) => (
                format!("{} names no source in particular", code(phrase)),
                "name the document, the interview or the URL",
            ),
            BadSource::OnlyAQuote => (
                "the quote is attributed to nobody".to_owned(),
                "put its source before it: `REFERENCE — \"QUOTE\"`",
            ),
            BadSource::NoTimeframe => (
                "the metric has no timeframe".to_owned(),
                "add the period that was measured, such as `March 2026` or `last 30 days`",
            ),
        };
        let message = format!("{cause}, so nobody can check the claim");
        report.add(followed.persona.file.at(followed.trace.value), message).help(help);
    }
}
