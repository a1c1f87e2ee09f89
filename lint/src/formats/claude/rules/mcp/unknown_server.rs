use std::collections::BTreeMap;

use crate::engine::prelude::*;
use crate::formats::claude::index::{ServerUse, Wiring};
use crate::formats::claude::rules::respell;

pub static RULE: Rule = Rule {
    id: "mcp/unknown-server",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A tool list, permission or matcher just misses the name of a declared MCP server.",
    why: "A server's tools are `mcp__SERVER__tool`, and in a plugin \
          `mcp__plugin_PLUGIN_SERVER__tool`. With any other spelling the entry grants, denies \
          or matches nothing. The lists `enabledMcpjsonServers` and `disabledMcpjsonServers` \
          are checked too. The fix writes the name throughout the file.",
    silent: "The name is like no declared server, so it may be a personal one. The file has the \
          right name too.",
    bad: r#"-- .mcp.json --
{"mcpServers": {"tide-tables": {"command": "tides-mcp"}}}
-- .claude/settings.json --
{"permissions": {"deny": ["mcp__tide_tables__erase"]}}
"#,
    good: r#"-- .claude/settings.json --
{"permissions": {"deny": ["mcp__tide-tables__erase"]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    let Some(directory) = wiring.server_directory() else { return };
    let mut by_name: BTreeMap<(&str, bool, &str), Vec<ServerUse<'_>>> = BTreeMap::new();
    for usage in wiring.server_uses() {
        by_name
            .entry((&usage.site.file.path, usage.is_key, usage.written.text))
            .or_default()
            .push(usage);
    }
    for (&(path, is_key, name), uses) in &by_name {
        let Some(first) = uses.iter().min_by_key(|it| it.written.span) else { continue };
        if directory.resolve(first).is_some() {
            continue;
        }
        let Some(declared) = directory.meant(first, wiring.plugin_name(first.site)) else {
            continue;
        };
        let (file, meant) = (first.site.file, declared.name_for(is_key));
        if !by_name.contains_key(&(path, is_key, meant)) {
            report
                .add(
                    file.at(first.written.span),
                    format!("no server goes by {}, so this matches nothing", code(name)),
                )
                .related(
                    declared.site.file.at(declared.server.entry.key.span),
                    "this server is declared",
                )
                .help(did_you_mean(meant))
                .fix(respell(file, uses.iter().map(|it| it.written), meant));
        }
    }
}
