use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::{ClaudeFile, Role};

pub static RULE: Rule = Rule {
    id: "settings/unread-file",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Hooks or MCP servers in a file of `.claude` that Claude Code never reads.",
    why: "A project's hooks are read only from its settings, and its servers only from \
          `.mcp.json` in its root. `.claude/hooks.json`, `.claude/hooks/hooks.json`, \
          `.claude/mcp.json` and `.claude/.mcp.json` do nothing.",
    silent: "The settings have hooks, or the root has servers, so that this may be a copy. \
          `.claude` is itself a plugin.",
    bad: r#"-- .claude/hooks.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}
-- .claude/hooks.json --
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for spec in &wiring.files {
        let Role::Stray(key) = spec.role else { continue };
        let Some(entry) = spec.root().and_then(|it| it.entry(key)) else { continue };
        let claude = path::ancestors(&spec.file.path).find(|it| path::name(it) == ".claude");
        let (what, places) = match key {
            "hooks" => {
                ("hooks never run", &[".claude/settings.json", ".claude/settings.local.json"][..])
            }
            _ => ("servers never start", &[".mcp.json"][..]),
        };
        let has_them = |place: &&str| {
            let place = path::join(claude.map_or("", path::parent), place);
            wiring.project.get::<ClaudeFile>(&place).is_some_and(|it| {
                it.file.is_broken() || !it.hooks.events.is_empty() || !it.servers.all.is_empty()
            })
        };
        if !places.iter().any(has_them) {
            report
                .add(
                    spec.file.at(entry.key.span),
                    format!("Claude Code does not read this file, so its {what}"),
                )
                .help(format!("move `{key}` to `{}`", places[0]));
        }
    }
}
