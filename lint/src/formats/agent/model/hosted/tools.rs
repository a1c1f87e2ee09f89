//! Tools that a host does not know by the name that a file gives them.

use rustc_hash::FxHashSet;

use super::{Field, Fields};
use crate::formats::agent::hosts::{self, CLAUDE_CODE, ToolStyle};
use crate::formats::agent::model::{Word, WordList, is_placeholder};
use crate::near;
use crate::syntax::Node;

pub(crate) struct BadTool<'a> {
    /// An entry of a list, or a key of a mapping.
    pub word: Word<'a>,
    pub cause: ToolCause,
    /// The host's own names for it.
    pub meant: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolCause {
    NearMiss,
    Foreign,
    Removed,
    NotAName,
    /// It may be newer than the host's file.
    Unknown,
}

impl<'a> Fields<'a> {
    pub fn bad_tools(self) -> Vec<BadTool<'a>> {
        let fields: Vec<Field<'a>> = self.tool_fields().collect();
        match self.owner.tools {
            Some(ToolStyle::Closed) => {
                let words =
                    fields.iter().flat_map(|it| WordList::by_commas(self.text, it.entry).words);
                words.filter_map(|word| self.in_closed_list(word)).collect()
            }
            Some(ToolStyle::Open) => fields.iter().flat_map(|it| self.in_open_list(it)).collect(),
            Some(ToolStyle::Switches) => self.in_switches(&fields),
            None => Vec::new(),
        }
    }

    fn tool_fields(self) -> impl Iterator<Item = Field<'a>> {
        self.root.entries().iter().filter_map(move |entry| {
            let key = self.key_of(entry).filter(|it| it.has("x-tools") && !self.is_waived(it))?;
            self.fits(key, &entry.value).then_some(Field { key, entry, top: key })
        })
    }

    /// Whether the host has a tool `name`, or the settings say so.
    pub fn knows_tool(self, name: &str) -> bool {
        let host = self.owner.host;
        host.known_tools().any(|it| it == name)
            || self.settings.agent.tools.iter().any(|it| it == name)
            || host.tool_prefixes.iter().any(|it| name.starts_with(it))
            || name == "*"
            || host.has_mcp_prefix(name)
                && (name.strip_suffix('*').is_some_and(|it| it == "mcp_")
                    || host.server_and_tool(name).is_some())
    }

    /// The host's own names for `name`: itself if it is known. Empty if there are none.
    pub fn own_names(self, name: &str) -> Vec<String> {
        let host = self.owner.host;
        if self.knows_tool(name) {
            return vec![name.to_owned()];
        }
        let lower = name.to_lowercase();
        match host.known_tools().find(|it| *it == host.current_name(&lower)) {
            Some(miscased) => vec![miscased.to_owned()],
            None => host.translate(name),
        }
    }

    fn in_closed_list(self, word: Word<'a>) -> Option<BadTool<'a>> {
        let (host, name) = (self.owner.host, word.text);
        if self.knows_tool(name) || is_placeholder(name) || word.node.as_str().is_none() {
            return None;
        }
        let mut meant = self.own_names(name);
        let is_name =
            name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let cause = if !meant.is_empty() {
            ToolCause::Foreign
        } else if let Some(near) = near::near_miss(name, host.known_tools()) {
            meant.push(near.to_owned());
            ToolCause::NearMiss
        } else if host.removed_tools.iter().any(|it| it == name) {
            ToolCause::Removed
        } else if host.others().any(|other| other.known_tools().any(|it| it == name)) {
            ToolCause::Foreign
        } else if !is_name || host.has_mcp_prefix(name) {
            ToolCause::NotAName
        } else {
            ToolCause::Unknown
        };
        Some(BadTool { word, cause, meant })
    }

    /// Only Claude Code's names are sure to be no extension's.
    fn in_open_list(self, field: &Field<'a>) -> Vec<BadTool<'a>> {
        let words = WordList::by_commas(self.text, field.entry).words;
        let listed: FxHashSet<&str> = words.iter().map(|it| it.text).collect();
        let mut found = Vec::new();
        for &word in words.iter().filter(|it| !self.knows_tool(it.text)) {
            let meant = self.owner.host.translate_from(&CLAUDE_CODE, word.text);
            if !listed.contains("*") && !meant.iter().all(|it| listed.contains(it)) {
                let meant = meant.into_iter().map(str::to_owned).collect();
                found.push(BadTool { word, cause: ToolCause::Foreign, meant });
            }
        }
        found
    }

    /// A name that is merely turned on does no harm, and any other may be a custom tool's.
    fn in_switches(self, fields: &[Field<'a>]) -> Vec<BadTool<'a>> {
        let host = self.owner.host;
        let switches = || {
            fields.iter().flat_map(|field| {
                field.entry.value.entries().iter().map(|entry| {
                    let takes_aliases = field.key.has("x-takes-aliases");
                    (
                        entry,
                        if takes_aliases { host.current_name(entry.name()) } else { entry.name() },
                    )
                })
            })
        };
        let set: FxHashSet<&str> = switches().map(|(_, name)| name).collect();
        let mut found = Vec::new();
        for (entry, name) in switches() {
            if self.knows_tool(name) || !restricts(&entry.value) {
                continue;
            }
            let lower = name.to_lowercase();
            let mut meant: Vec<&str> =
                host.known_tools().filter(|it| *it == host.current_name(&lower)).collect();
            // The names of a host whose list is open are too common to be taken for its.
            let has_own_names = |other: &&'static hosts::Host| {
                other.owner(self.owner.kind).is_some_and(|it| it.tools != Some(ToolStyle::Open))
            };
            if meant.is_empty() {
                meant.extend(
                    host.others()
                        .filter(has_own_names)
                        .flat_map(|it| host.translate_from(it, name)),
                );
            }
            if let Some(word) = Word::whole(&entry.key)
                && !meant.iter().all(|it| set.contains(it))
            {
                let meant = meant.into_iter().map(str::to_owned).collect();
                found.push(BadTool { word, cause: ToolCause::Foreign, meant });
            }
        }
        found
    }
}

fn restricts(value: &Node) -> bool {
    value.as_bool() == Some(false)
        || matches!(value.as_str(), Some("deny" | "ask"))
        || value.entries().iter().any(|it| restricts(&it.value))
}
