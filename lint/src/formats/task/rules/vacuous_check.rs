use crate::engine::prelude::*;
use crate::formats::task::model::ConvergeFile;
use crate::syntax::shell::Verdict;

pub static RULE: Rule = Rule {
    id: "task/vacuous-check",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A check can never fail.",
    why: "A check is judged by its exit status alone, without `-e` or `pipefail`, so a command \
        that ends in `|| true`, `echo` or `| wc -l` accepts any result, and `find -name` \
        passes when nothing matches. The fix drops such a tail when what remains can fail.",
    silent: "The command's status cannot be told without running it, as with `exit 1`, `set -e` or \
        a heredoc. `backlogs` and `needs` are not judged.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg || true}]
---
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
    for check in spec.checks().flat_map(|it| &it.commands) {
        let Verdict::AlwaysPasses { tail } = &check.verdict else { continue };
        let name = check.describe();
        let outcome = match check.ends_in_search {
            true => "exits with 0 even if `find` matches nothing",
            false => "always exits with 0, so it accepts any result",
        };
        let message = format!("leaky contract (acceptance): {name} {outcome}");
        let finding = report.add(file.at(check.span), message).subject(check.subject());
        if check.ends_in_search && tail.is_none() {
            finding.help("test what it prints: add `| grep -q .`");
            continue;
        }
        let Some(tail) = tail else {
            finding.help(
                "only the last command counts, in a pipe too: end with one that fails on a wrong \
                 result, such as `test` or `grep -q`",
            );
            continue;
        };
        let shown = code(check.cmd[tail.clone()].trim());
        let edit = check.cmd.replace(file.text(), tail.clone(), "");
        finding.help(format!("remove {shown}, which hides the failure")).fix(Fix::new(
            format!("Remove {shown}"),
            file,
            edit,
        ));
    }
}
