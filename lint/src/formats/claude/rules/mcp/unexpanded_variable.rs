use crate::engine::prelude::*;
use crate::formats::claude::index::{Site, Wiring};
use crate::formats::claude::model::{
    PLUGIN_ROOT, PROJECT_DIR, Server, Variable, excerpt, variables,
};
use crate::formats::claude::rules::{respell, safety_in};

pub static RULE: Rule = Rule {
    id: "mcp/unexpanded-variable",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A variable in an MCP server that Claude Code does not expand.",
    why: "Only `${NAME}` and `${NAME:-default}` are expanded, from the environment in which \
          Claude Code starts. The server gets `$NAME` and an editor's `${env:NAME}`, \
          `${input:name}` or `${workspaceFolder}` as they are written, and outside a plugin \
          also `${CLAUDE_PROJECT_DIR}` and `${CLAUDE_PLUGIN_ROOT}`. The fix writes `${NAME}`, and is unsafe in frontmatter.",
    silent: "It is in the arguments of a shell, which expands it. The `$` is inside a word, or \
          the name after it is not in capitals.",
    bad: r#"-- .mcp.json --
{"mcpServers": {"tides": {"command": "tides-mcp", "env": {"TIDES_TOKEN": "$TIDES_TOKEN"}}}}
"#,
    good: r#"-- .mcp.json --
{"mcpServers": {"tides": {"command": "tides-mcp", "env": {"TIDES_TOKEN": "${TIDES_TOKEN}"}}}}
"#,
};

const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell"];

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, server) in wiring.all_servers() {
        for node in expanded_strings(server) {
            for variable in variables(node.as_str().unwrap_or_default()) {
                let Some((help, meant)) = advice(site, variable) else { continue };
                let written = excerpt(site.file.text(), node, variable.written);
                let message = format!(
                    "{} is not expanded, so the server {} gets that very text",
                    code(variable.written),
                    code(server.name())
                );
                let fix = meant.map(|it| Fix {
                    safety: safety_in(site),
                    ..respell(site.file, [written], &it)
                });
                report.add(site.file.at(written.span), message).help(help).fix(fix);
            }
        }
    }
}

fn expanded_strings(server: &Server) -> impl Iterator<Item = &Node> {
    let map = &server.entry.value;
    let is_shell = |word: &Node| word.as_str().is_some_and(|it| SHELLS.contains(&path::stem(it)));
    let words = server.command().into_iter().chain(server.arguments());
    let tables =
        ["env", "headers"].into_iter().filter_map(|key| map.get(key)).flat_map(Node::entries);
    words
        .take_while(move |it| !is_shell(it))
        .chain(map.get("url"))
        .chain(tables.map(|it| &it.value))
}

/// What to do about a variable that stays as it is, and what to write in its place.
fn advice(site: Site<'_>, variable: Variable<'_>) -> Option<(String, Option<String>)> {
    let braced = |name: &str| {
        let meant = format!("${{{name}}}");
        Some((format!("write {}", code(&meant)), Some(meant)))
    };
    let other = |help: &str| Some((help.to_owned(), None));
    match (variable.name, variable.modifier) {
        (PROJECT_DIR | PLUGIN_ROOT, None | Some("")) if site.plugin.is_none() => other(
            "write the path from the project's root, or give a default, as in `${CLAUDE_PROJECT_DIR:-.}`",
        ),
        (name, None)
            if variable.is_upper()
                && !variable.after.is_some_and(|c| c.is_alphanumeric() || c == '$') =>
        {
            braced(name)
        }
        ("env", Some(rest)) if !variable.has_default() && variable.written.ends_with('}') => {
            braced(rest.strip_prefix(':')?)
        }
        ("input", Some(rest)) if rest.starts_with(':') && !variable.has_default() => {
            other("write `${NAME}`, and set that variable in your shell")
        }
        ("workspaceFolder" | "workspaceRoot", Some("")) => {
            other("write the path from the project's root")
        }
        _ => None,
    }
}
