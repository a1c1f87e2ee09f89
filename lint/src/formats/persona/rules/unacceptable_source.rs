use crate::engine::prelude::*;
use crate::formats::persona::index::{Followed, Found, Personas};
use crate::formats::persona::model::{BadSource, Source};

pub static RULE: Rule = Rule {
    id: "persona/unacceptable-source",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A trace names no research file, URL, attributed interview, dated metric or publication.",
    why: "The schema accepts a research document, a URL, an attributed interview note, or a \
          metric with its timeframe. A named publication serves as well. Anything else gives a \
          reader nothing to check: hearsay, a language model, a persona, \"user interviews\".",
    silent: "The trace also has an acceptable source; the phrase is only in its quote, a path \
          or a URL; or the source is in another language than English.",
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
        let Some(bad_source) = fault(personas, followed) else { continue };
        let written = code(&followed.persona.file.text()[followed.trace.value]);
        let (cause, help) = match bad_source {
            BadSource::Hearsay(phrase) => (
                format!("{} is not a source", code(phrase)),
                "cite research, an interview, a URL or a dated metric, or move the claim under `## Assumptions`",
            ),
            BadSource::Invented => (
                "a language model's answer is not a source".to_owned(),
                "cite what real users said or did, or move the claim under `## Assumptions`",
            ),
            BadSource::Persona => (
                "a persona is not a source".to_owned(),
                "cite the research that the persona rests on",
            ),
            BadSource::Unattributed => (
                format!("{written} names no source in particular"),
                "name the document or the URL, or say who was interviewed and when",
            ),
            BadSource::Unrecognised => (
                format!(
                    "{written} is no research file, URL, interview, dated metric or publication"
                ),
                "give a path or a URL, who was interviewed, a metric's period, or an author and a title",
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

/// What is wrong with the first source of a trace, if none of them counts.
fn fault(personas: &Personas<'_>, followed: &Followed<'_>) -> Option<BadSource> {
    let is_persona = |found: &Found| matches!(found, Found::File(path, _) if personas.has(path));
    if !followed.files.iter().all(|it| is_persona(&it.found)) {
        return None;
    }
    let faults = followed.trace.citations.iter().map(|citation| match citation.source {
        Source::Unacceptable(fault) => Some(fault),
        Source::File(_) => Some(BadSource::Persona),
        Source::Elsewhere | Source::Undefined(_) => None,
    });
    faults.collect::<Option<Vec<_>>>()?.first().copied()
}
