use crate::engine::prelude::*;
use crate::formats::persona::index::{Found, Personas};
use crate::formats::persona::model::Section;

pub static RULE: Rule = Rule {
    id: "persona/wrong-source-section",
    severity: Some(Severity::Warning),
    fixes: Fixes::Safe,
    summary: "A trace cites a section that its file lacks, or that does not hold the quote.",
    why: "A reader who follows the trace finds nothing there, as happens when research is \
          renumbered. If exactly one numbered section has the quote word for word, the fix \
          cites that one.",
    silent: "The file has no numbered headings, or is not Markdown or text; `§3.2` is cited and \
          section 3 has no numbered parts; or the anchor is a line such as `#L10`.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

### P1 — Lost paths

> *Source trace: docs/research/walks.md §1 — \"the path vanishes in the bracken\"*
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

const MOST_HEADINGS_SHOWN: usize = 6;

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for followed in personas.traces() {
        let file = followed.persona.file;
        for cited in &followed.files {
            let (Found::File(path, Some(research)), Some(section)) =
                (&cited.found, &cited.file.section)
            else {
                continue;
            };
            let quote = cited.citation.quote.as_ref();
            let message = match &section.value {
                Section::Anchor(anchor) if research.sections.lacks(section) => {
                    format!("{} has no heading or id {}", code(path), code(format!("#{anchor}")))
                }
                Section::Number(number) if research.sections.lacks(section) => {
                    format!("{} has no section {}", code(path), code(format!("§{number}")))
                }
                Section::Number(number)
                    if quote.is_some_and(|it| research.is_only_outside(it, number)) =>
                {
                    format!("the quote is in {}, but not in §{number}", code(path))
                }
                _ => continue,
            };
            let at = cited.underlined(section.span);
            let finding =
                report.add(file.at(at), format!("{message}, so the trace leads a reader astray"));
            let Some(heading) = quote.and_then(|quote| research.section_with(quote)) else {
                let first = research.sections.headings.iter().take(MOST_HEADINGS_SHOWN);
                let headings = prose::one_of(first.map(|it| &it.title));
                let examples =
                    if headings.is_empty() { headings } else { format!(", such as {headings}") };
                finding.help(format!("cite the section that bears the claim out{examples}"));
                continue;
            };
            let right = match section.value {
                Section::Number(_) => heading.number.clone().unwrap_or_default(),
                Section::Anchor(_) => heading.anchor.clone(),
            };
            let title = format!("Cite {}", code(&heading.title));
            // A section in a list of sources may be right for the other traces that use it.
            let edit = (at == section.span).then(|| Edit::replace(at, right));
            finding
                .help(format!("the quote is under {}", code(&heading.title)))
                .fix(Fix::new(title, file, edit).safety(Safety::Safe));
        }
    }
}
