//! What a repository has that its work tree may lack.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use spec_lint_core::files::{FilePath, path};

use super::{Repository, top_of};
use crate::failure::Failure;

#[derive(Default)]
pub(super) struct Checkout {
    /// The files that a sparse checkout leaves out.
    pub skipped: BTreeSet<String>,
    pub submodules: BTreeSet<String>,
}

impl Checkout {
    pub fn read(repository: &Repository) -> Result<Self, Failure> {
        let mut checkout = Self::default();
        for line in repository.run(&["ls-files", "-z", "-t", "--stage"])?.split('\0') {
            // `TAG MODE ID STAGE`, then the path.
            let Some((fields, path)) = line.split_once('\t') else { continue };
            if fields.starts_with("S ") {
                checkout.skipped.insert(path.to_owned());
            }
            if fields.contains(" 160000 ") {
                checkout.submodules.insert(path.to_owned());
            }
        }
        Ok(checkout)
    }
}

/// Tells a deleted file from one that was never checked out. Git is asked only once one is missing.
#[derive(Default)]
pub struct Deletions {
    /// `None` where git gave no answer.
    checkouts: RefCell<HashMap<PathBuf, Option<Checkout>>>,
}

impl Deletions {
    pub fn has(&self, file: &Path) -> bool {
        let is_missing = |path: &Path| {
            use io::ErrorKind::{NotADirectory, NotFound};
            path.metadata().is_err_and(|it| matches!(it.kind(), NotFound | NotADirectory))
        };
        let is_behind_dangling_link =
            file.ancestors().take_while(|it| is_missing(it)).any(Path::is_symlink);
        if !is_missing(file) || is_behind_dangling_link {
            return false;
        }
        let file = through_links(file);
        let Some(top) = top_of(&file) else { return true };
        let mut checkouts = self.checkouts.borrow_mut();
        let checkout = checkouts
            .entry(top.to_owned())
            .or_insert_with(|| Checkout::read(&Repository::at(top)).ok());
        let Some(checkout) = checkout else {
            // What is not checked out usually lacks its folder too.
            return file.parent().is_some_and(Path::exists);
        };
        let path = FilePath::under(top, &file).unwrap_or_default();
        !path::prefixes(&path)
            .any(|it| checkout.skipped.contains(it) || checkout.submodules.contains(it))
    }
}

/// `file` with the links resolved in as much of it as exists.
fn through_links(file: &Path) -> PathBuf {
    let real = file.ancestors().find_map(|folder| {
        Some(dunce::canonicalize(folder).ok()?.join(file.strip_prefix(folder).ok()?))
    });
    real.unwrap_or_else(|| file.to_owned())
}
