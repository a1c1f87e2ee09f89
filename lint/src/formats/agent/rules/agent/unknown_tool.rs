use crate::engine::prelude::*;
use crate::formats::agent::hosts::ToolStyle;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{
    AgentFile, BadTool, CLAUDE_CODE, COMMENT_ADVICE, DoubtfulTool, Fields, ToolCause, ToolDoubt,
    Word, WordList, is_known_tool,
};

pub static RULE: Rule = Rule {
    id: "agent/unknown-tool",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "An entry of a tool list that cannot be a tool.",
    why: "Claude Code drops an entry that it does not know, and case matters, so the tool is \
          neither granted nor denied. This finds near misses and parentheses that are unbalanced \
          or stand apart from their tool, `All`, and names with `/`, `|`, `*` or a line break, in \
          agents, skills and commands. In agents it also finds entries that do not start with a \
          capital, and a `disallowedTools` that is a mapping or `*`. The fix mends a near miss. It is safe only \
          for the wrong case in a list that denies: in any other it would grant a tool. \
          Gemini CLI drops the whole agent, which is an error. In OpenCode it finds a restriction under \
          a name that no tool has, and in Copilot the names of Claude Code. Where another host has \
          the name, the unsafe fix translates the list.",
    silent: "The entry is known, listed in `[agent] tools`, an MCP tool or `*`. It is merely \
          unknown, and may be new. `agent/no-usable-tools` covers the list. In OpenCode and Copilot, \
          the right name is there too.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, grep
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, Grep
---
",
};

/// Each finding of a list carries the edits for all of it, so that no name comes twice.
const MOST_TRANSLATED: usize = 200;

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if let Some(fields) = super::in_host_folder(file) {
        in_other_host(file, fields, report);
    }
    let review = &spec.tool_review;
    for tool in review.doubtful.iter().filter(|it| !(review.grants_nothing && it.key == "tools")) {
        let Some((cause, help)) = explain(tool) else { continue };
        let outcome = match tool.key {
            _ if tool.doubt == ToolDoubt::Comment => "each of its words counts as a tool",
            _ if tool.doubt == ToolDoubt::Detached => "it limits nothing",
            "tools" => "the agent does not get it",
            "allowed-tools" => "it approves nothing",
            _ => "it denies nothing",
        };
        let finding =
            report.add(file.at(tool.span), format!("{} {cause}, so {outcome}", code(&tool.text)));
        // With its comment, `[Read]` is text and the brackets are a part of the name.
        let list = spec.entry(tool.key).filter(|_| tool.text.contains(['[', ']']));
        finding.help(
            list.and_then(|it| spec.advice_on_comment(&it.value)).map_or(help, str::to_owned),
        );
        if tool.doubt == ToolDoubt::NotAName {
            let meant = CLAUDE_CODE.translate(&tool.text);
            if !meant.is_empty() {
                finding.help(format!("Claude Code calls it {}", prose::all_of(meant)));
                finding.fix(translation(spec, tool.key));
            }
        }
        if let ToolDoubt::NearMiss { meant, edit } = &tool.doubt {
            let [_, denying] = spec.kind.tool_keys();
            let is_miscased = meant.iter().all(|it| near::same_but_for_case(&tool.text, it));
            let safety = Safety::safe_if(tool.key == denying && is_miscased);
            finding.fix(
                Fix::new(format!("Write {}", prose::one_of(meant)), file, edit.clone())
                    .safety(safety),
            );
        }
    }
}

/// Gives each entry under `key` that is another host's tool its name in Claude Code.
pub(super) fn translation(spec: Item<'_>, key: &str) -> Option<Fix> {
    let list = spec.list(key).filter(|it| it.words.len() <= MOST_TRANSLATED)?;
    if spec.advice_on_comment(&list.entry.value).is_some() {
        return None;
    }
    let edits = list.renamed(|word| match is_known_tool(word, &spec.file.settings) {
        true => Vec::new(),
        false => CLAUDE_CODE.translate(word.text),
    })?;
    Some(Fix::new("Translate the tools for Claude Code", spec.file, edits))
}

fn in_other_host(file: &Document, fields: Fields<'_>, report: &mut Report<'_>) {
    let (owner, bad) = (fields.owner, fields.bad_tools());
    let Some(cost) = &owner.costs().bad_tool else { return };
    let list = fields.root.entry("tools").map(|it| WordList::by_commas(fields.text, it));
    let list = list.filter(|it| !bad.is_empty() && it.words.len() <= MOST_TRANSLATED);
    let meant_by = |word: &Word<'_>| {
        bad.iter()
            .find(|it| it.word.span == word.span)
            .map(|it| it.meant.clone())
            .unwrap_or_default()
    };
    let translated = list.and_then(|it| it.renamed(meant_by)).unwrap_or_default();
    for BadTool { word, cause, meant } in &bad {
        let cause = match cause {
            ToolCause::Unknown => continue,
            ToolCause::Removed => "is no longer a tool".to_owned(),
            _ => format!("is not a tool of {}", owner.host.name),
        };
        let message = format!("{} {cause}, so {}", code(word.text), owner.outcome(cost));
        let finding = report.add(file.at(word.span), message);
        finding.severity(cost.severity());
        if meant.is_empty() {
            finding.help(
                "take it out, or write one of the host's own tools; a tool takes no `(specifier)`",
            );
            continue;
        }
        let names = prose::all_of(meant);
        let (title, edits) = match owner.tools {
            Some(ToolStyle::Switches) => (
                format!("Write {names}"),
                near::only(meant)
                    .and_then(|it| word.replace(fields.text, it))
                    .into_iter()
                    .collect(),
            ),
            _ => (format!("Translate the tools for {}", owner.host.name), translated.clone()),
        };
        finding.help(format!("write {names}")).fix(Fix::new(title, file, edits));
    }
}

/// The cause and the help.
fn explain(tool: &DoubtfulTool) -> Option<(&'static str, String)> {
    Some(match &tool.doubt {
        ToolDoubt::NearMiss { .. } if tool.text.contains(['[', ']']) => (
            "is not a tool",
            "write the list as `[Read, Grep]`, without quotes around it, or as `Read, Grep`".into(),
        ),
        ToolDoubt::NearMiss { meant, .. } => {
            ("is not a tool", format!("did you mean {}?", prose::one_of(meant)))
        }
        ToolDoubt::Unbalanced => (
            "has an unbalanced parenthesis",
            "write `Name(specifier)`, in quotes if it has a comma and stands in `[…]`".into(),
        ),
        ToolDoubt::Detached => (
            "is an entry of its own",
            "write `Name(specifier)` with no space before the `(`, or take the remark out".into(),
        ),
        ToolDoubt::NotAName if tool.text == "-" => (
            "is not a tool",
            "list the tools either on the key's line or each on a `- ` line below it".into(),
        ),
        ToolDoubt::NotAName => (
            "is not a tool",
            "a tool is named like `Read` or `mcp__server__tool`; to run a program, list `Bash`"
                .into(),
        ),
        ToolDoubt::Comment => ("is read as a part of the list", COMMENT_ADVICE.into()),
        ToolDoubt::LineBreak => {
            ("is one entry, as a line break does not part tools", "put a comma after each".into())
        }
        ToolDoubt::DeniesNothing => {
            ("is not a list of tools", "name each tool to deny, as in `Write, Edit`".into())
        }
        ToolDoubt::Unknown | ToolDoubt::Retired | ToolDoubt::MainThreadOnly => return None,
    })
}
