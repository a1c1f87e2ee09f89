use crate::engine::prelude::*;

pub static RULE: Rule = Rule {
    id: "agent/ignored-key",
    severity: None,
    fixes: Fixes::None,
    summary: "An agent has a key that its host documents and accepts, but does not apply.",
    why: "Codex gives an agent the sandbox and the approval policy of the session that starts it. \
          So an agent with `sandbox_mode = \"read-only\"` can write. Codex's documents say \
          otherwise, and no other key limits an agent's sandbox, so this rule is off by default.",
    silent: "The agent is another host's.",
    bad: "\
-- .codex/agents/archivist.toml --
name = \"archivist\"
description = \"Reads finished reports.\"
developer_instructions = \"Sum up each report.\"
sandbox_mode = \"read-only\"
",
    good: "\
-- .codex/agents/archivist.toml --
name = \"archivist\"
description = \"Reads finished reports.\"
developer_instructions = \"Sum up each report.\"
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(fields) = super::in_host_folder(file) else { return };
    for field in fields.known().into_iter().filter(|it| it.key.has("x-inherited")) {
        let (host, key) = (fields.owner.host.title(None), code(field.entry.name()));
        let message = format!("{host} ignores {key} in an agent, which gets that of its session");
        report.add(file.at(field.entry.key.span), message).help("set it for the whole session");
    }
}
