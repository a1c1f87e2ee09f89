//! A project as it was at a revision, or as it is staged.
//!
//! What git does not version (ignored files, empty folders) can be seen by rules all the same. So
//! when a revision is compared with the disk, it is shown with those that have not changed since.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Bound::{Included, Unbounded};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use gix_hash::ObjectId;
use itertools::Itertools;
use spec_lint_core::files::{
    CONFIG_FILE, Disk, FilePath, Files, IsTracked, Kind, Root, Target, Tree, path,
};
use spec_lint_core::limits;
use spec_lint_core::workspace::Workspace;

use super::entries::{Mode, prefix_of};
use super::{Revision, Revisions, untracked};
use crate::failure::Failure;

const MOST_LINKS_FOLLOWED: usize = 40;

#[derive(Clone)]
pub struct Snapshot {
    root: PathBuf,
    /// The repositories that hold the project, by the folder at which each begins to.
    mounts: BTreeMap<String, Mount>,
    /// Names that no revision has, in each folder.
    added: BTreeMap<String, BTreeMap<String, Kind>>,
    /// Paths whose entry in a revision does not count.
    removed: BTreeSet<String>,
    unversioned: BTreeSet<String>,
    /// An unversioned file that was modified at this Unix time or later is left out.
    date: Option<u64>,
    disk: Arc<Disk>,
}

#[derive(Clone)]
struct Mount {
    revision: Arc<Revision>,
    /// The folder in the repository.
    home: String,
}

impl Snapshot {
    /// The project at `root`, which `revision` holds. `today` is what it will be compared with.
    pub fn new(
        revisions: &Revisions,
        revision: Arc<Revision>,
        root: &Root,
        today: Option<&Workspace>,
    ) -> Result<Self, Failure> {
        let (mounts, added, removed, unversioned) = Default::default();
        let date = (!revisions.is_staged).then_some(revision.date);
        let disk = Arc::new(Disk::new(&root.folder));
        let mut snapshot =
            Self { root: root.folder.clone(), mounts, added, removed, unversioned, date, disk };

        let folder = FilePath::under(revision.top(), &root.folder).unwrap_or_default();
        let has = |path: &str| today.is_some_and(|it| it.tree().entry(path).is_some());
        let home = revision.home_of(&folder, has).to_owned();
        // A `.claude` or a skill may be a repository by itself.
        let at = FilePath::under(&root.folder, revision.top()).unwrap_or_default();
        snapshot.share_around(&at);
        snapshot.mount(revisions, &at, Mount { revision, home })?;
        if revisions.is_staged {
            snapshot.add_ignored_link_targets();
        }
        if let Some(today) = today {
            if !revisions.is_staged {
                snapshot.add_unversioned_folders(revisions, today.tree())?;
                snapshot.add_ignored(&root.walked, today)?;
            }
            snapshot.remove_former_markers(today.tree());
        }
        Ok(snapshot)
    }

    fn mount(&mut self, revisions: &Revisions, at: &str, mount: Mount) -> Result<(), Failure> {
        self.add(&path::join(at, ".git"), Kind::File);
        self.mounts.insert(at.to_owned(), mount.clone());
        for (submodule, _) in mount.revision.entries.submodules(&mount.home) {
            self.mount_repository(revisions, &path::join(at, submodule))?;
        }
        Ok(())
    }

    /// Mounts the repository that is checked out at `at`, if there is one.
    fn mount_repository(&mut self, revisions: &Revisions, at: &str) -> Result<(), Failure> {
        let top = self.root.join(at);
        if self.mounts.contains_key(at) || !top.join(".git").exists() {
            return Ok(());
        }
        let revision = revisions.at(&top)?;
        if revision.top() != top {
            return Ok(());
        }
        self.mount(revisions, at, Mount { revision, home: String::new() })
    }

    /// The folders that a revision does not list: empty ones, and other repositories.
    fn add_unversioned_folders(
        &mut self,
        revisions: &Revisions,
        today: &Tree,
    ) -> Result<(), Failure> {
        let mut folders = BTreeSet::new();
        for (path, entry) in today.entries() {
            match &entry.real {
                Some(real) => folders.extend(path::ancestors(real)),
                None if entry.kind == Kind::Folder && !entry.outside => _ = folders.insert(path),
                None => {}
            }
        }
        for folder in folders {
            if self.kind(folder).is_some() || self.is_unversioned(folder) {
                continue;
            }
            let names = today.names_in(folder);
            if names.is_empty() {
                self.add(folder, Kind::Folder);
            } else if names.iter().any(|it| it == ".git") {
                self.mount_repository(revisions, folder)?;
            }
        }
        Ok(())
    }

