use crate::engine::Spec;
use crate::engine::prelude::*;
use crate::formats::persona::index::{Found, Origins, Personas, cited_as};
use crate::formats::persona::model::{Claim, Persona, Quote, can_be_cited};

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
};

const FEWEST_QUOTED_WORDS: usize = 6;

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    let claims = personas.readable().flat_map(|persona| &persona.model.claims);
    let origins = Origins::new(&personas.library, claims.flat_map(long_quotes));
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
            finding.fix(cite_quoted_file(persona, claim, &origins));
        }
    }
}

fn long_quotes(claim: &Claim) -> impl Iterator<Item = &Quote> {
    claim.quotes.iter().filter(|it| it.word_count() >= FEWEST_QUOTED_WORDS)
}

fn cite_quoted_file(persona: Spec<'_, Persona>, claim: &Claim, origins: &Origins) -> Option<Fix> {
    long_quotes(claim).find_map(|quote| {
        let Found::File(path, Some(research)) = origins.of(quote)? else { return None };
        let path = Some(cited_as(persona, path, false)).filter(|it| can_be_cited(it))?;
        let number = research.section_with(quote).and_then(|it| it.number.as_ref());
        let section = number.map(|it| format!(" §{it}")).unwrap_or_default();
        let value = format!("{path}{section} — \"{}\"", quote.text);
        let edit = claim.add_trace(persona.file.text(), &persona.traces, &value);
        Some(Fix::new(format!("Cite {}, which has these words", code(path)), persona.file, [edit]))
    })
}
