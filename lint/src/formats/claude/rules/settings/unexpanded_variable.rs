use crate::engine::prelude::*;
use crate::formats::claude::model::{effective, excerpt, variables};
use crate::formats::claude::rules::settings_in;

pub static RULE: Rule = Rule {
    id: "settings/unexpanded-variable",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A variable in a value of the settings' `env`, which stays as it is written.",
    why: "Claude Code expands nothing in `env`. With `\"PATH\": \"./bin:$PATH\"`, no command \
          is found any more.",
    silent: "The `$` is inside a word, as in a password, or the name after it is not in capitals. \
          The variable is a prompt string or a command, which a shell expands later.",
    bad: r#"-- .claude/settings.json --
{"env": {"PATH": "./bin:$PATH"}}
"#,
    good: r#"-- .claude/settings.json --
{"env": {"TIDE_TOOLS": "./bin"}}
"#,
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(env) = settings_in(file).and_then(|it| it.get("env")) else { return };
    for entry in effective(env).into_iter().filter(|it| !is_expanded_later(it.name())) {
        let found = variables(entry.value.as_str().unwrap_or_default()).find(|it| {
            it.modifier.is_some() || it.is_upper() && matches!(it.after, None | Some(':'))
        });
        let Some(variable) = found else { continue };
        let outcome = match entry.name() {
            "PATH" => "`PATH` loses the folders that it had".to_owned(),
            name => format!("{} gets that very text", code(name)),
        };
        let span = excerpt(file.text(), &entry.value, variable.written).span;
        report
            .add(file.at(span), format!("{} is not expanded in `env`, so {outcome}", code(variable.written)))
            .help("write the value out, set it in your shell, or have a `SessionStart` hook append an `export` to `$CLAUDE_ENV_FILE`");
    }
}

fn is_expanded_later(name: &str) -> bool {
    matches!(name, "PS1" | "PS4" | "BASH_ENV" | "ENV") || name.ends_with("_COMMAND")
}
