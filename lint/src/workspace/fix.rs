//! Applying fixes, in memory, until nothing changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Diagnostic, Fingerprint, Patch, Replacement, Workspace};
use crate::engine::Safety;
use crate::files::FilePath;

/// Only fixes that must wait for each other need more than a few.
const MOST_ROUNDS: usize = 1000;

#[derive(Debug, Default)]
pub struct Fixed {
    /// By real path.
    pub files: BTreeMap<FilePath, Rewrite>,
}

/// A file's text as stored.
#[derive(Debug)]
pub struct Rewrite {
    pub before: String,
    pub after: String,
    pub fixes: usize,
    /// Whether `before` was unsaved text.
    was_buffer: bool,
}

/// The fixes that one round applies to one file.
#[derive(Default)]
struct Batch<'d> {
    /// By start, end and the order in which they were taken.
    edits: BTreeMap<(usize, usize, usize), &'d Replacement>,
    inserted: FxHashSet<(usize, &'d str)>,
    fixes: Vec<Fingerprint>,
}

/// A batch as text, and what its file was before.
struct Trial<'b> {
    path: &'b FilePath,
    /// The path under which the file was linted.
    spelling: &'b FilePath,
    rewrite: Rewrite,
    faults: (bool, usize),
}

impl Workspace {
    /// Fixes the diagnostics that `choose` keeps. Nothing is written: the new texts are returned,
    /// and lie over their files until [`Workspace::undo`].
    pub fn fix(&mut self, allowed: Safety, choose: impl Fn(&Self) -> Vec<Diagnostic>) -> Fixed {
        let mut fixed = Fixed::default();
        // The most fixes that a file gets in a round. A batch that breaks it is halved, to find the
        // one to refuse.
        let mut allowances: BTreeMap<FilePath, usize> = BTreeMap::new();
        let mut refused: FxHashSet<Fingerprint> = FxHashSet::default();
        let mut seen: FxHashSet<Fingerprint> = FxHashSet::default();
        for _ in 0..MOST_ROUNDS {
            self.refresh();
            let mut diagnostics = choose(self);
            diagnostics.retain(|it| !refused.contains(&it.fingerprint()));
            let batches = self.plan(&diagnostics, allowed, &allowances);
            if batches.is_empty() {
                break;
            }
            let applied = self.apply(&batches, &mut fixed, &mut seen);
            for (path, batch) in batches {
                let size = batch.fixes.len();
                if applied.contains(&path) {
                    allowances.entry(path).and_modify(|it| *it = it.saturating_add(it.div_ceil(2)));
                } else if size > 1 {
                    allowances.insert(path, size / 2);
                } else {
                    refused.extend(batch.fixes);
                }
            }
        }
        self.refresh();
        fixed
    }

