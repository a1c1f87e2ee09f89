//! What a workflow needs of an agent's frontmatter.

use crate::formats::agent::hosts::Reader;
use crate::formats::agent::model::{CLAUDE_CODE, Header, WordList};
use crate::near;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::{Entry, Node};

pub struct Profile {
    pub name: String,
    /// `None` while the frontmatter does not parse.
    pub name_node: Option<Node>,
    pub description: Option<String>,
    pub lacks_task: Option<ToolsWithoutTask>,
}

pub struct ToolsWithoutTask {
    pub key: Span,
    pub add_task: Option<Edit>,
}

impl Profile {
    /// `None` without a `name`. In a source tree, an agent need not be a `Definition`: nothing
    /// but its folder may show that it is meant for Claude Code.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (header, _) = Header::read(text, Reader::Claude);
        let name_node = header.root.get("name");
        let raw_name = || {
            let (_, name) = header.raw_entries(text).into_iter().find(|(key, _)| *key == "name")?;
            Some(name.trim_matches(['"', '\'']))
        };
        let name = name_node.map_or_else(raw_name, Node::as_text)?.trim();
        (!name.is_empty()).then(|| Self {
            name: name.to_owned(),
            name_node: name_node.cloned(),
            description: header.root.get("description").and_then(Node::as_str).map(str::to_owned),
            lacks_task: header.root.entry("tools").and_then(|it| ToolsWithoutTask::of(text, it)),
        })
    }
}

impl ToolsWithoutTask {
    fn of(text: &str, entry: &Entry) -> Option<Self> {
        let tools = WordList::new(text, entry);
        let names = || tools.words.iter().map(|word| word.name());
        // The `agent/` rules report a misspelled tool, and a list that holds no tool at all.
        let is_meant = |tool| tools.has(tool) || names().any(|name| near::is_near_miss(name, tool));
        let is_tool = |name: &str| {
            name.starts_with("mcp__") || CLAUDE_CODE.known_tools().any(|it| it == name)
        };
        let is_empty = tools.words.is_empty() && !entry.value.is_null() && !entry.value.is_map();
        let lacks_task =
            !is_meant("Task") && !is_meant("Agent") && (is_empty || names().any(is_tool));
        lacks_task.then(|| Self { key: entry.key.span, add_task: tools.add("Task") })
    }
}
