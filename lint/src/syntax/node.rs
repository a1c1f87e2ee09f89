//! The tree that YAML, JSON and TOML all parse to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Fault, FaultKind};
use crate::span::{Span, Spanned};

const FEW_KEYS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// Includes quotes and brackets, but no anchor, tag or block scalar header.
    /// An omitted value has an empty span just after its `:` or `-`.
    pub span: Span,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A string's decoded text; for other kinds, the text as written.
    Scalar(ScalarKind, Arc<str>),
    List(Vec<Node>),
    /// In file order, repeated keys included.
    Map(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Null,
    Boolean,
    Integer,
    Float,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Plain inside `[]` or `{}`, where commas and brackets end it.
    PlainInFlow,
    SingleQuoted,
    DoubleQuoted,
    /// A `|` or `>` scalar, or an indented list or mapping.
    Block,
    /// In brackets, as all JSON is.
    Flow,
    /// TOML's `'…'`, which has no escapes.
    Literal,
    /// A TOML key without quotes.
    BareKey,
    /// Any other TOML: a number, a string in three quotes, or a table that has no braces.
    Toml,
    /// Written somewhere else, as through an alias. No edit touches it.
    Borrowed,
}

impl Style {
    /// Whether one quote stands at each end.
    pub(crate) fn is_quoted(self) -> bool {
        matches!(self, Self::SingleQuoted | Self::DoubleQuoted | Self::Literal)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Entry {
    /// The key's text; empty for a key that is a list or mapping.
    pub fn name(&self) -> &str {
        self.key.written().unwrap_or_default()
    }

    pub fn span(&self) -> Span {
        self.key.span.join(self.value.span)
    }

    /// What to underline for a wrong value: the value if it starts on the key's line, else the key.
    pub fn value_or_key(&self, text: &str) -> Span {
        let between = text.get(self.key.span.end..self.value.span.start);
        let is_inline = between.is_some_and(|between| !between.contains('\n'));
        if is_inline && !self.value.span.is_empty() { self.value.span } else { self.key.span }
    }
}

impl Node {
    pub fn null(at: usize) -> Self {
        let value = Value::Scalar(ScalarKind::Null, Arc::default());
        Self { value, span: Span::empty(at), style: Style::Plain }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Scalar(ScalarKind::Null, _))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The text of a string, and of nothing else.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(ScalarKind::String, text) => Some(text),
            _ => None,
        }
    }

    /// The text of any scalar but null: `true` and `1.50` read as written.
    pub fn as_text(&self) -> Option<&str> {
        self.written().filter(|_| !self.is_null())
    }

    /// [`Self::as_text`] with its span.
    pub(crate) fn spanned_text(&self) -> Option<Spanned<String>> {
        Some(Spanned::new(self.as_text()?.to_owned(), self.span))
    }

    fn written(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(_, text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match &self.value {
            Value::Scalar(ScalarKind::Boolean, text) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    pub(crate) fn as_integer(&self) -> Option<i64> {
        let Value::Scalar(ScalarKind::Integer, text) = &self.value else { return None };
        match text.split_at_checked(2) {
            Some(("0x", digits)) => i64::from_str_radix(digits, 16).ok(),
            Some(("0b", digits)) => i64::from_str_radix(digits, 2).ok(),
            Some(("0o", digits)) => i64::from_str_radix(digits, 8).ok(),
            _ => text.parse().ok(),
        }
    }

    /// A list's items; none for anything else.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// A list's items, or a lone value as a list of one; none for null.
    pub fn one_or_many(&self) -> &[Node] {
        if self.is_list() || self.is_null() { self.items() } else { std::slice::from_ref(self) }
    }

    /// A mapping's entries; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Of a repeated key, the last: that is the one runtimes keep.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().rev().find(|entry| entry.name() == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// This node and all below it, keys included, in file order.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.items().iter().rev());
            pending.extend(node.entries().iter().rev().flat_map(|it| [&it.value, &it.key]));
            Some(node)
        })
    }

    /// The spans of all scalars but null, in file order. A `#` outside them starts a comment.
    pub(crate) fn scalar_spans(&self) -> Vec<Span> {
        self.descendants().filter(|it| it.as_text().is_some()).map(|it| it.span).collect()
    }

    /// Calls `visit` on this node and then on all below it, keys included.
    pub(crate) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        visit(self);
        match &mut self.value {
            Value::Scalar(..) => {}
            Value::List(items) => items.iter_mut().for_each(|item| item.visit_mut(visit)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.key.visit_mut(visit);
                entry.value.visit_mut(visit);
            }),
        }
    }

    /// One fault for each key that repeats within a mapping.
    pub(crate) fn duplicate_keys(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        if self.style != Style::Borrowed && self.may_repeat_a_key() {
            let mut seen: FxHashMap<&str, &Entry> = FxHashMap::default();
            for entry @ Entry { key, .. } in self.entries() {
                let Some(name) = key.as_text().filter(|name| *name != "<<") else { continue };
                let first = *seen.entry(name).or_insert(entry);
                if first.key.span != key.span {
                    let ends = [first.span().end, entry.span().end];
                    let kind = FaultKind::DuplicateKey { first: first.key.span, ends };
                    faults.push(Fault::new(kind, key.span, name));
                }
            }
        }
        let inner = self.entries().iter().flat_map(|it| [&it.key, &it.value]).chain(self.items());
        inner.for_each(|it| faults.append(&mut it.duplicate_keys()));
        faults
    }

    /// Most maps are so small that comparing their keys is quicker than hashing them.
    pub(crate) fn may_repeat_a_key(&self) -> bool {
        let names = self.entries().iter().map(Entry::name);
        let is_repeated = |(at, name)| names.clone().take(at).any(|it| it == name);
        names.len() > FEW_KEYS || names.clone().enumerate().any(is_repeated)
    }

    /// The value without its spans.
    pub fn to_json(&self) -> serde_json::Value {
        let number = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite());
        match &self.value {
            Value::Scalar(ScalarKind::Null, _) => serde_json::Value::Null,
            Value::Scalar(ScalarKind::Boolean, _) => self.as_bool().into(),
            Value::Scalar(ScalarKind::String, text) => (**text).into(),
            Value::Scalar(ScalarKind::Integer | ScalarKind::Float, text) => self
                .as_integer()
                .map_or_else(|| number(text).unwrap_or(f64::MAX).into(), Into::into),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => {
                entries.iter().map(|it| (it.name(), it.value.to_json())).collect()
            }
        }
    }

    /// What kind of thing this is, for messages.
    pub fn describe(&self) -> &'static str {
        match &self.value {
            Value::Scalar(ScalarKind::Null, _) => "empty",
            Value::Scalar(ScalarKind::Boolean, _) => "a boolean",
            Value::Scalar(ScalarKind::Integer | ScalarKind::Float, _) => "a number",
            Value::Scalar(ScalarKind::String, _) => "text",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }
}
