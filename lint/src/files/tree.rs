//! What a project holds: every path that the walk reached, and answers about the others.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::io;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::asked::{Asked, Changes, Probe, hash};
use super::path::upwards;
use super::samples::may_be_sample;
use super::scan::{self, Scan};
use super::search::Searches;
use super::walk::{NEVER_WALKED, Skip};
use super::zone::Zone;
use super::{FilePath, Files, Kind, Overlay, Reach, Target, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Never [`Kind::Link`]: a link counts as what it leads to.
    pub kind: Kind,
    /// Where it really is, when a link inside the project leads to it.
    pub real: Option<FilePath>,
    /// It lies outside the project, and is here only because the user named it.
    pub outside: bool,
    pub(super) zone: Zone,
    /// How many linked folders the walk went through to reach a folder.
    pub(super) links_followed: u8,
}

pub struct Tree {
    pub(super) scan: Arc<Scan>,
    pub(super) searches: Arc<Searches>,
    /// Only a [`Tree::noting`] view has it.
    asked: Option<Mutex<Asked>>,
}

impl Tree {
    pub(crate) fn new(
        files: Overlay,
        walked: FilePath,
        named: BTreeSet<FilePath>,
        may_be_narrow: bool,
    ) -> Self {
        let scan = Scan::new(files, walked, named, may_be_narrow).into();
        Self { scan, searches: Arc::default(), asked: None }
    }

    /// A view that notes what it is asked. It must be dropped before the tree changes.
    pub(crate) fn noting(&self) -> Self {
        Self {
            scan: self.scan.clone(),
            searches: self.searches.clone(),
            asked: Some(Mutex::default()),
        }
    }

    /// Returns what was noted so far, and goes on from `notes`.
    pub(crate) fn swap_asked(&self, mut notes: Asked) -> Asked {
        self.note(|asked| std::mem::swap(asked, &mut notes));
        notes
    }

    pub(super) fn note(&self, write: impl FnOnce(&mut Asked)) {
        if let Some(asked) = &self.asked {
            write(&mut asked.lock());
        }
    }

    /// Notes that a result depends on what is at `path`.
    pub(crate) fn note_place(&self, path: &str) {
        self.note(|asked| {
            asked.about(path);
            if self.scan.is_deferred(path) {
                asked.unreached.add_way_to(path);
            }
        });
    }

    /// Notes that a result depends on the names in `folder`.
    pub(crate) fn note_names_in(&self, folder: &str) {
        self.note(|asked| asked.for_names_in(folder));
    }

    fn note_probe(&self, path: &str, probe: Probe, answer: impl Hash) {
        self.note(|asked| {
            asked.about(path);
            asked.probes.entry((path.into(), probe)).or_insert_with(|| hash(answer));
        });
    }

    /// The `wanted` paths about which the disk now says something else than it did when `asked`.
    pub(crate) fn outdated(&self, asked: &Asked, wanted: &dyn Fn(&str) -> bool) -> Vec<FilePath> {
        let answer = |path: &str, probe: Probe| match probe {
            Probe::Target => hash(self.look_up(path)),
            Probe::Names => hash(self.names_in(path)),
            Probe::RunBit => hash(self.is_executable(path)),
            Probe::Tracked => hash(self.is_tracked(path)),
        };
        let probes = asked.probes.iter().filter(|((path, _), _)| wanted(path));
        let outdated = probes.filter(|((path, probe), then)| answer(path, *probe) != **then);
        outdated.map(|((path, _), _)| path.clone()).collect()
    }

    fn scan_mut(&mut self) -> &mut Scan {
        Arc::get_mut(&mut self.scan).expect("a view lives only while its workspace is borrowed")
    }

    /// Whatever adds or removes entries goes through here.
    fn change(&mut self, change: impl FnOnce(&mut Scan) -> Changes) -> Changes {
        let changes = change(self.scan_mut());
        if changes.is_everything || !changes.entries.is_empty() {
            self.searches = self.searches.after(&changes).into();
        }
        changes
    }

