//! What a project holds: every path that the walk reached, and answers about the others.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Bound;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ignores::Ignores;
use super::root::TOOL_FOLDERS;
use super::samples::may_be_sample;
use super::walk::{NEVER_WALKED, Skip, Walk};
use super::zone::Zone;
use super::{FilePath, Files, Kind, Overlay, Target, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Never [`Kind::Link`]: a link counts as what it leads to.
    pub kind: Kind,
    /// Where it really is, when a link inside the project leads to it.
    pub real: Option<FilePath>,
    /// It lies outside the project, and is here only because the user named it.
    pub outside: bool,
    pub(super) zone: Zone,
}

pub struct Tree {
    files: Overlay,
    walked: FilePath,
    /// Paths that the user named or opened, which count even if the walk would skip them.
    named: BTreeSet<FilePath>,
    entries: BTreeMap<FilePath, Entry>,
    ignores: FxHashMap<FilePath, Arc<Ignores>>,
    /// The paths that lead to each real file through a link.
    aliases: FxHashMap<FilePath, Vec<FilePath>>,
    /// What the walk met and left out.
    skipped: BTreeMap<FilePath, Skip>,
}

impl Tree {
    pub(crate) fn new(files: Overlay, walked: FilePath, named: BTreeSet<FilePath>) -> Self {
        let (entries, ignores, aliases, skipped) = Default::default();
        let mut tree = Self { files, walked, named, entries, ignores, aliases, skipped };
        tree.rescan();
        tree
    }

    pub(crate) fn rescan(&mut self) {
        (self.entries, self.ignores, self.skipped) = Default::default();
        self.walk(self.walked.clone());
        for named in self.named.clone() {
            if !self.is_walked_whole(&named) {
                // Its siblings come too, or references to them would seem broken.
                let is_unit = |folder: &&str| {
                    TOOL_FOLDERS.contains(&path::name(folder)) && self.entry_inside(folder)
                };
                let unit = path::ancestors(&named).find(is_unit);
                if let Some(unit) = unit.filter(|it| !self.entries.contains_key(*it)) {
                    self.walk(unit.into());
                }
            }
            if !self.is_walked_whole(&named) {
                self.walk(named);
            }
        }
        self.skipped.retain(|path, _| !self.entries.contains_key(path));
        let links = self.entries.iter().filter_map(|(path, it)| Some((it.real.clone()?, path)));
        self.aliases =
            links.map(|(real, path)| (real, path.clone())).into_group_map().into_iter().collect();
    }

