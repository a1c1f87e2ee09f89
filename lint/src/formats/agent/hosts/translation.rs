//! One host's name for another's tool.

use itertools::Itertools;
use serde::Deserialize;

use super::{CLAUDE_CODE, Host};

/// How a host writes the tool of an MCP server.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct McpTool {
    prefix: String,
    joint: String,
}

impl Host {
    /// Its names for what any other host calls `word`. Empty if it has none.
    pub(crate) fn translate(&self, word: &str) -> Vec<String> {
        let named = self.others().flat_map(|other| self.translate_from(other, word));
        let names = named.unique().map(str::to_owned).collect_vec();
        if !names.is_empty() {
            return names;
        }
        let served = self.others().find_map(|other| other.server_and_tool(word));
        served.and_then(|(server, tool)| self.mcp_name(server, tool)).into_iter().collect()
    }

    /// Its names for the built-in tool that `source` calls `word`.
    pub(crate) fn translate_from<'a>(&'a self, source: &'a Self, word: &'a str) -> Vec<&'a str> {
        let rows = source.counterparts.iter().filter(|(_, own)| *own == word);
        let rows = rows.map(|(row, _)| row.as_str());
        if self.is(&CLAUDE_CODE) {
            let current = rows.filter(|row| !self.is_retired(row));
            return current.map(|row| self.current_name(row)).unique().collect();
        }
        let rows = rows.chain(source.is(&CLAUDE_CODE).then_some(word));
        rows.filter_map(|row| self.counterparts.get(row)).map(String::as_str).unique().collect()
    }

    /// The parts of `word`, if it is written as this host writes a server's tool.
    pub(crate) fn server_and_tool<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let McpTool { prefix, joint } = self.mcp_tool.as_ref()?;
        let rest = word.strip_prefix(prefix)?;
        let (server, tool) = match rest.split_once(joint) {
            Some(parts) => parts,
            None if self.is(&CLAUDE_CODE) => (rest, "*"),
            None => return None,
        };
        let is_name = |name: &str| {
            !name.is_empty()
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
        };
        // Without a prefix, `s_t` is like any word, and `edit/x` is a member of a built-in set.
        let is_plain =
            prefix.is_empty() && (joint == "_" || self.tools.iter().any(|it| it == server));
        (!is_plain && is_name(server) && (tool == "*" || is_name(tool))).then_some((server, tool))
    }

    /// Whether `word` starts as this host's names for a server's tool do.
    pub(crate) fn has_mcp_prefix(&self, word: &str) -> bool {
        self.mcp_tool
            .as_ref()
            .is_some_and(|it| !it.prefix.is_empty() && word.starts_with(&it.prefix))
    }

    fn mcp_name(&self, server: &str, tool: &str) -> Option<String> {
        let McpTool { prefix, joint } = self.mcp_tool.as_ref()?;
        Some(format!("{prefix}{server}{joint}{tool}"))
    }
}
