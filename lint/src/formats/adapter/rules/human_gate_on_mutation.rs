use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapter/human-gate-on-mutation",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A confirmation prompt guards a push, deployment or other remote change.",
    why: "SquadRules guards an irreversible step with commands: one that proves readiness before it \
          and one that proves the result after. A person who is asked to confirm sees neither, and \
          an unattended run stops there. There is no fix, since a tool must never remove a human check.",
    silent: "The prompt asks anything else, or the dialect is `kairos`.",
    bad: adapter!(contract!(
        r#""type": "user_input", "user_input": {"prompt": "Approve the push?"}"#
    )),
    good: adapter!(contract!(shell "git diff --quiet HEAD && make check")),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for (entry, contract) in adapters.contracts().filter(|_| adapters.is_squadrules()) {
        if let Some(prompt) = contract.approval_prompt() {
            let message =
                "a person's yes guards this remote change, and proves nothing about its readiness";
            report.add(entry.adapter.file.at(prompt.span), message).help(
                "prove readiness before the change, and the result after it, with shell contracts",
            );
        }
    }
}
