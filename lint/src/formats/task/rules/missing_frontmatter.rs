use crate::engine::prelude::*;
use crate::formats::task::model::ConvergeFile;
use crate::syntax::frontmatter;

pub static RULE: Rule = Rule {
    id: "task/missing-frontmatter",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A task or template does not start with `---`.",
    why: "The contract is read from the frontmatter, and only if that starts on the first line. \
        The fix removes blank lines before it.",
    silent: "The file is in no playbook. Frontmatter that is never closed is \
        `syntax/unclosed-frontmatter`.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    if !spec.task().is_some_and(|it| it.lacks_frontmatter) {
        return;
    }
    let help = match file.text().lines().filter(|line| frontmatter::is_fence(line.trim())).nth(1) {
        Some(_) => "the opening `---` must be the very first characters of the file",
        None => "start the file with `outputs` and `checks` between two `---` lines",
    };
    let rest = file.text().trim_start();
    let blank = Span::new(0, file.text().len() - rest.len());
    let edit = matches!(frontmatter::find(rest), Ok(Some(_))).then(|| Edit::delete(blank));
    report
        .add(
            file.first_line(),
            "this task has no frontmatter, so the runtime cannot read its contract",
        )
        .subject("frontmatter")
        .help(help)
        .fix(Fix::new("Move the frontmatter to the top", file, edit));
}
