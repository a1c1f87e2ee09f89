use crate::engine::prelude::*;
use crate::files::path;
use crate::formats::task::model::{ConvergeFile, TaskKind, paths};

pub static RULE: Rule = Rule {
    id: "task/vague-path",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "An input or output covers the whole project or source tree, or holds a \
        `<placeholder>`.",
    why: "Such a path tells the agent nothing about its scope, and is satisfied by files that \
        were there all along. Nothing fills in `<word>`, so the runtime looks for a file of \
        exactly that name. So it does for `outputs: a.md, b.md`, which is one path.",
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
