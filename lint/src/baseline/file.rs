//! The baseline file: see `schemas/baseline.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Covered;
use super::known::{Detail, Known, by_file};
use super::origin::Origin;
use super::sample::Sample;
use crate::engine::Severity;
use crate::files::path;
use crate::workspace::{Diagnostic, Fingerprint};

const VERSION: u64 = 1;
const SAMPLED_LINES: usize = 8;
/// A sample that still fits this well is kept, so that editing a file rarely changes its entries.
const SHARE_WORTH_KEEPING: usize = 75;
/// A file that has less of a sample is another project's file of the same name.
const SHARE_OF_THE_SAME_FILE: usize = 50;

#[derive(Debug)]
pub struct Baseline {
    origin: Origin,
    entries: BTreeSet<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    path: String,
    rule: String,
    fingerprint: Fingerprint,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Fingerprint>,
    #[serde(default)]
    sample: Sample,
}

/// Never quotes the file, which a project's configuration could point anywhere.
#[derive(Debug, thiserror::Error)]
pub enum BadBaseline {
    #[error("it does not exist")]
    Missing,
    #[error("{0}")]
    Unreadable(io::Error),
    #[error("it is not a baseline, or is damaged at line {0}")]
    Malformed(usize),
    #[error("it has version {0}, and this release reads version {VERSION}")]
    Version(u64),
}

impl Baseline {
    /// An empty baseline to be kept in `file`, for the projects in `folder`.
    pub fn new(file: &Path, folder: &Path) -> Self {
        Self { origin: Origin::new(file, folder), entries: BTreeSet::new() }
    }

    pub fn read(file: &Path, folder: &Path) -> Result<Self, BadBaseline> {
        Self::parse(&Self::text(file)?, file, folder)
    }

