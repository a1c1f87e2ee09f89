//! Saying what is wrong with a configuration file.

use super::SCHEMA;
use crate::near;
use crate::prose::code;
use crate::secret::Secrets;
use crate::span::Span;
use crate::syntax;
use crate::text::is_slug;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    /// Uses the schema's account of `error` if it has one, which knows the nearest valid name.
    pub(super) fn explain(text: &str, error: &toml::de::Error) -> Self {
        let mistake = Self::by_schema(text).unwrap_or_else(|| Self {
            span: error.span().unwrap_or_default().into(),
            message: error.message().to_owned(),
            help: None,
        });
        let message = Secrets::of(text).masked(&mistake.message);
        Self { message, help: toml_advice(text, mistake.span).or(mistake.help), ..mistake }
    }

    fn by_schema(text: &str) -> Option<Self> {
        let root = syntax::toml::parse(text).ok()?;
        let violation = SCHEMA.violations(text, &root).into_iter().min_by_key(|it| it.span)?;
        let nearest =
            violation.node.as_str().and_then(|name| near::nearest(name, violation.choices));
        let help = nearest.map(|name| format!("the nearest valid name is {}", code(name)));
        Some(Self { span: violation.span, message: violation.message, help })
    }
}

/// Help with the two slips that TOML invites: a bare rule id, and a setting appended to a table.
fn toml_advice(text: &str, at: Span) -> Option<String> {
    let line = Span::line_at(text, at.start);
    let key = text[line].split_once('=')?.0.trim();
    let is_in_table = text[..line.start].lines().any(|it| it.starts_with('['));
    if key.split_once('/').is_some_and(|(group, name)| is_slug(group) && is_slug(name)) {
        Some(format!("put the rule id in quotes: `\"{key}\"`"))
    } else if is_in_table && ["exclude", "fail-on", "baseline"].contains(&key) {
        Some(format!("move `{key}` above the first table"))
    } else {
        None
    }
}
