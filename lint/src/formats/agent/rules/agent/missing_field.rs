use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{
    Fields, Missing, Origin, SpecKind, agent_name_objection, is_about_folder,
};

pub static RULE: Rule = Rule {
    id: "agent/missing-field",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent or command lacks a field that its host needs.",
    why: "Claude Code drops a project's agent that lacks either, without a word. A plugin's \
          agent loads with a placeholder description, so Claude has no reason to choose it. \
          Gemini CLI and Codex need both too, Codex also `developer_instructions`, and a Gemini \
          command a `prompt`. In Copilot, where it is a warning, so do `description`, a handoff's \
          three keys and a server's `tools`. The fix takes the name from the file's.",
    silent: "The file looks like documentation: it has neither key, lies in a subfolder and has \
          no other agent key, or is a README, CHANGELOG, CLAUDE or AGENTS file. It is a blank form, \
          with `template` in its file's name and `name: [in brackets]`. A plugin's agents need no `name`. In another host, a misspelled key is the missing one, \
          `.codex/config.toml` declares the agent, or Copilot's `target` is `vscode`.",
    bad: "\
-- .claude/agents/archivist.md --
---
description: Files finished reports.
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
",
};

const NOT_LOADED: &str = "Claude Code does not load it";

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    for &item in agents.items.iter().filter(|it| it.other_host().is_some()) {
        if let Some(fields) = item.fields() {
            in_other_host(agents, item, fields, report);
        }
    }
    for agent in agents.read_by_claude_code().filter(|it| it.kind == SpecKind::Agent) {
        let (keys, outcome): (&[&str], _) = match agent.origin {
            Origin::Plugin => (&["description"], "Claude has no reason ever to choose it"),
            _ if agent.advice_on_colons().is_some() => (&["name"], NOT_LOADED),
            _ => (&["name", "description"], NOT_LOADED),
        };
        for &key in
            keys.iter().filter(|key| agent.string(key).is_none() && is_meant_as_agent(agent))
        {
            let cause = match agent.entry(key).map(|entry| &entry.value) {
                None => format!("this agent has no {}", code(key)),
                Some(value) if value.is_null() || value.as_str().is_some() => {
                    format!("this agent's {} is empty", code(key))
                }
                Some(value) => {
                    format!("this agent's {} is {}, not text", code(key), value.describe())
                }
            };
            let finding = report.add(agent.place_of(key), format!("{cause}, so {outcome}"));
            finding.subject(key);
            let is_written = agent
                .entry(key)
                .is_some_and(|it| !it.value.is_null() && it.value.as_str().is_none());
            match agent.advice_on_missing(key) {
                Some(advice) => finding.help(advice),
                None if is_written => finding.help("put the value in quotes"),
                None if key == "name" => finding
                    .help("give it the name by which it is to be called")
                    .fix(name_after_file(agents, agent)),
                None => {
                    finding.help("say in `description` when work should be handed to this agent")
                }
            };
        }
    }
}

fn in_other_host<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    fields: Fields<'p>,
    report: &mut Report<'_>,
) {
    let file = item.file;
    for missing in agents.missing_from(item, fields) {
        let Missing { key, blank, holder, cost } = missing;
        if holder.is_none() && (item.origin == Origin::Suffixed || fields.misspells(&key.name)) {
            continue;
        }
        let (name, noun) = (code(&key.name), item.kind.noun());
        let is_bare = item.header.block.is_none();
        let (place, cause) = match (blank, holder) {
            (Some(entry), _) => {
                (file.at(entry.value_or_key(fields.text)), format!("{name} is empty"))
            }
            (_, Some(holder)) => (file.at(holder), format!("this entry has no {name}")),
            _ if is_bare => (file.first_line(), format!("this {noun} has no frontmatter")),
            _ => (file.first_line(), format!("this {noun} has no {name}")),
        };
        let finding = report.add(place, format!("{cause}, so {}", fields.owner.outcome(&cost)));
        finding.severity(cost.severity()).subject(&key.name);
        if is_bare {
            let needed = prose::all_of(
                item.schema().keys.iter().filter(|it| it.is_required).map(|it| &it.name),
            );
            finding.help(format!("start the file with {needed} between two `---` lines"));
            return;
        }
        if let Some(wrapper) = fields.wrapper().filter(|_| holder.is_none()) {
            let table = code(wrapper.name());
            finding
                .help(format!("move the keys of {table} to the top level, where {name} must be"));
            finding.related(file.at(wrapper.key.span), "the host does not look in here");
            continue;
        }
        let advice = item.advice_on_colons().map(str::to_owned);
        finding.help(advice.unwrap_or_else(|| {
            format!("give it {name}. {}", key.description().trim_end_matches('.'))
        }));
        if key.name == "name" && holder.is_none() {
            finding.fix(name_after_file(agents, item));
        }
    }
}

pub(super) fn is_meant_as_agent(agent: Item<'_>) -> bool {
    let is_direct = agent.subfolder().is_empty();
    let is_setting = |key: &str| {
        !matches!(key, "name" | "description" | "tier") && SpecKind::Agent.field(key).is_some()
    };
    let is_blank_form = agent.entry("name").is_some_and(|it| it.value.is_list())
        && agent.file_name().to_lowercase().contains("template");
    !is_about_folder(&agent.file.path)
        && !is_blank_form
        && match agent.origin {
            Origin::Plugin => is_direct,
            _ if agent.advice_on_colons().is_some() => true,
            _ => {
                agent.entry("name").or(agent.entry("description")).is_some()
                    && (is_direct || agent.entries().any(|it| is_setting(it.name())))
            }
        }
}

fn name_after_file<'p>(agents: &Agents<'p>, agent: Item<'p>) -> Option<Fix> {
    let name = agent.file_name();
    let is_taken =
        agent.fields().map_or(agent_name_objection(name).is_none(), |it| it.takes_name(name));
    let is_usable = is_taken && agents.is_free_for(agent, name);
    let edit = agent.set_name(name).filter(|_| is_usable)?;
    Some(Fix::new(format!("Name it {}", code(name)), agent.file, [edit]))
}
