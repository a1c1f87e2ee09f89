use std::cell::LazyCell;

use crate::engine::prelude::*;
use crate::formats::claude::index::{Runner, Site, Wiring};
use crate::formats::claude::model::{PLUGIN_ROOT, excerpt, variables};
use crate::text::{around, is_name_character, runs};

pub static RULE: Rule = Rule {
    id: "hook/unset-variable",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A hook reads a variable that Claude Code does not set.",
    why: "A hook gets the tool's name, input and result as JSON on standard input. \
          `$TOOL_INPUT`, `$CLAUDE_FILE_PATHS` and the like are empty, so a guard that tests \
          one guards nothing. `CLAUDE_PLUGIN_ROOT` is set only for plugins and skills, and no \
          variable is expanded in single quotes.",
    silent: "The command or the settings' `env` assigns the variable, the command runs `eval` or \
          `source`, or the variable has a default.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "prettier --write \"$CLAUDE_FILE_PATHS\""}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "jq -r .tool_input.file_path | xargs prettier --write"}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, _, handler) in wiring.handlers() {
        let Some(command) = handler.command().filter(|it| !is_remark(it)) else { continue };
        let mut reported = FxHashSet::default();
        for node in [command].into_iter().chain(handler.arguments().unwrap_or_default()) {
            let text = node.as_str().unwrap_or_default();
            let assigned = LazyCell::new(|| bare_words(text));
            for variable in variables(text)
                .filter(|it| !it.has_default() && it.after != Some('\\'))
                .unique_by(|it| it.name)
            {
                let Some(help) = advice(site, variable.name).filter(|it| !reported.contains(it))
                else {
                    continue;
                };
                let in_env =
                    |root| wiring.settings_of(root).any(|it| it.env(variable.name).is_some());
                let is_assigned =
                    [variable.name, "eval", "source"].iter().any(|it| assigned.contains(it));
                if is_assigned || site.root.is_some_and(in_env) {
                    continue;
                }
                reported.insert(help);
                let span = excerpt(site.file.text(), node, variable.written).span;
                let message = format!(
                    "Claude Code does not set {} for this hook, so it is empty",
                    code(variable.name)
                );
                report.add(site.file.at(span), message).help(help);
            }
        }
    }
    for script in wiring
        .scripts
        .iter()
        .filter(|it| it.is_unexpanded() && !matches!(it.runner, Runner::Server))
    {
        let (file, usage) = (script.site.file, &script.usage);
        let message = format!(
            "`{}` is not expanded in single quotes, so the script is not found",
            usage.base.variable()
        );
        report.add(file.at(usage.span(file.text())), message).help("use double quotes");
    }
}

/// `None` if the variable may be set.
fn advice(site: Site<'_>, name: &str) -> Option<&'static str> {
    let bare = name.strip_prefix("CLAUDE_").unwrap_or(name);
    let is_about_tool = ["TOOL_NAME", "TOOL_INPUT", "TOOL_OUTPUT", "TOOL_RESULT"]
        .iter()
        .any(|it| bare.starts_with(it));
    if is_about_tool
        || matches!(name, "CLAUDE_FILE_PATH" | "CLAUDE_FILE_PATHS" | "CLAUDE_SESSION_ID")
    {
        Some("read the JSON on standard input, as in `jq -r .tool_input.file_path`")
    } else if name == "CLAUDE_SKILL_DIR" {
        Some("write `${CLAUDE_PLUGIN_ROOT}`: it is the plugin's folder, or else the skill's")
    } else if name == PLUGIN_ROOT && site.root.is_some() && site.own_folder().is_none() {
        Some("outside a plugin, start paths from `$CLAUDE_PROJECT_DIR`")
    } else {
        None
    }
}

/// The words that have no `$`: a name that is set, as by `NAME=…` and `read NAME`, and the `eval`
/// or `source` that runs unseen code.
fn bare_words(command: &str) -> FxHashSet<&str> {
    let is_bare = |word: &&str| !around(command, word).0.trim_end_matches('{').ends_with('$');
    runs(command, is_name_character).filter(is_bare).collect()
}

/// Whether the command only prints a text in single quotes, in which a variable is merely named.
fn is_remark(command: &Node) -> bool {
    let quoted =
        command.as_str().and_then(|it| it.trim().strip_prefix("echo '")?.strip_suffix('\''));
    quoted.is_some_and(|it| !it.contains('\''))
}
