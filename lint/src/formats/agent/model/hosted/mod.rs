//! A file's fields, held against a host's data. Claude Code forgives so much, and so unevenly,
//! that its fields have code of their own.

mod keys;
mod mends;
mod tools;
mod values;

pub(crate) use keys::KeyDoubt;
pub(crate) use tools::{BadTool, ToolCause};
pub(crate) use values::{Misfit, Missing};

use super::Word;
use crate::formats::agent::hosts::Owner;
use crate::schema::Key;
use crate::settings::Settings;
use crate::syntax::{Entry, Node};

#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub owner: Owner,
    pub text: &'a str,
    pub root: &'a Node,
    pub settings: &'a Settings,
}

/// An entry at any depth, with its part of the schema.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub key: &'static Key,
    pub entry: &'a Entry,
    /// The top-level key that it stands under, or its own.
    pub top: &'static Key,
}

impl<'a> Fields<'a> {
    /// Whether it describes an agent that runs elsewhere, whose keys are others.
    pub fn is_remote(self) -> bool {
        self.owner.remote.as_ref().is_some_and(|remote| {
            self.root.is_list()
                || self.root.get("kind").and_then(Node::as_str) == Some(&remote.kind)
                || remote.keys.iter().any(|key| self.root.entry(key).is_some())
        })
    }

    /// The schema's key for a top-level entry.
    pub fn key_of(self, entry: &Entry) -> Option<&'static Key> {
        let key = self.owner.schema().get(entry.name())?;
        (!key.has("x-else-unknown") || self.fits(key, &entry.value)).then_some(key)
    }

    /// The entries that the schema knows, but none inside a value of the wrong type.
    pub fn known(self) -> Vec<Field<'a>> {
        let mut found = Vec::new();
        for entry in self.root.entries() {
            if let Some(key) = self.key_of(entry) {
                self.add_known(Field { key, entry, top: key }, &mut found);
            }
        }
        found
    }

    fn add_known(self, field: Field<'a>, found: &mut Vec<Field<'a>>) {
        found.push(field);
        if !self.fits(field.key, &field.entry.value) {
            return;
        }
        for entry in field.entry.value.one_or_many().iter().flat_map(Node::entries) {
            if let Some(key) = field.key.get(entry.name()) {
                self.add_known(Field { key, entry, ..field }, found);
            }
        }
    }

    /// Whether another top-level entry lifts what `key` would ask.
    fn is_waived(self, key: &Key) -> bool {
        let mut conditions =
            key.keyword("x-unless").and_then(|it| it.as_object()).into_iter().flatten();
        conditions.any(|(name, wanted)| {
            self.root.get(name).is_some_and(|it| wanted == "*" || it.as_str() == wanted.as_str())
        })
    }

    /// The names of the agents that it refers to.
    pub fn agents(self) -> Vec<Word<'a>> {
        let fields = self.known().into_iter();
        let naming =
            fields.filter(|it| it.key.has("x-agent") && self.fits(it.key, &it.entry.value));
        let names = naming.flat_map(|it| it.entry.value.one_or_many()).filter_map(Word::whole);
        names.filter(|it| it.text != "*").collect()
    }
}
