//! One moment in the history of a repository, and of each repository inside it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spec_lint_core::files::FilePath;
use spec_lint_core::prose::{code, count};

use super::entries::Mode;
use super::{Repository, Revision, index, top_of};
use crate::failure::Failure;
use crate::paths::shown;

pub struct Revisions {
    /// `None` for the index.
    name: Option<String>,
    /// Whether the run reads the index, so that the work tree does not count.
    pub(super) is_staged: bool,
    pub current_folder: PathBuf,
    /// By the top of their work trees.
    opened: RefCell<BTreeMap<PathBuf, Arc<Revision>>>,
    notes: RefCell<Vec<String>>,
}

impl Revisions {
    /// The revision with this `name` or, without one, the index.
    pub fn new(name: Option<&str>, is_staged: bool, current_folder: PathBuf) -> Self {
        let (opened, notes) = Default::default();
        Self { name: name.map(str::to_owned), is_staged, current_folder, opened, notes }
    }

    /// The revision that holds the project at `root`, of which `named` was asked about.
    /// Projects must come outermost first.
    pub fn of_project(&self, root: &Path, named: &Path) -> Result<Arc<Revision>, Failure> {
        let [outer, top] = self.tops(root, named)?;
        self.at(outer)?;
        self.at(top)
    }

    /// Fails as [`Self::of_project`] does if there is no such revision, and reads nothing of it.
    /// `projects` are pairs of a root and what was named, outermost first.
    pub fn check_name<'a>(
        &self,
        projects: impl Iterator<Item = (&'a Path, PathBuf)>,
    ) -> Result<(), Failure> {
        let (Some(name), mut checked) = (&self.name, Vec::<PathBuf>::new()) else { return Ok(()) };
        for (root, named) in projects {
            let [outer, _] = self.tops(root, &named)?;
            if !outer.ancestors().any(|top| checked.iter().any(|it| it == top)) {
                Repository::at(outer).tree(name)?;
                checked.push(outer.to_owned());
            }
        }
        Ok(())
    }

