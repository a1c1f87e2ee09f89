//! The baseline file: see `schemas/baseline.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::known::{Known, by_file};
use super::sample::Sample;
use crate::config::Levels;
use crate::files::{self, FilePath, Root, path};
use crate::rules::Selector;
use crate::workspace::{Diagnostic, Fingerprint, Options, Workspace};

const VERSION: u64 = 1;
const SAMPLED_LINES: usize = 8;
/// A sample that still fits this well is kept, so that editing a file rarely changes its entries.
const SHARE_WORTH_KEEPING: usize = 75;

#[derive(Debug)]
pub struct Baseline {
    /// The folder that paths start from.
    anchor: PathBuf,
    entries: BTreeSet<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    path: String,
    rule: String,
    #[serde(serialize_with = "write_fingerprint", deserialize_with = "read_fingerprint")]
    fingerprint: Fingerprint,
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

/// What one run checked of one project.
#[derive(Clone, Copy)]
pub struct Covered<'a> {
    pub folder: &'a Path,
    pub options: &'a Options,
    pub workspace: &'a Workspace,
}

impl Baseline {
    /// An empty baseline to be kept in `file`, for the projects in `folder`. Paths start at the
    /// root of the project that holds the file or, if it is kept elsewhere, at `folder`.
    pub fn new(file: &Path, folder: &Path) -> Self {
        let holder = Root::of(&files::absolute(file, folder), folder);
        let is_marked = holder.folder.join(".git").exists() || holder.config_file().is_some();
        let is_around = is_marked && folder.starts_with(&holder.folder);
        let anchor = if is_around { holder.folder } else { folder.to_owned() };
        Self { anchor, entries: BTreeSet::new() }
    }

    pub fn read(file: &Path, folder: &Path) -> Result<Self, BadBaseline> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => BadBaseline::Missing,
            _ => BadBaseline::Unreadable(error),
        };
        if !fs::metadata(file).map_err(unreadable)?.is_file() {
            return Err(unreadable(io::Error::other("it is not a regular file")));
        }
        let entries = parse(&fs::read_to_string(file).map_err(unreadable)?)?;
        Ok(Self { entries, ..Self::new(file, folder) })
    }

    /// Sorted, with one entry on each line, so that changes to different files merge.
    pub fn to_json(&self) -> String {
        let lines = self.entries.iter().map(|entry| format!("\n    {}", serde_json::json!(entry)));
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.format(","))
    }

    /// What is recorded of the project in `folder`.
    pub fn known(&self, folder: &Path) -> Known {
        let mut known = Known::under(self.prefix(folder));
        for (path, entry) in self.entries_in(folder) {
            let record = known.files.entry(path.into()).or_default();
            record.sample.clone_from(&entry.sample);
            record.findings.insert(entry.fingerprint, None);
        }
        known
    }

    /// How many entries the run could have met but did not. `met` is what [`Known::hide`] returned.
    pub fn stale(&self, covered: Covered<'_>, met: &[Fingerprint]) -> usize {
        let met: FxHashSet<_> = met.iter().collect();
        self.entries_checked(covered).filter(|entry| !met.contains(&entry.fingerprint)).count()
    }

    /// Replaces the entries that the run checked with `diagnostics`, and keeps all others.
    pub fn record(&mut self, covered: Covered<'_>, diagnostics: &[Diagnostic]) {
        let mut samples = BTreeMap::new();
        for entry in self.entries_checked(covered).cloned().collect_vec() {
            self.entries.remove(&entry);
            samples.insert(entry.path, entry.sample);
        }
        let prefix = self.prefix(covered.folder);
        for (path, diagnostics) in by_file(diagnostics) {
            let whole = Sample::of(covered.workspace.source(path).unwrap_or_default().text());
            let path = path::join(&prefix, path);
            let kept =
                samples.remove(&path).filter(|it| it.share_in(&whole) >= SHARE_WORTH_KEEPING);
            let sample = kept.unwrap_or_else(|| whole.thinned(SAMPLED_LINES));
            self.entries.extend(diagnostics.iter().map(|it| Entry {
                path: path.clone(),
                rule: it.rule.id.to_owned(),
                fingerprint: it.identity.in_file(&path),
                sample: sample.clone(),
            }));
        }
    }

    fn prefix(&self, folder: &Path) -> String {
        FilePath::under(&self.anchor, folder).unwrap_or_default().to_string()
    }

    /// Each entry below `folder`, with its path from there.
    fn entries_in(&self, folder: &Path) -> impl Iterator<Item = (&str, &Entry)> {
        let prefix = self.prefix(folder);
        self.entries.iter().filter_map(move |it| Some((path::below(&it.path, &prefix)?, it)))
    }

    fn entries_checked(&self, covered: Covered<'_>) -> impl Iterator<Item = &Entry> {
        let entries = self.entries_in(covered.folder);
        entries.filter(move |(path, entry)| covered.has(path, &entry.rule)).map(|(_, entry)| entry)
    }
}

impl Covered<'_> {
    /// Whether the run would have reported a finding of `rule` in `path` if any run could.
    fn has(self, path: &str, rule: &str) -> bool {
        let Self { options, workspace, .. } = self;
        let tree = workspace.tree();
        let is_nested = || workspace.nested_projects().any(|it| path::is_within(path, it));
        let is_seen = tree.entry(path).is_some() || !tree.exists(path) && !is_nested();
        let is_on = match rule.parse() {
            Ok(Selector::Rule(rule)) => {
                Levels { config: &options.config, selection: &options.selection }.is_on(rule, path)
            }
            _ => options.selection.select.is_empty(),
        };
        let is_given_up = options.named.contains("") && options.config.exclude.matches(path);
        is_seen && is_on && (workspace.reports_on(path) || is_given_up)
    }
}

fn parse(text: &str) -> Result<BTreeSet<Entry>, BadBaseline> {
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

fn write_fingerprint<S: Serializer>(it: &Fingerprint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(it)
}

fn read_fingerprint<'d, D: Deserializer<'d>>(deserializer: D) -> Result<Fingerprint, D::Error> {
    let digits = String::deserialize(deserializer)?;
    u64::from_str_radix(&digits, 16).map(Fingerprint).map_err(de::Error::custom)
}