    fn add_ignored(&mut self, walked: &str, today: &Workspace) -> Result<(), Failure> {
        for (at, Mount { revision, .. }) in self.mounts.clone() {
            let folder = FilePath::under(revision.top(), &self.root).unwrap_or_default();
            let walked = if at.is_empty() { path::join(&folder, walked) } else { String::new() };
            let fills_repository = at.is_empty() && walked.is_empty();
            let places =
                if fills_repository { untracked::places(today, &*self.disk) } else { None };
            // Git fails on a folder deep inside an ignored one, so it gets the first segment only.
            let first = path::prefixes(&walked).next().filter(|it| !it.is_empty()).unwrap_or(".");
            for ignored in revision.ignored(&places.unwrap_or_else(|| vec![first.to_owned()]))? {
                if let Some(path) = path::below(&ignored, &folder) {
                    self.share(path::join(&at, path));
                } else if path::is_within(&folder, &ignored) {
                    self.share(String::new());
                }
            }
        }
        Ok(())
    }

    /// No commit holds what a link into `node_modules` leads to, yet the link is not broken.
    fn add_ignored_link_targets(&mut self) {
        for (at, Mount { revision, home }) in self.mounts.clone() {
            for (link, _) in revision.entries.below(&home).filter(|(_, it)| it.mode == Mode::Link) {
                let link = path::join(&at, link);
                if self.resolve(&link).is_none()
                    && let Some(real) = self.disk.resolve(&link).and_then(|it| it.path)
                    && self.locate(&real).is_some_and(|(holder, path)| holder.is_ignored(&path))
                {
                    self.share(real.to_string());
                    // The way there may lead through more links, as it does with pnpm.
                    self.removed.insert(link.clone());
                    self.share(link);
                }
            }
        }
    }

    /// A folder that has stopped being a project of its own is compared as part of this one.
    fn remove_former_markers(&mut self, today: &Tree) {
        for (at, Mount { revision, home }) in &self.mounts {
            let paths = revision.entries.below(home).map(|(path, _)| path);
            for marker in paths.filter(|it| it.ends_with(CONFIG_FILE)) {
                let marker = path::join(at, marker);
                let folder = path::parent(&marker);
                if path::name(&marker) == CONFIG_FILE
                    && !folder.is_empty()
                    && today.entry(folder).is_some_and(|it| it.kind == Kind::Folder)
                    && !today.exists(&marker)
                {
                    self.removed.insert(marker);
                }
            }
        }
    }

    /// Shares all of the project that lies outside the repository at `at`.
    fn share_around(&mut self, at: &str) {
        for folder in path::ancestors(at) {
            for (name, _) in self.disk.list(folder).unwrap_or_default() {
                let beside = path::join(folder, &name);
                if !path::is_within(at, &beside) {
                    self.share(beside);
                }
            }
        }
    }

    fn add(&mut self, path: &str, kind: Kind) {
        let folders = path::ancestors(path).map(|folder| (folder, Kind::Folder));
        for (path, kind) in [(path, kind)].into_iter().chain(folders) {
            if self.kind(path).is_some() {
                break;
            }
            let names = self.added.entry(path::parent(path).to_owned()).or_default();
            names.insert(path::name(path).to_owned(), kind);
        }
    }

    fn share(&mut self, path: String) {
        self.add(path::parent(&path), Kind::Folder);
        if path.is_empty() || !self.mounts.contains_key(&path) {
            self.unversioned.insert(path);
        }
    }

    /// The outermost paths that are read from the disk.
    pub fn unversioned(&self) -> &BTreeSet<String> {
        &self.unversioned
    }

    /// Whether there is anything at `path`, if only a link that leads nowhere.
    pub fn has(&self, path: &str) -> bool {
        self.kind(path).is_some() || self.resolve(path).is_some()
    }

    /// The id of the text of a regular file that git holds.
    pub(super) fn id(&self, path: &str) -> Option<ObjectId> {
        let (revision, inside) = self.locate(path).filter(|_| !self.removed.contains(path))?;
        revision.id(&inside)
    }

    pub(super) fn is_read_from_disk(&self, path: &str) -> bool {
        self.kind(path).is_none() && self.is_shared(path)
    }

    /// Whether anything in `folder` may be read from the disk.
    fn holds_unversioned(&self, folder: &str) -> bool {
        let prefix = prefix_of(folder);
        let mut onwards = self.unversioned.range::<str, _>((Included(&*prefix), Unbounded));
        onwards.next().is_some_and(|it| it.starts_with(&prefix)) || self.is_unversioned(folder)
    }

    fn is_unversioned(&self, path: &str) -> bool {
        let is_border = |it: &&str| self.unversioned.contains(*it) || self.mounts.contains_key(*it);
        path::upwards(path).find(is_border).is_some_and(|it| self.unversioned.contains(it))
    }