    /// The repository that the name was given for, and the one that holds the project.
    fn tops<'a>(&'a self, root: &'a Path, named: &'a Path) -> Result<[&'a Path; 2], Failure> {
        // A `.claude` or a skill may be the repository that the user works in.
        let here = top_of(&self.current_folder);
        let inside = here.filter(|it| it.starts_with(root) && named.starts_with(it));
        let top =
            inside.or(top_of(root)).or(top_of(named)).ok_or_else(|| self.no_repository(root))?;
        match here {
            Some(here) if self.is_in_submodule_of(here, top)? => Ok([here, top]),
            _ => Ok([top, top]),
        }
    }

    fn no_repository(&self, root: &Path) -> Failure {
        let (flag, help) = match self.name {
            Some(_) => (
                "--since",
                Some("use a baseline instead: --write-baseline FILE, then --baseline FILE"),
            ),
            None => ("--staged", None),
        };
        let folder = code(root.to_string_lossy());
        Failure::new(format!("{flag} needs a git repository, and {folder} is not in one"))
            .help_if(help)
    }

    fn is_in_submodule_of(&self, outer: &Path, top: &Path) -> Result<bool, Failure> {
        if self.opened.borrow().contains_key(outer) || !top.starts_with(outer) {
            return Ok(false);
        }
        let below = top.ancestors().take_while(|it| *it != outer);
        let outermost = below.filter(|it| it.join(".git").exists()).last();
        outermost.map_or(Ok(false), |it| Repository::at(outer).has_submodule(it))
    }

    /// The revision that holds the files of the work tree at `top`.
    pub(super) fn at(&self, top: &Path) -> Result<Arc<Revision>, Failure> {
        if let Some(opened) = self.opened.borrow().get(top) {
            return Ok(opened.clone());
        }
        let is_nested = top.ancestors().any(|it| self.opened.borrow().contains_key(it));
        let mut revision = match top.parent().and_then(top_of) {
            Some(outer) if is_nested => {
                let outer = self.at(outer)?;
                let path = FilePath::under(outer.top(), top).unwrap_or_default();
                if outer.entries.has_below(&path) {
                    return Ok(outer);
                }
                let mut revision = self.nested(&outer, &path)?;
                revision.date = outer.date;
                revision
            }
            _ => self.outermost(top)?,
        };
        if !self.is_staged {
            revision.drop_skipped()?;
        } else if let unfetched @ 1.. = revision.drop_unfetched()?
            && self.name.is_none()
        {
            self.notes.borrow_mut().push(format!(
                "note: --staged skipped {} outside the sparse checkout that this clone has not fetched",
                count(unfetched, "file")
            ));
        }
        let revision = Arc::new(revision);
        self.opened.borrow_mut().insert(top.to_owned(), revision.clone());
        Ok(revision)
    }

    fn outermost(&self, top: &Path) -> Result<Revision, Failure> {
        let mut repository = Repository::at(top);
        let Some(name) = &self.name else {
            // `git commit -a` and `git commit PATH` give their hooks an index of their own.
            if top_of(&self.current_folder) == Some(top) {
                repository.index = env::var_os("GIT_INDEX_FILE");
            }
            let entries = index::staged(&repository)?;
            return Ok(Revision::new(repository, None, entries));
        };
        Revision::named(repository, name)
    }

    /// The name means nothing in the repository at `path` inside the one that it was given for.
    fn nested(&self, outer: &Revision, path: &str) -> Result<Revision, Failure> {
        let repository = Repository::at(&outer.top().join(path));
        let commit = match outer.entries.0.get(path) {
            Some(entry) if entry.mode == Mode::Submodule => {
                self.recorded(&repository, &entry.id.to_string())?
            }
            _ if self.name.is_none() => return self.outermost(&repository.top),
            _ if outer.repository.has_submodule(&repository.top)? => moved(outer, &repository)?,
            _ if self.name.as_deref() == Some("HEAD") => Some("HEAD".to_owned()),
            _ => repository.commit_before(outer.date)?,
        };
        match commit {
            Some(commit) => Revision::named(repository, &commit),
            None => Ok(Revision::empty(repository)),
        }
    }

    /// `None` if the submodule lacks `commit`, as a shallow one does after a bump.
    fn recorded(&self, submodule: &Repository, commit: &str) -> Result<Option<String>, Failure> {
        if submodule.has_commit(commit)? {
            return Ok(Some(commit.to_owned()));
        }
        let folder = code(shown(&submodule.top, &self.current_folder));
        let outcome = match &self.name {
            Some(name) => {
                format!("the commit that {} had, so all its findings are new", code(name))
            }
            None => "its staged commit, so it was not checked".to_owned(),
        };
        self.notes.borrow_mut().push(format!(
            "note: the submodule {folder} lacks {outcome}: run `git fetch origin {commit}` there"
        ));
        Ok(None)
    }

    /// Fails if a file could not be read from git.
    pub fn check_complete(&self) -> Result<(), Failure> {
        self.opened.borrow().values().try_for_each(|it| it.check_complete())
    }

    /// Lines for the summary, on what could not be seen.
    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }
}

/// The projects that hold a revision are never freed, and git is not to outlive the run.
impl Drop for Revisions {
    fn drop(&mut self) {
        self.opened.get_mut().values().for_each(|it| it.close());
    }
}

/// The commit that `outer` had for a submodule that stood elsewhere.
fn moved(outer: &Revision, submodule: &Repository) -> Result<Option<String>, Failure> {
    for (path, commit) in outer.entries.submodules("") {
        let commit = commit.to_string();
        if !outer.top().join(path).exists() && submodule.has_commit(&commit)? {
            return Ok(Some(commit));
        }
    }
    Ok(None)
}
