use crate::engine::prelude::*;
use crate::formats::tier::index::Tiers;

pub static RULE: Rule = Rule {
    id: "agent/ignored-session-state",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "The root `.gitignore` ignores bassclef's verify markers or iteration state.",
    why: "A sandbox is destroyed when its session ends, and all that was not committed goes \
          with it. The next session then does not know what was verified or where the work \
          stood.",
    silent: "A later `!` pattern restores the path; or the project has no bassclef marker, and \
          the pattern does not spell out `state/markers` or `iteration-state`.",
    bad: "\
-- substrate.config.md --
model_provider: anthropic
-- .gitignore --
.claude/*
",
    good: "\
-- .gitignore --
.claude/*
!.claude/iteration-state
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    for (pattern, ignored) in &tiers.ignored_state().chunk_by(|(pattern, _)| pattern.clone()) {
        let states = ignored.map(|(_, state)| state).collect_vec();
        let state = prose::all_of(&states);
        report
            .add(pattern, format!("this keeps {state} out of git, so a sandbox session loses that state when it ends"))
            .parts(states)
            .help("if sessions ever run in a sandbox or in CI, remove or narrow the pattern");
    }
}
