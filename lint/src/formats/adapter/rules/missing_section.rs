use super::prelude::*;
use crate::formats::adapter::model::headings::{Fixed, Heading, Part, Structure};

pub static RULE: Rule = Rule {
    id: "adapter/missing-section",
    severity: Some(Severity::Error),
    fixes: Fixes::Safe,
    summary: "An adapter lacks its H1, or does not start with `Activation Patterns` and end with `Reward Signal`.",
    why: "`train` refuses the whole file. Each H1 starts another adapter, which needs both \
          sections, and so does a `# comment` line in the frontmatter. The fix renames the KAIROS 3 \
          headings `Natural Language Triggers` and `Completion Rule`, if nothing else is amiss.",
    silent: "The adapter `inherits` or has a bundled slug, or `adapter/unbalanced-fence` names the cause.",
    bad: concat!(
        "-- adapters/report.md --\n# Report\n\n## Activation Patterns\n\n## Steps\n\n",
        contract!(comment),
        "\n"
    ),
    good: adapter!(contract!(comment)),
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>().filter(|it| it.must_be_complete()) else { return };
    let Structure::Parts(parts) = &adapter.structure else { return };
    let text = file.text();
    for part in parts {
        let in_frontmatter =
            |it: &Heading| adapter.header.span.is_some_and(|span| span.contains(it.line.start));
        let finding = match part.title {
            None => report
                .add(file.first_line(), "this adapter has no H1, so `train` refuses it")
                .subject("title")
                .help("start it with a `# Title` line"),
            Some(title) if in_frontmatter(&title) => report
                .add(
                    file.at(title.line),
                    "`train` reads this comment as an H1, and refuses the file",
                )
                .help("remove it: an adapter's frontmatter has no comments"),
            Some(title) => {
                let faults = part.misplaced().map(|(fixed, found)| describe(text, fixed, found));
                let faults = faults.collect::<Vec<_>>().join("; ");
                let message = format!("`train` refuses {}: {faults}", code(&text[title.title]));
                let finding = report.add(file.at(title.line), message);
                finding.parts(part.misplaced().map(|(fixed, _)| fixed.title()));
                for found in part.misplaced().filter_map(|(_, found)| found) {
                    finding.related(file.at(found.line), "this section is in that place");
                }
                finding.help(
                    "after each H1, make `## Activation Patterns` the first H2 and \
                     `## Reward Signal` the last",
                )
            }
        };
        if let Some(open) = adapter.blocks.last().filter(|it| it.closer.is_none()) {
            finding.related(
                file.at(open.opener),
                "this fence is never closed, so all that follows is code",
            );
        }
        finding.fix(rename_older_headings(file, part));
    }
}

fn describe(text: &str, fixed: Fixed, found: Option<&Heading>) -> String {
    let place = if fixed == Fixed::Opening { "first" } else { "last" };
    match found {
        Some(found) => {
            format!("its {place} H2 is {}, not {}", code(&text[found.title]), code(fixed.title()))
        }
        None => format!("it has no {} section", code(fixed.title())),
    }
}

fn rename_older_headings(file: &Document, part: &Part) -> Fix {
    let is_enough = part.title.is_some()
        && part.misplaced().all(|(fixed, found)| found.is_some_and(|it| it.fixed == Some(fixed)));
    let older = part.sections.iter().filter(|it| it.is_older && is_enough);
    let edits = older.filter_map(|it| Some(Edit::replace(it.title, it.fixed?.title())));
    Fix::new("Use the current section titles", file, edits).safety(Safety::Safe)
}