    pub fn text(file: &Path) -> Result<String, BadBaseline> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => BadBaseline::Missing,
            _ => BadBaseline::Unreadable(error),
        };
        if !fs::metadata(file).map_err(unreadable)?.is_file() {
            return Err(unreadable(io::Error::other("it is not a regular file")));
        }
        fs::read_to_string(file).map_err(unreadable)
    }

    /// The baseline that `text`, the content of `file`, holds.
    pub fn parse(text: &str, file: &Path, folder: &Path) -> Result<Self, BadBaseline> {
        Ok(Self { entries: entries_of(text)?, ..Self::new(file, folder) })
    }

    /// Sorted, with one entry on each line, so that changes to different files merge.
    pub fn to_json(&self) -> String {
        let lines = self.entries.iter().map(|entry| format!("\n    {}", serde_json::json!(entry)));
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.format(","))
    }

    /// What is recorded of the project in `folder`.
    pub fn known(&self, folder: &Path) -> Known {
        let mut prefixes = self.prefixes(folder);
        // A project that has recorded nothing in a shared baseline may be a copy of one that has.
        if self.origin.project.is_some() && prefixes.keys().all(Option::is_none) {
            let prefix = self.origin.prefix(folder);
            prefixes.extend(self.projects().map(|project| (Some(project), prefix.clone())));
        }
        let mut known = Known::default();
        known.prefixes.extend(prefixes.values().cloned());
        for (path, entry) in self.entries_under(prefixes) {
            let record = known.files.entry(path.into()).or_default();
            record.sample.clone_from(&entry.sample);
            let parts = entry.parts.iter().copied().sorted().collect();
            let detail = Detail { severity: entry.severity, parts, contexts: None };
            record.findings.insert(entry.fingerprint, detail);
        }
        known
    }

    /// How many entries the run could have met but did not. `met` is what [`Known::hide`] returned.
    pub fn stale(&self, covered: Covered<'_>, met: &[Fingerprint]) -> usize {
        let met: FxHashSet<_> = met.iter().collect();
        self.entries_checked(covered).filter(|entry| !met.contains(&entry.fingerprint)).count()
    }

    /// Replaces the entries that the run checked with `diagnostics`, and keeps all others.
    /// Returns how many of them no longer applied.
    pub fn record(&mut self, covered: Covered<'_>, diagnostics: &[Diagnostic]) -> usize {
        let met = self.known(covered.folder).hide(covered.workspace, &mut diagnostics.to_vec());
        let dropped = self.stale(covered, &met);
        let mut samples = BTreeMap::new();
        for entry in self.entries_checked(covered).cloned().collect_vec() {
            self.entries.remove(&entry);
            samples.insert(entry.path, entry.sample);
        }
        let prefix = self.origin.prefix(covered.folder);
        for (path, diagnostics) in by_file(diagnostics) {
            let whole = sample_of(covered, path);
            let path = path::join(&prefix, path);
            let kept =
                samples.remove(&path).filter(|it| it.share_in(&whole) >= SHARE_WORTH_KEEPING);
            let sample = kept.unwrap_or_else(|| whole.thinned(SAMPLED_LINES));
            self.entries.extend(diagnostics.iter().map(|it| Entry {
                project: self.origin.project.clone(),
                path: path.clone(),
                rule: it.rule.id().to_owned(),
                fingerprint: it.identity.in_file(&path),
                severity: Some(it.severity),
                parts: it.parts.clone(),
                sample: sample.clone(),
            }));
        }
        // A file that cannot be parsed keeps its entries, and may have been given them again.
        let entries = std::mem::take(&mut self.entries).into_iter().rev();
        let is_same =
            |a: &Entry, b: &Entry| (&a.project, a.fingerprint) == (&b.project, b.fingerprint);
        self.entries = entries.dedup_by(is_same).collect();
        dropped
    }

    fn projects(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|it| it.project.as_deref()).dedup()
    }

    fn prefixes(&self, folder: &Path) -> Prefixes<'_> {
        let named =
            self.projects().filter_map(|it| Some((Some(it), self.origin.prefix_in(it, folder)?)));
        named.chain([(None, self.origin.prefix(folder))]).collect()
    }

    /// Each entry of a folder, with its path from there.
    fn entries_under<'b>(
        &'b self,
        prefixes: Prefixes<'b>,
    ) -> impl Iterator<Item = (&'b str, &'b Entry)> {
        self.entries.iter().filter_map(move |it| {
            Some((path::below(&it.path, prefixes.get(&it.project.as_deref())?)?, it))
        })
    }

    fn entries_checked(&self, covered: Covered<'_>) -> impl Iterator<Item = &Entry> {
        let entries = self.entries_under(self.prefixes(covered.folder));
        let checked = entries.filter(move |(path, entry)| {
            covered.has(path, &entry.rule) && self.is_own(entry, covered, path)
        });
        checked.map(|(_, entry)| entry)
    }

    /// In a shared baseline, only the file itself can show whose an entry is that names no project.
    fn is_own(&self, entry: &Entry, covered: Covered<'_>, path: &str) -> bool {
        if entry.project.is_some() || self.origin.project.is_none() {
            return true;
        }
        !self.origin.is_guest
            && covered.workspace.tree().exists(path)
            && entry.sample.share_in(&sample_of(covered, path)) >= SHARE_OF_THE_SAME_FILE
    }
}

/// What stands before the paths of one folder, by the project that an entry names.
type Prefixes<'b> = BTreeMap<Option<&'b str>, String>;

fn sample_of(covered: Covered<'_>, path: &str) -> Sample {
    Sample::of(covered.workspace.source(path).unwrap_or_default().text())
}

fn entries_of(text: &str) -> Result<BTreeSet<Entry>, BadBaseline> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Body {
        findings: BTreeSet<Entry>,
    }
    let text = text.trim_start_matches('\u{feff}');
    let malformed = |error: serde_json::Error| BadBaseline::Malformed(error.line());
    match serde_json::from_str::<Header>(text).map_err(malformed)?.version {
        VERSION => Ok(serde_json::from_str::<Body>(text).map_err(malformed)?.findings),
        other => Err(BadBaseline::Version(other)),
    }
}
