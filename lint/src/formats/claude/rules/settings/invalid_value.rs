use crate::engine::prelude::*;
use crate::formats::claude::model::{SETTINGS, cause_of, unquoted};
use crate::formats::claude::rules::{repair, rewrite, settings_in};

pub static RULE: Rule = Rule {
    id: "settings/invalid-value",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A setting has the wrong type, so Claude Code drops the whole file.",
    why: "One wrong value, `null` included, makes Claude Code run without any setting of the \
          file: its deny rules and hooks go too. The fix takes the quotes off a boolean or \
          number, or mends a near miss.",
    silent: "The key is not one whose type is known. The values of `env` are not checked.",
    bad: r#"-- .claude/settings.json --
{"includeCoAuthoredBy": "false"}
"#,
    good: r#"-- .claude/settings.json --
{"includeCoAuthoredBy": false}
"#,
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(root) = settings_in(file) else { return };
    for violation in SETTINGS.violations(file.text(), root) {
        let node = violation.node;
        let unquote = SETTINGS.root().descend(&violation.keys).and_then(|key| unquoted(node, key));
        let meant =
            node.as_str().and_then(|it| near::near_miss(it, violation.choices.iter().copied()));
        let message =
            format!("{}, so Claude Code drops every setting of this file", cause_of(&violation));
        report
            .add(file.at(violation.span), message)
            .subject(violation.keys.join("."))
            .help(meant.map_or("mend the value, or remove the key".to_owned(), did_you_mean))
            .fix(repair(file, &unquote))
            .fix(meant.map(|it| rewrite(file, node, it)));
    }
}
