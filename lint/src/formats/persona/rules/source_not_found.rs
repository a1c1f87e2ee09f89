use crate::engine::prelude::*;
use crate::formats::persona::index::{Cited, Followed, Found, Personas, cited_as};
use crate::formats::persona::model::{Match, Source, can_be_cited};

pub static RULE: Rule = Rule {
    id: "persona/source-not-found",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A trace cites a file that is not in the project, or an id such as `[S7]` that the persona does not define.",
    why: "The claim looks sourced, but nobody can read the source. If exactly one file has \
          that name, the fix points the trace at it.",
    silent: "The path leads to a file from the folder that holds `docs/`, from the project root \
          or from the persona, or is the end of a file's path; git ignores it, as with private \
          notes; or it is absolute, outside the project or `owner/repo:path`.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

### P1 — Lost paths

> *Source trace: docs/notes/walks.md*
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
        undefined_ids(followed, report);
        for cited in followed.files.iter().filter(|it| matches!(it.found, Found::Missing)) {
            let path = &cited.file.path;
            let message = format!(
                "{} is not in the project, so nobody can check the claim",
                code(&path.value)
            );
            let namesake =
                personas.library.namesake(path).filter(|it| *it != &*followed.persona.file.real);
            let help = match namesake {
                Some(other) => format!("the only file of that name is {}", code(other)),
                None => {
                    "correct the path or add the file; if it is private, list it in `.gitignore`"
                        .to_owned()
                }
            };
            report
                .add(followed.persona.file.at(cited.underlined(path.span)), message)
                .help(help)
                .fix(namesake.and_then(|other| cite_instead(personas, followed, cited, other)));
        }
    }
}

fn undefined_ids(followed: &Followed<'_>, report: &mut Report<'_>) {
    for citation in &followed.trace.citations {
        if let Source::Undefined(id) = &citation.source {
            let message = format!(
                "nothing defines the source {}, so nobody can check the claim",
                code(&id.value)
            );
            report
                .add(followed.persona.file.at(id.span), message)
                .help("correct the id, or start a line with it under `## Sources`");
        }
    }
}

/// `None` if the quote shows that `other` is a different document.
fn cite_instead(
    personas: &Personas<'_>,
    followed: &Followed<'_>,
    cited: &Cited<'_>,
    other: &str,
) -> Option<Fix> {
    let found = personas.library.open(other);
    let compared = found.research().zip(cited.citation.quote.as_ref());
    let lacks_quote =
        compared.is_some_and(|(research, quote)| research.compare(quote) == Match::NotFound);
    let path = cited_as(followed.persona, other, cited.file.is_link);
    (can_be_cited(&path) && !lacks_quote).then(|| {
        let title = format!("Cite {}", code(&path));
        Fix::new(title, followed.persona.file, [Edit::replace(cited.file.path.span, path)])
    })
}
