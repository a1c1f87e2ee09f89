use crate::engine::prelude::*;
use crate::files::Place;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/misspelled-path",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A path is one typo away from the one that is used elsewhere.",
    why: "The runtime looks for the path as it is written, so a misspelled output is never \
        delivered, a misspelled input blocks its task, a check or goal tests a file that nothing \
        writes, and a gateway has nothing to show. The right spelling comes from the \
        task's own checks and prompt, or from what other tasks declare. The fix uses it.",
    silent: "The word comes a second time in the task or in any declared path, or the file \
        exists. The two paths differ on purpose: in a number, a word of one or two letters or a \
        real extension, or because the task lists both. Also for an input that \
        `unproduced-input` reports, for a checked file that a prompt names or that must be absent, \
        and while a TASK.md or the manifest does not parse.",
    bad: "\
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
outputs: [trials.json]
checks: [{id: made, cmd: test -s trails.json}]
---
List the trails.
",
    good: "\
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
outputs: [trails.json]
checks: [{id: made, cmd: test -s trails.json}]
---
List the trails.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    check_commands(index, report);
    let in_doubt: FxHashSet<Place> =
        index.misspelled_paths().values().map(|it| it.port.place()).collect();
    for misspelled in index.misspelled_paths().values() {
        let (port, meant) = (misspelled.port, misspelled.meant_path());
        let (path, task) = (code(port.path().text()), code(index[port.task].name));
        let source = if misspelled.evidence.is_some() {
            "another entry has"
        } else {
            "its checks or prompt point to"
        };
        let outcome = match misspelled.is_output {
            true => format!("(outputs): {task} is not done until {path} exists"),
            false if index[port.task].reviewed().any(|it| it.key() == port.key()) => {
                format!("(inputs): {task} has a person review {path}, which nothing writes")
            }
            false => format!("(inputs): {task} is blocked until {path} exists"),
        };
        let message = format!("leaky contract {outcome}, but {source} {}", code(&meant));
        let written = &port.entry.written;
        let edit = written.set(&str::replacen(written, port.path().text(), &meant, 1));
        // Of two spellings that each come once, either could be the right one.
        let is_contested = misspelled.evidence.as_ref().is_some_and(|it| in_doubt.contains(it));
        let edit = edit.filter(|_| written.contains(port.path().text()) && !is_contested);
        let finding = report.add(port.place(), message);
        if let Some(place) = &misspelled.evidence {
            finding.related(place.clone(), format!("spelled with {} here", code(misspelled.meant)));
        }
        finding
            .help("spell both alike; if they are two files, name this one in a check")
            .fix(Fix::new(format!("Change it to {}", code(&meant)), port.file, edit));
    }
}

fn check_commands(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for it in index.misspelled_checks() {
        let (check, text, meant) = (it.check, it.file.text(), code(it.meant_path()));
        let message = format!(
            "leaky contract (acceptance): {} looks at {}, which nothing writes, but {} declares {meant}",
            check.describe(),
            code(it.path),
            code(index[it.evidence.task].name)
        );
        let range = Span::of(it.path, &check.cmd).range();
        // One edit from the first use to the last, so that no use is left.
        let end = check.cmd.rfind(it.path).map_or(range.end, |at| at + it.path.len());
        let mended = check.cmd[range.start..end].replace(it.path, &it.meant_path());
        let edit = check.cmd.replace(text, range.start..end, &mended);
        report
            .add(it.file.at(check.place_of(text, range)), message)
            .subject(it.path)
            .related(it.evidence.place(), format!("spelled with {} here", code(it.meant)))
            .help("spell both alike; if they are two files, list this one in `outputs`")
            .fix(Fix::new(format!("Change it to {meant}"), it.file, edit));
    }
}
