//! Whether a declared path is among the project's files.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::files::{FilePath, Tree, path};
use crate::formats::task::model::paths::{Glob, PathPattern};

/// The files below one project root.
pub(super) struct FilesOnDisk<'t> {
    tree: &'t Tree,
    root: FilePath,
    /// The files below each folder that a glob was tried in, from the root and sorted.
    listed: RefCell<FxHashMap<String, Vec<&'t str>>>,
    answers: RefCell<FxHashMap<String, bool>>,
}

impl<'t> FilesOnDisk<'t> {
    pub fn new(tree: &'t Tree, root: &FilePath) -> Self {
        Self { tree, root: root.clone(), listed: RefCell::default(), answers: RefCell::default() }
    }

    pub fn has(&self, path: &PathPattern) -> bool {
        let mut answers = self.answers.borrow_mut();
        *answers
            .entry(path.text().to_owned())
            .or_insert_with(|| path.globs().iter().any(|it| self.has_match(it)))
    }

    fn has_match(&self, glob: &Glob) -> bool {
        let (base, next) = glob.base();
        let folder = path::join(&self.root, base);
        if glob.matches_base() {
            return self.tree.exists(&folder);
        }
        let mut listed = self.listed.borrow_mut();
        let files = listed.entry(folder.clone()).or_insert_with(|| {
            self.tree.files_below(&folder).filter_map(|it| path::below(it, &self.root)).collect()
        });
        let start = if next.is_empty() { base.to_owned() } else { path::join(base, next) };
        let candidates = files[files.partition_point(|it| **it < *start)..].iter();
        candidates.take_while(|it| it.starts_with(&start)).any(|it| glob.matches(it))
            || self.tree.is_unwalked(&folder)
    }

    pub fn ignores(&self, path: &PathPattern) -> bool {
        path.globs().iter().any(|it| self.tree.is_ignored(&path::join(&self.root, &it.example())))
    }
}
