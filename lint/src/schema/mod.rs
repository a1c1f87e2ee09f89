//! The JSON Schemas in `schemas/`: keys, enums and descriptions for editors, and validation in
//! plain words at exact spans. The only module that names the validator crate.

pub(crate) mod yaml_cursor;

use std::sync::OnceLock;

use itertools::Itertools;
use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value as Json;

use super::syntax::Node;
use crate::prose::{self, code};
use crate::span::Span;

/// Parsed and compiled on first use, so a run pays only for the formats it meets.
pub struct Schema {
    text: &'static str,
    json: OnceLock<Json>,
    validator: OnceLock<Validator>,
}

/// A part of a schema, with `$ref`, `items`, `allOf`, `anyOf` and `if` branches seen through.
#[derive(Clone, Copy)]
pub struct Shape {
    root: &'static Json,
    json: &'static Json,
}

#[derive(Debug)]
pub struct Violation<'n> {
    pub kind: ViolationKind,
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
    UnknownKey {
        known: Vec<&'static str>,
    },
    MissingKey(String),
    NotInEnum {
        allowed: Vec<&'static str>,
    },
    /// The type is wrong, or the value is out of range.
    WrongValue,
}

impl Schema {
    pub const fn new(text: &'static str) -> Self {
        Self { text, json: OnceLock::new(), validator: OnceLock::new() }
    }

    pub fn shape(&'static self) -> Shape {
        let json =
            self.json.get_or_init(|| serde_json::from_str(self.text).expect("schemas are JSON"));
        Shape { root: json, json }
    }

    /// Every way in which `root`, parsed from `text`, breaks the schema: one for each cause.
    pub fn violations<'n>(&'static self, text: &str, root: &'n Node) -> Vec<Violation<'n>> {
        let validator = self.validator.get_or_init(|| {
            jsonschema::draft7::new(self.shape().json).expect("schemas are valid draft 7")
        });
        let instance = root.to_json();
        if validator.is_valid(&instance) {
            return Vec::new();
        }
        let errors = validator.iter_errors(&instance);
        let violations = errors.flat_map(|error| explain(&error, self.shape(), text, root));
        violations.unique_by(|it| (it.span, it.message.clone())).collect()
    }
}

impl Shape {
    /// The shape of the value under `key`, or of that key in a list's items.
    pub fn get(self, key: &str) -> Option<Self> {
        let named = self.keys().find(|(name, _)| *name == key).map(|(_, shape)| shape);
        named.or_else(|| {
            Some(self.at(self.keyword("additionalProperties").filter(|it| it.is_object())?))
        })
    }

    pub(crate) fn descend<'k>(self, keys: impl IntoIterator<Item = &'k str>) -> Option<Self> {
        keys.into_iter().try_fold(self, Self::get)
    }

    pub fn keys(self) -> impl Iterator<Item = (&'static str, Self)> {
        let maps = self.branches().into_iter().filter_map(|it| it.get("properties")?.as_object());
        let keys = maps.flatten().map(move |(name, json)| (name.as_str(), self.at(json)));
        keys.unique_by(|(name, _)| *name)
    }

    /// The strings that `enum` or `const` allow.
    pub fn allowed(self) -> Vec<&'static str> {
        let values = self.branches().into_iter().flat_map(|branch| {
            let listed = branch.get("enum").and_then(Json::as_array).into_iter().flatten();
            listed.chain(branch.get("const"))
        });
        values.filter_map(Json::as_str).unique().collect()
    }

    /// The names of the JSON types that the value itself may have.
    pub fn types(self) -> Vec<&'static str> {
        let types = self.branches_through(false).into_iter().filter_map(|it| it.get("type"));
        types.flat_map(one_or_many).filter_map(Json::as_str).unique().collect()
    }

    pub fn description(self) -> Option<&'static str> {
        self.keyword("description")?.as_str()
    }

    /// The value of any keyword, such as `default` or an `x-` extension.
    pub(crate) fn keyword(self, name: &str) -> Option<&'static Json> {
        self.branches().into_iter().find_map(|branch| branch.get(name))
    }

    /// The strings in the list under `keyword`.
    pub(crate) fn strings(self, keyword: &str) -> Vec<&'static str> {
        let list = self.keyword(keyword).and_then(|it| it.as_array());
        list.into_iter().flatten().filter_map(|it| it.as_str()).collect()
    }

    fn at(self, json: &'static Json) -> Self {
        Self { json, ..self }
    }

    fn branches(self) -> Vec<&'static Json> {
        self.branches_through(true)
    }

    fn branches_through(self, items: bool) -> Vec<&'static Json> {
        let mut branches = vec![self.json];
        let mut next = 0;
        while let Some(&branch) = branches.get(next) {
            for (keyword, value) in branch.as_object().into_iter().flatten() {
                match keyword.as_str() {
                    "$ref" => {
                        branches.extend(value.as_str().and_then(|it| self.root.pointer(&it[1..])))
                    }
                    "allOf" | "anyOf" | "oneOf" | "then" | "else" => {
                        branches.extend(one_or_many(value))
                    }
                    "items" if items => branches.push(value),
                    _ => {}
                }
            }
            next += 1;
        }
        branches
    }
}

