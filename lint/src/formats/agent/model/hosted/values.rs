//! Values that a host refuses, and those that it needs.

use serde::Deserialize;

use super::{Field, Fields};
use crate::formats::agent::hosts::Cost;
use crate::formats::agent::model::is_placeholder;
use crate::schema::Key;
use crate::span::Span;
use crate::syntax::{Entry, Node, ScalarKind, Value};

pub(crate) struct Misfit<'a> {
    pub field: Field<'a>,
    /// Set if not the whole value is wrong, but this item of it.
    pub item: Option<&'a Node>,
}

pub(crate) struct Missing<'a> {
    pub key: &'static Key,
    /// Set if the key is there, but blank.
    pub blank: Option<&'a Entry>,
    /// The key or list item that lacks it; `None` at the top.
    pub holder: Option<Span>,
    pub cost: Cost,
}

impl<'a> Fields<'a> {
    /// Whether `value` itself is of a kind that `key` takes, whatever it holds.
    pub fn fits(self, key: &Key, value: &Node) -> bool {
        if key.types.is_empty() && key.values.is_empty() {
            return true;
        }
        let least = key.least_integer().map(|it| it as f64);
        let is_whole = |it: f64| it.fract() == 0.0 && least.is_some_and(|least| it >= least);
        match &value.value {
            Value::List(_) => key.takes("array"),
            Value::Map(_) => key.takes("object"),
            Value::Scalar(ScalarKind::Null, _) => {
                !self.owner.refuses_null && !key.has("x-not-null")
            }
            Value::Scalar(ScalarKind::Boolean, _) => key.takes("boolean"),
            Value::Scalar(ScalarKind::Integer | ScalarKind::Float, _) => {
                key.takes("number") || value.to_json().as_f64().is_some_and(is_whole)
            }
            Value::Scalar(ScalarKind::String, text) => {
                key.takes("string")
                    || key.values.iter().any(|it| *it.name == **text)
                    || key.has("x-hex-colour") && is_hex_colour(text)
                    || self.owner.takes_quoted_booleans && key.boolean(value).is_some()
            }
        }
    }

    pub fn misfits(self) -> Vec<Misfit<'a>> {
        self.misfits_among(self.known())
    }

    /// Whether the entry's value would work under the field's key, if need be after a fix.
    pub fn would_work(self, field: Field<'a>) -> bool {
        let mut fields = Vec::new();
        self.add_known(field, &mut fields);
        self.misfits_among(fields)
            .iter()
            .all(|it| it.item.is_none() && self.mend(it.field).is_some())
    }

    fn misfits_among(self, fields: Vec<Field<'a>>) -> Vec<Misfit<'a>> {
        let mut misfits = Vec::new();
        for field in fields {
            let (key, value) = (field.key, &field.entry.value);
            let is_refused =
                |key: &Key, value: &Node| !self.fits(key, value) && !self.is_left_to_fill(value);
            if key.is_required && value.is_null() {
                continue;
            }
            if is_refused(key, value) {
                misfits.push(Misfit { field, item: None });
            } else if let Some(item_key) = &key.item {
                let items = value.items().iter().filter(|it| is_refused(item_key, it));
                misfits.extend(items.map(|it| Misfit { field, item: Some(it) }));
            }
        }
        misfits
    }

    /// A list or a mapping may hold a `$` in any of its texts, and still be meant as it stands.
    fn is_left_to_fill(self, value: &Node) -> bool {
        value.as_text().map_or(self.text[value.span].starts_with("{{"), is_placeholder)
    }

    pub fn missing(self) -> Vec<Missing<'a>> {
        let mut missing = Vec::new();
        self.add_missing(self.owner.schema(), self.root, None, &mut missing);
        for Field { key, entry, .. } in self.known() {
            if !self.fits(key, &entry.value) {
                continue;
            }
            if entry.value.is_map() {
                self.add_missing(key, &entry.value, Some(entry.key.span), &mut missing);
            }
            for item in entry.value.items().iter().filter(|_| key.item.is_some()) {
                if let Some(first) = item.entries().first() {
                    self.add_missing(key, item, Some(first.span()), &mut missing);
                }
            }
        }
        missing
    }

    fn add_missing(
        self,
        schema: &'static Key,
        map: &'a Node,
        holder: Option<Span>,
        missing: &mut Vec<Missing<'a>>,
    ) {
        for key in schema.keys.iter().filter(|it| it.is_required && !self.is_waived(it)) {
            let entry = map.entry(&key.name);
            let is_blank = |it: &Entry| {
                it.value.is_null() || it.value.as_str().is_some_and(|text| text.trim().is_empty())
            };
            if entry.is_some_and(|it| !is_blank(it) || key.has("x-may-be-empty")) {
                continue;
            }
            let own = key.keyword("x-missing").or(schema.keyword("x-missing"));
            let own = own.map(|json| Cost::deserialize(json).expect("a cost is valid"));
            if let Some(cost) = own.or_else(|| self.owner.costs().missing.clone()) {
                missing.push(Missing { key, blank: entry, holder, cost });
            }
        }
    }

    /// The top-level entries whose text is longer than the host takes.
    pub fn too_long(self) -> impl Iterator<Item = &'a Entry> {
        self.root.entries().iter().filter(move |entry| {
            let most = self.key_of(entry).and_then(|key| key.keyword("maxLength")?.as_u64());
            let length = entry.value.as_str().map(|it| it.trim().chars().count() as u64);
            most.zip(length).is_some_and(|(most, length)| length > most)
        })
    }

    /// The `name`, if the host asks for a slug and it is none.
    pub fn bad_name(self) -> Option<&'a str> {
        let entry = self.root.entry("name")?;
        let name =
            entry.value.as_str().filter(|it| !it.trim().is_empty() && !is_placeholder(it))?;
        (!self.takes_name(name)).then_some(name)
    }

    pub fn takes_name(self, name: &str) -> bool {
        let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        name.chars().all(is_part)
            || !self.owner.schema().get("name").is_some_and(|it| it.has("x-slug"))
    }

    /// The `model`, if no request with it can succeed.
    pub fn bad_model(self) -> Option<(&'a Entry, &'static Key)> {
        let entry = self.root.entry("model")?;
        let (key, model) = (self.key_of(entry)?, entry.value.as_str()?.trim());
        let is_configured = self.settings.agent.models.iter().any(|it| it == model);
        let is_filled_in = is_placeholder(model) || model.contains(['{', '<']);
        if model.is_empty() || is_filled_in || is_configured || self.is_waived(key) {
            return None;
        }
        let model = model.to_lowercase();
        let is_like = |pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => model.starts_with(start),
            None => model == pattern,
        };
        let is_bad = key.strings("x-holds").any(|it| !model.contains(it))
            || key.strings("x-refused").any(is_like);
        is_bad.then_some((entry, key))
    }
}

pub(super) fn is_hex_colour(text: &str) -> bool {
    text.strip_prefix('#')
        .is_some_and(|it| it.len() == 6 && it.bytes().all(|b| b.is_ascii_hexdigit()))
}