    pub(crate) fn rescan(&mut self) -> Changes {
        self.change(Scan::rescan)
    }

    /// Whether only the surroundings of the named files have been walked.
    pub fn is_narrow(&self) -> bool {
        self.scan.reach.is_some()
    }

    /// Lets a narrow walk go on to what is `wanted`. `None` if it has been there.
    pub(crate) fn reach(&mut self, wanted: &Reach) -> Option<Changes> {
        let reach = Arc::make_mut(self.scan_mut().reach.as_mut()?);
        reach.extend(wanted).then(|| self.change(Scan::walk_on))
    }

    pub(crate) fn widen(&mut self) -> Changes {
        self.scan_mut().reach = None;
        self.rescan()
    }

    /// Follows what was written, created or deleted at `paths`.
    pub(crate) fn update(&mut self, paths: &[FilePath]) -> Changes {
        self.change(|scan| scan.update(paths))
    }

    /// Adds or withdraws a named path, whose buffer was just set or removed.
    pub(crate) fn set_named(&mut self, path: &FilePath, is_named: bool) -> Changes {
        let named = &mut self.scan_mut().named;
        let is_new = if is_named { named.insert(path.clone()) } else { named.remove(path) };
        let is_off_the_walk = self.entry(path).is_none_or(|it| it.outside)
            || !is_named && (self.is_ignored(path) || self.scan.has_extra_around(path));
        let mut changes = match is_new && is_off_the_walk {
            true => self.change(|scan| scan.revisit([path.clone()].into())),
            false => self.update(std::slice::from_ref(path)),
        };
        changes.has_named = is_new && (is_off_the_walk || may_be_sample(path));
        changes
    }

    pub(crate) fn named(&self) -> impl Iterator<Item = &FilePath> {
        self.note(|asked| asked.has_named = true);
        self.scan.named.iter()
    }

    pub(crate) fn is_named(&self, path: &str) -> bool {
        self.scan.named.contains(path)
    }

    /// A buffer belongs to the real file, and so to every link to it.
    pub(crate) fn set_buffer(&mut self, path: &str, content: Option<Vec<u8>>) -> Option<Vec<u8>> {
        let unwalked = || self.scan.files.resolve(path)?.path;
        let real = self.entry(path).map_or_else(unwalked, |entry| entry.real.clone());
        self.scan_mut().files.set(real.unwrap_or_else(|| path.into()), content)
    }

    pub(crate) fn has_buffer(&self, path: &str) -> bool {
        self.scan.files.has_buffer(self.real(path))
    }

    /// A number that no other tree has, and that changes when a folder or a link comes or goes.
    pub fn folders_stamp(&self) -> u64 {
        self.scan.stamp
    }

