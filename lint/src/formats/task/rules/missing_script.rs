use crate::engine::prelude::*;
use crate::files::{Place, path};
use crate::formats::task::index::{Playbook, Playbooks};
use crate::formats::task::model::{TaskKind, paths};

pub static RULE: Rule = Rule {
    id: "task/missing-script",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A check, `wbs` or `executor` runs a script that does not exist.",
    why: "The check can never pass, however good the work is. A script is looked for from the \
        project root, the playbook and the task's folder. The fix uses the playbook's only \
        script of that name. It is only info for a goal's script outside the playbook, which \
        spawned tasks may yet write.",
    silent: "A task produces the script; it is git-ignored or under `dist`, `build` or \
        `node_modules`; its path holds a variable; or the command changes folder or tests for \
        the script first.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: sh check-map.sh}]
---
Draw the map.
",
    good: "\
-- check-map.sh --
test -s map.svg
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let has_spawner = playbook.tasks.iter().any(|it| it.is_spawner());
        for spec in &playbook.files {
            let (file, text) = (spec.file, spec.file.text());
            for check in spec.checks().flat_map(|it| &it.commands) {
                for script in check
                    .scripts
                    .iter()
                    .filter(|it| is_missing(index, playbook, file, &playbook.home.root, &it.path))
                {
                    let replace = |found: &str| {
                        check.cmd.replace(
                            text,
                            script.range.clone(),
                            path::below(found, &playbook.home.root)?,
                        )
                    };
                    let missing = Missing {
                        file,
                        place: file.at(check.place_of(text, script.range.clone())),
                        path: &script.path,
                        may_be_built: has_spawner
                            && spec.task().is_none()
                            && !script.path.contains(".converge/"),
                    };
                    missing.report(index, playbook, "this check can never pass", replace, report);
                }
            }
            let task = spec.task().filter(|it| it.kind != TaskKind::Template);
            for script in task.into_iter().flat_map(|it| &it.contract.scripts) {
                if is_missing(index, playbook, file, path::parent(&file.path), script) {
                    let replace = |found: &str| {
                        script.set(
                            path::below(found, path::parent(&file.path))
                                .or(path::below(found, &playbook.home.root))?,
                        )
                    };
                    let place = file.at(script.span());
                    let missing = Missing { file, place, path: script, may_be_built: false };
                    missing.report(index, playbook, "the task cannot run", replace, report);
                }
            }
        }
    }
}

/// `base` is where the runtime looks first.
fn is_missing<'p>(
    index: &Playbooks<'p>,
    playbook: &Playbook<'p>,
    file: &Document,
    base: &str,
    script: &str,
) -> bool {
    let (tree, folder) = (index.project.tree(), path::parent(&file.path));
    index.script(playbook, folder, script).is_none()
        && !paths::has_variable(script)
        && !script.split('/').any(|it| matches!(it, "dist" | "build" | "node_modules"))
        && path::resolve(base, script).is_some_and(|it| !tree.is_ignored_beside(&it, &file.path))
        && !playbook.places(folder, script).any(|it| index.is_produced(playbook, &it))
}

struct Missing<'a> {
    file: &'a Document,
    place: Place,
    path: &'a str,
    /// A goal runs it, and the playbook spawns work whose outputs are not known.
    may_be_built: bool,
}

impl Missing<'_> {
    fn report<'p>(
        self,
        index: &Playbooks<'p>,
        playbook: &Playbook<'p>,
        consequence: &str,
        replace: impl Fn(&str) -> Option<Edit>,
        report: &mut Report<'_>,
    ) {
        let message = format!(
            "leaky contract (resources): the script {} does not exist, so {consequence}",
            code(self.path)
        );
        let finding = report.add(self.place, message).subject(self.path);
        let [found] = index.scripts_named(playbook, path::name(self.path)) else {
            if self.may_be_built {
                finding.severity(Severity::Info);
            }
            finding.help("add the script, or correct its path from the project root");
            return;
        };

        let edit = replace(found).filter(|_| paths::needs_no_quotes(found));
        finding.help(did_you_mean(found)).fix(Fix::new(
            format!("Run {}", code(found)),
            self.file,
            edit,
        ));
    }
}
