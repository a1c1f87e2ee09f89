//! The agents that a host's own settings declare. Those files are read, but not linted.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Agents, Item};
use crate::files::path;
use crate::formats::agent::model::{Fields, Missing};
use crate::syntax::{Node, json, toml};

/// One file's table of agents.
#[derive(Default)]
struct Declared {
    names: FxHashSet<String>,
    /// Whether the first to have each `config_file` also has a description.
    is_described: FxHashMap<String, bool>,
}

impl Declared {
    fn read(file: &str, text: &str, key: &str) -> Self {
        let root = match path::extension(file) {
            "toml" => toml::parse(text),
            _ => json::parse_with_comments(text, 0),
        };
        let mut declared = Self::default();
        for entry in root.iter().filter_map(|it| it.get(key)).flat_map(Node::entries) {
            declared.names.insert(entry.name().to_owned());
            let written = entry.value.get("config_file").and_then(Node::as_str);
            if let Some(agent) = written.and_then(|it| path::resolve(path::parent(file), it)) {
                declared
                    .is_described
                    .entry(agent)
                    .or_insert(entry.value.get("description").is_some());
            }
        }
        declared
    }
}

impl<'p> Agents<'p> {
    /// Whether the settings beside `from` declare an agent `name`.
    pub(super) fn is_declared(&self, from: Item<'p>, name: &str) -> bool {
        self.tables(from).any(|table| table.names.contains(name))
    }

    /// What `item` lacks. An agent that the settings declare needs only a description, in either place.
    pub(crate) fn missing_from<'f>(&self, item: Item<'p>, fields: Fields<'f>) -> Vec<Missing<'f>> {
        let mut missing = fields.missing();
        if !missing.is_empty()
            && let Some(is_described) =
                self.tables(item).find_map(|it| it.is_described.get(&*item.file.path).copied())
        {
            missing.retain(|it| it.key.name == "description" && !is_described);
        }
        missing
    }

    fn tables(&self, from: Item<'p>) -> impl Iterator<Item = Arc<Declared>> {
        let registry = from.owner().and_then(|it| it.host.registry.as_ref());
        let files = registry.into_iter().flat_map(|it| it.files.iter().map(move |file| (it, file)));
        files.filter_map(move |(registry, file)| {
            let file = path::resolve(from.scope()?, file)?;
            self.project.derive(&file, |text| Declared::read(&file, text, &registry.key))
        })
    }
}
