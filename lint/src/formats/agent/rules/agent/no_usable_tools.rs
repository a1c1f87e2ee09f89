use crate::engine::prelude::*;
use crate::formats::agent::model::{CLAUDE_CODE, DoubtfulTool, ToolDoubt};

pub static RULE: Rule = Rule {
    id: "agent/no-usable-tools",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent's `tools` gives it no tool.",
    why: "The agent gets no tools, or Claude Code refuses to start it. This happens with \
          `tools: all`, an empty value, a mapping, a list written for Copilot, a list of \
          former tools or of those that no subagent gets, or one that is all disallowed. If every \
          entry is a near miss or another host's tool, the fix mends them all.",
    silent: "The list is `[]` or `\"\"`, which ask for no tools. One entry is a tool that the \
          agent gets, or all of them might be new tools.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: [codebase, editFiles]
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: [Read, Edit]
---
",
};

const HOW_TO_LIST: &str =
    "list tools such as `Read, Grep`; leave the key out for all tools, or write `[]` for none";

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let Some(entry) = agent.entry("tools") else { return };
    if !agent.tool_review.grants_nothing {
        if agent.tool_review.denies_all {
            let message = "`disallowedTools` takes away every tool listed here, so the agent gets no tools or does not start";
            report
                .add(agent.place_of("tools"), message)
                .subject("tools")
                .related(agent.place_of("disallowedTools"), "taken away here")
                .help("list the tools that it may use in `tools`, and remove `disallowedTools`");
        }
        return;
    }
    let is_listed = |it: &&DoubtfulTool| it.key == "tools" && it.doubt != ToolDoubt::Comment;
    let tools: Vec<_> = agent.tool_review.doubtful.iter().filter(is_listed).collect();
    let is_or_was_tool =
        |it: &&DoubtfulTool| matches!(it.doubt, ToolDoubt::Retired | ToolDoubt::MainThreadOnly);
    let a_tool =
        if tools.iter().any(is_or_was_tool) { "a tool that a subagent gets" } else { "a tool" };
    let cause = match &*tools {
        [] => format!("`tools` is {}", entry.value.describe()),
        [only] => format!("{} is not {a_tool}", code(&only.text)),
        _ => format!("none of {} is {a_tool}", prose::all_of(tools.iter().map(|it| &it.text))),
    };
    let mended = tools.iter().map(|tool| match &tool.doubt {
        ToolDoubt::NearMiss { meant, edit } => Some((meant.first()?, edit.clone()?)),
        _ => None,
    });
    let (meant, edits): (Vec<_>, Vec<_>) = mended.collect::<Option<_>>().unwrap_or_default();
    let translated = tools.iter().map(|it| CLAUDE_CODE.translate(&it.text));
    let translated =
        translated.map(|it| Some(it).filter(|it| !it.is_empty())).collect::<Option<Vec<_>>>();
    let translated = translated.unwrap_or_default().into_iter().flatten().unique().collect_vec();
    let fix = match translated.is_empty() {
        true => Some(Fix::new(format!("Write {}", prose::all_of(&meant)), file, edits)),
        false => super::unknown_tool::translation(agent, "tools"),
    };
    let help = match agent.advice_on_comment(&entry.value) {
        Some(advice) => advice.to_owned(),
        None if tools.iter().any(|it| it.doubt == ToolDoubt::LineBreak) => {
            "put a comma after each tool: a line break does not part them".to_owned()
        }
        None if !translated.is_empty() => format!("did you mean {}?", prose::all_of(&translated)),
        None if meant.is_empty() => HOW_TO_LIST.to_owned(),
        None => format!("did you mean {}?", prose::all_of(&meant)),
    };
    report
        .add(
            agent.place_of("tools"),
            format!("{cause}, so the agent gets no tools or does not start"),
        )
        .subject("tools")
        .parts(tools.iter().map(|it| &it.text))
        .help(help)
        .fix(fix);
}
