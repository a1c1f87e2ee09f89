//! The frontmatter keys of each kind of file, from `schemas/`.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::SpecKind;
use crate::near;
use crate::schema::{Schema, Shape};
use crate::syntax::Node;

static AGENT: Schema = Schema::new(include_str!("../../../../../schemas/agent.json"));
static SKILL: Schema = Schema::new(include_str!("../../../../../schemas/skill.json"));

/// What the rules ask of one key, read from its schema once.
pub struct Field {
    pub key: &'static str,
    /// See [`near::squashed`].
    pub squashed: String,
    /// The words that it takes; for a boolean, `true` and `false`.
    pub words: Vec<&'static str>,
    /// Set if it takes a whole number.
    pub(crate) least_integer: Option<i64>,
    pub(crate) is_boolean: bool,
    pub(crate) is_portable: bool,
    is_any_case: bool,
    takes_yes_or_no: bool,
    default: Option<&'static Json>,
}

impl SpecKind {
    pub fn shape(self) -> Shape {
        if self == Self::Agent { AGENT.shape() } else { SKILL.shape() }
    }

    pub fn fields(self) -> &'static [Field] {
        static OF_AGENT: LazyLock<Vec<Field>> = LazyLock::new(|| Field::all(SpecKind::Agent));
        static OF_SKILL: LazyLock<Vec<Field>> = LazyLock::new(|| Field::all(SpecKind::Skill));
        if self == Self::Agent { &OF_AGENT } else { &OF_SKILL }
    }

    pub fn field(self, key: &str) -> Option<&'static Field> {
        self.fields().iter().find(|field| field.key == key)
    }

    /// The keys that hold tools: the one that grants, then the one that takes away.
    pub(crate) fn tool_keys(self) -> [&'static str; 2] {
        match self {
            Self::Agent => ["tools", "disallowedTools"],
            Self::Skill | Self::Command => ["allowed-tools", "disallowed-tools"],
        }
    }
}

impl Field {
    fn all(kind: SpecKind) -> Vec<Self> {
        kind.shape().keys().map(|(key, shape)| Self::new(key, shape)).collect()
    }

    fn new(key: &'static str, shape: Shape) -> Self {
        let types = shape.types();
        let is_boolean = types.contains(&"boolean");
        let minimum = || shape.keyword("minimum").and_then(Json::as_i64).unwrap_or(i64::MIN);
        Self {
            key,
            squashed: near::squashed(key),
            words: if is_boolean { vec!["true", "false"] } else { shape.allowed() },
            least_integer: types.contains(&"integer").then(minimum),
            is_boolean,
            is_portable: shape.keyword("x-portable").is_some(),
            is_any_case: shape.keyword("x-any-case").is_some(),
            takes_yes_or_no: is_boolean && shape.keyword("x-yes-or-no").is_some(),
            default: shape.keyword("default"),
        }
    }

    /// Whether it is an enum, boolean or number that `value` does not fit.
    pub(crate) fn refuses(&self, value: &Node) -> bool {
        if self.words.is_empty() && self.least_integer.is_none() {
            return false;
        }
        let Some(text) = value.as_text().map(str::trim) else { return !value.is_null() };
        let is_word =
            |word: &&str| *word == text || self.is_any_case && word.eq_ignore_ascii_case(text);
        let number = value.as_integer().or_else(|| text.parse().ok());
        !(self.words.iter().any(is_word)
            || self.boolean(value).is_some()
            || number.zip(self.least_integer).is_some_and(|(number, least)| number >= least))
    }

    /// The one word of this field that `text` is a near miss of.
    pub(crate) fn near_miss(&self, text: &str) -> Option<&'static str> {
        let text =
            if self.is_any_case || self.takes_yes_or_no { &text.to_lowercase() } else { text };
        near::near_miss(text, self.words.iter().copied())
    }

    /// What Claude Code makes of `value`, if this is a boolean.
    pub fn boolean(&self, value: &Node) -> Option<bool> {
        if !self.takes_yes_or_no {
            return value
                .as_bool()
                .or_else(|| value.as_str()?.parse().ok())
                .filter(|_| self.is_boolean);
        }
        match value.as_text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether leaving the key out would do the same as `value`.
    pub(crate) fn is_default(&self, value: &Node) -> bool {
        match self.default {
            Some(Json::Bool(default)) => self.boolean(value) == Some(*default),
            Some(Json::String(default)) => value.as_str() == Some(default),
            _ => false,
        }
    }
}
