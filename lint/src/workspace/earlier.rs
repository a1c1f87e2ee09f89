//! A project as it once was, analysed only as far as a comparison with today needs.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Diagnostic, Workspace};
use crate::files::FilePath;
use crate::{formats, parallel};

impl Workspace {
    /// Takes over the parses that `today` has of the real paths whose text `is_same` on both sides.
    /// The two must have the same settings and run the same rules.
    pub fn share_parses(&self, today: &Self, is_same: impl Fn(&str) -> bool) {
        self.store.share_parses(&today.store, is_same);
    }

    /// The diagnostics that those of `today` may go back to: of the files that have findings today
    /// and, if one of them is new, of those that it may have been renamed from. It stands in for
    /// [`Self::refresh`], and builds only the indexes that concern those files.
    pub fn diagnostics_behind(&mut self, today: &Self) -> Vec<Diagnostic> {
        let suspects = today.files_with_findings();
        let mut paths = today.tree().all_spellings(suspects.iter().copied());
        self.analyse_for(&paths);
        if suspects.iter().any(|it| self.reported_path(it).as_ref() != Some(*it)) {
            let gone = self.store.all_at(|path| !today.is_present(path));
            paths.extend(gone.map(|it| it.document.path.clone()));
            self.analyse_for(&paths);
        }
        let paths = paths.iter().collect_vec();
        parallel::map(&paths, |path| self.diagnostics(path)).into_iter().flatten().collect()
    }

    fn analyse_for(&mut self, paths: &BTreeSet<FilePath>) {
        let spellings = self.tree().all_spellings(paths);
        let files = self.store.each(spellings.iter()).collect_vec();
        let missing = formats::ALL.iter().enumerate().filter(|(at, format)| {
            !self.outcomes.contains_key(at)
                && files.iter().any(|it| (format.concerns)(&it.document))
        });
        let outcomes = missing.map(|(at, format)| (at, self.analyse(format))).collect_vec();
        self.outcomes.extend(outcomes);
    }

    /// A link that leads nowhere does not exist, and has findings all the same.
    pub(crate) fn is_present(&self, path: &str) -> bool {
        self.tree().exists(path) || self.document(path).is_some()
    }

    /// What the walk met and did not enter or keep.
    pub fn unwalked(&self) -> impl Iterator<Item = &FilePath> {
        self.tree().skipped().map(|(path, _)| path)
    }
}