    /// Takes back the texts of [`Workspace::fix`] for these files.
    pub fn undo<'f>(&mut self, files: impl IntoIterator<Item = (&'f FilePath, &'f Rewrite)>) {
        let before = |it: &'f Rewrite| it.was_buffer.then_some(&it.before);
        self.replace_texts(files.into_iter().map(|(path, rewrite)| (path, before(rewrite))));
    }

    fn plan<'d>(
        &self,
        diagnostics: &'d [Diagnostic],
        allowed: Safety,
        allowances: &BTreeMap<FilePath, usize>,
    ) -> BTreeMap<FilePath, Batch<'d>> {
        let mut batches: BTreeMap<FilePath, Batch<'d>> = BTreeMap::new();
        for diagnostic in diagnostics {
            let Some(patch) = diagnostic.fix(allowed) else {
                continue;
            };
            let path = FilePath::from(self.tree().real(&patch.edits[0].location.path));
            let allowance = allowances.get(&path).copied().unwrap_or(usize::MAX);
            let batch = batches.entry(path).or_default();
            if batch.fixes.len() < allowance && batch.take(patch) {
                batch.fixes.push(diagnostic.fingerprint());
            }
        }
        batches
    }

    /// Returns the files that changed. One stays as it was if its batch breaks its syntax.
    fn apply(
        &mut self,
        batches: &BTreeMap<FilePath, Batch<'_>>,
        fixed: &mut Fixed,
        seen: &mut FxHashSet<Fingerprint>,
    ) -> FxHashSet<FilePath> {
        let trials = batches.iter().filter_map(|(path, batch)| self.trial(path, batch, seen));
        let trials: Vec<Trial<'_>> = trials.collect();
        self.replace_texts(trials.iter().map(|it| (it.path, Some(&it.rewrite.after))));
        let (kept, broken): (Vec<_>, Vec<_>) =
            trials.into_iter().partition(|it| self.faults(it.spelling) <= it.faults);
        self.undo(broken.iter().map(|it| (it.path, &it.rewrite)));
        let applied = kept.iter().map(|it| it.path.clone()).collect();
        for Trial { path, rewrite, .. } in kept {
            match fixed.files.get_mut(path) {
                Some(earlier) => {
                    earlier.after = rewrite.after;
                    earlier.fixes += rewrite.fixes;
                }
                None => _ = fixed.files.insert(path.clone(), rewrite),
            }
        }
        applied
    }

    /// `None` if the batch leads in a circle.
    fn trial<'b>(
        &self,
        path: &'b FilePath,
        batch: &'b Batch<'_>,
        seen: &mut FxHashSet<Fingerprint>,
    ) -> Option<Trial<'b>> {
        let spelling = &batch.edits.values().next()?.location.path;
        let before = self.source(spelling)?.stored().to_owned();
        let after = Replacement::apply(&before, batch.edits.values().copied());
        seen.insert(Fingerprint::of(&[path, &before]));
        if seen.contains(&Fingerprint::of(&[path, &after])) {
            return None;
        }
        let (fixes, was_buffer) = (batch.fixes.len(), self.tree().has_buffer(path));
        let rewrite = Rewrite { before, after, fixes, was_buffer };
        Some(Trial { path, spelling, rewrite, faults: self.faults(spelling) })
    }

    fn faults(&self, path: &str) -> (bool, usize) {
        self.document(path).map_or((false, 0), |file| (file.is_broken(), file.faults.len()))
    }

    /// Unlike [`Self::set_buffer`], this does not name the file, so it stays what it was read as.
    pub fn replace_text(&mut self, path: &FilePath, text: Option<&String>) {
        self.replace_texts([(path, text)]);
    }

    /// All at once, since each may make the whole project be surveyed again.
    fn replace_texts<'t>(
        &mut self,
        texts: impl IntoIterator<Item = (&'t FilePath, Option<&'t String>)>,
    ) {
        let mut paths = Vec::new();
        for (path, text) in texts {
            self.store.tree.set_buffer(path, text.map(|text| text.clone().into_bytes()));
            paths.push(path.clone());
        }
        paths.iter().for_each(|path| self.text_changed(path));
    }
}

impl<'d> Batch<'d> {
    /// Takes all of a patch's edits or, if one touches an edit already taken, none.
    fn take(&mut self, patch: &'d Patch) -> bool {
        let clashes = |edit: &Replacement| {
            let span = edit.location.span;
            let nearest = self.edits.range(..=(span.end, usize::MAX, usize::MAX)).next_back();
            nearest.is_some_and(|(_, taken)| {
                let stacks = taken.stacks && edit.stacks && taken.location.span == span;
                let is_repeat = self.inserted.contains(&(span.start, &edit.text));
                taken.location.span.end >= span.start && (!stacks || is_repeat)
            })
        };
        if patch.edits.iter().any(clashes) {
            return false;
        }
        for edit in &patch.edits {
            let span = edit.location.span;
            self.inserted.insert((span.start, &edit.text));
            self.edits.insert((span.start, span.end, self.edits.len()), edit);
        }
        true
    }
}
