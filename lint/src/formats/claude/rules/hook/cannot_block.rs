use crate::engine::prelude::*;
use crate::files::Place;
use crate::formats::claude::index::{Site, State, Wiring};
use crate::formats::claude::model::{ClaudeFile, Event, Exits, Handler, excerpt};

pub static RULE: Rule = Rule {
    id: "hook/cannot-block",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A hook says that it blocks, but ends in a way that does not.",
    why: "Only exit status 2 blocks. After `exit 1`, Claude Code goes on with the call or the \
          prompt. The rule looks for an `exit 1` within five lines after a word such as \
          \"blocked\" or \"denied\", in the command or its script, and the fix writes `2`. A \
          hook with `async` cannot block at all.",
    silent: "The command or script also has `exit 2`, computes its status or prints a `decision`. \
          The hook has `onFailure`. The event cannot be blocked.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PreToolUse": [
  {"hooks": [{"type": "command", "command": "bash \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh"}]}
]}}
-- .claude/hooks/guard.sh --
if jq -r .tool_input.command | grep -q "push --force"; then
  echo "Blocked: no force pushes" >&2
  exit 1
fi
"#,
    good: r#"-- .claude/hooks/guard.sh --
if jq -r .tool_input.command | grep -q "push --force"; then
  echo "Blocked: no force pushes" >&2
  exit 2
fi
"#,
};

const HELP: &str = "exit with status 2, and write the reason to standard error";

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    let mut reported = FxHashSet::default();
    for (site, event, handler) in wiring.handlers().filter(|(_, event, _)| event.blocks()) {
        check_handler(wiring, site, event, handler, &mut reported, report);
    }
}

/// `reported` holds the scripts whose exits have been, each with the event.
fn check_handler(
    wiring: &Wiring<'_>,
    site: Site<'_>,
    event: Event,
    handler: &Handler,
    reported: &mut FxHashSet<(String, &'static str)>,
    report: &mut Report<'_>,
) {
    let Some(command) = handler.command() else { return };
    let (file, text) = (site.file, command.as_str().unwrap_or_default());
    let own = Exits::read(text);
    let scripts = handler.scripts.iter().filter_map(|usage| {
        let State::Found(path) = wiring.state(site, usage) else { return None };
        Some((usage, wiring.project.derive(&path, Exits::read)?, path))
    });
    let scripts: Vec<_> = scripts.collect();
    let mut all = scripts.iter().map(|(_, exits, _)| &**exits).chain([&own]);
    let is_set = |key| handler.node.entry(key).filter(|it| it.value.as_bool() == Some(true));
    if let Some(entry) = is_set("async") {
        if is_set("asyncRewake").is_none() && all.any(|it| it.has_exit_2) {
            let message = "this hook exits with status 2 to block, but Claude Code does not wait for an `async` hook";
            report.add(file.at(entry.key.span), message).help("remove `async`");
        }
        return;
    }
    if handler.node.get("onFailure").is_some() || all.any(|it| it.has_exit_2 || it.may_decide) {
        return;
    }
    let message =
        format!("exit status 1 does not block `{}`, so Claude Code goes on", event.name());
    for exit in &own.lenient {
        let span = excerpt(file.text(), command, &text[*exit]).span;
        report.add(file.at(span), &message).help(HELP).fix(with_status_2(file, span));
    }
    for (usage, exits, path) in &scripts {
        let Some(&first) = exits.lenient.first() else { continue };
        let Some(script) = wiring.project.get::<ClaudeFile>(path) else {
            let at = Place { path: path.as_str().into(), span: first };
            report
                .add(file.at(usage.span(file.text())), &message)
                .related(at, "it exits here")
                .help(HELP);
            continue;
        };
        if reported.insert((path.clone(), event.name())) {
            for &span in &exits.lenient {
                report
                    .add(script.file.at(span), &message)
                    .help(HELP)
                    .fix(with_status_2(script.file, span));
            }
        }
    }
}

fn with_status_2(file: &Document, exit: Span) -> Option<Fix> {
    let is_mapped = file.text()[exit].ends_with('1');
    let edit = Edit::replace(Span::new(exit.end - 1, exit.end), "2");
    is_mapped.then(|| Fix::new("Exit with status 2", file, [edit]))
}
