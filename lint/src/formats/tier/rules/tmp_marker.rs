use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::formats::tier::model::TierFile;

pub static RULE: Rule = Rule {
    id: "agent/tmp-marker",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "An agent, skill or hook keeps its verify marker only in `/tmp`.",
    why: "`/tmp` does not outlive a sandbox, so the next session cannot tell that the branch \
          was verified.",
    silent: "The file also mentions `state/markers/`, or uses some other path in `/tmp`.",
    bad: "\
-- .claude/hooks/verified.sh --
touch \"/tmp/claude-verify-$branch\"
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
tools: Bash
---
",
    good: "\
-- .claude/hooks/verified.sh --
touch \"/tmp/claude-verify-$branch\"
touch \"state/markers/verify/$branch\"
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let marker = match file.spec::<TierFile>().map(|it| it.model) {
        Some(TierFile::Hook(marker)) => Some(*marker),
        _ => file.spec::<AgentFile>().and_then(|it| it.tmp_marker),
    };
    if let Some(marker) = marker {
        report
            .add(
                file.at(marker),
                "this marker is kept only in `/tmp`, so a sandbox session loses it when it ends",
            )
            .help("also write and read `state/markers/verify/BRANCH`, and commit it");
    }
}
