use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Origin, SpecKind};

pub static RULE: Rule = Rule {
    id: "agent/duplicate-name",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Two agents in one host's folder or plugin have the same name.",
    why: "An agent is known by its `name`, whatever its file or subfolder is called. Claude \
          Code keeps one of the two and drops the other without a word. So do Gemini CLI, OpenCode \
          and Codex.",
    silent: "They are in different hosts' folders or plugins, or in different subfolders of a \
          plugin. The names differ in case. One is a link to the other.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
-- .claude/agents/old.md --
---
name: archivist
description: Files drafts.
---
",
    good: "\
-- .claude/agents/old.md --
---
name: draft-archivist
description: Files drafts.
---
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let is_loaded = |it: Item<'_>| match it.fields() {
        Some(fields) => fields.owner.costs().duplicate.is_some() && fields.missing().is_empty(),
        None => {
            it.origin == Origin::Plugin || it.string("name").and(it.string("description")).is_some()
        }
    };
    for group in agents.namesakes(SpecKind::Agent, is_loaded) {
        let by_data =
            group[0].other_host().and_then(|it| Some(it.outcome(it.costs().duplicate.as_ref()?)));
        let outcome = by_data.as_deref().unwrap_or("Claude Code loads only one of them");
        let message = format!(
            "{} are named {}, and {outcome}",
            prose::count(group.len(), "agent"),
            code(group[0].identity()),
        );
        report_each(&group, &message, report);
    }
}

/// Reports on the `name` of each, pointing at one other.
pub(crate) fn report_each(group: &[Item<'_>], message: &str, report: &mut Report<'_>) {
    for (at, item) in group.iter().enumerate() {
        let other = group[usize::from(at == 0)];
        report
            .add(item.place_of("name"), message)
            .related(other.place_of("name"), "also named so here")
            .help("give each a name of its own");
    }
}
