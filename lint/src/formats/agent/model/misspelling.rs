//! Keys that are almost one that the host reads.

use super::{AgentFile, CLAUDE_CODE, SpecKind, is_known_tool, models};
use crate::engine::Spec;
use crate::near;
use crate::prose::code;
use crate::schema::{self, Threshold};
use crate::syntax::Entry;
use crate::text::is_slug;

impl Spec<'_, AgentFile> {
    /// The key under which `entry` would take effect, if that would change anything.
    pub(crate) fn meant_key(self, entry: &Entry) -> Option<&'static str> {
        if self.kind.field(entry.name()).is_some() || entry.value.is_null() {
            return None;
        }
        let (key, known) = (near::squashed(entry.name()), self.kind.schema().keys.iter());
        let is_tool_list = || {
            let words = self.list(entry.name()).map(|list| list.words).unwrap_or_default();
            !words.is_empty() && words.iter().all(|word| is_known_tool(word, &self.file.settings))
        };
        let meant = match (self.kind, key.as_str()) {
            (SpecKind::Agent, "allowedtools") => "tools",
            (SpecKind::Skill | SpecKind::Command, "tools") if is_tool_list() => "allowed-tools",
            _ => schema::meant_key(entry.name(), known.clone(), Threshold::TypoInLongKey).or_else(
                || {
                    let short = schema::meant_key(entry.name(), known, Threshold::NearMiss)?;
                    self.is_value_for(entry, short).then_some(short)
                },
            )?,
        };
        let matters = !matches!(meant, "model_tier" | "tier")
            && self.entry(meant).is_none()
            && !self.kind.field(meant)?.is_default(&entry.value);
        matters.then_some(meant)
    }

    /// Whether the value of `entry` plainly belongs under `key`. A short key is one typo from many
    /// words that authors use for their own ends, so the key alone proves nothing.
    fn is_value_for(self, entry: &Entry, key: &str) -> bool {
        let text = entry.value.as_str();
        match key {
            "tools" | "hooks" => self.would_work_as(entry, key),
            "model" => text.is_some_and(|it| CLAUDE_CODE.family_in(it).is_some()),
            "name" => text.is_some_and(is_slug),
            "skills" => self.list(entry.name()).is_some_and(|list| {
                let items = entry.value.one_or_many().len();
                list.words.len() == items && list.words.iter().all(|it| is_slug(it.text))
            }),
            "agent" => text.is_some() && self.entry("context").is_some(),
            "paths" => text.is_some_and(|it| it.contains('*')),
            _ => self.kind.field(key).is_some_and(|field| field.words().any(|it| Some(it) == text)),
        }
    }

    /// Whether the value of `entry` would work under `key`. While the key is ignored, a bad value does
    /// no harm; under the right one it can stop the agent.
    pub(crate) fn would_work_as(self, entry: &Entry, key: &str) -> bool {
        let (value, settings) = (&entry.value, &self.file.settings);
        match key {
            "hooks" => value.is_map(),
            "tools" => self.list(entry.name()).is_some_and(|list| {
                list.words.iter().any(|word| is_known_tool(word, settings))
                    || value.is_list() && value.items().is_empty()
            }),
            "model" => {
                models::doubt(self.file.text(), value, self.kind, settings, self.role.has_gateway)
                    .is_none()
            }
            _ => self.kind.field(key).is_some_and(|field| {
                !field.refuses(value)
                    || value.as_text().and_then(|it| field.near_miss(it)).is_some()
            }),
        }
    }

    /// The advice for a `key` that seems to be missing, but was only mistyped.
    pub(crate) fn advice_on_missing(self, key: &str) -> Option<String> {
        if self.entry(key).is_some() {
            return None;
        }
        let misspelled = self.entries().find(|entry| self.meant_key(entry) == Some(key));
        let renaming =
            misspelled.map(|entry| format!("rename {} to {}", code(entry.name()), code(key)));
        renaming.or_else(|| self.advice_on_colons().map(str::to_owned))
    }
}
