use crate::engine::prelude::*;
use crate::formats::claude::model::Permission;
use crate::formats::claude::rules::{known_tools, rewrite, settings_in};

pub static RULE: Rule = Rule {
    id: "settings/invalid-permission",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A permission rule that Claude Code skips.",
    why: "A rule is `Tool` or `Tool(specifier)`, with the tool's capital. `WebFetch` takes \
          `domain:host`, a path takes no `:*`, and an MCP tool no specifier. In `allow`, a \
          name has `*` only after `mcp__server__`. It is an error in `deny`, where the call \
          then goes through, and otherwise a warning. The fix writes the rule that was meant.",
    silent: "The entry starts with `#` or `//`, as a comment does.",
    bad: r#"-- .claude/settings.json --
{"permissions": {"deny": ["WebFetch(https://paste.example.com)"]}}
"#,
    good: r#"-- .claude/settings.json --
{"permissions": {"deny": ["WebFetch(domain:paste.example.com)"]}}
"#,
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for permission in settings_in(file).into_iter().flat_map(Permission::all) {
        let Err(objection) = permission.rule(known_tools(file)) else { continue };
        let Permission { list, node } = permission;
        let shown = node.as_text().map_or("this entry".to_owned(), code);
        let message = format!("Claude Code skips {shown}, so {}: {}", list.loss(), objection.cause);
        report
            .add(file.at(node.span), message)
            .severity(list.severity())
            .help(objection.help)
            .fix(objection.meant.map(|it| rewrite(file, node, &it)));
    }
}
