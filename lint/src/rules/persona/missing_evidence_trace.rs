use std::cell::LazyCell;

use itertools::Itertools;

use crate::index::personas::{Found, Personas, cited_as};
use crate::model::Spec;
use crate::model::persona::{Claim, Persona, can_be_cited};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "persona/missing-evidence-trace",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A claim about a pain, workflow or behaviour cites no source.",
    why: "An invented pain reads just like an observed one, so every canvas, story and \
          synthetic user built on the persona inherits the guess. If the claim quotes six or \
          more words that exactly one research file has word for word, the fix cites that \
          file.",
    silent: "The claim has a trace, a footnote, a URL or the path of a research file; or it \
          stands under a heading about hypotheses, assumptions, questions, features or \
          requirements. A placeholder such as `TODO` is no trace.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

### P1 — Lost paths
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

> *Source trace: https://example.org/forum/12*
",
    check: Check::Personas(check),
};

const FEWEST_QUOTED_WORDS: usize = 6;
/// Of a quote in a file. Past this, claims are reported without a fix.
const MOST_LOOKUPS: usize = 1_000_000;

fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    let library = &personas.library;
    let research =
        LazyCell::new(|| library.research_files().map(|it| library.open(it)).collect_vec());
    let mut lookups = 0;
    for persona in personas.readable() {
        for claim in persona.claims.iter().filter(|claim| !claim.is_traced) {
            let lacks = if claim.unfilled.is_some() {
                "has an unfilled source trace"
            } else {
                "has no source trace"
            };
            let message =
                format!("{} {lacks}, so it cannot be told from a guess", code(&claim.label));
            let finding = report.add(persona.file.at(claim.at), message).subject(&claim.label).help(
                "cite research, an interview, a URL or a dated metric: `> *Source trace: REFERENCE — \"QUOTE\"*`",
            );
            if !claim.quotes.is_empty() && lookups < MOST_LOOKUPS {
                lookups += claim.quotes.len() * research.len();
                finding.fix(cite_quoted_file(persona, claim, &research));
            }
        }
    }
}

fn cite_quoted_file(persona: Spec<'_, Persona>, claim: &Claim, files: &[Found]) -> Option<Fix> {
    let mut quotes = claim.quotes.iter().filter(|it| it.word_count() >= FEWEST_QUOTED_WORDS);
    quotes.find_map(|quote| {
        let holding =
            files.iter().filter(|file| file.research().is_some_and(|it| it.is_verbatim(quote)));
        let Found::File(path, Some(research)) = holding.exactly_one().ok()? else { return None };
        let path = Some(cited_as(persona, path, false)).filter(|it| can_be_cited(it))?;
        let number = research.section_with(quote).and_then(|it| it.number.as_ref());
        let section = number.map(|it| format!(" §{it}")).unwrap_or_default();
        let value = format!("{path}{section} — \"{}\"", quote.text);
        let edit = claim.add_trace(persona.file.text(), &persona.traces, &value);
        Some(Fix::new(
            Safety::Unsafe,
            format!("Cite {}, which has these words", code(path)),
            persona.file,
            [edit],
        ))
    })
}
