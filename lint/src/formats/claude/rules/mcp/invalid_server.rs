use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::rules::repair;

pub static RULE: Rule = Rule {
    id: "mcp/invalid-server",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An MCP server that Claude Code skips.",
    why: "A server has a `command`, or a `type` and a `url`. Arguments and the values of `env` \
          and `headers` are strings. A project's `.mcp.json` has its servers under \
          `mcpServers`. The fix adds `type` or quotes, or renames `servers`.",
    silent: "A plugin's file lists its servers without `mcpServers`. The `url` is empty, as a \
          placeholder.",
    bad: r#"-- .mcp.json --
{"mcpServers": {"tides": {"url": "https://tides.example.com/mcp"}}}
"#,
    good: r#"-- .mcp.json --
{"mcpServers": {"tides": {"type": "http", "url": "https://tides.example.com/mcp"}}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, servers) in &wiring.servers {
        if let Some(misfit) = &servers.misfit {
            report
                .add(site.file.at(misfit.span), format!("{}, so no server starts", misfit.cause))
                .help("write `{\"mcpServers\": {\"name\": {…}}}`")
                .fix(repair(site.file, &misfit.repair));
        }
    }
    for (site, server) in wiring.all_servers() {
        for misfit in &server.misfits {
            report
                .add(site.file.at(misfit.span), format!("Claude Code skips the server {}: {}", code(server.name()), misfit.cause))
                .help("give it a name of its own and a `command`, or a `type` and a `url`, and write every value as a string")
                .fix(repair(site.file, &misfit.repair));
        }
    }
}
