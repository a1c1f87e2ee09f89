use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapter/critic-redelegates",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A critic hands part of its review to another subagent.",
    why: "The critic already runs in the separate context that its caller asked for. A second \
          level hides who wrote the verdict, and fails on a host whose subagents cannot start others.",
    silent: "The adapter is not a critic.",
    bad: adapter!(
        contract!(r#""type": "subagent", "subagent": {"context": "Audit the work."}"#),
        contract!(shell "head -n 1 $VERDICT_FILE | grep -Eqx 'PASS|FAIL'")
    ),
    good: adapter!(
        "Audit the work.",
        contract!(shell "head -n 1 $VERDICT_FILE | grep -Eqx 'PASS|FAIL'")
    ),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for (entry, contract) in adapters.contracts().filter(|(_, it)| it.kind() == "subagent") {
        let Some(critic) = entry.critic else { continue };
        let message = format!(
            "the critic {} delegates its review again, which hides who wrote the verdict",
            code(&entry.adapter.slug)
        );
        report.add(entry.adapter.file.at(contract.kind_span()), message).help(format!(
            "drop this contract and keep the step as an instruction; \
             the adapter is a critic because {}",
            critic.reason()
        ));
    }
}
