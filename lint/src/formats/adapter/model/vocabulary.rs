//! The keys of a contract, from `schemas/contract.json`, and how one contract departs from them.
//! Completion and hover need the table anyway. A schema validator would add only the test of
//! types: it knows neither dialects nor misspellings, nor that `cmd` may stand in two places.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::slug::{self, Name};
use super::{Contract, Dialect};
use crate::near;
use crate::schema::{Schema, Shape};
use crate::syntax::{Entry, Node, ScalarKind, Value};

static SCHEMA: Schema = Schema::new(include_str!("../../../../../schemas/contract.json"));
static BLOCK: LazyLock<Key> = LazyLock::new(|| Key::new("", SCHEMA.shape(), false));

pub struct Key {
    pub name: &'static str,
    pub description: &'static str,
    pub default: Option<&'static Json>,
    /// A JSON Schema type; `None` for any.
    pub kind: Option<&'static str>,
    pub allowed: Vec<&'static str>,
    /// Of an object, or of a list's objects.
    pub keys: Vec<Key>,
    item_kind: Option<&'static str>,
    is_uri: bool,
    is_mandatory: bool,
    aliases: Vec<&'static str>,
    only_in: Option<&'static str>,
    strict_in: Option<&'static str>,
}

/// The object in a fenced block, whose one key is `contract`.
pub fn block() -> &'static Key {
    &BLOCK
}

fn contract() -> &'static Key {
    &block().keys[0]
}

/// Every contract type of both dialects, as the key that holds its details.
pub fn payloads() -> impl Iterator<Item = &'static Key> {
    contract()
        .get("type")
        .into_iter()
        .flat_map(|it| &it.allowed)
        .filter_map(|it| contract().get(it))
}

pub fn payload(name: &str) -> Option<&'static Key> {
    payloads().find(|it| it.name == name)
}

impl Key {
    fn new(name: &'static str, shape: Shape, is_mandatory: bool) -> Self {
        let word = |keyword| shape.keyword(keyword).and_then(Json::as_str);

        let mandatory = shape.strings("required");
        Self {
            name,
            description: shape.description().unwrap_or_default(),
            default: shape.keyword("default"),
            kind: shape.types().first().copied(),
            allowed: shape.allowed(),
            keys: shape
                .keys()
                .map(|(key, it)| Self::new(key, it, mandatory.contains(&key)))
                .collect(),
            item_kind: shape.keyword("items").and_then(|items| items["type"].as_str()),
            is_uri: word("format") == Some("adapter-uri"),
            is_mandatory,
            aliases: shape.strings("x-aliases"),
            only_in: word("x-dialect"),
            strict_in: word("x-strict-in"),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.only_in.is_none_or(|only| only == dialect.scheme())
    }

    fn is_strict_in(&self, dialect: Dialect) -> bool {
        self.strict_in == Some(dialect.scheme())
    }

    pub fn is_mandatory_in(&self, dialect: Dialect) -> bool {
        self.is_mandatory || self.is_strict_in(dialect)
    }

    pub fn accepts(&self, value: &Node) -> bool {
        self.kind.is_none_or(|kind| kind == kind_of(value))
    }

    /// The entry of `object` that was meant as this key, which is one of `parent`'s.
    fn misspelling<'c>(&self, parent: &Self, object: &'c Node) -> Option<&'c Entry> {
        object.entries().iter().filter(|it| parent.get(it.name()).is_none()).find(|entry| {
            let written = near::squashed(entry.name());
            near::is_near_miss(entry.name(), self.name)
                || written == near::squashed(self.name)
                || self.aliases.contains(&written.as_str())
        })
    }
}

/// The JSON Schema type of a value.
pub fn kind_of(value: &Node) -> &'static str {
    match value.value {
        Value::Scalar(ScalarKind::Null, _) => "null",
        Value::Scalar(ScalarKind::Boolean, _) => "boolean",
        Value::Scalar(ScalarKind::Integer | ScalarKind::Float, _) => "number",
        Value::Scalar(ScalarKind::String, _) => "string",
        Value::List(_) => "array",
        Value::Map(_) => "object",
    }
}

