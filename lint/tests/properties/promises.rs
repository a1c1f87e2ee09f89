//! What every fix promises, and what a safe one promises besides. It looks only at the project
//! before and after, and knows no rule. The cases and the seeded tests both call this.

use std::collections::BTreeSet;

use spec_lint_core::engine::{Document, Safety};
use spec_lint_core::formats::agent::model::{AgentFile, Origin, SpecKind};
use spec_lint_core::syntax::{Node, Style, frontmatter, yaml};
use spec_lint_core::workspace::{Diagnostic, Patch, Workspace};

const TOOLS: [&str; 10] =
    ["Agent", "Bash", "Edit", "Glob", "Grep", "Read", "Skill", "WebFetch", "WebSearch", "Write"];
const GRANTING_KEYS: [&str; 11] = [
    "agent",
    "allowed-tools",
    "context",
    "hooks",
    "initialPrompt",
    "isolation",
    "mcpServers",
    "memory",
    "permissionMode",
    "shell",
    "skills",
];

/// `after` is `before` with `fix` applied.
pub fn hold(before: &Workspace, after: &Workspace, finding: &Diagnostic, fix: &Patch) {
    let count = |workspace: &Workspace| {
        let found = workspace.diagnostics(&finding.location.path);
        found
            .iter()
            .filter(|it| (&it.rule, &it.message) == (&finding.rule, &finding.message))
            .count()
    };
    let path = &fix.edits[0].location.path;
    let (old, new) = (before.source(path).unwrap(), after.source(path).unwrap());
    let (old, new) = (old.text(), new.text());
    let promise = |holds: bool, otherwise: &str| {
        let (rule, message, title) = (finding.rule.id(), &finding.message, &fix.title);
        assert!(
            holds,
            "{otherwise}: {title}, for {rule}: {message}\n{path}:\n{old}\nbecame:\n{new}"
        );
    };
    promise(count(after) < count(before), "a fix leaves its finding");
    if fix.safety == Safety::Unsafe {
        return;
    }
    promise(keeps_comments(path, old, new), "a safe fix changes a comment");
    promise(aliased(path, old).is_subset(&aliased(path, new)), "a safe fix changes an alias");
    promise(command_keys(new) <= command_keys(old), "a safe fix wakes a command");
    let [had, has] = [before, after].map(|it| it.document(path).map(powers).unwrap_or_default());
    promise(has.is_subset(&had), &format!("a safe fix grants {:?}", has.difference(&had)));
}

fn yaml_part<'t>(path: &str, text: &'t str) -> &'t str {
    match frontmatter::find(text) {
        _ if path.ends_with(".yml") || path.ends_with(".yaml") => text,
        Ok(Some(block)) => &text[block.inner],
        _ => "",
    }
}

fn keeps_comments(path: &str, old: &str, new: &str) -> bool {
    let mut html = old.split("<!--").skip(1).filter_map(|rest| rest.split_once("-->"));
    let lines = yaml_part(path, old).lines();
    let mut hashed =
        lines.filter_map(|line| line.strip_prefix('#').or_else(|| Some(line.split_once(" #")?.1)));
    // `#12` is taken for the number of an issue, and `#FF5733` for a colour.
    let is_colour = |it: &str| it.len() == 6 && it.chars().all(|c| c.is_ascii_hexdigit());
    let stays = |comment: &str| {
        comment.starts_with(|c: char| c.is_ascii_digit())
            || is_colour(comment)
            || new.contains(&format!("#{comment}\n"))
    };
    html.all(|(comment, _)| new.contains(&format!("<!--{comment}-->")))
        && (hashed.all(stays) || !old.ends_with('\n'))
}

/// What the aliases stand for.
fn aliased(path: &str, text: &str) -> BTreeSet<String> {
    let Ok(root) = yaml::parse(yaml_part(path, text), 0) else { return BTreeSet::new() };
    let borrowed = root.descendants().filter(|it| it.style == Style::Borrowed);
    borrowed.filter_map(Node::as_text).map(str::to_owned).collect()
}

/// How often it has a key that a task or a contract needs to run a shell command.
fn command_keys(text: &str) -> usize {
    let keys = ["cmd:", "\nchecks:", "\"cmd\"", "\"interpreter\"", "\"shell\""];
    keys.iter().map(|key| text.matches(key).count()).sum()
}

/// What an agent, skill or command may do.
fn powers(file: &Document) -> BTreeSet<String> {
    let mut powers = BTreeSet::new();
    let Some(spec) = file.spec::<AgentFile>() else { return powers };
    let is_agent = spec.kind == SpecKind::Agent;
    let is_complete = spec.string("name").is_some() && spec.string("description").is_some();
    if is_agent && spec.origin != Origin::Plugin && !is_complete {
        return powers;
    }
    powers.insert(format!("to run as {}", spec.name()));
    for tool in TOOLS {
        let is_in = |key| spec.list(key).map(|list| list.has(tool));
        let is_denied = is_in(if is_agent { "disallowedTools" } else { "disallowed-tools" });
        if is_denied != Some(true) && !(is_agent && is_in("tools") == Some(false)) {
            powers.insert(tool.to_owned());
        }
    }
    for entry in GRANTING_KEYS.iter().filter_map(|key| spec.entry(key)) {
        powers.insert(format!("{}: {}", entry.name(), entry.value.to_json()));
    }
    powers
}
