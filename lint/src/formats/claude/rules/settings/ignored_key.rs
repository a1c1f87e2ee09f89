use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::{
    SERVER, SETTINGS, advice_on_ignored, effective, is_blank, is_remark, off_switch,
};
use crate::formats::claude::rules::rewrite;
use crate::schema::{Key, Threshold, meant_key};
use crate::syntax::{Entry, Node};

pub static RULE: Rule = Rule {
    id: "settings/ignored-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A key that Claude Code does not read in a project's settings or in an MCP server.",
    why: "It is passed over without a word. Servers belong in `.mcp.json` and rules under \
          `permissions`; a project cannot choose the `auto` or `bypassPermissions` mode; a \
          server has no `cwd`, and no key that turns it off. The fix mends a misspelled key.",
    silent: "The value is empty. Any other unknown key is left alone, as is a near miss whose \
          value would not fit the right key.",
    bad: r#"-- .claude/settings.json --
{"allowedTools": ["Bash(make *)"]}
"#,
    good: r#"-- .claude/settings.json --
{"permissions": {"allow": ["Bash(make *)"]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, settings) in wiring.settings() {
        check_keys(site.file, &settings.root, SETTINGS.root(), report);
    }
    for (site, server) in wiring.all_servers() {
        let (file, map) = (site.file, &server.entry.value);
        for entry in effective(map) {
            report_if_listed(file, entry, SERVER.root(), report);
        }
        if let Some(entry) = off_switch(map) {
            let message = format!(
                "{} is ignored, so the server {} still starts",
                code(entry.name()),
                code(server.name())
            );
            report
                .add(file.at(entry.key.span), message)
                .help("remove the server, or list it in `disabledMcpjsonServers` in the settings");
        }
    }
}

fn check_keys(file: &Document, map: &Node, schema: &'static Key, report: &mut Report<'_>) {
    for entry in
        effective(map).into_iter().filter(|it| !is_blank(&it.value) && !is_remark(it.name()))
    {
        let (name, value) = (entry.name(), &entry.value);
        if let Some(key) = schema.get(name) {
            if let Some(word) =
                key.strings("x-ignored-values").find(|it| value.as_str() == Some(it))
            {
                let message = format!(
                    "a project's settings cannot set {} to `{word}`, so it is ignored",
                    code(name)
                );
                report.add(file.at(value.span), message).help(
                    "set it in your own `~/.claude/settings.json`, or with `--permission-mode`",
                );
            } else if !key.keys.is_empty() {
                check_keys(file, value, key, report);
            }
        } else if !report_if_listed(file, entry, schema, report)
            && let Some(meant) =
                meant_key(name, schema.keys.iter(), Threshold::NearMissOrRespelling)
            && schema.get(meant).is_some_and(|key| could_take(key, value))
        {
            let fix = map.get(meant).is_none().then(|| rewrite(file, &entry.key, meant));
            let message = format!("{} is not a setting, so it is ignored", code(name));
            report.add(file.at(entry.key.span), message).help(did_you_mean(meant)).fix(fix);
        }
    }
}

fn report_if_listed(
    file: &Document,
    entry: &Entry,
    schema: &'static Key,
    report: &mut Report<'_>,
) -> bool {
    let Some(advice) = advice_on_ignored(schema, entry.name()).filter(|_| !is_blank(&entry.value))
    else {
        return false;
    };
    let message =
        format!("Claude Code does not read {} here, so it has no effect", code(entry.name()));
    report.add(file.at(entry.key.span), message).help(advice);
    true
}

/// With a value of another shape, as in `"agents": {…}`, the key is some other program's.
fn could_take(key: &Key, value: &Node) -> bool {
    key.types.is_empty()
        || (value.is_map(), value.is_list()) == (key.takes("object"), key.takes("array"))
}
