//! `--staged`: projects as `git commit` would record them.

use std::collections::BTreeSet;
use std::env;
use std::io;
use std::path::Path;

use clap::ValueEnum;
use spec_lint_core::files::{CONFIG_FILE, FilePath, Root};
use spec_lint_core::prose::code;

use crate::failure::Failure;
use crate::git::{self, Revisions, Snapshot};
use crate::paths::{current_folder, named_folder, shown};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum When {
    /// The same as --staged alone
    Always,
    /// In a hook of `git commit`, unless fixing
    Auto,
    /// The default
    Never,
}

pub struct Staged {
    pub revisions: Revisions,
}

impl Staged {
    /// `None` if the run reads the disk, as `flag_for_disk` asks it to.
    pub fn of(when: When, flag_for_disk: Option<&str>) -> Result<Option<Self>, Failure> {
        let current_folder = current_folder()?;
        // Git sets this for the hooks of a commit, and not for `pre-push`.
        let is_committing =
            || env::var_os("GIT_INDEX_FILE").is_some() && git::top_of(&current_folder).is_some();
        match (when, flag_for_disk) {
            (When::Always, Some(flag)) => {
                return Err(Failure::new(format!("--staged cannot be combined with {flag}"))
                    .help("fix the files and stage them, or see the fixes with --staged --diff"));
            }
            (When::Always, None) => {}
            (When::Auto, None) if is_committing() => {}
            _ => return Ok(None),
        }
        Ok(Some(Self { revisions: Revisions::new(None, true, current_folder) }))
    }

    /// The project of `path`. Only a staged configuration marks one.
    pub fn root_of(&self, path: &Path) -> Result<Root, Failure> {
        let here = &self.revisions.current_folder;
        let revision = self.revisions.of_project(&Root::of(path, here).folder, path)?;
        let exists = |marker: &Path| match FilePath::under(revision.top(), marker) {
            Some(inside) if marker.ends_with(CONFIG_FILE) => revision.has(&inside),
            _ => marker.exists(),
        };
        Ok(Root::marked_by(path, here, exists))
    }

    /// The files of the project at `root`, of which `named` was asked about.
    pub fn files(&self, root: &Root, named: &BTreeSet<FilePath>) -> Result<Snapshot, Failure> {
        let revision = self.revisions.of_project(&root.folder, &named_folder(root, named))?;
        let files = Snapshot::new(&self.revisions, revision, root, None)?;
        if let Some(missing) = named.iter().find(|it| !files.has(it)) {
            let name = code(shown(&root.folder.join(&**missing), &self.revisions.current_folder));
            return Err(Failure::new(format!("a commit would record nothing at {name}"))
                .help("check the name, `git add` it, or leave out --staged"));
        }
        Ok(files)
    }

    /// The text of a file that the project at `root` needs; `None` if no commit could hold it.
    pub fn text(&self, root: &Root, file: &Path) -> Result<Option<io::Result<String>>, Failure> {
        let real = match file.is_symlink() {
            true => dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned()),
            false => file.to_owned(),
        };
        let revision = self.revisions.of_project(&root.folder, &real)?;
        let Some(path) = FilePath::under(revision.top(), &real) else { return Ok(None) };
        if !revision.has(&path) && revision.is_ignored(&path) {
            return Ok(None);
        }
        let bytes = revision.read(&path, u64::MAX);
        Ok(Some(bytes.and_then(|it| String::from_utf8(it).map_err(io::Error::other))))
    }

    /// What a run says of itself.
    pub fn summary(&self) -> impl Iterator<Item = String> {
        let line = "Read the staged files, not those on disk.".to_owned();
        [line].into_iter().chain(self.revisions.take_notes())
    }
}
