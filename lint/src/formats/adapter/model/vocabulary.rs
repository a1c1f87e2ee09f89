//! The keys of a contract, from `schemas/contract.json`, and how one contract departs from them.
//! A schema validator knows neither dialects nor misspellings, nor that `cmd`
//! may stand in two places.

use super::slug::{self, Name};
use super::{Contract, Dialect};
use crate::schema::{Key, Schema, Threshold};
use crate::syntax::{Entry, Node, ScalarKind, Value};

static SCHEMA: Schema = Schema::embedded(include_str!("../../../../../schemas/contract.json"));

/// The object in a fenced block, whose one key is `contract`.
pub fn block() -> &'static Key {
    SCHEMA.root()
}

fn contract() -> &'static Key {
    &block().keys[0]
}

/// Every contract type of both dialects, as the key that holds its details.
pub fn payloads() -> impl Iterator<Item = &'static Key> {
    let types = contract().get("type").into_iter().flat_map(|it| &it.values);
    types.filter_map(|it| contract().get(&it.name))
}

pub fn payload(name: &str) -> Option<&'static Key> {
    payloads().find(|it| it.name == name)
}

/// How the servers read a key.
impl Key {
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.strings("x-dialect").all(|only| only == dialect.scheme())
    }

    fn is_strict_in(&self, dialect: Dialect) -> bool {
        self.strings("x-strict-in").any(|it| it == dialect.scheme())
    }

    pub fn is_mandatory_in(&self, dialect: Dialect) -> bool {
        self.is_required || self.is_strict_in(dialect)
    }

    pub fn accepts(&self, value: &Node) -> bool {
        self.types.is_empty() || self.takes(kind_of(value))
    }

    /// The entry of `object` that was meant as this key, which is one of `parent`'s.
    fn misspelling<'c>(&self, parent: &Self, object: &'c Node) -> Option<&'c Entry> {
        let mut unknown = object.entries().iter().filter(|it| parent.get(it.name()).is_none());
        unknown.find(|it| self.is_meant_by(it.name(), Threshold::NearMissOrRespelling))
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
            if let Some(value) = self.object.get(&key.name) {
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
        if !key.accepts(value) {
            let expected = &key.types[0];
            return self.defects.push(Defect::WrongKind { key, value, expected, is_item: false });
        }
        if let Some(text) = value.as_str() {
            self.defects.extend(self.text(key, value, text.trim()));
        } else if value.is_map() {
            self.object(key, value);
        }
        for item in value.items() {
            match key.item.as_ref().filter(|it| !it.accepts(item)).map(|it| &it.types[0]) {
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
        } else if key.is_strict_in(self.dialect) && !key.allowed().contains(&text) {
            Some(Defect::NotAllowed { key, value })
        } else {
            (key.strings("format").any(|it| it == "adapter-uri") && !is_uri())
                .then_some(Defect::NotUri(value))
        }
    }

    fn object(&mut self, parent: &'static Key, object: &'c Node) {
        for key in &parent.keys {
            if let Some(value) = object.get(&key.name) {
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
