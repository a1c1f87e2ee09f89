//! Paths as code hosts want them: as git has them, from the top of the repository.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use crate::git;
use crate::paths::{common_folder, shown};
use crate::projects::Project;

pub(super) struct Repository {
    top: PathBuf,
    real_top: PathBuf,
    real_paths: RefCell<HashMap<PathBuf, String>>,
}

impl Repository {
    /// The work tree that holds `projects`. A build server's checkout comes first, since they may
    /// be in a submodule of it, or have been unpacked without git.
    pub fn of(projects: &[Project]) -> Self {
        let common = common_folder(projects.iter().map(|project| &project.root.folder));
        let checkouts = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(env::var_os);
        let checkout = checkouts.flat_map(dunce::canonicalize).find(|it| common.starts_with(it));
        let checkout = checkout.as_deref();
        let top =
            checkout.filter(|it| it.join(".git").exists()).or(git::top_of(&common)).or(checkout);
        let top = top.unwrap_or(&common).to_owned();
        let real_top = dunce::canonicalize(&top).unwrap_or_else(|_| top.clone());
        Self { top, real_top, real_paths: RefCell::default() }
    }

    /// With its links left as they are.
    pub fn spelled(&self, project: &Project, path: &str) -> String {
        shown(&project.root.folder.join(path), &self.top)
    }

    /// A host has no file at a path that leads through a link.
    pub fn real(&self, project: &Project, path: &str) -> String {
        let file = project.root.folder.join(project.workspace.tree().real(path));
        let mut real_paths = self.real_paths.borrow_mut();
        real_paths.entry(file).or_insert_with_key(|file| self.resolve(file)).clone()
    }

    /// Follows links for as long as they lead to something in the repository.
    fn resolve(&self, file: &Path) -> String {
        for start in file.ancestors() {
            if let (Ok(mut real), Ok(rest)) = (dunce::canonicalize(start), file.strip_prefix(start))
                && real.starts_with(&self.real_top)
            {
                real.extend(rest);
                return shown(&real, &self.real_top);
            }
        }
        shown(file, &self.top)
    }
}
