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
    /// The findings whose fixes lengthen the file, and so could be applied without end.
    additions: Vec<Sighting>,
}

/// A finding, and where it starts.
type Sighting = (Fingerprint, usize);

fn sighting(diagnostic: &Diagnostic) -> Sighting {
    (diagnostic.fingerprint(), diagnostic.location.span.start)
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
        let mut added_to: FxHashSet<Sighting> = FxHashSet::default();
        for _ in 0..MOST_ROUNDS {
            self.refresh();
            let mut diagnostics = choose(self);
            diagnostics.retain(|it| !refused.contains(&it.fingerprint()));
            // Text that mended nothing, as when it lands in a code block, must not stay.
            let lasting = diagnostics.iter().map(sighting).filter(|it| added_to.contains(it));
            let futile: Vec<Fingerprint> = lasting.map(|(fingerprint, _)| fingerprint).collect();
            if !futile.is_empty() {
                refused.extend(futile);
                self.undo(&fixed.files);
                (fixed, seen, added_to) = Default::default();
                continue;
            }
            let batches = self.plan(&diagnostics, allowed, &allowances);
            if batches.is_empty() {
                break;
            }
            for (path, batch) in batches {
                let size = batch.fixes.len();
                if self.apply(&path, &batch, &mut fixed, &mut seen).is_some() {
                    added_to.extend(batch.additions);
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
        for (path, rewrite) in files {
            self.replace_text(path, rewrite.was_buffer.then_some(&rewrite.before));
        }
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
                let written: usize = patch.edits.iter().map(|it| it.text.len()).sum();
                let removed: usize = patch.edits.iter().map(|it| it.location.span.len()).sum();
                batch.additions.extend((written > removed).then(|| sighting(diagnostic)));
            }
        }
        batches
    }

    /// `None`, with the file as it was, if the batch breaks its syntax or leads in a circle.
    fn apply(
        &mut self,
        path: &FilePath,
        batch: &Batch<'_>,
        fixed: &mut Fixed,
        seen: &mut FxHashSet<Fingerprint>,
    ) -> Option<()> {
        let spelling = &batch.edits.values().next()?.location.path;
        let before = self.source(spelling)?.stored().to_owned();
        let after = Replacement::apply(&before, batch.edits.values().copied());
        seen.insert(Fingerprint::of(&[path, &before]));
        if seen.contains(&Fingerprint::of(&[path, &after])) {
            return None;
        }
        let faults = |workspace: &Self| {
            let file = workspace.document(spelling);
            file.map_or((false, 0), |file| (file.is_broken(), file.faults.len()))
        };
        let (was_buffer, faults_before) = (self.tree().has_buffer(path), faults(self));
        self.replace_text(path, Some(&after));
        if faults(self) > faults_before {
            self.replace_text(path, was_buffer.then_some(&before));
            return None;
        }
        let fresh = Rewrite { before, after: String::new(), fixes: 0, was_buffer };
        let rewrite = fixed.files.entry(path.clone()).or_insert(fresh);
        rewrite.after = after;
        rewrite.fixes += batch.fixes.len();
        Some(())
    }

    /// Unlike [`Self::set_buffer`], this does not name the file, so it stays what it was read as.
    pub fn replace_text(&mut self, path: &FilePath, text: Option<&String>) {
        self.store.tree.set_buffer(path, text.map(|text| text.clone().into_bytes()));
        self.text_changed(path);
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