pub enum Defect<'c> {
    UnknownType(&'c Node),
    /// `object` is the one that lacks the key; `None` if the payload itself is absent.
    Missing {
        key: &'static Key,
        object: Option<&'c Node>,
    },
    Misspelled {
        key: &'static Key,
        entry: &'c Entry,
    },
    WrongKind {
        key: &'static Key,
        value: &'c Node,
        expected: &'static str,
        is_item: bool,
    },
    Empty {
        key: &'static Key,
        value: &'c Node,
    },
    NotAllowed {
        key: &'static Key,
        value: &'c Node,
    },
    NotUri(&'c Node),
}

impl Contract {
    pub fn defects(&self, dialect: Dialect) -> Vec<Defect<'_>> {
        let mut check = Check { dialect, has_outer_cmd: false, defects: Vec::new() };
        let known = payload(self.kind()).filter(|it| it.exists_in(dialect));
        let Some(payload) = known else {
            return self.object.get("type").map(Defect::UnknownType).into_iter().collect();
        };
        check.has_outer_cmd = self.object.get("cmd").and_then(Node::as_str).is_some();
        for key in contract().get("required").into_iter().chain([payload]) {
            // Authors keep keys of their own out here, so a likeness of name is not enough.
            let meant =
                || key.misspelling(contract(), &self.object).filter(|it| key.accepts(&it.value));
            if let Some(value) = self.object.get(key.name) {
                check.value(key, value);
            } else if let Some(entry) = meant() {
                check.defects.push(Defect::Misspelled { key, entry });
            } else if let Some(key) = key.keys.iter().find(|it| check.demands(it)) {
                check.defects.push(Defect::Missing { key, object: None });
            }
        }
        check.defects
    }
}

struct Check<'c> {
    dialect: Dialect,
    has_outer_cmd: bool,
    defects: Vec<Defect<'c>>,
}

impl<'c> Check<'c> {
    fn demands(&self, key: &Key) -> bool {
        key.is_mandatory_in(self.dialect) && !(key.name == "cmd" && self.has_outer_cmd)
    }

    fn value(&mut self, key: &'static Key, value: &'c Node) {
        if let Some(expected) = key.kind.filter(|_| !key.accepts(value)) {
            return self.defects.push(Defect::WrongKind { key, value, expected, is_item: false });
        }
        if let Some(text) = value.as_str() {
            self.defects.extend(self.text(key, value, text.trim()));
        } else if value.is_map() {
            self.object(key, value);
        }
        for item in value.items() {
            match key.item_kind.filter(|kind| *kind != kind_of(item)) {
                Some(expected) => {
                    self.defects.push(Defect::WrongKind {
                        key,
                        value: item,
                        expected,
                        is_item: true,
                    });
                }
                None => self.object(key, item),
            }
        }
    }

    fn text(&self, key: &'static Key, value: &'c Node, text: &str) -> Option<Defect<'c>> {
        let is_uri =
            || Name::whole(text).is_some_and(|it| it.scheme.is_some() && slug::is_valid(&it.slug));
        if text.is_empty() && self.demands(key) {
            Some(Defect::Empty { key, value })
        } else if key.is_strict_in(self.dialect) && !key.allowed.contains(&text) {
            Some(Defect::NotAllowed { key, value })
        } else {
            (key.is_uri && !is_uri()).then_some(Defect::NotUri(value))
        }
    }

    fn object(&mut self, parent: &'static Key, object: &'c Node) {
        for key in &parent.keys {
            if let Some(value) = object.get(key.name) {
                self.value(key, value);
            } else if let Some(entry) = key.misspelling(parent, object) {
                self.defects.push(Defect::Misspelled { key, entry });
            } else if self.demands(key) {
                self.defects.push(Defect::Missing { key, object: Some(object) });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::span::Span;
    use crate::syntax::json;

    #[test]
    fn the_table_agrees_with_a_schema_validator() {
        for (contract, is_valid) in [
            (r#"{"type":"shell","shell":{"cmd":"a","interpreter":"sh","args":["b"]}}"#, true),
            (r#"{"type":"shell","shell":{"cmd":"a","interpreter":"sh","args":[1]}}"#, false),
            (r#"{"type":"shell","shell":{"cmd":"a","interpreter":"zsh"}}"#, false),
            (r#"{"type":"comment","required":"yes"}"#, false),
            (r#"{"type":"comment","comment":{"min_length":1.5,"own":[]}}"#, true),
            (r#"{"type":"subagent","subagent":{"mcp":[{"tool_name":"a","arguments":{}}]}}"#, true),
            (r#"{"type":"subagent","subagent":{"mcp":[{"arguments":{}}]}}"#, false),
            (r#"{"type":"forward","forward":{}}"#, false),
            (r#"{"type":7}"#, false),
        ] {
            let text = format!(r#"{{"contract":{contract}}}"#);
            let root = json::parse(&text, 0).unwrap();
            assert_eq!(SCHEMA.violations(&text, &root).is_empty(), is_valid, "{contract}");
            let read = Contract::new(&text, Span::new(0, text.len()), root);
            assert_eq!(read.defects(Dialect::Squadrules).is_empty(), is_valid, "{contract}");
        }
    }
}