fn one_or_many(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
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
    fn find(error: &ValidationError<'_>, text: &str, root: &'n Node) -> Option<Self> {
        let top = Span::line_at(text, root.span.start).trimmed(text);
        let mut it =
            Self { keys: Vec::new(), node: root, key_span: top, span: top, is_item: false };
        for segment in error.instance_path().segments().map(|segment| segment.to_string()) {
            it.is_item = it.node.is_list();
            if it.is_item {
                it.node = it.node.items().get(segment.parse::<usize>().ok()?)?;
                it.span = it.node.span;
                it.key_span = it.node.entries().first().map_or(it.span, |first| first.key.span);
            } else {
                let entry = it.node.entry(&segment)?;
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

    fn violation(&self, kind: ViolationKind, span: Span, message: String) -> Violation<'n> {
        Violation { kind, keys: self.keys.clone(), node: self.node, span, message }
    }
}

fn explain<'n>(
    error: &ValidationError<'_>,
    root_shape: Shape,
    text: &str,
    root: &'n Node,
) -> Vec<Violation<'n>> {
    let Some(subject) = Subject::find(error, text, root) else { return Vec::new() };
    let shape = root_shape.descend(subject.keys.iter().copied());
    let name = subject.name();
    let found = subject.node.as_text().map_or(subject.node.describe().to_owned(), code);
    let (kind, expected) = match error.kind() {
        ValidationErrorKind::AdditionalProperties { unexpected } => {
            let known = shape.into_iter().flat_map(Shape::keys).map(|(key, _)| key).collect_vec();
            let unexpected: rustc_hash::FxHashSet<&str> =
                unexpected.iter().map(String::as_str).collect();
            let entries = subject.node.entries().iter().filter(|it| unexpected.contains(it.name()));
            let unknown = entries.map(|entry| {
                let message = format!("{} is not a key of {name}", code(entry.name()));
                let kind = ViolationKind::UnknownKey { known: known.clone() };
                Violation { node: &entry.key, ..subject.violation(kind, entry.key.span, message) }
            });
            return unknown.collect();
        }
        ValidationErrorKind::Required { property } => {
            let key = property.as_str().unwrap_or_default();
            let message = format!("{name} has no {}", code(key));
            return vec![subject.violation(
                ViolationKind::MissingKey(key.into()),
                subject.key_span,
                message,
            )];
        }
        ValidationErrorKind::Enum { options } => {
            let offered = |value: &&str| one_or_many(options).iter().any(|it| it == value);
            let allowed = shape.iter().flat_map(|it| it.allowed()).filter(offered).collect_vec();
            let expected = prose::one_of(&allowed);
            (ViolationKind::NotInEnum { allowed }, expected)
        }
        ValidationErrorKind::Minimum { limit } => {
            (ViolationKind::WrongValue, format!("at least {limit}"))
        }
        ValidationErrorKind::Maximum { limit } => {
            (ViolationKind::WrongValue, format!("at most {limit}"))
        }
        _ => (ViolationKind::WrongValue, expected_type(shape, subject.is_item)),
    };
    vec![subject.violation(
        kind,
        subject.span,
        format!("{name} must be {expected}, but is {found}"),
    )]
}

/// A schema words this itself with `x-expected` where its types would not say enough.
fn expected_type(shape: Option<Shape>, is_item: bool) -> String {
    let shape =
        shape.map(|it| it.keyword("items").filter(|_| is_item).map_or(it, |items| it.at(items)));
    let own_branches = shape.iter().flat_map(|it| it.branches_through(false));
    if let Some(worded) = own_branches.filter_map(|it| it.get("x-expected")?.as_str()).next() {
        return worded.to_owned();
    }
    let types = shape.map(Shape::types).unwrap_or_default();
    let is_any_scalar = ["string", "number", "boolean"].iter().all(|it| types.contains(it));
    let words = types.iter().filter_map(|name| match *name {
        "string" => Some("text"),
        "array" => Some("a list"),
        "object" => Some("a mapping"),
        "integer" => Some("a whole number"),
        "number" if !is_any_scalar => Some("a number"),
        "boolean" if !is_any_scalar => Some("`true` or `false`"),
        _ => None,
    });
    prose::series(words.map(str::to_owned), "or")
}
