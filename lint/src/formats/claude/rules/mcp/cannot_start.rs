use crate::engine::prelude::*;
use crate::formats::claude::index::{Runner, Wiring};
use crate::formats::claude::model::{Server, has_arguments};
use crate::formats::claude::rules::report_lost_script;
use crate::syntax::Style;

pub static RULE: Rule = Rule {
    id: "mcp/cannot-start",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An MCP server's program cannot be started.",
    why: "No shell reads `command`, so with arguments in it no such program is found; the fix \
          moves them to `args`. Or the server's script does not exist. A relative path starts \
          from the user's project, also in a plugin: the fix starts it from \
          `${CLAUDE_PLUGIN_ROOT}`.",
    silent: "The argument is a package. The script is in a submodule or a build folder, or git \
          ignores it. The plugin is the project itself.",
    bad: r#"-- .mcp.json --
{"mcpServers": {"charts": {"command": "npx -y charts-mcp"}}}
"#,
    good: r#"-- .mcp.json --
{"mcpServers": {"charts": {"command": "npx", "args": ["-y", "charts-mcp"]}}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, server) in wiring.all_servers() {
        let Some(command) = server.command().filter(|it| it.as_str().is_some_and(has_arguments))
        else {
            continue;
        };
        let message = format!(
            "the server {} cannot start: all of `command` is taken for the name of a program",
            code(server.name())
        );
        report
            .add(site.file.at(command.span), message)
            .help("move every word but the first to `args`")
            .fix(split(site.file, server));
    }
    for script in wiring.scripts.iter().filter(|it| matches!(it.runner, Runner::Server)) {
        report_lost_script(wiring, script, "the server cannot start", report);
    }
}

fn split(file: &Document, server: &Server) -> Option<Fix> {
    let (command, map) = (server.command()?, &server.entry.value);
    let line = command
        .as_str()
        .filter(|it| !it.contains(['"', '\'', '\\', '|', '&', ';', '<', '>', '(']))?;
    let mut words = line.split_whitespace();
    let program = words.next().filter(|it| !it.contains('='))?;
    let moved = words.map(edit::double_quoted).join(", ");
    let addition = match map.get("args") {
        None if map.style == Style::Flow => {
            Edit::insert(command.span.end, format!(", \"args\": [{moved}]"))
        }
        None => edit::append(file.text(), map, &format!("args: [{moved}]"))?,
        Some(list) if list.is_list() && list.style == Style::Flow => match list.items().first() {
            Some(first) => Edit::insert(first.span.start, format!("{moved}, ")),
            None => Edit::insert(list.span.start + 1, moved),
        },
        Some(_) => return None,
    };
    Some(Fix::new(
        "Move the arguments to `args`",
        file,
        [edit::set_string(command, program)?, addition],
    ))
}
