//! The agents that a host's own settings declare. Those files are read, but not linted.

use std::sync::Arc;

use super::{Agents, Item};
use crate::files::path;
use crate::formats::agent::model::{Fields, Missing};
use crate::syntax::{Node, json, toml};

/// The table of agents by name.
struct Declared(Node);

impl<'p> Agents<'p> {
    /// Whether the settings beside `from` declare an agent `name`.
    pub(super) fn is_declared(&self, from: Item<'p>, name: &str) -> bool {
        self.tables(from).any(|(_, table)| table.0.entry(name).is_some())
    }

    /// What `item` lacks. An agent that the settings declare needs only a description, in either place.
    pub(crate) fn missing_from<'f>(&self, item: Item<'p>, fields: Fields<'f>) -> Vec<Missing<'f>> {
        let mut missing = fields.missing();
        if !missing.is_empty()
            && let Some(declared) = self.declaration_of(item)
        {
            missing
                .retain(|it| it.key.name == "description" && declared.get("description").is_none());
        }
        missing
    }

    /// What the settings say of the agent whose `config_file` is `agent`.
    fn declaration_of(&self, agent: Item<'p>) -> Option<Node> {
        self.tables(agent).find_map(|(file, table)| {
            let is_it = |declared: &&Node| {
                let written = declared.get("config_file").and_then(Node::as_str);
                let named = written.and_then(|it| path::resolve(path::parent(&file), it));
                named.as_deref() == Some(&agent.file.path)
            };
            table.0.entries().iter().map(|it| &it.value).find(is_it).cloned()
        })
    }

    fn tables(&self, from: Item<'p>) -> impl Iterator<Item = (String, Arc<Declared>)> {
        let registry = from.owner().and_then(|it| it.host.registry.as_ref());
        let files = registry.into_iter().flat_map(|it| it.files.iter().map(move |file| (it, file)));
        files.filter_map(move |(registry, file)| {
            let file = path::resolve(from.scope()?, file)?;
            let table = self.project.derive(&file, |text| {
                let root = match path::extension(&file) {
                    "toml" => toml::parse(text),
                    _ => json::parse_with_comments(text, 0),
                };
                Declared(
                    root.ok()
                        .and_then(|it| it.get(&registry.key).cloned())
                        .unwrap_or(Node::null(0)),
                )
            })?;
            Some((file, table))
        })
    }
}
