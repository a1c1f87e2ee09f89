//! What the walks of a project found, and how that follows a change without walking it all again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::asked::Changes;
use super::ignores::{GITIGNORE, Ignores};
use super::path::upwards;
use super::root::{ROOT_MARKERS, TOOL_FOLDERS};
use super::walk::{Skip, Walk};
use super::zone::{PLUGIN_MARKER, Zone};
use super::{Entry, FilePath, Files, Kind, Overlay, Reach, Target, path};

#[derive(Default)]
pub(super) struct Scan {
    pub files: Overlay,
    pub walked: FilePath,
    /// Paths that the user named or opened, which count even if the walk would skip them.
    pub named: BTreeSet<FilePath>,
    pub entries: BTreeMap<FilePath, Entry>,
    pub ignores: BTreeMap<FilePath, Arc<Ignores>>,
    /// What the walk met and left out.
    pub skipped: BTreeMap<FilePath, Skip>,
    /// The paths that lead to each real file or folder through a link, in order.
    pub aliases: FxHashMap<FilePath, Vec<FilePath>>,
    /// See [`super::Tree::folders_stamp`].
    pub stamp: u64,
    /// Set while the walk is narrow.
    pub reach: Option<Arc<Reach>>,
    /// Every link that the walk met, followed or not.
    links: BTreeMap<FilePath, Option<Target>>,
    /// The folders that were walked only for the sake of a named path.
    extras: Vec<FilePath>,
}

impl Scan {
    pub fn new(
        files: Overlay,
        walked: FilePath,
        named: BTreeSet<FilePath>,
        may_be_narrow: bool,
    ) -> Self {
        let reach = if may_be_narrow { reach_for(&files, &named) } else { None };
        let mut scan = Self { files, walked, named, reach, ..Self::default() };
        scan.rescan();
        scan
    }

    pub fn rescan(&mut self) -> Changes {
        (self.entries, self.ignores, self.skipped, self.links, self.extras) = Default::default();
        self.walk(self.walked.clone());
        self.extras.clear();
        self.walk_named(|_| true);
        self.find_aliases();
        self.stamp = new_stamp();
        Changes { is_everything: true, ..Changes::default() }
    }

