//! Reading the keys of a task, where a misspelled key counts as the one that was meant.

use super::TASK_SCHEMA;
use crate::schema::Threshold;
use crate::syntax::{Entry, Node, Text};

const OFTEN_MISSPELLED: [&str; 5] = ["inputs", "outputs", "checks", "depends_on", "description"];

#[derive(Debug)]
pub struct Misspelling {
    pub key: Text,
    pub meant: &'static str,
    /// Whether the value is of a type that the right key takes.
    pub value_fits: bool,
}

pub(super) struct Fields<'n> {
    pub map: &'n Node,
    pub misspellings: &'n [Misspelling],
}

impl<'n> Fields<'n> {
    pub fn entry(&self, key: &str) -> Option<&'n Entry> {
        self.map.entry(written_key(self.misspellings, key))
    }

    /// A null value counts as absent.
    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.get(key).is_some_and(|it| it.as_bool() != Some(false)))
    }

    pub fn at(&self, key: &str, inner: &str) -> Option<&'n Node> {
        self.get(key)?.get(inner)
    }
}

pub(super) fn written_key<'k>(misspellings: &'k [Misspelling], key: &'k str) -> &'k str {
    misspellings.iter().find(|it| it.meant == key).map_or(key, |it| &it.key)
}

/// Whether the runtime has a use for `key`. Any other becomes a var.
pub(super) fn is_known_key(key: &str) -> bool {
    TASK_SCHEMA.root().names().any(|it| it == key)
}

pub(super) fn misspellings(map: &Node, text: &str) -> Vec<Misspelling> {
    let misspelling = |meant: &'static str| {
        let synonym = match meant {
            "checks" => "tests",
            "depends_on" => "dependencies",
            _ => meant,
        };
        if map.entry(meant).or(map.entry(synonym)).is_some() {
            return None;
        }
        let key = TASK_SCHEMA.root().get(meant)?;
        let entry =
            map.entries().iter().rfind(|it| key.is_meant_by(it.name(), Threshold::NearMiss))?;
        let is_var = text.contains(&format!("{{{{{}}}}}", entry.name()));
        let value = &entry.value;
        let value_fits = value.is_null()
            || match meant {
                "description" => value.as_text().is_some(),
                "checks" => value.is_list(),
                _ => value.as_str().is_some() || value.is_list(),
            };
        (!is_var).then_some(Misspelling { key: Text::new(&entry.key)?, meant, value_fits })
    };
    OFTEN_MISSPELLED.into_iter().filter_map(misspelling).collect()
}
