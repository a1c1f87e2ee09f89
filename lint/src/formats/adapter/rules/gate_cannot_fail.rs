use super::prelude::*;
use crate::syntax::shell::Verdict;

pub static RULE: Rule = Rule {
    id: "adapter/gate-cannot-fail",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A shell contract's command always exits with 0.",
    why: "The server judges a shell proof by its exit status alone, without `-e` or `pipefail`. A \
          command that ends in `echo`, `|| true` or `| tee` passes whether or not the work was done.",
    silent: "The contract is optional, has `flags` or is not bash or sh; or the command uses \
             something that hides its status from a reader, such as `set -e` or `exit 1`.",
    bad: adapter!(contract!(shell "make check || true")),
    good: adapter!(contract!(shell "make check")),
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>() else { return };
    for contract in &adapter.contracts {
        if let (Some(Verdict::AlwaysPasses { tail }), Some(cmd)) =
            (&contract.verdict, contract.cmd())
        {
            let command = cmd.as_str().unwrap_or_default();
            let help = match tail {
                Some(tail) => format!("remove {}", code(command[tail.clone()].trim())),
                None => "end in a test of the outcome; if no command can see it, drop the contract"
                    .into(),
            };
            let message =
                format!("{} always exits with 0, so this contract proves nothing", code(command));
            report.add(file.at(cmd.span), message).help(help);
        }
    }
}
