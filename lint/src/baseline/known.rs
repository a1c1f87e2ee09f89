//! The old findings of one project.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use twox_hash::XxHash3_64;

use super::sample::Sample;
use super::{Covered, renames};
use crate::engine::Severity;
use crate::files::{FilePath, Source, path};
use crate::workspace::{Diagnostic, Fingerprint, Workspace};

const SAMPLED_LINES: usize = 64;
const CONTEXT_BYTES: usize = 200;
const MOST_CANDIDATES: usize = 32;

#[derive(Debug, Default)]
pub struct Known {
    /// Each way that the recorded fingerprints spell the project's folder before a path.
    pub(super) prefixes: BTreeSet<String>,
    pub(super) files: BTreeMap<FilePath, Record>,
    /// Files known to have been there, which no other can have been renamed to.
    existed: FxHashSet<FilePath>,
}

#[derive(Debug, Default)]
pub(super) struct Record {
    pub sample: Sample,
    pub findings: BTreeMap<Fingerprint, Detail>,
}

#[derive(Debug)]
pub(super) struct Detail {
    /// `None` in a baseline entry that records neither this nor the parts.
    pub severity: Option<Severity>,
    pub parts: Vec<Fingerprint>,
    /// With none and with one of the lines before it. A baseline does not record them.
    pub contexts: Option<[u64; 2]>,
}

impl Detail {
    /// A finding that has grown more severe, or sums up one more defect, is news.
    fn covers(&self, diagnostic: &Diagnostic) -> bool {
        let Some(severity) = self.severity else { return true };
        // Both lists are sorted.
        let mut old_parts = self.parts.iter();
        severity >= diagnostic.severity
            && diagnostic.parts.iter().all(|part| old_parts.any(|old| old == part))
    }
}

impl Known {
    /// The `diagnostics` of `earlier`, which is how `today` once was.
    pub fn earlier(earlier: &Workspace, diagnostics: &[Diagnostic], today: &Workspace) -> Self {
        let files = by_file(diagnostics).map(|(path, diagnostics)| {
            let is_gone = !today.is_present(path);
            let holds_all = |head: &Source| {
                diagnostics.iter().all(|it| it.location.span.end <= head.text().len())
            };
            let source = match earlier.document(path) {
                Some(file) if !is_gone && holds_all(&file.source) => file.source.clone(),
                _ => earlier.source(path).unwrap_or_default(),
            };
            let findings = diagnostics.iter().map(|it| {
                let contexts = [0, 1].map(|lines_before| context(it, &source, lines_before));
                let (severity, parts) = (Some(it.severity), it.parts.clone());
                (it.fingerprint(), Detail { severity, parts, contexts: Some(contexts) })
            });
            // Only a file that is gone can have been renamed.
            let sample =
                Sample::of(if is_gone { source.text() } else { "" }).thinned(SAMPLED_LINES);
            (path.clone(), Record { sample, findings: findings.collect() })
        });
        let existed = earlier.specs().into_iter().map(|(path, _)| path.clone()).collect();
        Self { prefixes: BTreeSet::from([String::new()]), files: files.collect(), existed }
    }

    /// Forgets the files that are missing from this checkout only, which none was renamed from.
    pub fn forget_absent(&mut self, covered: Covered<'_>) {
        self.files.retain(|path, _| covered.workspace.is_present(path) || covered.is_gone(path));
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
        let has_contexts = matches.iter().flatten().any(|(_, detail)| detail.contexts.is_some());
        if has_contexts && matches.iter().any(Option::is_none) {
            let source = workspace.source(&diagnostics[0].location.path).unwrap_or_default();
            for lines_before in [0, 1] {
                tell_equals_apart(diagnostics, &source, lines_before, &mut matches);
            }
        }
        for (diagnostic, found) in diagnostics.iter().zip(&mut matches) {
            found.take_if(|(_, detail)| !detail.covers(diagnostic));
        }
        if matches.iter().any(Option::is_none) {
            let records = paths.iter().filter_map(|path| self.files.get(path));
            match_by_parts(records, diagnostics, &mut matches);
        }
        matches.into_iter().map(|it| Some(it?.0)).collect()
    }

    fn recorded(&self, path: &str, diagnostic: &Diagnostic) -> Option<Match<'_>> {
        let record = self.files.get(path)?;
        self.prefixes.iter().find_map(|prefix| {
            let fingerprint = diagnostic.identity.in_file(&path::join(prefix, path));
            Some((fingerprint, record.findings.get(&fingerprint)?))
        })
    }

    fn renames(
        &self,
        workspace: &Workspace,
        unexplained: &BTreeMap<&FilePath, &[Diagnostic]>,
    ) -> BTreeMap<FilePath, FilePath> {
        if unexplained.is_empty() {
            return BTreeMap::new();
        }
        let gone = self.files.iter().filter(|(path, _)| !workspace.is_present(path));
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

type Match<'k> = (Fingerprint, &'k Detail);

/// Mending one part can move a finding to the next, or renumber its equals. It stays old if a
/// recorded finding that no other has matched had all its parts.
fn match_by_parts<'k>(
    records: impl Iterator<Item = &'k Record>,
    diagnostics: &[Diagnostic],
    matches: &mut [Option<Match<'k>>],
) {
    let mut taken: FxHashSet<Fingerprint> = matches.iter().flatten().map(|it| it.0).collect();
    let mut holders = records
        .flat_map(|record| &record.findings)
        .flat_map(|(old, detail)| detail.parts.iter().map(move |part| (part, (*old, detail))))
        .into_group_map();
    for (diagnostic, found) in diagnostics.iter().zip(matches).filter(|(_, it)| it.is_none()) {
        let Some(holders) = diagnostic.parts.first().and_then(|it| holders.get_mut(it)) else {
            continue;
        };
        while holders.pop_if(|(old, _)| taken.contains(old)).is_some() {}
        let mut candidates = holders.iter().rev().take(MOST_CANDIDATES);
        *found =
            candidates.find(|(old, it)| !taken.contains(old) && it.covers(diagnostic)).copied();
        taken.extend(found.map(|(old, _)| old));
    }
}

/// Equal findings are numbered from the top of their file, so a new one above an old one takes
/// its fingerprint. This hands the match back to the one that still has the old lines around it.
fn tell_equals_apart(
    diagnostics: &[Diagnostic],
    source: &Source,
    lines_before: usize,
    matches: &mut [Option<Match<'_>>],
) {
    let contexts = diagnostics.iter().map(|it| context(it, source, lines_before)).collect_vec();
    let old_contexts = matches
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some(((*it)?.1.contexts?[lines_before], at)));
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
    let words = format!("{} {} {}", diagnostic.rule.id(), diagnostic.severity, diagnostic.message);
    XxHash3_64::oneshot(&[words.as_bytes(), lead].concat())
}

pub(super) fn by_file(all: &[Diagnostic]) -> impl Iterator<Item = (&FilePath, &[Diagnostic])> {
    all.chunk_by(|a, b| a.location.path == b.location.path).map(|it| (&it[0].location.path, it))
}
