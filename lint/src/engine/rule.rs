//! What a rule says of itself. Its check stands beside it, in the same file.

use std::fmt;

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
        self.id.split_once('/').map_or(self.id, |(group, _)| group)
    }

    /// `error`, `warning`, `info` or `off`
    pub fn default_level(&self) -> String {
        self.severity.map_or("off".to_owned(), |severity| severity.to_string())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id)
    }
}
