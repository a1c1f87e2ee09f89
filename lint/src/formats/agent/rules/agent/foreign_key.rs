use crate::engine::prelude::*;
use crate::formats::agent::model::KeyDoubt;

pub static RULE: Rule = Rule {
    id: "agent/foreign-key",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent has a key of another host, which its own refuses or ignores.",
    why: "Gemini CLI and Codex drop an agent for any key that they do not know, `version`, \
          `author`, `tags` and `model_tier` included. OpenCode and Copilot load it, but \
          `disallowedTools`, `allowed-tools` and `readonly` restrict nothing there, which is a \
          warning. The fix deletes the key, unless it was to restrict the agent.",
    silent: "The agent is Claude Code's or Cursor's. No host knows the key, so it may be new. \
          `agent/misspelled-key` has the right key. It is a table, such as `[agent]`, around \
          keys that `agent/missing-field` asks for. An OpenCode or Copilot agent has its own \
          `tools` or `permission` too.",
    bad: "\
-- .gemini/agents/archivist.md --
---
name: archivist
description: Files finished reports.
color: blue
---
",
    good: "\
-- .gemini/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(fields) = super::in_host_folder(file) else { return };
    let owner = fields.owner;
    for (entry, doubt) in fields.doubtful_keys() {
        let KeyDoubt::Foreign { restricts } = doubt else { continue };
        let key = code(entry.name());
        let cause = match fields.owner_of(entry.name()) {
            Some(other) => {
                format!("{key} is a key of {}'s {}s", other.host.name, other.kind.noun())
            }
            None => format!("{key} is not a key of {}s", owner.noun()),
        };
        let (severity, outcome) = match &owner.costs().unknown_key {
            Some(cost) => (cost.severity(), owner.outcome(cost)),
            None => {
                (Severity::Warning, format!("it restricts nothing in {}", owner.host.title(None)))
            }
        };
        let finding = report.add(file.at(entry.key.span), format!("{cause}, so {outcome}"));
        finding.severity(severity);
        if restricts && owner.restricting_keys.is_empty() {
            finding.help("take it out, and limit the session that starts the agent");
        } else if restricts {
            let own = prose::one_of(&owner.restricting_keys);
            finding.help(format!("take it out, and say what the agent may do with {own}"));
        } else {
            let edit = edit::remove_entry(fields.text, fields.root, entry);
            finding.help("delete it, or make it a comment").fix(Fix::new(
                format!("Delete {key}"),
                file,
                edit,
            ));
        }
    }
}
