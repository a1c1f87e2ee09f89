use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::{
    Event, Handler, Objection, ToolRule, has_arguments, variables,
};

pub static RULE: Rule = Rule {
    id: "hook/never-runs",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A hook that loads, and that Claude Code never runs.",
    why: "`if` is tested only on tool events, and holds exactly one permission rule. Some \
          events take no `prompt` or `agent` hook. With `args` no shell reads `command`, so it \
          must be only the program: no quotes, no arguments, and variables in braces.",
    silent: "The `if` is empty, or the program is a path that has a space.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make lint", "if": "Edit(*.rs)"}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "make lint", "if": "Edit(*.rs)"}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, event, handler) in wiring.handlers() {
        let found = [of_condition(event, handler), of_kind(event, handler), of_program(handler)];
        for (node, objection) in found.into_iter().flatten() {
            report
                .add(site.file.at(node.span), format!("this hook never runs: {}", objection.cause))
                .help(objection.help);
        }
    }
}

fn of_condition(event: Event, handler: &Handler) -> Option<(&Node, Objection)> {
    let node = handler.node.get("if")?;
    let condition = node.as_str().map(str::trim).filter(|it| !it.is_empty())?;
    if !event.matches("tools") {
        let cause = format!("`if` is tested against a tool call, and `{}` has none", event.name());
        return Some((node, Objection::new(cause, "remove `if`, and test in the command itself")));
    }
    let help = "write one rule such as `Bash(git *)`, and repeat the hook for each other";
    ToolRule::parse_one(condition)
        .is_none()
        .then(|| (node, Objection::new("`if` is not one permission rule", help)))
}

fn of_kind(event: Event, handler: &Handler) -> Option<(&Node, Objection)> {
    let kind =
        handler.kind().filter(|it| matches!(*it, "prompt" | "agent") && !event.runs_models())?;
    let cause = format!("`{}` takes no hook of type `{kind}`", event.name());
    Some((handler.node.get("type")?, Objection::new(cause, "use a hook of type `command`")))
}

fn of_program(handler: &Handler) -> Option<(&Node, Objection)> {
    let (node, _) = handler.command().zip(handler.arguments())?;
    let program = node.as_str()?.trim();
    let (flaw, help) = if program.contains(['"', '\'']) {
        ("its quotes", "remove the quotes")
    } else if variables(program).any(|it| it.name.starts_with("CLAUDE_") && it.modifier.is_none()) {
        ("its `$`", "write the variable in braces, as `${CLAUDE_PROJECT_DIR}`")
    } else if has_arguments(program) {
        ("all its words", "move every word but the first to `args`")
    } else {
        return None;
    };
    let cause = format!("with `args`, `command` is taken for the name of a program, with {flaw}");
    Some((node, Objection::new(cause, help)))
}
