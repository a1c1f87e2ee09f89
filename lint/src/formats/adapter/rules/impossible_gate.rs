use super::prelude::*;
use crate::syntax::shell::Verdict;

pub static RULE: Rule = Rule {
    id: "adapter/impossible-gate",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A shell contract's command can never exit with 0.",
    why: "No work satisfies the contract, so the run stops at this layer, or the agent reports a \
          command that it did not run. The command is invalid shell, has a bracket without its \
          space as in `[-s file]`, is a sentence, or always ends in `exit 1`.",
    silent: "The contract is optional, has `flags` or is not bash or sh; or the command is sound \
             once its `<placeholders>` are filled in.",
    bad: adapter!(contract!(shell "[-s report.md]")),
    good: adapter!(contract!(shell "[ -s report.md ]")),
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>() else { return };
    for contract in &adapter.contracts {
        if let (Some(Verdict::NeverPasses(obstacle)), Some(cmd)) =
            (&contract.verdict, contract.cmd())
        {
            let message = format!("this contract can never pass: {}", obstacle.reason());
            report.add(file.at(cmd.span), message).help(obstacle.remedy());
        }
    }
}
