//! Where paths lead once files and folders have moved.

use std::collections::BTreeMap;

use crate::files::{FilePath, Tree, path};

pub struct Moves<'t> {
    tree: &'t Tree,
    /// From each old path to the new one. No link is on the way to either.
    to: BTreeMap<String, String>,
}

impl<'t> Moves<'t> {
    /// `tree` is the project before the moves. Those of what is not in it are left out.
    pub fn new(tree: &'t Tree, moves: &[(FilePath, FilePath)]) -> Self {
        let real = moves.iter().map(|(old, new)| (located(tree, old), located(tree, new)));
        let to = real.filter(|(old, new)| !old.is_empty() && old != new && tree.exists(old));
        Self { tree, to: to.collect() }
    }

    /// Each old path, with the new one.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.to.iter().map(|(old, new)| (&**old, &**new))
    }

    /// The real paths of the files that move.
    pub fn files(&self) -> Vec<FilePath> {
        let mut files = Vec::new();
        for old in self.to.keys() {
            if !self.tree.is_folder(old) {
                files.push(old.as_str().into());
            }
            files.extend(self.tree.files_below(old).cloned());
        }
        files.retain(|it| self.tree.real(it) == &**it);
        files
    }

    /// What `path`, which need not exist, is called afterwards. It keeps the links on its way.
    pub fn after(&self, path: &str) -> String {
        for moved in path::upwards(path) {
            let Some(new) = self.to.get(&located(self.tree, moved)) else { continue };
            let through =
                |folder| Some(path::join(folder, path::below(new, self.tree.real(folder))?));
            let new = path::ancestors(moved).find_map(through).unwrap_or_else(|| new.clone());
            return new + &path[moved.len()..];
        }
        path.to_owned()
    }
}

/// Where the entry at `path` really is, even if it is itself a link.
pub fn located(tree: &Tree, path: &str) -> String {
    path::join(tree.real(path::parent(path)), path::name(path))
}
