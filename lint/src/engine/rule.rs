//! What a rule says of itself. Its check stands beside it, in the same file.

use std::fmt;
use std::sync::Arc;

use super::Severity;

pub struct Rule {
    /// `group/name`
    pub id: &'static str,
    /// `None` for a rule that is off by default.
    pub severity: Option<Severity>,
    pub fixes: Fixes,
    /// What it finds: one sentence of Markdown.
    pub summary: &'static str,
    /// What goes wrong at run time, and what the fix does.
    pub why: &'static str,
    /// When it does not fire.
    pub(crate) silent: &'static str,
    /// A project in which it fires: files, each after a `-- path --` line.
    pub bad: &'static str,
    /// The files to replace or add so that it no longer does. A file with no text is deleted.
    pub good: &'static str,
}

/// The fixes that a rule may offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fixes {
    None,
    Safe,
    Unsafe,
    /// Safe in some cases and unsafe in others.
    Mixed,
}

impl fmt::Display for Fixes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

impl Rule {
    pub fn group(&self) -> &'static str {
        group_of(self.id)
    }
}

/// A rule that is known only at run time. It is freed with the settings that declare it.
pub struct DeclaredRule {
    pub id: String,
    pub severity: Option<Severity>,
    pub fixes: Fixes,
    /// As those of a [`Rule`], with the project's own words escaped.
    pub summary: String,
    pub why: String,
    /// Markdown that shows how it is declared.
    pub declaration: String,
}

/// Rules are equal if their ids are.
#[derive(Clone)]
pub enum AnyRule {
    BuiltIn(&'static Rule),
    Declared(Arc<DeclaredRule>),
}

impl AnyRule {
    pub fn id(&self) -> &str {
        match self {
            Self::BuiltIn(rule) => rule.id,
            Self::Declared(rule) => &rule.id,
        }
    }

    pub fn group(&self) -> &str {
        group_of(self.id())
    }

    pub fn severity(&self) -> Option<Severity> {
        match self {
            Self::BuiltIn(rule) => rule.severity,
            Self::Declared(rule) => rule.severity,
        }
    }

    pub fn fixes(&self) -> Fixes {
        match self {
            Self::BuiltIn(rule) => rule.fixes,
            Self::Declared(rule) => rule.fixes,
        }
    }

    pub fn summary(&self) -> &str {
        match self {
            Self::BuiltIn(rule) => rule.summary,
            Self::Declared(rule) => &rule.summary,
        }
    }

    pub fn why(&self) -> &str {
        match self {
            Self::BuiltIn(rule) => rule.why,
            Self::Declared(rule) => &rule.why,
        }
    }

    /// `error`, `warning`, `info` or `off`
    pub fn default_level(&self) -> String {
        self.severity().map_or("off".to_owned(), |severity| severity.to_string())
    }
}

fn group_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(group, _)| group)
}

impl From<&'static Rule> for AnyRule {
    fn from(rule: &'static Rule) -> Self {
        Self::BuiltIn(rule)
    }
}

impl PartialEq for AnyRule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl PartialEq<&Rule> for AnyRule {
    fn eq(&self, other: &&Rule) -> bool {
        self.id() == other.id
    }
}

impl fmt::Debug for AnyRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id())
    }
}
