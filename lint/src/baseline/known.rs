//! The old findings of one project.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::renames;
use super::sample::Sample;
use crate::files::{FilePath, Source, path};
use crate::finding::Severity;
use crate::workspace::{Diagnostic, Fingerprint, Workspace};

const SAMPLED_LINES: usize = 64;
const CONTEXT_BYTES: usize = 200;

#[derive(Debug, Default)]
pub struct Known {
    /// The project's folder, as the recorded fingerprints have it before each path.
    pub(super) prefix: String,
    pub(super) files: BTreeMap<FilePath, Record>,
    /// Files known to have been there, which no other can have been renamed to.
    existed: FxHashSet<FilePath>,
}

#[derive(Debug, Default)]
pub(super) struct Record {
    pub sample: Sample,
    pub findings: FxHashMap<Fingerprint, Option<Detail>>,
}

/// What an earlier revision tells of a finding, and a baseline does not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    severity: Severity,
    /// With none and with one of the lines before it.
    contexts: [u64; 2],
}

impl Known {
    pub(super) fn under(prefix: String) -> Self {
        Self { prefix, ..Self::default() }
    }

    /// The `diagnostics` of `earlier`, a project as it once was.
    pub fn earlier(earlier: &Workspace, diagnostics: &[Diagnostic]) -> Self {
        let files = by_file(diagnostics).map(|(path, diagnostics)| {
            let source = earlier.source(path).unwrap_or_default();
            let findings = diagnostics.iter().map(|it| {
                let contexts = [0, 1].map(|lines_before| context(it, &source, lines_before));
                (it.fingerprint(), Some(Detail { severity: it.severity, contexts }))
            });
            let sample = Sample::of(source.text()).thinned(SAMPLED_LINES);
            (path.clone(), Record { sample, findings: findings.collect() })
        });
        let existed = earlier.specs().into_iter().map(|(path, _)| path.clone()).collect();
        Self { prefix: String::new(), files: files.collect(), existed }
    }

    /// Drops the old ones from `diagnostics`, which hold all those of one or more files, by path.
    /// Returns the fingerprints that they were recorded under.
    pub fn hide(
        &self,
        workspace: &Workspace,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Fingerprint> {
        let mut matches: BTreeMap<&FilePath, _> = BTreeMap::new();
        let mut unexplained = BTreeMap::new();
        for (path, diagnostics) in by_file(diagnostics) {
            let spellings = workspace.tree().spellings(path);
            let found = self.matches(&spellings, diagnostics, workspace);
            if found.contains(&None) && !self.existed.contains(path) {
                unexplained.insert(path, diagnostics);
            }
            matches.insert(path, found);
        }
        for (new, old) in self.renames(workspace, &unexplained) {
            let inherited = self.matches(&[old], unexplained[&new], workspace);
            for (own, inherited) in matches.get_mut(&new).into_iter().flatten().zip(inherited) {
                *own = own.or(inherited);
            }
        }
        let matches = by_file(diagnostics).flat_map(|(path, _)| &matches[path]).copied();
        let matches = matches.collect_vec();
        let mut each = matches.iter();
        diagnostics.retain(|_| each.next() == Some(&None));
        matches.into_iter().flatten().collect()
    }

    /// For each diagnostic of one file, what it was recorded as under one of `paths`.
    fn matches(
        &self,
        paths: &[FilePath],
        diagnostics: &[Diagnostic],
        workspace: &Workspace,
    ) -> Vec<Option<Fingerprint>> {
        let recorded = |it| paths.iter().find_map(|path| self.recorded(path, it));
        let mut matches = diagnostics.iter().map(recorded).collect_vec();
        let has_detail = matches.iter().flatten().any(|(_, detail)| detail.is_some());
        if has_detail && matches.iter().any(Option::is_none) {
            let source = workspace.source(&diagnostics[0].location.path).unwrap_or_default();
            for lines_before in [0, 1] {
                tell_equals_apart(diagnostics, &source, lines_before, &mut matches);
            }
        }
        matches.into_iter().map(|it| Some(it?.0)).collect()
    }

    /// A finding that has grown more severe is news.
    fn recorded(&self, path: &str, diagnostic: &Diagnostic) -> Option<Match> {
        let record = self.files.get(path)?;
        let fingerprint = diagnostic.identity.in_file(&path::join(&self.prefix, path));
        let detail = *record.findings.get(&fingerprint)?;
        detail.is_none_or(|it| it.severity >= diagnostic.severity).then_some((fingerprint, detail))
    }

    fn renames(
        &self,
        workspace: &Workspace,
        unexplained: &BTreeMap<&FilePath, &[Diagnostic]>,
    ) -> BTreeMap<FilePath, FilePath> {
        if unexplained.is_empty() {
            return BTreeMap::new();
        }
        let gone = self.files.iter().filter(|(path, _)| !workspace.tree().exists(path));
        let gone = gone.map(|(path, record)| (path, &record.sample)).collect_vec();
        if gone.is_empty() {
            return BTreeMap::new();
        }
        let arrived = unexplained.keys().map(|path| {
            ((*path).clone(), Sample::of(workspace.source(path).unwrap_or_default().text()))
        });
        renames::pair(&gone, &arrived.collect_vec(), |old, new| {
            unexplained[new].iter().filter(|it| self.recorded(old, it).is_some()).count()
        })
    }
}

type Match = (Fingerprint, Option<Detail>);

/// Equal findings are numbered from the top of their file, so a new one above an old one takes
/// its fingerprint. This hands the match back to the one that still has the old lines around it.
fn tell_equals_apart(
    diagnostics: &[Diagnostic],
    source: &Source,
    lines_before: usize,
    matches: &mut [Option<Match>],
) {
    let contexts = diagnostics.iter().map(|it| context(it, source, lines_before)).collect_vec();
    let old_contexts = matches
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some(((*it)?.1?.contexts[lines_before], at)));
    let mut displaced = old_contexts.filter(|(old, at)| *old != contexts[*at]).into_group_map();
    // From the bottom up, so that a whole run of equals shifts by one.
    for (at, context) in contexts.iter().enumerate().rev() {
        if matches[at].is_none()
            && let Some(holder) = displaced.get_mut(context).and_then(Vec::pop)
        {
            matches.swap(at, holder);
        }
    }
}

/// A hash of a finding's words and of the text that leads up to it.
fn context(diagnostic: &Diagnostic, source: &Source, lines_before: usize) -> u64 {
    let (range, span) = (diagnostic.location.range, diagnostic.location.span);
    let first = source.line(range.start.line.saturating_sub(1 + lines_before)).unwrap_or_default();
    let start = first.start.max(span.start.saturating_sub(CONTEXT_BYTES));
    let lead = source.text().as_bytes().get(start..span.start).unwrap_or_default();
    let words = format!("{} {} {}", diagnostic.rule.id, diagnostic.severity, diagnostic.message);
    xxh3_64(&[words.as_bytes(), lead].concat())
}

pub(super) fn by_file(all: &[Diagnostic]) -> impl Iterator<Item = (&FilePath, &[Diagnostic])> {
    all.chunk_by(|a, b| a.location.path == b.location.path).map(|it| (&it[0].location.path, it))
}
