//! Saying what is wrong with a configuration file.

use super::{Mistake, SCHEMA};
use crate::span::Span;
use crate::syntax;
use crate::text::is_slug;

impl Mistake {
    /// Uses the schema's account of `error` if it has one, which knows the nearest valid name.
    pub(super) fn explain(text: &str, error: &toml::de::Error) -> Self {
        let usual = || Self::new(error.span().unwrap_or_default().into(), error.message());
        Self::by_schema(text).unwrap_or_else(usual).advised(text)
    }

    pub(super) fn advised(self, text: &str) -> Self {
        Self { help: toml_advice(text, self.span).or(self.help), ..self }
    }

    fn by_schema(text: &str) -> Option<Self> {
        let root = syntax::toml::parse(text).ok()?;
        let violation = SCHEMA.violations(text, &root).into_iter().min_by_key(|it| it.span)?;
        let mistake = Self::new(violation.span, violation.message);
        Some(match violation.node.as_str() {
            Some(name) => mistake.nearest(name, violation.choices),
            None => mistake,
        })
    }
}

/// Help with the typos that TOML invites: a bare rule id, a setting appended to a table, and a
/// regex between double quotes.
fn toml_advice(text: &str, at: Span) -> Option<String> {
    let line = Span::line_at(text, at.start);
    let key = text[line].split_once('=')?.0.trim();
    let is_in_table = text[..line.start].lines().any(|it| it.starts_with('['));
    if key.split_once('/').is_some_and(|(group, name)| is_slug(group) && is_slug(name)) {
        Some(format!("put the rule id in quotes: `\"{key}\"`"))
    } else if is_in_table && ["exclude", "fail-on", "baseline", "packs"].contains(&key) {
        Some(format!("move `{key}` above the first table"))
    } else if text[line].contains('"') && text[line.start..at.start].ends_with('\\') {
        Some("between single quotes, a `\\` needs no escape".to_owned())
    } else {
        None
    }
}