    fn walk_named(&mut self, is_wanted: impl Fn(&str) -> bool) {
        for named in self.named.iter().filter(|it| is_wanted(it)).cloned().collect_vec() {
            if !self.is_walked_whole(&named) {
                // Its siblings come too, or references to them would seem broken.
                let is_unit = |folder: &&str| {
                    TOOL_FOLDERS.contains(&path::name(folder))
                        && self.files.resolve(folder).is_some_and(|it| it.path.is_some())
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
        self.skipped.retain(|path, _| !is_wanted(path) || !self.entries.contains_key(path));
    }

    pub fn is_walked_whole(&self, path: &str) -> bool {
        self.entries.get(path).is_some_and(|it| !it.zone.is_ignored())
    }

    pub fn has_extra_around(&self, path: &str) -> bool {
        self.extras.iter().any(|it| path::is_within(path, it))
    }

    fn walk(&mut self, start: FilePath) {
        let Some(target) = self.files.resolve(&start) else { return };
        let real = target.path.clone().filter(|real| *real != start);
        let (kind, outside, zone) = (target.kind, target.path.is_none(), Zone::of(&start));
        if real.is_some() {
            self.links.insert(start.clone(), Some(target));
        }
        let entry = Entry { kind, real, outside, zone, links_followed: 0 };
        if kind == Kind::Folder {
            self.extras.push(start.clone());
            self.add(Walk::from(&self.files, start, entry, self.reach.clone()));
        } else {
            self.entries.insert(start, entry);
        }
    }

    fn add(&mut self, walk: Walk) {
        if walk.entries.len() > self.entries.len() {
            self.entries.append(&mut walk.entries.into_iter().collect());
        } else {
            self.entries.extend(walk.entries);
        }
        for (folder, ignores) in walk.ignores {
            self.ignores.entry(folder).or_insert(ignores);
        }
        self.skipped.extend(walk.skipped);
        self.links.extend(walk.links);
    }

    fn find_aliases(&mut self) {
        let links = self.entries.iter().filter_map(|(path, it)| Some((it.real.clone()?, path)));
        self.aliases =
            links.map(|(real, path)| (real, path.clone())).into_group_map().into_iter().collect();
    }

    /// Follows what was written, created or deleted at `paths`. It lists the folder of each path
    /// that came or went, and walks those that are folders.
    pub fn update(&mut self, paths: &[FilePath]) -> Changes {
        let is_doubted = |path: &FilePath| {
            path::name(path) == GITIGNORE
                || self.is_stale_at(path)
                || self.entries[path].kind == Kind::Folder
        };
        let spellings = paths.iter().flat_map(|it| self.through_links(it));
        self.revisit(spellings.filter(is_doubted).collect())
    }

    /// Finds out afresh what is at and below each of `paths`.
    pub fn revisit(&mut self, paths: BTreeSet<FilePath>) -> Changes {
        let mut changes = Changes::default();
        if paths.is_empty() {
            return changes;
        }
        let Some(starts) = self.starts_for(&paths) else { return self.rescan() };
        let (mut entries, mut skipped) = (BTreeMap::new(), BTreeMap::new());
        for start in &starts {
            entries.extend(take_within(&mut self.entries, start));
            skipped.extend(take_within(&mut self.skipped, start));
            take_within(&mut self.ignores, start);
            take_within(&mut self.links, start);
        }
        for (folder, names) in starts.iter().into_group_map_by(|it| path::parent(it)) {
            let entry = self.entries[folder].clone();
            let ignores = upwards(folder).find_map(|it| self.ignores.get(it)).cloned();
            let names = names.into_iter().map(|it| path::name(it)).collect();
            self.add(Walk::among(
                &self.files,
                folder.into(),
                entry,
                ignores,
                self.reach.clone(),
                &names,
            ));
        }
        self.walk_named(|path| is_within_any(path, &starts));

        let (mut has_links, mut has_folders) = (false, false);
        for (path, entry) in differences(entries, &self.entries, &starts) {
            has_links |= entry.real.is_some();
            has_folders |= entry.kind == Kind::Folder;
            changes.entries.extend(entry.real.into_iter().chain([path]));
        }
        if has_links {
            self.find_aliases();
        }
        if has_links || has_folders {
            self.stamp = new_stamp();
        }
        changes.places.extend(differences(skipped, &self.skipped, &starts).map(|it| it.0));
        // New patterns, or a new repository, change what is ignored in the whole folder.
        let reshaped = paths.iter().filter(|it| shapes_its_folder(it));
        changes.places.extend(reshaped.map(|it| path::parent(it).into()));
        changes.places.extend(changes.entries.iter().cloned().chain(paths));
        changes
    }

    /// Walks the deferred folders that its reach has come to ask for.
    pub fn walk_on(&mut self) -> Changes {
        let is_wanted =
            |it: &&FilePath| self.reach.as_ref().is_some_and(|reach| reach.asks_for(it));
        let deferred = self.skipped.iter().filter(|(_, why)| **why == Skip::Deferred);
        let folders = deferred.map(|it| it.0).filter(is_wanted).cloned().collect();
        self.revisit(folders)
    }

    /// Whether a narrow walk stopped short of `path`.
    pub fn is_deferred(&self, path: &str) -> bool {
        self.reach.is_some()
            && upwards(path).any(|it| self.skipped.get(it) == Some(&Skip::Deferred))
    }

    /// Whether it stopped short of anything in `folder`.
    pub fn defers_within(&self, folder: &str) -> bool {
        let is_deferred = |(_, why): (_, &Skip)| *why == Skip::Deferred;
        self.is_deferred(folder)
            || self.reach.is_some()
                && (folder.is_empty() || within(&self.skipped, folder).any(is_deferred))
    }

    /// `path`, and each path at which the walk may meet the same file.
    fn through_links(&self, path: &FilePath) -> Vec<FilePath> {
        let moved = |path: &str, from: &str, to: &str| {
            FilePath::from(path::join(to, path::below(path, from).unwrap_or_default()))
        };
        let nearest = path::ancestors(path).find_map(|it| self.entries.get_key_value(it));
        let real = nearest.and_then(|(folder, it)| Some(moved(path, folder, it.real.as_ref()?)));
        let real = real.unwrap_or_else(|| path.clone());
        let mut paths = vec![path.clone(), real.clone()];
        for folder in path::ancestors(&real) {
            let links = self.aliases.get(folder).into_iter().flatten();
            paths.extend(links.map(|link| moved(&real, folder, link)));
        }
        paths.dedup();
        paths
    }

    /// The outermost paths to walk again for the sake of `paths`, each in a folder that is as the
    /// walk found it. `None` if that is the whole project.
    fn starts_for(&self, paths: &BTreeSet<FilePath>) -> Option<BTreeSet<FilePath>> {
        let mut starts: BTreeSet<_> =
            paths.iter().map(|it| self.start_for(it)).collect::<Option<_>>()?;
        let links = self.moved_links(&starts);
        starts.extend(links.iter().map(|it| self.start_for(it)).collect::<Option<Vec<_>>>()?);
        let is_inner = |start: &str| path::ancestors(start).any(|it| starts.contains(it));
        Some(starts.iter().filter(|it| !is_inner(it)).cloned().collect())
    }

    fn start_for(&self, path: &str) -> Option<FilePath> {
        let stands_alone = |start: &&str| {
            let folder = path::parent(start);
            let was_there = self.entries.contains_key(*start) || self.skipped.contains_key(*start);
            let reshapes = shapes_its_folder(start)
                && (path::name(start) == GITIGNORE
                    || was_there != self.files.resolve(start).is_some());
            self.entries.get(folder).is_some_and(|it| it.kind == Kind::Folder)
                && !reshapes
                && !self.is_stale_at(folder)
        };
        let is_inside = |it: &&str| *it != &*self.walked && path::is_within(it, &self.walked);
        let start = upwards(path).take_while(is_inside).find(stands_alone)?;
        let overlaps = |it: &FilePath| path::is_within(it, start) || path::is_within(start, it);
        (!self.extras.iter().any(overlaps)).then(|| start.into())
    }

    /// The links that may lead somewhere else after a change within `starts`.
    fn moved_links(&self, starts: &BTreeSet<FilePath>) -> Vec<&FilePath> {
        let inside = |target: &Option<Target>| target.as_ref()?.path.clone();
        // A link that leads through another has the same target, or one below it.
        let links = starts.iter().flat_map(|it| within(&self.links, it));
        let places = links.filter_map(|it| inside(it.1)).chain(starts.iter().cloned()).collect();
        let moved = self.links.iter().filter(|(link, target)| match inside(target) {
            Some(real) => is_within_any(&real, &places),
            None => self.files.resolve(link) != **target,
        });
        moved.map(|(link, _)| link).collect()
    }

    /// Whether the last walk is wrong about what `path` is.
    pub fn is_stale_at(&self, path: &str) -> bool {
        let Some(entry) = self.entries.get(path) else { return true };
        let real = entry.real.clone().unwrap_or_else(|| path.into());
        let known = Target { kind: entry.kind, path: (!entry.outside).then_some(real) };
        self.files.resolve(path) != Some(known)
    }
}

/// The ways to the `named` paths, if there are some and none is a folder.
fn reach_for(files: &dyn Files, named: &BTreeSet<FilePath>) -> Option<Arc<Reach>> {
    let mut reach = Reach::default();
    for path in named {
        let target = files.resolve(path);
        if path.is_empty() || target.as_ref().is_some_and(|it| it.kind == Kind::Folder) {
            return None;
        }
        reach.add_way_to(path);
        if let Some(real) = target.and_then(|it| it.path) {
            reach.add_way_to(&real);
        }
    }
    (!named.is_empty()).then(|| reach.into())
}

fn shapes_its_folder(path: &str) -> bool {
    let name = path::name(path);
    ROOT_MARKERS.contains(&name) || [GITIGNORE, PLUGIN_MARKER].contains(&name)
}

fn new_stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn is_within_any(path: &str, places: &BTreeSet<FilePath>) -> bool {
    upwards(path).any(|it| places.contains(it))
}

/// The paths below `folder`, which is not the root. `0` is the character after `/`.
pub(crate) fn below(folder: &str) -> Range<FilePath> {
    format!("{folder}/").into()..format!("{folder}0").into()
}

/// What is in `folder` itself.
pub(super) fn children<'m, V>(
    map: &'m BTreeMap<FilePath, V>,
    folder: &str,
) -> Vec<(&'m FilePath, &'m V)> {
    path::nearest_below(map, folder).filter_map(|(_, own)| own).collect()
}

fn within<'m, V>(
    map: &'m BTreeMap<FilePath, V>,
    start: &str,
) -> impl Iterator<Item = (&'m FilePath, &'m V)> + use<'m, V> {
    map.get_key_value(start).into_iter().chain(map.range(below(start)))
}

fn take_within<V>(map: &mut BTreeMap<FilePath, V>, start: &str) -> Vec<(FilePath, V)> {
    let own = map.remove_entry(start);
    own.into_iter().chain(map.extract_if(below(start), |_, _| true)).collect()
}

/// What only one of `old` and `new` holds. Of `new`, only what is within `starts` counts.
fn differences<V: Clone + PartialEq>(
    mut old: BTreeMap<FilePath, V>,
    new: &BTreeMap<FilePath, V>,
    starts: &BTreeSet<FilePath>,
) -> impl Iterator<Item = (FilePath, V)> + use<V> {
    let mut added = Vec::new();
    for (path, value) in starts.iter().flat_map(|it| within(new, it)) {
        if old.get(path) == Some(value) {
            old.remove(path);
        } else {
            added.push((path.clone(), value.clone()));
        }
    }
    old.into_iter().chain(added)
}