    fn is_walked_whole(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|it| !it.zone.is_ignored())
    }

    fn entry_inside(&self, path: &str) -> bool {
        self.files.resolve(path).is_some_and(|target| target.path.is_some())
    }

    fn walk(&mut self, start: FilePath) {
        let Some(target) = self.files.resolve(&start) else { return };
        let outside = target.path.is_none();
        let real = target.path.filter(|real| *real != start);
        let entry = Entry { kind: target.kind, real, outside, zone: Zone::of(&start) };
        if entry.kind != Kind::Folder {
            self.entries.insert(start, entry);
            return;
        }
        let walk = Walk::from(&self.files, start, entry);
        self.entries.append(&mut walk.entries.into_iter().collect());
        for (folder, ignores) in walk.ignores {
            self.ignores.entry(folder).or_insert(ignores);
        }
        self.skipped.extend(walk.skipped);
    }

    /// Adds or withdraws a named path; true if the tree must be scanned again.
    pub(crate) fn set_named(&mut self, path: &FilePath, is_named: bool) -> bool {
        if is_named {
            self.named.insert(path.clone()) && (self.entry(path).is_none() || may_be_sample(path))
        } else {
            self.named.remove(path)
                && (self.is_ignored(path)
                    || may_be_sample(path)
                    || self.entry(path).is_none_or(|it| it.outside))
        }
    }

    pub(crate) fn named(&self) -> impl Iterator<Item = &FilePath> {
        self.named.iter()
    }

    pub(crate) fn is_named(&self, path: &str) -> bool {
        self.named.contains(path)
    }

    /// A buffer belongs to the real file, and so to every link to it.
    pub(crate) fn set_buffer(&mut self, path: &str, content: Option<Vec<u8>>) -> Option<Vec<u8>> {
        let unwalked = || self.files.resolve(path)?.path;
        let real = self.entry(path).map_or_else(unwalked, |entry| entry.real.clone());
        self.files.set(real.unwrap_or_else(|| path.into()), content)
    }

    pub(crate) fn has_buffer(&self, path: &str) -> bool {
        self.files.has_buffer(self.real(path))
    }

    /// Whether the last scan is wrong about what `path` is.
    pub(crate) fn is_stale_at(&self, path: &str) -> bool {
        let now = self.files.resolve(path).map(|target| (target.kind, target.path));
        match self.entry(path) {
            Some(it) => now != Some((it.kind, (!it.outside).then(|| self.real(path).into()))),
            None => true,
        }
    }

    /// The bytes of a regular file inside the project, or of one that the user named.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.entries.get(path) {
            Some(it) => {
                super::read_regular(&self.files, it.real.as_deref().unwrap_or(path), it.kind)
            }
            None => match self.skipped.get(path) {
                Some(Skip::Unreadable(cause)) => Err(io::Error::other(cause.clone())),
                _ => super::read_inside(&self.files, path),
            },
        }
    }

    /// Every file and folder that was walked, in path order.
    pub fn entries(&self) -> impl Iterator<Item = (&FilePath, &Entry)> {
        self.entries.iter()
    }

    /// Every walked file, in path order.
    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.entries.iter().filter(|(_, entry)| entry.kind != Kind::Folder).map(|(path, _)| path)
    }

    /// The walked files below `folder`, at any depth, in path order.
    pub(crate) fn files_below<'t>(
        &'t self,
        folder: &str,
    ) -> impl Iterator<Item = &'t FilePath> + use<'t> {
        // `0` is the character after `/`.
        let (start, end) = (format!("{folder}/"), format!("{folder}0"));
        let range = match folder {
            "" => (Bound::Unbounded, Bound::Unbounded),
            _ => (Bound::Included(&*start), Bound::Excluded(&*end)),
        };
        let entries = self.entries.range::<str, _>(range);
        entries.filter(|(_, entry)| entry.kind != Kind::Folder).map(|(path, _)| path)
    }

    /// The sorted names in a folder of the project, walked or not.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let real = self.look_up(folder).and_then(|target| target.path);
        let listed = real.and_then(|real| self.files.list(&real).ok());
        listed.into_iter().flatten().map(|(name, _)| name).sorted().collect()
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.entries.get(path)
    }

    /// What is at `path`, walked or not. Letter case counts, also where the file system ignores it.
    pub fn kind(&self, path: &str) -> Option<Kind> {
        if let Some(entry) = self.entries.get(path) {
            return Some(entry.kind);
        }
        let target = self.look_up(path)?;
        let is_miscased =
            target.path.is_some_and(|it| *it != *path && it.eq_ignore_ascii_case(path));
        (!is_miscased).then_some(target.kind)
    }

    fn look_up(&self, path: &str) -> Option<Target> {
        if self.is_known_to_lack(path) { None } else { self.files.resolve(path) }
    }

    /// Whether the walk would have found `path`, so that the disk need not be asked. Some file
    /// systems spell a name that is not ASCII in more than one way.
    fn is_known_to_lack(&self, path: &str) -> bool {
        let mut upwards = std::iter::once(path).chain(path::ancestors(path));
        let in_walked_folder = upwards.find(|it| self.entry(path::parent(it)).is_some());
        in_walked_folder.is_some_and(|it| {
            self.entry(it).is_none()
                && it.is_ascii()
                && !matches!(path::name(it), "" | "." | "..")
                && !self.skipped.contains_key(it)
                && !self.is_out_of_reach(it)
        })
    }

    pub fn exists(&self, path: &str) -> bool {
        self.kind(path).is_some()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    /// Whether the file at `path` has a run bit, if that can be told.
    pub(crate) fn is_executable(&self, path: &str) -> Option<bool> {
        self.files.is_executable(&self.files.resolve(path)?.path?)
    }

    /// Whether git tracks `path`; `None` outside a repository. It reads git's index.
    pub(crate) fn is_tracked(&self, path: &str) -> Option<bool> {
        Some(self.files.tracked(path::parent(path))?(path::name(path)))
    }

    /// Whether the project's `.gitignore` files ignore `path`, which need not exist.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.patterns_along(path).any(|(_, matches)| matches)
    }

    /// Whether `path` may be missing here only because git ignores it, although `spec` is present.
    /// That a folder around both is ignored says nothing about one of its files.
    pub fn is_ignored_beside(&self, path: &str, spec: &str) -> bool {
        self.patterns_along(path).any(|(prefix, matches)| matches && !path::is_within(spec, prefix))
    }

    /// Whether the walk would leave out `path`, which need not exist, unless git tracks it.
    pub fn is_out_of_reach(&self, path: &str) -> bool {
        let mut zone = self.entry("").map_or(Zone::Ordinary, |root| root.zone);
        for (prefix, matches) in self.patterns_along(path) {
            let (name, is_ignored) = (path::name(prefix), matches || zone.is_ignored());
            zone = match self.entry(prefix) {
                Some(entry) => entry.zone,
                None if NEVER_WALKED.contains(&name) || is_ignored && !zone.loads(name) => {
                    return true;
                }
                None => zone.inner(name, is_ignored),
            };
        }
        false
    }

    /// Each prefix of `path`, and whether a pattern matches that very prefix.
    fn patterns_along<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, bool)> {
        let mut ignores = None;
        path::prefixes(path).map(move |prefix| {
            ignores = self.ignores.get(path::parent(prefix)).or(ignores);
            let may_be_folder = || self.entry(prefix).is_none_or(|it| it.kind == Kind::Folder);
            let matches = NEVER_WALKED.contains(&path::name(prefix))
                || ignores.is_some_and(|it| it.matches(prefix, may_be_folder()));
            (prefix, matches)
        })
    }

    /// Whether `path` is in a folder that exists but was not walked whole (ignored, another
    /// project, a link that leaves this one), so that [`Self::files_below`] may miss files.
    pub(crate) fn is_unwalked(&self, path: &str) -> bool {
        match path::prefixes(path).find(|prefix| self.entry(prefix).is_none()) {
            Some(first_unknown) => self.is_folder(first_unknown),
            None => !self.is_walked_whole(path),
        }
    }

    /// Where a walked path really is.
    pub fn real<'a>(&'a self, path: &'a str) -> &'a str {
        if self.aliases.is_empty() {
            return path;
        }
        self.entry(path).and_then(|entry| entry.real.as_deref()).unwrap_or(path)
    }

    /// Every path of the file at `path`: the real one, then links to it.
    pub fn spellings(&self, path: &str) -> Vec<FilePath> {
        let real = self.real(path);
        let links = self.aliases.get(real).into_iter().flatten().cloned();
        std::iter::once(real.into()).chain(links).collect()
    }

    /// What the walk met and left out, in path order.
    pub(crate) fn skipped(&self) -> impl Iterator<Item = (&FilePath, &Skip)> {
        self.skipped.iter()
    }

    /// The places that a runtime loads specs from and that cannot be opened, in path order.
    pub(crate) fn unreadable(&self) -> impl Iterator<Item = &FilePath> {
        self.skipped().filter(|(_, why)| matches!(why, Skip::Unreadable(_))).map(|(path, _)| path)
    }

    pub(crate) fn is_unreadable(&self, path: &str) -> bool {
        matches!(self.skipped.get(path), Some(Skip::Unreadable(_)))
    }
}
