use crate::engine::prelude::*;
use crate::formats::task::index::{Playbook, Playbooks, Task};
use crate::formats::task::model::PathEntry;
use crate::text::is_any;

pub static RULE: Rule = Rule {
    id: "task/missing-reference",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "An entry of `references` is the path of a file that does not exist.",
    why: "The agent is sent to read something that is not there, and works without it. The \
        path is looked for from the project root, the playbook, the task's folder and the \
        skills.",
    silent: "The entry is a name, a phrase or a web address. The path holds a variable, is git- \
        ignored or outside the project, or a task, CI job or script writes it.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
references: [docs/symbols.md]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
    good: "\
-- docs/symbols.md --
# Symbols
",
};

/// Without a `/`, any other ending may be a part of a name, as in `next.js`.
const DOCUMENTS: [&str; 9] = ["md", "mdx", "txt", "pdf", "json", "yml", "yaml", "csv", "html"];

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    let mut missing = Vec::new();
    for playbook in index.playbooks.iter().filter(|it| it.is_complete()) {
        for task in &playbook.tasks {
            for part in task.parts() {
                for entry in &part.contract.references.entries {
                    if file_named(entry).is_some_and(|it| is_missing(index, playbook, task, it)) {
                        missing.push((playbook, part.file, entry));
                    }
                }
            }
        }
    }
    for (_, file, entry) in index.not_written_outside(missing, |it| (it.0, &it.2.path)) {
        let message = format!(
            "leaky contract (resources): the reference {} does not exist, so the agent works without it",
            code(entry.path.text())
        );
        report
            .add(file.at(entry.written.span()), message)
            .help("add the file, correct its path from the project root, or remove it here");
    }
}

/// Without a `#section` or `:line`. `None` unless it is surely meant as a path in the project.
fn file_named(entry: &PathEntry) -> Option<&str> {
    let text = entry.path.text();
    let file = text.split(['#', ':']).next()?;
    let is_path = match file.split_once('/') {
        // `example.org/guide.html` is on the web, and `@scope/kit` and `owner/kit` are packages.
        Some((first, _)) if first.trim_start_matches('.').contains(['.', '@']) => false,
        Some(_) => file.ends_with('/') || !path::extension(file).is_empty(),
        None => is_any(path::extension(file), &DOCUMENTS),
    };
    let is_known = !entry.path.has_variable && !entry.path.is_outside;
    (is_path && is_known && !text.contains(char::is_whitespace)).then_some(file)
}

fn is_missing<'p>(
    index: &Playbooks<'p>,
    playbook: &Playbook<'p>,
    task: &Task<'p>,
    file: &str,
) -> bool {
    let home = &playbook.home;
    let skills = task.own.contract.skills.iter().filter_map(|it| index.skills(playbook).get(it));
    let skill_folders = playbook.skill_folders();
    let mut folders = [&*home.root, &*home.folder, task.folder()]
        .into_iter()
        .chain(skills.chain(&skill_folders).map(String::as_str));
    !folders.any(|folder| index.may_exist(playbook, folder, file))
        && !index
            .project
            .tree()
            .is_ignored_beside(&path::join(&home.root, file), &task.own.file.path)
}
