use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, SpecKind};

pub static RULE: Rule = Rule {
    id: "skill/unreachable",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill or command that neither the user nor the model may start.",
    why: "`disable-model-invocation: true` hides it from the model, and from agents that would \
          preload it. `user-invocable: false` hides it from the user. With both it never runs.",
    silent: "Only one of the two is set.",
    bad: "\
-- .claude/skills/house-style/SKILL.md --
---
description: How we write.
user-invocable: false
disable-model-invocation: true
---
",
    good: "\
-- .claude/skills/house-style/SKILL.md --
---
description: How we write.
user-invocable: false
---
",
};

const KEY: &str = "user-invocable";

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if spec.kind == SpecKind::Agent || !spec.is_read_by_claude_code() || !spec.is_manual() {
        return;
    }
    if spec.flag(KEY) == Some(false) {
        let message = format!("neither the user nor the model may start this {}", spec.kind.noun());
        report
            .add(spec.place_of(KEY), message)
            .subject(KEY)
            .related(spec.place_of("disable-model-invocation"), "hidden from the model here")
            .help("remove `user-invocable` or `disable-model-invocation`");
    }
}
