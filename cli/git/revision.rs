//! What a repository held at one revision, or holds in its index. Paths start at its top.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use gix_hash::ObjectId;
use itertools::Itertools;
use parking_lot::Mutex;
use spec_lint_core::files::{CONFIG_FILE, path};
use spec_lint_core::prose::code;

use super::blobs::Blobs;
use super::checkout::Checkout;
use super::entries::{Entries, Mode};
use super::versions::blob_id;
use super::{Repository, index};
use crate::failure::Failure;

pub struct Revision {
    pub(super) repository: Repository,
    /// `None` for the index.
    name: Option<String>,
    pub(super) entries: Entries,
    /// Ignored files count as part of it if they were last modified before this Unix time.
    pub(super) date: u64,
    reader: Mutex<Reader>,
    /// See [`index::filtered`]. Git is asked once a staged file differs from the one on disk.
    filtered: OnceLock<Option<HashSet<String>>>,
}

#[derive(Default)]
struct Reader {
    blobs: Option<Blobs>,
    /// The files whose content the clone turned out not to have.
    missing: BTreeSet<String>,
}

impl Revision {
    pub(super) fn new(repository: Repository, name: Option<&str>, entries: Entries) -> Self {
        let name = name.map(str::to_owned);
        Self {
            repository,
            name,
            entries,
            date: 0,
            reader: Mutex::default(),
            filtered: OnceLock::new(),
        }
    }

    pub(super) fn empty(repository: Repository) -> Self {
        Self::new(repository, None, Entries::default())
    }

    pub(super) fn named(repository: Repository, name: &str) -> Result<Self, Failure> {
        let (commit, date) = repository.commit(name).unzip();
        let tree = match commit {
            // What may be a range is left to `tree`, which refuses one.
            Some(commit) if !name.contains("..") => Some(commit),
            _ => repository.tree(name)?,
        };
        let Some(tree) = tree else { return Ok(Self::empty(repository)) };
        let files = repository.files_in(&tree).map_err(|it| it.help(fetch_hint(name)))?;
        let entries = Entries(files.into_iter().collect());
        Ok(Self { date: date.unwrap_or(0), ..Self::new(repository, Some(name), entries) })
    }

    pub fn top(&self) -> &Path {
        &self.repository.top
    }

    /// Drops the files that a sparse checkout keeps out of the work tree.
    pub(super) fn drop_skipped(&mut self) -> Result<(), Failure> {
        for path in self.skipped()? {
            if self.top().join(&path).symlink_metadata().is_err() {
                self.entries.0.remove(&path);
            }
        }
        Ok(())
    }

    /// Drops those of them that a partial clone has not fetched. Returns how many.
    pub(super) fn drop_unfetched(&mut self) -> Result<usize, Failure> {
        let blob = |path: String| {
            let entry = self.entries.0.get(&path).filter(|it| it.mode != Mode::Submodule)?;
            Some((path, format!("{}\n", entry.id)))
        };
        let (paths, ids): (Vec<_>, String) = self.skipped()?.into_iter().filter_map(blob).unzip();
        if paths.is_empty() {
            return Ok(0);
        }
        let answers = self.repository.feed(&["cat-file", "--batch-check"], &ids)?;
        let before = self.entries.0.len();
        for (path, answer) in paths.iter().zip(answers.lines()) {
            if answer.ends_with(" missing") {
                self.entries.0.remove(path);
            }
        }
        Ok(before - self.entries.0.len())
    }

    fn skipped(&self) -> Result<BTreeSet<String>, Failure> {
        match self.repository.is_sparse()? {
            true => Ok(Checkout::read(&self.repository)?.skipped),
            false => Ok(BTreeSet::new()),
        }
    }

    /// Fails if a read has, since the findings of the revision are then unknown.
    pub(super) fn check_complete(&self) -> Result<(), Failure> {
        let reader = self.reader.lock();
        let mut missing = reader.missing.iter().map(|it| format!("{it}\0")).join("");
        // A file that has since been deleted outside a sparse checkout has no findings today.
        if !missing.is_empty() && self.name.is_some() && self.repository.is_sparse()? {
            let inside = self.repository.feed(&["sparse-checkout", "check-rules", "-z"], &missing);
            missing = inside.unwrap_or(missing);
        }
        let Some((path, _)) = missing.split_once('\0') else { return Ok(()) };
        Err(match &self.name {
            Some(name) => {
                Failure::new(format!("this clone lacks {} as it was at {}", code(path), code(name)))
                    .help(fetch_hint(name))
            }
            None => Failure::new(format!("git cannot give the staged text of {}", code(path))),
        })
    }

