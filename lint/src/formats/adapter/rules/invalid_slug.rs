use super::prelude::*;
use crate::formats::adapter::model::slug;
use crate::syntax::frontmatter;

pub static RULE: Rule = Rule {
    id: "adapter/invalid-slug",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An adapter's `slug` is not words of `a-z` and `0-9` joined by single hyphens.",
    why: "`train` refuses the adapter. The frontmatter is not YAML, so a trailing `# note` is part of \
          the slug. The fix makes a valid slug of the value, and moves such a note to a comment \
          in the body. There is none for a placeholder, or if letters would be lost or the slug is taken.",
    silent: "The slug only has capitals or quotes, which the server removes.",
    bad: "-- adapters/report.md --\n---\nslug: weekly_report\ninherits: report\n---\n## Activation Patterns\n## Reward Signal\n",
    good: "-- adapters/report.md --\n---\nslug: weekly-report\ninherits: report\n---\n## Activation Patterns\n## Reward Signal\n",
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    let mut offered = FxHashSet::default();
    for Entry { adapter, .. } in
        adapters.files.iter().filter(|it| !slug::is_valid(&it.adapter.slug))
    {
        let Some(declared) = &adapter.header.slug else { continue };
        let (written, note) = declared.split_once(" #").unwrap_or((declared, ""));
        let help = match written.len() < declared.len() {
            true => "this frontmatter is not YAML, so `#` starts no comment".to_owned(),
            false => format!("use up to {} of `a-z`, `0-9` and single hyphens", slug::LONGEST),
        };
        let message = format!(
            "{} is not a valid slug, so `train` refuses this adapter",
            code(&declared.value)
        );
        let is_free = |it: &String| adapters.with_slug(it).is_empty() && offered.insert(it.clone());
        let fix = respelled(written).filter(is_free).map(|valid| {
            let title = format!("Use {}", code(&valid));
            let edits = [Edit::replace(declared.span, valid)];
            let edits = edits.into_iter().chain(keep_note(adapter.file.text(), note.trim()));
            Fix::new(title, adapter.file, edits)
        });
        report.add(adapter.file.at(declared.span), message).help(help).fix(fix);
    }
}

/// The same words as a valid slug. A placeholder has none, nor has a word in another script.
fn respelled(written: &str) -> Option<String> {
    let valid = slug::slugify(written);
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let is_whole = !valid.is_empty() && letters(&valid) >= letters(written);
    (is_whole && !written.contains(['<', '{', '$'])).then_some(valid)
}

/// The note goes to the body: on a line of its own in the frontmatter, it would be an H1.
fn keep_note(text: &str, note: &str) -> Option<Edit> {
    let comment = format!("<!-- {} -->\n", note.replace("-->", "->"));
    (!note.is_empty()).then(|| Edit::insert(frontmatter::body_start(text), comment))
}
