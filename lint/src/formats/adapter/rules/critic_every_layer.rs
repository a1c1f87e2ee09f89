use super::prelude::*;
use crate::prose::count;

pub static RULE: Rule = Rule {
    id: "adapter/critic-every-layer",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "An adapter calls a critic after nearly every step.",
    why: "A review is meant for the end of a phase: planning, implementation, validation. Each one \
          costs a whole run of another agent, and a command checks a single step better.",
    silent: "There are up to three hops, or at least as many other contracts, verdict gates aside.",
    bad: adapter!(
        contract!(review),
        contract!(gate),
        contract!(review),
        contract!(gate),
        contract!(review),
        contract!(gate),
        contract!(review),
        contract!(gate)
    ),
    good: adapter!(contract!(review), contract!(gate)),
};

const PHASES: usize = 3;

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, hops, .. } in adapters.files.iter().filter(|it| it.hops.len() > PHASES) {
        let others = adapter.contracts.iter().filter(|it| it.gate.is_none()).count() - hops.len();
        if others < hops.len() {
            let message = format!(
                "{} stand beside {}, so single steps each pay for a whole review",
                count(hops.len(), "critic hop"),
                count(others, "other contract")
            );
            report
                .add(adapter.file.first_line(), message)
                .subject("hops")
                .help("review once at the end of each phase, and check single steps with commands");
        }
    }
}