    /// The bytes of a regular file inside the project, or of one that the user named.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let files = &self.scan.files;
        match (self.entry(path), self.scan.skipped.get(path)) {
            (Some(it), _) => {
                super::read_regular(files, it.real.as_deref().unwrap_or(path), it.kind)
            }
            (_, Some(Skip::Unreadable(cause))) => Err(io::Error::other(cause.clone())),
            _ => super::read_inside(files, path),
        }
    }

    /// Every file and folder that was walked, in path order.
    pub fn entries(&self) -> impl Iterator<Item = (&FilePath, &Entry)> {
        self.entries_where(|_| true)
    }

    /// Those whose path `picks`. An index that asks this way is not built again for the others.
    pub(crate) fn entries_where<F: Fn(&str) -> bool + Clone + Send + Sync + 'static>(
        &self,
        picks: F,
    ) -> impl Iterator<Item = (&FilePath, &Entry)> {
        self.note(|asked| asked.filters.push(Arc::new(picks.clone())));
        self.scan.entries.iter().filter(move |(path, _)| picks(path))
    }

    /// Every walked file, in path order.
    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.files_where(|_| true)
    }

    /// See [`Self::entries_where`].
    pub(crate) fn files_where<F: Fn(&str) -> bool + Clone + Send + Sync + 'static>(
        &self,
        picks: F,
    ) -> impl Iterator<Item = &FilePath> {
        self.entries_where(picks).filter_map(file)
    }

    /// The walked files below `folder`, at any depth, in path order.
    pub fn files_below<'t>(&'t self, folder: &str) -> impl Iterator<Item = &'t FilePath> + use<'t> {
        self.note(|asked| {
            asked.for_files_below(folder);
            if self.scan.defers_within(folder) {
                asked.unreached.add_whole(folder);
            }
        });
        let entries = match folder {
            "" => self.scan.entries.range::<FilePath, _>(..),
            _ => self.scan.entries.range(scan::below(folder)),
        };
        entries.filter_map(file)
    }

    /// The walked files and folders in `folder` itself, in path order.
    pub fn entries_in<'t>(&'t self, folder: &str) -> Vec<(&'t FilePath, &'t Entry)> {
        self.note_names_in(folder);
        scan::children(&self.scan.entries, folder)
    }

    /// Like [`Self::names_in`], but what the walk met spares a listing.
    pub(crate) fn known_names_in(&self, folder: &str) -> Vec<String> {
        if !self.entry(folder).is_some_and(|it| it.kind == Kind::Folder && !it.outside) {
            return self.names_in(folder);
        }
        let walked = self.entries_in(folder).into_iter().map(|it| it.0);
        let skipped = scan::children(&self.scan.skipped, folder).into_iter().map(|it| it.0);
        walked.merge(skipped).dedup().map(|it| path::name(it).to_owned()).collect()
    }

    /// The sorted names that a folder of the project has now, walked or not.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let real = match self.entry(folder).filter(|it| !it.outside) {
            Some(walked) => Some(walked.real.clone().unwrap_or_else(|| folder.into())),
            None => self.look_up(folder).and_then(|target| target.path),
        };
        let listed = real.and_then(|real| self.scan.files.list(&real).ok());
        let names = listed.into_iter().flatten().map(|(name, _)| name).sorted().collect_vec();
        self.note_names_in(folder);
        if !self.scan.entries.contains_key(folder) {
            self.note_probe(folder, Probe::Names, &names);
        }
        names
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.note_place(path);
        self.scan.entries.get(path)
    }

    /// The tree's own copy of a walked path, which lives as long as the tree.
    pub(crate) fn own(&self, path: &str) -> Option<&FilePath> {
        self.note_place(path);
        Some(self.scan.entries.get_key_value(path)?.0)
    }

    /// What is at `path`, walked or not. Letter case counts, also where the file system ignores it.
    pub fn kind(&self, path: &str) -> Option<Kind> {
        if let Some(entry) = self.entry(path) {
            return Some(entry.kind);
        }
        let target = self.look_up(path)?;
        let is_miscased =
            target.path.is_some_and(|it| *it != *path && it.eq_ignore_ascii_case(path));
        (!is_miscased).then_some(target.kind)
    }

    fn look_up(&self, path: &str) -> Option<Target> {
        self.note_place(path);
        if self.is_known_to_lack(path) {
            return None;
        }
        let target = self.scan.files.resolve(path);
        self.note_probe(path, Probe::Target, &target);
        target
    }

    /// Whether the walk would have found `path`, so that the disk need not be asked. Some file
    /// systems spell a name that is not ASCII in more than one way.
    fn is_known_to_lack(&self, path: &str) -> bool {
        let is_walked = |it: &str| self.scan.entries.contains_key(it);
        upwards(path).find(|it| is_walked(path::parent(it))).is_some_and(|it| {
            !is_walked(it)
                && it.is_ascii()
                && !matches!(path::name(it), "" | "." | "..")
                && !self.scan.skipped.contains_key(it)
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
        let real = self.scan.files.resolve(path).and_then(|it| it.path);
        let answer = real.and_then(|it| self.scan.files.is_executable(&it));
        self.note_probe(path, Probe::RunBit, answer);
        answer
    }

    /// Whether git tracks `path`; `None` outside a repository. It reads git's index.
    pub(crate) fn is_tracked(&self, path: &str) -> Option<bool> {
        let answer = self.scan.files.tracked(path::parent(path)).map(|has| has(path::name(path)));
        self.note_probe(path, Probe::Tracked, answer);
        answer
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
        let mut zone = self.scan.entries.get("").map_or(Zone::Ordinary, |root| root.zone);
        for (prefix, matches) in self.patterns_along(path) {
            let (name, is_ignored) = (path::name(prefix), matches || zone.is_ignored());
            zone = match self.scan.entries.get(prefix) {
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
        self.note_place(path);
        let mut ignores = None;
        path::prefixes(path).map(move |prefix| {
            ignores = self.scan.ignores.get(path::parent(prefix)).or(ignores);
            let may_be_folder = || self.entry(prefix).is_none_or(|it| it.kind == Kind::Folder);
            let matches = NEVER_WALKED.contains(&path::name(prefix))
                || ignores.is_some_and(|it| it.matches(prefix, may_be_folder()));
            (prefix, matches)
        })
    }

    /// Whether `path` is in a folder that exists but was not walked whole (ignored, another
    /// project, a link that leaves this one), so that [`Self::files_below`] may miss files.
    pub(crate) fn is_unwalked(&self, path: &str) -> bool {
        self.note_place(path);
        match path::prefixes(path).find(|prefix| self.entry(prefix).is_none()) {
            Some(first_unknown) => self.is_folder(first_unknown),
            None => !self.scan.is_walked_whole(path),
        }
    }

    /// Where a walked path really is.
    pub fn real<'a>(&'a self, path: &'a str) -> &'a str {
        if self.scan.aliases.is_empty() {
            self.note_place(path);
            return path;
        }
        self.entry(path).and_then(|entry| entry.real.as_deref()).unwrap_or(path)
    }

    /// Like [`Self::real`], for keeping.
    pub(crate) fn real_path(&self, path: &FilePath) -> FilePath {
        let real = self.real(path);
        if real == &**path { path.clone() } else { real.into() }
    }

    /// Every path of the file at `path`: the real one, then links to it.
    pub fn spellings(&self, path: &str) -> Vec<FilePath> {
        self.each_spelling(path).map(FilePath::from).collect()
    }

    pub(crate) fn each_spelling<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let real = self.real(path);
        self.note_place(real);
        let links = self.scan.aliases.get(real).into_iter().flatten();
        std::iter::once(real).chain(links.map(|it| &**it))
    }

    /// Whether the file at `path` has any other.
    pub(crate) fn has_links_to(&self, path: &str) -> bool {
        !self.scan.aliases.is_empty() && self.each_spelling(path).nth(1).is_some()
    }

    /// The spellings of all of `paths`, at a cost that does not grow with how many share a file.
    pub(crate) fn all_spellings<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a FilePath>,
    ) -> BTreeSet<FilePath> {
        let mut all: BTreeSet<FilePath> = paths.into_iter().map(|it| self.real_path(it)).collect();
        let links = all.iter().filter_map(|it| self.scan.aliases.get(it)).flatten().collect_vec();
        all.extend(links.into_iter().cloned());
        all
    }

    /// What the walk met and left out, in path order.
    pub(crate) fn skipped(&self) -> impl Iterator<Item = (&FilePath, &Skip)> {
        self.scan.skipped.iter()
    }

    /// The places that a runtime loads specs from and that cannot be opened, in path order.
    pub(crate) fn unreadable(&self) -> impl Iterator<Item = &FilePath> {
        self.skipped().filter(|(_, why)| matches!(why, Skip::Unreadable(_))).map(|(path, _)| path)
    }

    pub(crate) fn is_unreadable(&self, path: &str) -> bool {
        matches!(self.scan.skipped.get(path), Some(Skip::Unreadable(_)))
    }
}

fn file<'t>((path, entry): (&'t FilePath, &Entry)) -> Option<&'t FilePath> {
    (entry.kind != Kind::Folder).then_some(path)
}
