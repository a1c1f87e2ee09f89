use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::{is_blank, off_switch};
use crate::syntax::{Entry, Node};

pub static RULE: Rule = Rule {
    id: "hook/ignored-field",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A key of a hook that Claude Code passes over.",
    why: "Some events have no matcher, so their hooks run every time. `if`, `timeout` and \
          `async` belong on the hook, and `matcher` on the entry around it. A hook has no \
          `env`, `cwd` or `blocking`, and no key turns one off.",
    silent: "The value is empty, or a matcher that matches everything.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"UserPromptSubmit": [
  {"matcher": "deploy", "hooks": [{"type": "command", "command": "make status"}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"UserPromptSubmit": [
  {"hooks": [{"type": "command", "command": "make status"}]}
]}}
"#,
};

const ON_HANDLER: [(&str, &str); 4] = [
    ("matcher", "move it up, beside this `hooks` list"),
    ("env", "set the variables in the command, or in the settings' `env`"),
    ("cwd", "start the command with `cd`"),
    ("blocking", "remove it: a hook blocks by exiting with status 2"),
];

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, event, group) in wiring.groups() {
        let mut add = |entry: &Entry, outcome: &str, help: &str| {
            report
                .add(
                    site.file.at(entry.key.span),
                    format!("{} is ignored {outcome}", code(entry.name())),
                )
                .help(help);
        };
        if let Some(entry) = in_use(&group.node, "matcher").filter(|_| event.matches("nothing")) {
            let outcome = format!("on `{}`, so these hooks run every time", event.name());
            add(entry, &outcome, "remove it, and test the input in the hook");
        }
        // Without the list, the entry has the wrong shape, which another rule says.
        if group.handlers.is_empty() {
            continue;
        }
        for entry in ["if", "timeout", "async"].iter().filter_map(|key| in_use(&group.node, key)) {
            add(entry, "beside `hooks`", "move it into each hook of the list");
        }
        for handler in &group.handlers {
            for (key, help) in ON_HANDLER {
                in_use(&handler.node, key).inspect(|entry| add(entry, "on a hook", help));
            }
        }
        let nodes = group.handlers.iter().map(|it| &it.node).chain([&group.node]);
        for entry in nodes.filter_map(off_switch) {
            add(entry, "here, so the hook still runs", "remove the hook to turn it off");
        }
    }
}

fn in_use<'n>(map: &'n Node, key: &str) -> Option<&'n Entry> {
    map.entry(key)
        .filter(|it| !is_blank(&it.value) && !matches!(it.value.as_str(), Some("*" | ".*")))
}