    /// Where the project now in `folder` was: there, unless it has been moved.
    pub(super) fn home_of<'a>(&'a self, folder: &'a str, has: impl Fn(&str) -> bool) -> &'a str {
        if self.entries.has_below(folder) {
            return folder;
        }
        let configs = self.entries.0.keys().filter(|path| path::name(path) == CONFIG_FILE);
        let gone = configs.map(|it| path::parent(it)).filter(|it| !self.top().join(it).exists());
        let scored = gone.map(|old| {
            let kept = self.entries.below(old).filter(|(path, _)| has(path)).count();
            (kept, self.entries.below(old).count(), old)
        });
        scored.filter(|(kept, all, _)| 2 * kept > *all).max().map_or(folder, |(.., old)| old)
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.kind(path).is_some()
    }

    /// Up to `most` bytes of a file.
    pub fn read(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        let entry = self.entries.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        // Most files are unchanged, and reading and hashing one costs a third of asking git for it.
        if entry.mode == Mode::File
            && let Some(bytes) = self.read_from_disk(path, most)
        {
            if blob_id(entry.id.kind(), &bytes) == Some(entry.id) {
                return Ok(bytes);
            }
            match self.is_filtered(path) {
                Some(true) => return Ok(bytes),
                Some(false) => {}
                None => _ = self.reader.lock().missing.insert(path.to_owned()),
            }
        }
        let mut reader = self.reader.lock();
        // Git may end at a missing object, so only a process that has answered is kept.
        let blobs = reader.blobs.take().map_or_else(|| Blobs::start(&self.repository), Ok);
        let read = blobs.and_then(|mut blobs| {
            let bytes = blobs.read(entry.id, most)?;
            reader.blobs = Some(blobs);
            Ok(bytes)
        });
        read.inspect_err(|_| _ = reader.missing.insert(path.to_owned()))
    }

    fn read_from_disk(&self, path: &str, most: u64) -> Option<Vec<u8>> {
        let file = self.top().join(path);
        let size = file.symlink_metadata().ok().filter(|it| it.is_file())?.len().min(most);
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(file).ok()?.take(size).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// `None` if git gave no answer.
    fn is_filtered(&self, path: &str) -> Option<bool> {
        if self.name.is_some() {
            return Some(false);
        }
        let ask = || index::filtered(&self.repository, &self.entries).ok();
        Some(self.filtered.get_or_init(ask).as_ref()?.contains(path))
    }

    /// The id of the text that [`Self::read`] has given for a regular file.
    pub(super) fn id(&self, path: &str) -> Option<ObjectId> {
        let is_filtered = self.filtered.get().into_iter().flatten().any(|it| it.contains(path));
        let entry = self.entries.0.get(path)?;
        (entry.mode == Mode::File && !is_filtered).then_some(entry.id)
    }

    /// Ends the git process that reads, if there is one.
    pub(super) fn close(&self) {
        self.reader.lock().blobs = None;
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        // Git fails on a path in a submodule.
        let answer = self.repository.ask(&["check-ignore", "-q", "--", &format!("./{path}")]);
        answer.is_ok_and(|it| it.is_some())
    }

    /// The outermost paths that git ignores, at or below `places` in the work tree.
    pub(super) fn ignored(&self, places: &[String]) -> Result<Vec<String>, Failure> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let mut list = vec![
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "--",
        ];
        let places = places.iter().map(|it| format!(":(literal){it}")).collect_vec();
        list.extend(places.iter().map(String::as_str));
        let listing = self.repository.run(&list)?;
        Ok(listing.split_terminator('\0').map(|it| it.trim_end_matches('/').to_owned()).collect())
    }
}

fn fetch_hint(name: &str) -> String {
    let command = code(format!("git diff --stat {name}"));
    format!("spec-lint fetches nothing; in a partial clone, {command} fetches what is missing")
}
