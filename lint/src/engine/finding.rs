//! What rules produce: findings and their fixes, placed by spans.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{AnyRule, Document};
use crate::files::{FilePath, Place};
use crate::prose::code;
use crate::syntax::edit::Edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A safe fix can be applied unread, by a commit hook, on any machine. So it never
/// - changes a name that could be defined where we cannot see;
/// - grants a tool or permission, or wakes a command, a server, or a spec or sample that was off;
/// - deletes a comment, or makes a command out of prose;
/// - edits a suppression or a value that an alias repeats. The workspace sees to this for all rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    Safe,
    Unsafe,
}

impl Safety {
    pub fn safe_if(is_safe: bool) -> Self {
        if is_safe { Self::Safe } else { Self::Unsafe }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    pub path: FilePath,
    pub edits: Vec<Edit>,
}

impl Fix {
    /// An unsafe fix that edits `file`, which need not be the file of the finding.
    pub fn new(
        title: impl Into<String>,
        file: &Document,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        let edits = edits.into_iter().collect();
        Self { title: title.into(), safety: Safety::Unsafe, path: file.path.clone(), edits }
    }

    /// The same, for `edits` that put `word` in the place of another.
    pub fn writing(
        word: impl AsRef<str>,
        file: &Document,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self::new(format!("Write {}", code(word)), file, edits)
    }

    pub fn safety(self, safety: Safety) -> Self {
        Self { safety, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: AnyRule,
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// Replaces the rule's default; a level set in the configuration replaces both.
    pub severity: Option<Severity>,
    /// No level raises it above this.
    pub ceiling: Option<Severity>,
    /// Stands for the underlined text in the fingerprint.
    pub subject: Option<String>,
    /// The defects that it sums up, if it can stand for several.
    pub parts: Vec<String>,
    pub related: Vec<(Place, String)>,
    /// Best first.
    pub fixes: Vec<Fix>,
}

impl Finding {
    /// Its severity before any setting.
    pub(crate) fn own_severity(&self) -> Severity {
        self.severity.or(self.rule.severity()).unwrap_or(Severity::Warning)
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = Some(severity);
        self
    }

    pub fn at_most(&mut self, severity: Severity) -> &mut Self {
        self.ceiling = Some(severity);
        self
    }

    /// Says what the finding is about, where the underlined text (a key, a fence, line 1) would not
    /// tell it from others of its rule in the file, or would change while the defect stays.
    pub fn subject(&mut self, subject: impl Into<String>) -> &mut Self {
        self.subject = Some(subject.into());
        self
    }

    /// Names each defect that the finding sums up, so that one more makes an old finding new.
    /// Baselines store hashes of these names.
    pub fn parts(&mut self, parts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        self.parts.extend(parts.into_iter().map(|it| it.as_ref().to_owned()));
        self
    }

    pub fn related(&mut self, place: Place, message: impl Into<String>) -> &mut Self {
        self.related.reserve_exact(1);
        self.related.push((place, message.into()));
        self
    }

    /// Offers `fix`, unless it is `None` or has no edits.
    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        if let Some(fix) = fix.into().filter(|fix| !fix.edits.is_empty()) {
            self.fixes.reserve_exact(1);
            self.fixes.push(fix);
        }
        self
    }
}

/// Collects the findings of one rule.
pub struct Report<'a> {
    pub(super) rule: AnyRule,
    pub(super) findings: &'a mut Vec<Finding>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(rule: impl Into<AnyRule>, findings: &'a mut Vec<Finding>) -> Self {
        Self { rule: rule.into(), findings }
    }

    pub fn add(&mut self, place: Place, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(Finding {
            rule: self.rule.clone(),
            place,
            message: message.into(),
            help: None,
            severity: None,
            ceiling: None,
            subject: None,
            parts: Vec::new(),
            related: Vec::new(),
            fixes: Vec::new(),
        })
    }
}
