use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;

pub static RULE: Rule = Rule {
    id: "skill/accidental-command",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Text that Claude Code runs as a command, because of a `!` in a code span.",
    why: "In a skill or command, Claude Code runs what stands between `` !` `` and the next \
          backtick. It does so even where a code span only shows that syntax, or happens to end \
          in `!`, and the skill stops if the command is refused or fails. In a plain code span \
          on one line this is only `info`, since only older releases run that.",
    silent: "The `!` follows another character than white space.",
    bad: "\
-- .claude/commands/explain.md --
Tell them that `` !`make index` `` runs first.
",
    good: "\
-- .claude/commands/explain.md --
Tell them that a `!` before `make index` runs it first.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    for injection in spec.body.injections.iter().filter(|it| it.is_shown) {
        let (who, severity) = match injection.runs {
            true => ("Claude Code runs", Severity::Warning),
            false => ("older releases of Claude Code run", Severity::Info),
        };
        let command = file.text()[injection.command].trim();
        let message =
            format!("{who} {} as a command, though this `!` is in a code span", code(command));
        report
            .add(file.at(injection.mark), message)
            .severity(severity)
            .subject(command)
            .help("reword it, so that no `!` stands between white space and a backtick");
    }
}
