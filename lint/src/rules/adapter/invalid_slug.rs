use super::prelude::*;
use crate::model::adapter::slug;

pub static RULE: Rule = Rule {
    id: "adapter/invalid-slug",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An adapter's `slug` is not words of `a-z` and `0-9` joined by single hyphens.",
    why: "`train` refuses the adapter. The frontmatter is not YAML, so a trailing `# note` is part of \
          the slug. The fix makes a valid slug of the value, and moves such a note to a key of its own.",
    silent: "The slug only has capitals or quotes, which the server removes.",
    bad: "-- adapters/report.md --\n---\nslug: weekly_report\ninherits: report\n---\n## Activation Patterns\n## Reward Signal\n",
    good: "-- adapters/report.md --\n---\nslug: weekly-report\ninherits: report\n---\n## Activation Patterns\n## Reward Signal\n",
    check: Check::Adapters(check),
};

fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, .. } in
        adapters.files.iter().filter(|it| !slug::is_valid(&it.adapter.slug))
    {
        let Some(declared) = &adapter.header.slug else { continue };
        let written = declared.split(" #").next().unwrap_or_default().trim_end();
        let has_note = written.len() < declared.len();
        let help = match has_note {
            true => {
                "move the note: this frontmatter is not YAML, so `#` starts no comment".to_owned()
            }
            false => format!("use up to {} of `a-z`, `0-9` and single hyphens", slug::LONGEST),
        };
        let valid = slug::slugify(written);
        // On a line of its own, the note would be an H1.
        let replacement = if has_note { format!("{valid}\nslug_note:") } else { valid.clone() };
        let edit =
            Edit::replace(Span::new(0, written.len()).shifted(declared.span.start), replacement);
        let is_usable = !valid.is_empty() && adapters.with_slug(&valid).is_empty();
        let message = format!(
            "{} is not a valid slug, so `train` refuses this adapter",
            code(&declared.value)
        );
        let fix = Fix::new(
            Safety::Unsafe,
            format!("Use {}", code(&valid)),
            adapter.file,
            is_usable.then_some(edit),
        );
        report.add(adapter.file.at(declared.span), message).help(help).fix(fix);
    }
}
