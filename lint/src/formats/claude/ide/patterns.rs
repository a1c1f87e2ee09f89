//! Refusing a name that rules and matchers with wildcards would treat otherwise than the old one.

use crate::engine::Rename;
use crate::formats::agent::index::{Item, Lookup};
use crate::formats::agent::model::SpecKind;
use crate::formats::claude::index::{NameKind, Site, Wiring};
use crate::formats::claude::model::{Matcher, Permission, ToolRule, tool_prefix};
use crate::syntax::paths::fits;

/// For an agent, a skill or a command.
pub(super) fn check_name<'p>(
    wiring: &Wiring<'p>,
    target: Item<'p>,
    rename: &Rename<'_>,
) -> Result<(), String> {
    let kind = if target.kind == SpecKind::Agent { NameKind::Agent } else { NameKind::Skill };
    let (old, new) = rename.respelled(&target.identity());
    let sees = |site| matches!(wiring.look_up(site, kind, &old), Lookup::Found(it) if it.file.real == target.file.real);
    for (site, text) in rules(wiring) {
        let patterns = match (ToolRule::parse(text), kind) {
            (Some(ToolRule { name: "Agent" | "Task", specifier: Some(it) }), NameKind::Agent)
            | (Some(ToolRule { name: "Skill", specifier: Some(it) }), NameKind::Skill) => it,
            _ => continue,
        };
        for written in patterns.split(',').filter_map(|it| it.split_whitespace().next()) {
            let written = written.trim_start_matches('/');
            let pattern = match written.strip_suffix(":*") {
                // That is the name itself, and is rewritten.
                Some(name) if name == old => continue,
                Some(start) => format!("{start}*"),
                None => written.to_owned(),
            };
            if pattern.contains('*') && fits(&pattern, &old) != fits(&pattern, &new) && sees(site) {
                return Err(rename.changed_match(text, &site.file.path));
            }
        }
    }
    let groups =
        wiring.groups().filter(|(_, event, _)| kind == NameKind::Agent && event.matches("agents"));
    for (site, _, group) in groups {
        let text = group.matcher().and_then(|it| it.as_str()).unwrap_or_default();
        let is_rewritten = text.split('|').any(|it| it.trim_matches(['^', '$', '(', ')']) == old);
        let matcher = Matcher::new(text);
        let is_pattern = matches!(matcher, Matcher::Pattern(_));
        if is_pattern
            && !is_rewritten
            && matcher.matches(&old) != matcher.matches(&new)
            && sees(site)
        {
            return Err(rename.changed_match(text, &site.file.path));
        }
    }
    Ok(())
}

/// For an MCP server, where a wildcard stands in its part of a tool's name.
pub(super) fn check_server(wiring: &Wiring<'_>, rename: &Rename<'_>) -> Result<(), String> {
    let [old, new] = [rename.old, rename.new].map(|it| tool_prefix(None, it));
    for (site, text) in rules(wiring) {
        let pattern = text.strip_prefix("mcp__").and_then(|it| it.split("__").next());
        if pattern.is_some_and(|it| it.contains('*') && fits(it, &old) != fits(it, &new)) {
            return Err(rename.changed_match(text, &site.file.path));
        }
    }
    Ok(())
}

/// The permission rules and the entries of tool lists that have a wildcard.
fn rules<'p>(wiring: &Wiring<'p>) -> Vec<(Site<'p>, &'p str)> {
    let mut rules = Vec::new();
    for (site, settings) in wiring.settings() {
        rules.extend(Permission::all(&settings.root).map(|it| (site, it.text())));
    }
    for item in wiring.agents.read_by_claude_code() {
        let lists = item.kind.tool_keys().into_iter().filter_map(|key| item.list(key));
        rules.extend(lists.flat_map(|it| it.words).map(|it| (Site::of_item(item), it.text)));
    }
    rules.retain(|(_, text)| text.contains('*'));
    rules
}
