//! A finding as users see it: with its final severity, lines and columns, and a fingerprint.

use std::cmp::Reverse;
use std::fmt;
use std::num::ParseIntError;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::engine::{AnyRule, Safety, Severity};
use crate::files::{FilePath, Position};
use crate::span::Span;
use crate::{limits, prose};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: AnyRule,
    pub severity: Severity,
    pub location: Location,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<Related>,
    /// Best first.
    pub fixes: Vec<Patch>,
    /// Tells the finding from the others of its file, wherever its line moves and whatever the
    /// file is called.
    pub identity: Fingerprint,
    /// The defects that it sums up, sorted.
    pub parts: Vec<Fingerprint>,
}

impl Diagnostic {
    /// Tells the finding from every other of its project.
    pub fn fingerprint(&self) -> Fingerprint {
        self.identity.in_file(&self.location.path)
    }

    pub fn keep_fixes_in_its_file(&mut self) {
        self.fixes
            .retain(|fix| fix.edits.iter().all(|edit| edit.location.path == self.location.path));
    }

    /// The best fix that is at least as safe as `allowed`.
    pub fn fix(&self, allowed: Safety) -> Option<&Patch> {
        self.fixes.iter().find(|fix| fix.safety <= allowed)
    }

    /// Cuts `list`, which is sorted by path, to the most severe [`limits::FINDINGS`] of each file.
    /// It comes last, so that suppressions, baselines and fixes have seen every finding.
    pub fn cut_to_limit(list: &mut Vec<Self>) -> Vec<Omitted> {
        let (mut omitted, mut is_kept) = (Vec::new(), Vec::new());
        for file in list.chunk_by(|a, b| a.location.path == b.location.path) {
            let start = is_kept.len();
            is_kept.resize(start + file.len(), true);
            if file.len() > limits::FINDINGS {
                let ranked = (0..file.len()).sorted_by_key(|at| Reverse(file[*at].severity));
                ranked.skip(limits::FINDINGS).for_each(|at| is_kept[start + at] = false);
                let (path, count) = (file[0].location.path.clone(), file.len() - limits::FINDINGS);
                omitted.push(Omitted { path, count });
            }
        }
        let mut is_kept = is_kept.into_iter();
        list.retain(|_| is_kept.next() == Some(true));
        omitted
    }
}

/// The findings of a file that are past the limit.
pub struct Omitted {
    pub path: FilePath,
    pub count: usize,
}

impl fmt::Display for Omitted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (more, limit) = (prose::count(self.count, "more finding"), limits::FINDINGS);
        write!(formatter, "{more}, past the limit of {limit} that are listed for one file")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: FilePath,
    pub span: Span,
    pub range: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

/// A fix, ready to apply to the file as it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub title: String,
    pub safety: Safety,
    /// All in one file, in order, and not overlapping.
    pub edits: Vec<Replacement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub location: Location,
    /// With the file's own line breaks.
    pub text: String,
    pub(super) stacks: bool,
}

impl Replacement {
    /// `stored`, the text of a file, with `edits` applied. They are in order and do not overlap.
    pub fn apply<'a>(stored: &str, edits: impl IntoIterator<Item = &'a Self>) -> String {
        let (mut result, mut copied) = (String::with_capacity(stored.len()), 0);
        for edit in edits {
            result += &stored[copied..edit.location.range.start.offset];
            result += &edit.text;
            copied = edit.location.range.end.offset;
        }
        result + &stored[copied..]
    }
}

/// Baselines store these, so how one is computed never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub(super) fn of(parts: &[&str]) -> Self {
        Self(XxHash3_64::oneshot(parts.join("\0").as_bytes()))
    }

    pub fn in_file(self, path: &str) -> Self {
        Self::of(&[&self.to_string(), path])
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&digits, 16).map(Self)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
