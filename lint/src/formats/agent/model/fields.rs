//! Claude Code's frontmatter keys for each kind of file, from `schemas/`.

use serde_json::Value as Json;

use super::SpecKind;
use crate::near;
use crate::prose::{self, code};
use crate::schema::{Key, Schema};
use crate::syntax::Node;

static AGENT: Schema = Schema::embedded(include_str!("../../../../../schemas/agent.json"));
static SKILL: Schema = Schema::embedded(include_str!("../../../../../schemas/skill.json"));

impl SpecKind {
    pub fn schema(self) -> &'static Key {
        if self == Self::Agent { AGENT.root() } else { SKILL.root() }
    }

    pub fn field(self, key: &str) -> Option<&'static Key> {
        self.schema().keys.iter().find(|field| field.name == key)
    }

    /// The keys that hold tools: the one that grants, then the one that takes away.
    pub(crate) fn tool_keys(self) -> [&'static str; 2] {
        match self {
            Self::Agent => ["tools", "disallowedTools"],
            Self::Skill | Self::Command | Self::Rule => ["allowed-tools", "disallowed-tools"],
        }
    }
}

/// How Claude Code reads a key's value.
impl Key {
    /// The words that it takes; for a boolean, `true` and `false`.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let flags: &[&str] = if self.takes("boolean") { &["true", "false"] } else { &[] };
        self.values.iter().map(|it| it.name.as_str()).chain(flags.iter().copied())
    }

    /// Set if it takes a whole number.
    pub(crate) fn least_integer(&self) -> Option<i64> {
        let least = || self.keyword("minimum").and_then(Json::as_i64).unwrap_or(i64::MIN);
        self.takes("integer").then(least)
    }

    /// What it takes, in words.
    pub(crate) fn expected(&self) -> String {
        let mut kinds: Vec<String> = self.words().map(code).collect();
        kinds.extend(self.has("x-hex-colour").then(|| code("\"#RRGGBB\"")));
        for name in &self.types {
            kinds.push(match (name.as_str(), self.least_integer()) {
                ("integer", Some(i64::MIN)) => "a whole number".to_owned(),
                ("integer", Some(least)) => format!("a whole number from {least}"),
                ("number", _) => "a number".to_owned(),
                ("string", _) => "text".to_owned(),
                ("array", _) => "a list".to_owned(),
                ("object", _) => "a mapping".to_owned(),
                _ => continue,
            });
        }
        prose::series(kinds, "or")
    }

    /// Whether it is an enum, boolean or number that `value` does not fit.
    pub(crate) fn refuses(&self, value: &Node) -> bool {
        if self.words().next().is_none() && self.least_integer().is_none() {
            return false;
        }
        let Some(text) = value.as_text().map(str::trim) else { return !value.is_null() };
        let is_word =
            |word: &str| word == text || self.has("x-any-case") && word.eq_ignore_ascii_case(text);
        let number = value.as_integer().or_else(|| text.parse().ok());
        !(self.words().any(is_word)
            || self.boolean(value).is_some()
            || number.zip(self.least_integer()).is_some_and(|(number, least)| number >= least))
    }

    /// The one word of this field that `text` is a near miss of.
    pub(crate) fn near_miss(&self, text: &str) -> Option<&str> {
        let text = if self.has("x-any-case") || self.has("x-yes-or-no") {
            &text.to_lowercase()
        } else {
            text
        };
        near::near_miss(text, self.words())
    }

    /// What Claude Code makes of `value`, if this is a boolean.
    pub fn boolean(&self, value: &Node) -> Option<bool> {
        if !self.has("x-yes-or-no") {
            return value
                .as_bool()
                .or_else(|| value.as_str()?.parse().ok())
                .filter(|_| self.takes("boolean"));
        }
        match value.as_text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether leaving the key out would do the same as `value`.
    pub(crate) fn is_default(&self, value: &Node) -> bool {
        match self.keyword("default") {
            Some(Json::Bool(default)) => self.boolean(value) == Some(*default),
            Some(Json::String(default)) => value.as_str() == Some(default),
            _ => false,
        }
    }
}
