use crate::engine::prelude::*;
use crate::formats::task::model::{ConvergeFile, TaskKind, paths};

pub static RULE: Rule = Rule {
    id: "task/vague-path",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "An input or output covers the whole project or source tree, holds a \
        `<placeholder>`, or lies in one person's home.",
    why: "Such a path tells the agent nothing about its scope, and is satisfied by files that \
        were there all along. Nothing fills in `<word>`, so the runtime looks for a file of \
        exactly that name. So it does for `outputs: a.md, b.md`, which is one path. A path \
        such as `/Users/mara/a.csv`, in a check too, works on one machine only.",
    silent: "The path is narrower, as `src/**/*.ts`, `src/` and `shots/**/*` are. In a template, \
        `<word>` is left alone.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [maps/<region>.svg]
checks: [{id: made, cmd: ls maps/*.svg}]
---
Draw the maps.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [maps/*.svg]
checks: [{id: made, cmd: ls maps/*.svg}]
---
Draw the maps.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    let is_template = spec.task().is_some_and(|it| it.kind == TaskKind::Template);
    check_homes(file, spec.model, report);
    for contract in spec.contracts() {
        for (part, list) in [("inputs", &contract.inputs), ("outputs", &contract.outputs)] {
            for entry in &list.entries {
                let path = entry.path.text();
                let placeholder =
                    paths::variables(path).map(|it| &path[it]).find(|it| it.starts_with('<'));
                let (problem, help) = match (breadth(path), placeholder) {
                    (Some(all), _) => (
                        format!("{} stands for {all}, so any file in it will do", code(path)),
                        "name the files, or narrow it to one folder or file type",
                    ),
                    (None, Some(word)) if !is_template => (
                        format!(
                            "nothing fills in {}, so no file will match {}",
                            code(word),
                            code(path)
                        ),
                        "use `*`, or make the task a template and use a `{{var}}`",
                    ),
                    // For an input, `unproduced-input` says so.
                    _ if part == "outputs" && is_several(path) => (
                        format!("{} is read as one path, which no file will match", code(path)),
                        "write a list, as in `[a.md, b.md]`",
                    ),
                    _ => continue,
                };
                report
                    .add(
                        file.at(entry.written.span()),
                        format!("leaky contract ({part}): {problem}"),
                    )
                    .help(help);
            }
        }
    }
}

fn check_homes(file: &Document, spec: &ConvergeFile, report: &mut Report<'_>) {
    let mut paths = Vec::new();
    for contract in spec.contracts() {
        let lists = [
            ("inputs", &contract.inputs),
            ("outputs", &contract.outputs),
            ("resources", &contract.materials),
            ("resources", &contract.references),
        ];
        for (part, list) in lists {
            let entries = list.entries.iter().filter(|it| paths::is_personal(it.path.text()));
            paths.extend(entries.map(|it| (part, it.path.text(), it.written.span())));
        }
    }
    for check in spec.checks().flat_map(|it| &it.commands) {
        paths.extend(check.personal_path.as_deref().map(|path| ("acceptance", path, check.span)));
    }
    for (part, path, span) in paths {
        let message = format!(
            "leaky contract ({part}): {} is in one person's home, so the playbook runs on no other machine",
            code(path)
        );
        report
            .add(file.at(span), message)
            .subject(path)
            .help("keep the file in the project, and give its path from the project root");
    }
}

fn is_several(text: &str) -> bool {
    let is_file = |it: &str| !it.contains([' ', '{', '}']) && !path::extension(it).is_empty();
    text.contains(',') && text.split(',').map(str::trim).all(is_file)
}

pub(super) fn breadth(path: &str) -> Option<&'static str> {
    match path.split_once('/') {
        _ if matches!(path, "." | "*" | "**" | "**/*") => Some("the whole project"),
        Some(("src" | "lib" | "app" | "apps" | "packages", "**" | "**/*")) => {
            Some("the whole source tree")
        }
        _ => None,
    }
}
