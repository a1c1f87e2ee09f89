//! Validation, in plain words at exact spans.

use itertools::Itertools;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Error;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::Schema;
use super::key::{Key, each};
use crate::prose::{self, code};
use crate::span::Span;
use crate::syntax::{Entry, Node};

#[derive(Debug)]
pub struct Violation<'s, 'n> {
    pub kind: ViolationKind,
    /// The keys that are known, or the strings that are allowed, in the place of `node`.
    pub choices: Vec<&'s str>,
    /// The keys that lead to `node`, outermost first. List positions are left out.
    pub keys: Vec<&'n str>,
    /// The wrong value, the unknown key, or the mapping that lacks a key.
    pub node: &'n Node,
    /// What to underline.
    pub span: Span,
    pub message: String,
}

#[derive(Debug, PartialEq)]
pub enum ViolationKind {
    UnknownKey,
    MissingKey(String),
    WrongValue,
}

impl Schema {
    /// Every way in which `root`, parsed from `text`, breaks the schema: one for each cause.
    pub fn violations<'n>(&self, text: &str, root: &'n Node) -> Vec<Violation<'_, 'n>> {
        let instance = root.to_json();
        if self.validator().is_valid(&instance) {
            return Vec::new();
        }
        let (mut violations, mut entries) = (Vec::new(), Entries::default());
        for error in self.validator().iter_errors(&instance) {
            let Some(subject) = Subject::find(&error, text, root, &mut entries) else { continue };
            violations.extend(subject.explain(error.kind(), self.root().descend(&subject.keys)));
        }
        violations.into_iter().unique_by(|it| (it.span, it.message.clone())).collect()
    }
}

/// The entries of the mappings that errors lead through, since one may have an error in each.
#[derive(Default)]
struct Entries<'n>(FxHashMap<*const Node, FxHashMap<&'n str, &'n Entry>>);

impl<'n> Entries<'n> {
    fn get(&mut self, map: &'n Node, key: &str) -> Option<&'n Entry> {
        let by_name = || map.entries().iter().map(|it| (it.name(), it)).collect();
        self.0.entry(map).or_insert_with(by_name).get(key).copied()
    }
}

/// The node that a validation error is about.
struct Subject<'n> {
    keys: Vec<&'n str>,
    node: &'n Node,
    key_span: Span,
    span: Span,
    is_item: bool,
}

impl<'n> Subject<'n> {
    fn find(
        error: &ValidationError<'_>,
        text: &str,
        root: &'n Node,
        entries: &mut Entries<'n>,
    ) -> Option<Self> {
        let top = match error.instance_path().segments().next() {
            None => Span::line_at(text, root.span.start).trimmed(text),
            Some(_) => root.span,
        };
        let mut it =
            Self { keys: Vec::new(), node: root, key_span: top, span: top, is_item: false };
        for segment in error.instance_path().segments().map(|segment| segment.to_string()) {
            it.is_item = it.node.is_list();
            if it.is_item {
                it.node = it.node.items().get(segment.parse::<usize>().ok()?)?;
                it.span = it.node.span;
                it.key_span = it.node.entries().first().map_or(it.span, |first| first.key.span);
            } else {
                let entry = entries.get(it.node, &segment)?;
                it.keys.push(entry.name());
                (it.node, it.key_span, it.span) =
                    (&entry.value, entry.key.span, entry.value_or_key(text));
            }
        }
        Some(it)
    }

    fn name(&self) -> String {
        match (self.keys.is_empty(), self.is_item) {
            (true, _) => "the top level".to_owned(),
            (false, true) => format!("an item of {}", code(self.keys.join("."))),
            (false, false) => code(self.keys.join(".")),
        }
    }

