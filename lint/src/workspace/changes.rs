//! Telling a workspace what changed. Each change costs what depends on it, and no more.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Workspace;
use crate::files::{Changes, FilePath, path};

impl Workspace {
    /// Lays unsaved text over a file, which then counts even if it is new or git ignores it.
    /// `None` goes back to the file beneath.
    pub fn set_buffer(&mut self, path: &FilePath, content: Option<Vec<u8>>) {
        let is_named = content.is_some() || self.options.named.contains(path);
        let is_first_or_last = content.is_none() || !self.tree().has_buffer(path);
        self.store.tree.set_buffer(path, content);
        if is_first_or_last {
            let changes = self.store.tree.set_named(path, is_named);
            self.follow(&changes, [path.clone()]);
        } else {
            self.text_changed(path);
        }
    }

    pub(super) fn text_changed(&mut self, path: &FilePath) {
        self.forget([path]);
        if path::name(path) == ".gitignore" {
            let changes = self.store.tree.update(std::slice::from_ref(path));
            self.follow(&changes, []);
        }
    }

    /// Takes note that these paths were written, created or deleted beneath the buffers. Only a
    /// folder among them is walked, and the folder of a `.gitignore`.
    pub fn files_changed(&mut self, paths: impl IntoIterator<Item = FilePath>) {
        let paths = paths.into_iter().collect_vec();
        let mut changes = self.store.tree.update(&paths);
        let tree = self.tree();
        // A folder that was swapped for another changes every file in it.
        let files =
            tree.all_spellings(paths.iter().flat_map(|it| tree.files_below(it).chain([it])));
        changes.places.extend(self.outdated(&|path| files.contains(path)));
        let texts = files.into_iter().filter(|it| !tree.has_buffer(it)).collect_vec();
        self.follow(&changes, texts);
    }

    /// Asks the disk again what the rules asked it outside the walk, where no watch reports a
    /// change: about ignored folders, run bits and what git tracks. Nothing is walked.
    pub fn recheck_unwalked(&mut self) {
        let changes = Changes { places: self.outdated(&|_| true), ..Changes::default() };
        self.follow(&changes, self.store.outdated_texts());
    }

    /// Walks the project again. Files that are still there keep their parse.
    pub fn rescan(&mut self) {
        let changes = self.store.tree.rescan();
        self.follow(&changes, []);
    }

    fn outdated(&self, wanted: &dyn Fn(&str) -> bool) -> BTreeSet<FilePath> {
        let of_indexes = self.outcomes.values().map(|it| it.reads.outdated(self.tree(), wanted));
        let of_layouts = self.store.reads().map(|it| it.outdated(self.tree(), wanted));
        of_indexes.chain(of_layouts).flatten().collect()
    }

    /// What else depends on these texts is found out later: a fix changes many files in a row.
    fn forget<'p>(&mut self, texts: impl IntoIterator<Item = &'p FilePath>) {
        for path in self.tree().all_spellings(texts) {
            let had = self.store.forget(&path);
            self.touched.entry(path.clone()).or_default().extend(had);
            self.forgotten.insert(path);
        }
    }

    /// Finds out what `changes`, new `texts` and those forgotten before have made stale.
    pub(super) fn follow(&mut self, changes: &Changes, texts: impl IntoIterator<Item = FilePath>) {
        self.forget(texts.into_iter().collect_vec().iter().chain(&changes.entries));
        let mut texts = std::mem::take(&mut self.forgotten);
        for (path, had) in self.store.follow(changes, &texts) {
            self.touched.entry(path.clone()).or_default().extend(had);
            texts.insert(path);
        }
        for outcome in self.outcomes.values_mut() {
            outcome.is_stale = outcome.is_stale || outcome.reads.is_changed_by(changes, &texts);
        }
    }
}
