use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;
use crate::formats::persona::model::Match;

pub static RULE: Rule = Rule {
    id: "persona/quote-not-found",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "The cited file has nothing like the quoted words.",
    why: "A made-up quote gives a guess the look of evidence. The schema allows a close \
          paraphrase, so this fires only when no 100 words in a row of the file have even a \
          third of the longer words of the quote.",
    silent: "The quote is there word for word or paraphrased; it has fewer than five distinct \
          words of four or more letters; or the trace also cites something that is not opened, \
          such as a URL or a PDF.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

### P1 — Lost paths

> *Source trace: docs/research/walks.md — \"would gladly subscribe monthly for offline maps\"*
-- docs/research/walks.md --
## 1. Method

## 2. Findings

The path vanishes in the bracken.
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

> *Source trace: docs/research/walks.md §2 — \"the path vanishes in the bracken\"*
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for followed in personas.traces() {
        for citation in &followed.trace.citations {
            let Some(quote) = &citation.quote else { continue };
            if followed.compare(quote) == Some(Match::NotFound) {
                let files =
                    prose::one_of(followed.files.iter().map(|it| &it.file.path.value).unique());
                let message = format!(
                    "nothing in {files} is close to this quote, so it is no evidence for the claim"
                );
                report.add(followed.persona.file.at(quote.span), message).help(
                    "quote what the source says, or cite the file that these words come from",
                );
            }
        }
    }
}