    fn violation<'s>(&self, kind: ViolationKind, message: String) -> Violation<'s, 'n> {
        let (keys, choices) = (self.keys.clone(), Vec::new());
        Violation { kind, choices, keys, node: self.node, span: self.span, message }
    }

    fn explain<'s>(&self, error: &Error, key: Option<&'s Key>) -> Vec<Violation<'s, 'n>> {
        let name = self.name();
        match error {
            Error::AdditionalProperties { unexpected }
            | Error::UnevaluatedProperties { unexpected } => {
                let unexpected: FxHashSet<&str> = unexpected.iter().map(String::as_str).collect();
                let entries =
                    self.node.entries().iter().filter(|it| unexpected.contains(it.name()));
                let unknown = entries.map(|entry| {
                    let message = format!("{} is not a key of {name}", code(entry.name()));
                    let choices = key.into_iter().flat_map(Key::names).collect();
                    let violation = self.violation(ViolationKind::UnknownKey, message);
                    Violation { node: &entry.key, span: entry.key.span, choices, ..violation }
                });
                unknown.collect()
            }
            Error::Required { property } => {
                let key = property.as_str().unwrap_or_default();
                let message = format!("{name} has no {}", code(key));
                let violation = self.violation(ViolationKind::MissingKey(key.into()), message);
                vec![Violation { span: self.key_span, ..violation }]
            }
            Error::Enum { options } => vec![self.not_among(each(options), key)],
            Error::Constant { expected_value } => {
                vec![self.not_among(&[Json::clone(expected_value)], key)]
            }
            _ => {
                let unworded =
                    || format!("{name} does not meet the schema's `{}`", error.keyword());
                let message = self.wrong_value(error, key).unwrap_or_else(unworded);
                vec![self.violation(ViolationKind::WrongValue, message)]
            }
        }
    }

    fn not_among<'s>(&self, options: &[Json], key: Option<&'s Key>) -> Violation<'s, 'n> {
        let mut choices = key.map(Key::allowed).unwrap_or_default();
        choices.retain(|value| options.iter().any(|it| it == value));
        let shown = options.iter().filter(|it| !it.is_null() || options.len() == 1);
        let shown = shown.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        let message = self.must_be(&prose::one_of(shown));
        Violation { choices, ..self.violation(ViolationKind::WrongValue, message) }
    }

    fn wrong_value(&self, error: &Error, key: Option<&Key>) -> Option<String> {
        Some(match error {
            Error::Type { .. } if self.is_item => {
                self.must_be(&expected_type(key?.item.as_ref()?)?)
            }
            Error::Type { .. } => self.must_be(&expected_type(key?)?),
            Error::Minimum { limit } => self.must_be(&format!("at least {limit}")),
            Error::Maximum { limit } => self.must_be(&format!("at most {limit}")),
            Error::ExclusiveMinimum { limit } => self.must_be(&format!("above {limit}")),
            Error::ExclusiveMaximum { limit } => self.must_be(&format!("below {limit}")),
            Error::Pattern { pattern } => self.must_be(&format!("a match for {}", code(pattern))),
            Error::MinLength { limit }
            | Error::MinItems { limit }
            | Error::MinProperties { limit } => self.must_have("at least", *limit),
            Error::MaxLength { limit }
            | Error::MaxItems { limit }
            | Error::MaxProperties { limit } => self.must_have("at most", *limit),
            _ => return None,
        })
    }

    fn must_be(&self, expected: &str) -> String {
        let found = self.node.as_text().map_or(self.node.describe().to_owned(), code);
        format!("{} must be {expected}, but is {found}", self.name())
    }

    fn must_have(&self, bound: &str, limit: u64) -> String {
        let (found, noun) = match self.node.as_text() {
            Some(text) => (text.chars().count(), "character"),
            None if self.node.is_list() => (self.node.items().len(), "item"),
            None => (self.node.entries().len(), "key"),
        };
        format!(
            "{} must have {bound} {}, but has {found}",
            self.name(),
            prose::count(limit as usize, noun)
        )
    }
}

/// A schema words this itself with `x-expected` where its types would not say enough.
fn expected_type(key: &Key) -> Option<String> {
    if let Some(Json::String(worded)) = key.keywords.get("x-expected") {
        return Some(worded.clone());
    }
    let is_any_scalar = ["string", "number", "boolean"].iter().all(|it| key.takes(it));
    let words = key.types.iter().unique().filter_map(|name| match name.as_str() {
        "string" => Some("text"),
        "array" => Some("a list"),
        "object" => Some("a mapping"),
        "integer" => Some("a whole number"),
        "number" if !is_any_scalar => Some("a number"),
        "boolean" if !is_any_scalar => Some("`true` or `false`"),
        _ => None,
    });
    Some(prose::series(words.map(str::to_owned), "or")).filter(|it| !it.is_empty())
}
