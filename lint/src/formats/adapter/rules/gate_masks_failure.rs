use super::prelude::*;
use crate::syntax::shell::Verdict;

pub static RULE: Rule = Rule {
    id: "adapter/gate-masks-failure",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A shell contract runs a test and then throws its result away.",
    why: "Only the last command of a list sets the exit status, so in `test -s a; test -s b` the \
          first test cannot fail the contract. The fix joins the commands with `&&`.",
    silent: "The earlier commands are set-up and not tests, the command reads `$?` or branches, or \
             `adapter/gate-cannot-fail` would not read it either.",
    bad: adapter!(contract!(shell "test -s report.md; test -s report.pdf")),
    good: adapter!(contract!(shell "test -s report.md && test -s report.pdf")),
};

/// Placing each join takes time in proportion to the command.
const MOST_JOINS: usize = 64;

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>() else { return };
    for contract in &adapter.contracts {
        let (Some(Verdict::MasksFailure(tests)), Some(cmd)) = (&contract.verdict, contract.cmd())
        else {
            continue;
        };
        let (text, command) = (file.text(), cmd.as_str().unwrap_or_default());
        let parts = tests.iter().map(|it| &command[it.test.clone()]);
        let masked = crate::prose::all_of(parts.clone());
        let message = format!(
            "the next command overwrites the status of {masked}, so a failure there passes"
        );
        let joins = tests
            .iter()
            .take(MOST_JOINS)
            .map(|it| edit::replace_in_string(text, cmd, it.separator.clone()?, " && "));
        let first = tests.first().and_then(|it| cmd.span_of(text, it.test.clone()));
        report
            .add(file.at(first.unwrap_or(cmd.span)), message)
            .parts(parts)
            .help("join the commands with `&&`")
            .fix(joins.collect::<Option<Vec<_>>>().map(|it| Fix::new("Join with `&&`", file, it)));
    }
}
