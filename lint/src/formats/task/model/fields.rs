//! Reading the keys of a task, where a misspelled key counts as the one that was meant.

use std::ops::Deref;

use super::TASK_SCHEMA;
use crate::near;
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Node};

const OFTEN_MISSPELLED: [&str; 5] = ["inputs", "outputs", "checks", "depends_on", "description"];

/// A value or key that was read as text.
#[derive(Clone, Debug)]
pub struct Scalar(Node);

impl Scalar {
    pub(super) fn new(node: &Node) -> Option<Self> {
        node.as_text().filter(|it| !it.trim().is_empty()).map(|_| Self(node.clone()))
    }

    /// The items of a list or a lone value, less those of the wrong type.
    pub(super) fn all(node: Option<&Node>) -> impl Iterator<Item = Self> {
        node.into_iter().flat_map(Node::one_or_many).filter_map(Self::new)
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Where the value stands in `text`, its file, without quotes.
    pub(crate) fn inner_span(&self, text: &str) -> Span {
        self.span_of(text, 0..self.len()).unwrap_or(self.span())
    }

    /// Where `range` of the value stands in `text`, its file.
    pub(crate) fn span_of(&self, text: &str, range: std::ops::Range<usize>) -> Option<Span> {
        self.0.span_of(text, range)
    }

    pub fn set(&self, value: &str) -> Option<Edit> {
        edit::set_string(&self.0, value)
    }

    pub fn replace(&self, text: &str, range: std::ops::Range<usize>, part: &str) -> Option<Edit> {
        edit::replace_in_string(text, &self.0, range, part)
    }
}

impl Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.as_text().unwrap_or_default()
    }
}

#[derive(Debug)]
pub struct Misspelling {
    pub key: Scalar,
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
    TASK_SCHEMA.shape().keyword("properties").is_some_and(|keys| keys.get(key).is_some())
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
        let is_near = |key: &str| {
            near::is_near_miss(key, meant)
                || (meant == "depends_on"
                    && key.starts_with(['d', 'D'])
                    && matches!(&*near::squashed(key), "dependson" | "depends" | "deps"))
        };
        let entry = map.entries().iter().rev().find(|entry| is_near(entry.name()))?;
        let is_var = text.contains(&format!("{{{{{}}}}}", entry.name()));
        let value = &entry.value;
        let value_fits = value.is_null()
            || match meant {
                "description" => value.as_text().is_some(),
                "checks" => value.is_list(),
                _ => value.as_str().is_some() || value.is_list(),
            };
        (!is_var).then_some(Misspelling { key: Scalar::new(&entry.key)?, meant, value_fits })
    };
    OFTEN_MISSPELLED.into_iter().filter_map(misspelling).collect()
}
