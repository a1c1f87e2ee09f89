//! What a repository held at one revision. Paths start at its top.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use spec_lint_core::files::{CONFIG_FILE, path};
use spec_lint_core::prose::code;

use super::blobs::Blobs;
use super::{Repository, no_git};
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    Link,
    Submodule,
}

pub struct Revision {
    repository: Repository,
    name: String,
    /// With the id of each object.
    entries: BTreeMap<String, (Mode, String)>,
    blobs: Mutex<Blobs>,
    /// The first file whose content the clone turned out not to have.
    missing: OnceLock<String>,
}

impl Revision {
    pub fn open(top: &Path, name: &str) -> Result<Self, Failure> {
        let repository = Repository { top: top.to_owned() };
        let listing = repository.tree(name)?.map(|tree| {
            repository.run(&["ls-tree", "-r", "-z", &tree]).map_err(|it| it.help(fetch_hint(name)))
        });
        let listing = listing.transpose()?.unwrap_or_default();
        let entries = listing.split('\0').filter_map(|line| {
            let (fields, path) = line.split_once('\t')?;
            let (mode, _, id) = fields.split(' ').collect_tuple()?;
            let mode = match mode {
                "120000" => Mode::Link,
                "160000" => Mode::Submodule,
                _ => Mode::File,
            };
            Some((path.to_owned(), (mode, id.to_owned())))
        });
        let blobs = Mutex::new(Blobs::start(&repository).map_err(no_git)?);
        let (name, entries) = (name.to_owned(), entries.collect());
        Ok(Self { repository, name, entries, blobs, missing: OnceLock::new() })
    }

    pub fn top(&self) -> &Path {
        &self.repository.top
    }

    /// The commit that the submodule at `path` stood at.
    pub fn submodule(&self, path: &str) -> Option<&str> {
        self.entries.get(path).filter(|(mode, _)| *mode == Mode::Submodule).map(|(_, id)| &**id)
    }

    /// Fails if a read has, since the findings of the revision are then unknown.
    pub fn check_complete(&self) -> Result<(), Failure> {
        self.missing.get().map_or(Ok(()), |path| {
            let message =
                format!("this clone lacks {} as it was at {}", code(path), code(&self.name));
            Err(Failure::new(message).help(fetch_hint(&self.name)))
        })
    }

    /// The entries below `folder`, with their paths from there.
    pub(super) fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, Mode)> {
        let from = self.entries.range(folder.to_owned()..);
        from.take_while(move |(path, _)| path.starts_with(folder))
            .filter_map(move |(path, (mode, _))| Some((path::below(path, folder)?, *mode)))
    }

    /// Where the project now in `folder` was: there, unless it has been moved.
    pub(super) fn home_of<'a>(&'a self, folder: &'a str, has: impl Fn(&str) -> bool) -> &'a str {
        if self.below(folder).next().is_some() {
            return folder;
        }
        let configs = self.entries.keys().filter(|path| path::name(path) == CONFIG_FILE);
        let gone = configs.map(|it| path::parent(it)).filter(|it| !self.top().join(it).exists());
        let scored = gone.map(|old| {
            let kept = self.below(old).filter(|(path, _)| has(path)).count();
            (kept, self.below(old).count(), old)
        });
        scored.filter(|(kept, all, _)| 2 * kept > *all).max().map_or(folder, |(.., old)| old)
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (_, id) = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        let bytes = self.blobs.lock().unwrap_or_else(PoisonError::into_inner).read(id);
        bytes.inspect_err(|_| _ = self.missing.set(path.to_owned()))
    }

    /// The outermost paths in `folder` of the work tree that git ignores.
    pub(super) fn ignored(&self, folder: &str) -> Result<Vec<String>, Failure> {
        let list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        // Git fails on a folder deep inside an ignored one, so it gets the first segment only.
        let first = folder.split('/').next().filter(|it| !it.is_empty()).unwrap_or(".");
        let listing = self.repository.run(&[&list[..], &["--", first]].concat())?;
        Ok(listing.split_terminator('\0').map(|it| it.trim_end_matches('/').to_owned()).collect())
    }
}

fn fetch_hint(name: &str) -> String {
    let command = code(format!("git diff --stat {name}"));
    format!("spec-lint fetches nothing; in a partial clone, {command} fetches what is missing")
}
