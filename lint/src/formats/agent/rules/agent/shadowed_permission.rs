use crate::engine::prelude::*;

pub static RULE: Rule = Rule {
    id: "agent/shadowed-permission",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "In an OpenCode agent, `\"*\"` comes after the entries that were to be its exceptions.",
    why: "In `tools`, `permission` and a mapping of patterns, the last match wins, and `\"*\"` \
          matches everything. So a `deny` above it denies nothing, and an `allow` allows nothing. \
          The fix moves `\"*\"` to the top.",
    silent: "`\"*\"` comes first, or all entries before it have its value.",
    bad: "\
-- .opencode/agents/archivist.md --
---
description: Files finished reports.
permission:
  bash:
    \"git push*\": deny
    \"*\": allow
---
",
    good: "\
-- .opencode/agents/archivist.md --
---
description: Files finished reports.
permission:
  bash:
    \"*\": allow
    \"git push*\": deny
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(fields) = super::in_host_folder(file) else { return };
    for field in fields.known().into_iter().filter(|it| it.key.has("x-last-match-wins")) {
        let map = &field.entry.value;
        let Some(at) = map.entries().iter().position(|it| it.name() == "*") else { continue };
        let star = &map.entries()[at];
        // A mapping of patterns overrides only what they match.
        let Some(action) = star.value.as_text() else { continue };
        let before = map.entries()[..at].iter();
        let shadowed: Vec<&str> =
            before.filter(|it| !agrees(&it.value, action)).map(|it| it.name()).collect();
        if shadowed.is_empty() {
            continue;
        }
        let message = format!(
            "the last match wins in {}, so this {} overrides {}",
            fields.owner.host.title(None),
            code(action),
            prose::all_of(&shadowed)
        );
        let edits = edit::move_entry_first(fields.text, map, at).into_iter().flatten();
        report
            .add(file.at(star.key.span), message)
            .subject(field.entry.name())
            .parts(shadowed)
            .help("put `\"*\"` first, and its exceptions after it")
            .fix(Fix::new("Move `\"*\"` to the top", file, edits));
    }
}

fn agrees(value: &Node, action: &str) -> bool {
    value.as_text().is_none_or(|it| it == action)
        && value.entries().iter().all(|it| agrees(&it.value, action))
}
