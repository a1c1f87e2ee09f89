use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, COMMENT_ADVICE, DoubtfulTool, ToolDoubt};
use crate::{near, prose};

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
          for the wrong case in a list that denies: in any other it would grant a tool.",
    silent: "The entry is known, listed in `[agent] tools`, an MCP tool or `*`. It is merely \
          unknown, and may be new. `agent/no-usable-tools` covers the list.",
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

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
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
        if let ToolDoubt::NearMiss { meant, edit } = &tool.doubt {
            let [_, denying] = spec.kind.tool_keys();
            let is_miscased = meant.iter().all(|it| near::same_but_for_case(&tool.text, it));
            let safety = Safety::safe_if(tool.key == denying && is_miscased);
            finding.fix(Fix::new(
                safety,
                format!("Write {}", prose::one_of(meant)),
                file,
                edit.clone(),
            ));
        }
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