    /// Whether `path` is read from the disk. Git cannot date it, so the file system must.
    fn is_shared(&self, path: &str) -> bool {
        let is_old = |date: u64| {
            let Ok(file) = self.root.join(path).symlink_metadata() else { return false };
            let committed = UNIX_EPOCH + Duration::from_secs(date);
            file.is_dir() || file.modified().is_ok_and(|it| it < committed)
        };
        self.is_unversioned(path) && self.date.is_none_or(is_old)
    }

    /// A staged link out of the project leads to the disk. What it led to earlier is unknown.
    fn is_outside(&self, path: &str) -> bool {
        self.date.is_none() && self.resolve(path).is_some_and(|it| it.path.is_none())
    }

    /// The revision that holds `path`, and its path there.
    fn locate<'p>(&self, path: &'p str) -> Option<(&Arc<Revision>, Cow<'p, str>)> {
        let (at, mount) = match self.mounts.iter().exactly_one() {
            // This is asked for each path, and most projects lie in one repository.
            Ok((at, mount)) if at.is_empty() => (at, mount),
            _ => path::upwards(path).find_map(|it| self.mounts.get_key_value(it))?,
        };
        let below = path::below(path, at).unwrap_or_default();
        let inside = if mount.home.is_empty() {
            below.into()
        } else {
            path::join(&mount.home, below).into()
        };
        Some((&mount.revision, inside))
    }

    /// What there is at `path`, apart from what is read from the disk.
    fn kind(&self, path: &str) -> Option<Kind> {
        if path.is_empty() {
            return Some(Kind::Folder);
        } else if self.removed.contains(path) {
            return None;
        }
        let versioned = self.locate(path).and_then(|(it, path)| it.entries.kind(&path));
        versioned.or_else(|| self.added.get(path::parent(path))?.get(path::name(path)).copied())
    }

    fn read_versioned(&self, path: &str) -> io::Result<Vec<u8>> {
        let (revision, path) = self.locate(path).ok_or(io::ErrorKind::NotFound)?;
        revision.read(&path, limits::FILE_BYTES as u64 + 1)
    }

    /// `path` with the first link in it followed, or else where it leads.
    fn step(&self, path: &str) -> Option<ControlFlow<Target, String>> {
        let on_disk = |path: &str| match self.disk.resolve(path)? {
            Target { path: Some(real), .. } if *real != *path => Some(Continue(real.to_string())),
            target => Some(Break(target)),
        };
        let Some(path) = path::resolve("", path) else { return on_disk(path) };
        let first = path::prefixes(&path).find(|it| self.kind(it) != Some(Kind::Folder));
        let here = |kind: Kind| Some(Break(Target { kind, path: Some(path.as_str().into()) }));
        let Some(first) = first else { return here(Kind::Folder) };
        match self.kind(first) {
            Some(Kind::Link) => {
                let target = String::from_utf8(self.read_versioned(first).ok()?).ok()?;
                let folder = if target.starts_with('/') { "" } else { path::parent(first) };
                Some(Continue(path::join(folder, &target) + &path[first.len()..]))
            }
            Some(kind) if first == path => here(kind),
            None if self.is_shared(&path) => on_disk(&path),
            _ => None,
        }
    }
}

impl Files for Snapshot {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let mut versioned =
            self.locate(folder).map_or(Vec::new(), |(it, inside)| it.entries.list(&inside));
        let is_listed = !versioned.is_empty() && !self.removed.contains(folder);
        if !is_listed && self.kind(folder) != Some(Kind::Folder) && self.is_outside(folder) {
            return self.disk.list(folder);
        }
        if !self.removed.is_empty() {
            versioned.retain(|(name, _)| !self.removed.contains(&path::join(folder, name)));
        }
        let mut names = self.added.get(folder).cloned().unwrap_or_default();
        if !self.unversioned.is_empty() && self.holds_unversioned(folder) {
            let on_disk = self.disk.list(folder).into_iter().flatten();
            names.extend(on_disk.filter(|(name, _)| self.is_shared(&path::join(folder, name))));
        }
        if names.is_empty() {
            return Ok(versioned);
        }
        names.extend(versioned);
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.kind(path) {
            Some(Kind::File) => self.read_versioned(path),
            _ if self.is_shared(path) || self.is_outside(path) => self.disk.read(path),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn resolve(&self, path: &str) -> Option<Target> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS_FOLLOWED {
            match self.step(&path)? {
                Break(target) => return Some(target),
                Continue(next) => path = next,
            }
        }
        None
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> Option<bool> {
        let versioned =
            self.locate(path).and_then(|(it, path)| Some(it.entries.0.get(&*path)?.is_executable));
        versioned.or_else(|| self.disk.is_executable(path))
    }

    fn tracked(&self, folder: &str) -> Option<IsTracked> {
        let (revision, inside) = self.locate(folder)?;
        let (revision, inside) = (revision.clone(), inside.into_owned());
        Some(Box::new(move |path| revision.has(&path::join(&inside, path))))
    }
}
