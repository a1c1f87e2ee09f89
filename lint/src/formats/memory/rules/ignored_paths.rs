use crate::engine::prelude::*;
use crate::formats::memory::model::{FOREIGN_PATHS, MemoryFile};

pub static RULE: Rule = Rule {
    id: "memory/ignored-paths",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A rule in `.claude/rules` that loads for every file, or never, against its patterns.",
    why: "Claude Code reads only `paths`, so a rule with `globs`, `applyTo` or `path` always loads. \
          The fix renames the key, and is unsafe because another host may read it. A pattern \
          matches nothing if it starts with `./` or `[*`, has `\\*`, or is several patterns with \
          only spaces between them. The fix for `./` is safe.",
    silent: "The other key's glob is `*`, `**` or `**/*`, or the rule has `alwaysApply: true`. \
          Commas part the patterns.",
    bad: "\
-- .claude/rules/chapters.md --
---
globs: chapters/**
---
Use the serial comma.
",
    good: "\
-- .claude/rules/chapters.md --
---
paths: chapters/**
---
Use the serial comma.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(rule) = file.spec::<MemoryFile>() else { return };
    let Some(paths) = rule.fields.get("paths") else {
        return check_foreign_key(file, &rule.fields, report);
    };
    for node in paths.one_or_many() {
        let text = node.as_str().unwrap_or_default();
        if text.starts_with("[*") {
            let message = "this list is not valid YAML and is read as text, so the rule does not load for these files";
            report.add(file.at(node.span), message).help("put each pattern in quotes");
            continue;
        }
        for pattern in patterns(text) {
            check_pattern(file, node, pattern, Span::of(pattern, text), report);
        }
    }
}

fn check_foreign_key(file: &Document, fields: &Node, report: &mut Report<'_>) {
    let Some(entry) = FOREIGN_PATHS.iter().find_map(|key| fields.entry(key)) else { return };
    let texts = entry.value.one_or_many().iter().filter_map(Node::as_str);
    let globs: Vec<&str> = texts.flat_map(patterns).collect();
    if globs.is_empty()
        || globs.iter().any(|it| matches!(*it, "*" | "**" | "**/*"))
        || fields.get("alwaysApply").and_then(Node::as_text) == Some("true")
    {
        return;
    }
    let message =
        format!("Claude Code ignores {}, so this rule loads for every file", code(entry.name()));
    let edit = edit::set_string(&entry.key, "paths");
    report.add(file.at(entry.key.span), message).help("call the key `paths`").fix(Fix::new(
        "Rename it to `paths`",
        file,
        edit,
    ));
}

/// `within` is the place of `pattern` in the text of `node`.
fn check_pattern(
    file: &Document,
    node: &Node,
    pattern: &str,
    within: Span,
    report: &mut Report<'_>,
) {
    let (cause, help) = if pattern.split(' ').filter(|it| it.contains('*')).count() > 1 {
        ("is one pattern", "put commas between the patterns")
    } else if pattern.contains("\\*") {
        ("asks for a `*` in the name", "take the `\\` out")
    } else if pattern.starts_with("./") {
        ("starts with `./`", "take the `./` out")
    } else {
        return;
    };
    let span = node.span_of(file.text(), within.range()).unwrap_or(node.span);
    let message =
        format!("{} {cause}, so it matches no file and never loads the rule", code(pattern));
    let finding = report.add(file.at(span), message);
    finding.help(help);
    if let Some(bare) =
        pattern.strip_prefix("./").filter(|it| !it.is_empty() && !it.contains([' ', '\\']))
    {
        let edit = edit::replace_in_string(file.text(), node, within.range(), bare);
        finding.fix(Fix::new("Take the `./` out", file, edit).safety(Safety::Safe));
    }
}

/// Splits at commas outside braces.
fn patterns(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    });
    parts.map(str::trim).filter(|it| !it.is_empty())
}
