//! Whether a declared path is among the project's files.

use crate::files::{Search, Tree, path};
use crate::formats::task::model::paths::{Glob, PathPattern};

/// The files below one project root.
pub(super) struct FilesOnDisk<'t> {
    tree: &'t Tree,
    root: &'t str,
}

impl<'t> FilesOnDisk<'t> {
    pub fn new(tree: &'t Tree, root: &'t str) -> Self {
        Self { tree, root }
    }

    pub fn has(&self, path: &PathPattern) -> bool {
        path.globs().iter().any(|it| self.has_match(it))
    }

    fn has_match(&self, glob: &Glob) -> bool {
        let folder = &path::join(self.root, glob.base());
        if glob.matches_base() {
            return self.tree.exists(folder);
        }
        let search = Search { folder, pattern: glob.below_base(), literals: glob.literals() };
        let fits = |file: &str| path::below(file, self.root).is_some_and(|it| glob.matches(it));
        self.tree.has_file(&search, fits) || self.tree.is_unwalked(folder)
    }

    pub fn ignores(&self, path: &PathPattern) -> bool {
        path.globs().iter().any(|it| self.tree.is_ignored(&path::join(self.root, &it.example())))
    }
}
