//! A project as it was at a revision.
//!
//! What git does not version (ignored files, empty folders, other repositories) is no part of any
//! change, yet rules can see it. So a snapshot shows it as it is on disk today.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use spec_lint_core::files::{CONFIG_FILE, Disk, FilePath, Files, Kind, Root, Target, Tree, path};

use super::revision::{Mode, Revision};
use crate::failure::Failure;

const MOST_LINKS_FOLLOWED: usize = 40;

pub struct Snapshot {
    revision: Arc<Revision>,
    /// The project's folder in the repository.
    home: String,
    /// The repository's folder in the project, for a `.claude` or a skill that is one by itself.
    mount: String,
    /// The names in each folder.
    folders: BTreeMap<String, BTreeMap<String, Kind>>,
    unversioned: BTreeSet<String>,
    disk: Disk,
}

impl Snapshot {
    /// `today` is the project at `root` as it is now.
    pub fn new(revision: Arc<Revision>, root: &Root, today: &Tree) -> Result<Self, Failure> {
        let folder = FilePath::under(revision.top(), &root.folder).unwrap_or_default();
        let mut snapshot = Self {
            home: revision.home_of(&folder, |path| today.entry(path).is_some()).to_owned(),
            mount: FilePath::under(&root.folder, revision.top()).unwrap_or_default().to_string(),
            folders: BTreeMap::from([Default::default()]),
            unversioned: BTreeSet::new(),
            disk: Disk::new(&root.folder),
            revision,
        };
        snapshot.add_versioned(today);
        snapshot.add_ignored(&folder, &root.walked)?;
        snapshot.add_unversioned_folders(today);
        Ok(snapshot)
    }

    fn add_versioned(&mut self, today: &Tree) {
        let (revision, home) = (self.revision.clone(), self.home.clone());
        for (path, mode) in revision.below(&home) {
            let path = path::join(&self.mount, path);
            // A folder that has stopped being a project of its own is compared as part of this one.
            let is_former_marker = path::name(&path) == CONFIG_FILE
                && path.contains('/')
                && today.entry(path::parent(&path)).is_some()
                && !today.exists(&path);
            match mode {
                Mode::File if is_former_marker => {}
                Mode::File => self.add(&path, Kind::File),
                Mode::Link => self.add(&path, Kind::Link),
                Mode::Submodule => self.share(path),
            }
        }
    }

    fn add_ignored(&mut self, folder: &str, walked: &str) -> Result<(), Failure> {
        let walked = if self.mount.is_empty() { path::join(folder, walked) } else { String::new() };
        for ignored in self.revision.ignored(&walked)? {
            if let Some(path) = path::below(&ignored, folder) {
                self.share(path::join(&self.mount, path));
            }
        }
        Ok(())
    }

    fn add_unversioned_folders(&mut self, today: &Tree) {
        for (path, entry) in today.entries() {
            let is_new_folder = entry.kind == Kind::Folder && self.kind(path).is_none();
            if !is_new_folder || entry.real.is_some() {
                continue;
            }
            let names = today.names_in(path);
            if **path != self.mount && (names.is_empty() || names.iter().any(|it| it == ".git")) {
                self.share(path.to_string());
            }
        }
        let mount = self.mount.clone();
        for folder in path::ancestors(&mount) {
            let beside = today.names_in(folder).into_iter().map(|name| path::join(folder, &name));
            beside.filter(|it| !path::is_within(&mount, it)).for_each(|it| self.share(it));
        }
    }

    fn add(&mut self, path: &str, kind: Kind) {
        let folders = path::ancestors(path).map(|folder| (folder, Kind::Folder));
        for (path, kind) in [(path, kind)].into_iter().chain(folders) {
            let names = self.folders.entry(path::parent(path).to_owned()).or_default();
            if path.is_empty() || names.contains_key(path::name(path)) {
                break;
            }
            names.insert(path::name(path).to_owned(), kind);
        }
    }

    fn share(&mut self, path: String) {
        if path.contains('/') {
            self.add(path::parent(&path), Kind::Folder);
        }
        self.unversioned.insert(path);
    }

    /// The outermost paths that are read from the disk.
    pub fn unversioned(&self) -> &BTreeSet<String> {
        &self.unversioned
    }

    fn is_unversioned(&self, path: &str) -> bool {
        path::prefixes(path).any(|prefix| self.unversioned.contains(prefix))
    }

    /// What the revision has at `path`.
    fn kind(&self, path: &str) -> Option<Kind> {
        match path {
            "" => Some(Kind::Folder),
            _ => self.folders.get(path::parent(path))?.get(path::name(path)).copied(),
        }
    }

    fn read_versioned(&self, path: &str) -> io::Result<Vec<u8>> {
        let inside = path::below(path, &self.mount).ok_or(io::ErrorKind::NotFound)?;
        self.revision.read(&path::join(&self.home, inside))
    }

    /// `path` with the first link in it followed, or else where it leads.
    fn step(&self, path: &str) -> Option<ControlFlow<Target, String>> {
        let Some(path) = path::resolve("", path) else { return self.disk.resolve(path).map(Break) };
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
            None if self.is_unversioned(first) => self.disk.resolve(&path).map(Break),
            _ => None,
        }
    }
}

impl Files for Snapshot {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let on_disk = self.disk.list(folder).into_iter().flatten();
        let mut names: BTreeMap<String, Kind> =
            on_disk.filter(|(name, _)| self.is_unversioned(&path::join(folder, name))).collect();
        names.extend(self.folders.get(folder).cloned().unwrap_or_default());
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.kind(path) {
            None if self.is_unversioned(path) => self.disk.read(path),
            _ => self.read_versioned(path),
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
}
