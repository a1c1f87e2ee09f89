use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapter/unbounded-critic-loop",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "An adapter loops on a critic and states no limit on the rounds.",
    why: "A `FAIL` sends the agent back to repair and review again. With no ceiling, an agent that \
          cannot satisfy the critic goes round until its budget is spent.",
    silent: "The file has any of: iteration, ceiling, attempts, rounds, retries, at most, up to N.",
    bad: adapter!("Repeat until it passes.", contract!(review), contract!(gate)),
    good: adapter!("Repeat at most three times.", contract!(review), contract!(gate)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, hops, .. } in &adapters.files {
        if let Some(hop) = hops.first().filter(|_| !adapter.states_ceiling) {
            let message = format!(
                "nothing limits the rounds with the critic {}, so a `FAIL` can loop without end",
                code(&hop.name.slug)
            );
            report.add(adapter.file.at(hop.name.span), message).parts(hops.iter().map(|it| &it.name.slug)).help(
                "state a ceiling, such as \"at most three rounds, then report what is unresolved\"",
            );
        }
    }
}
