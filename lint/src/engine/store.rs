//! The parsed files of a project. Each is read and parsed when first asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::derived::{self, Derived};
use super::format::{Roles, Survey};
use super::kept::Kept;
use super::words::Words;
use super::{AnyFormat, Document, Finding, FormatId, NewFile, Project, Reads, Skeleton};
use crate::files::{Changes, Entry, FilePath, Kind, Source, Tree, below, is_within_any, path};
use crate::parallel;
use crate::settings::{Globs, Settings};

/// The files whose text or role changed, each with the formats of which it had a model.
pub(crate) type Touched = BTreeMap<FilePath, Vec<FormatId>>;

/// Runs the rules that read one file, while its whole text is still in memory.
type CheckFile = Box<dyn Fn(&Document) -> Vec<Finding> + Send + Sync>;

pub(crate) struct Store {
    pub tree: Tree,
    pub settings: Arc<Settings>,
    /// If set, the only files whose findings are wanted, by every path that leads to them.
    pub focus: Option<BTreeSet<FilePath>>,
    /// If set, the only files and folders whose models are read unasked.
    pub scope: Option<BTreeSet<FilePath>>,
    formats: &'static [AnyFormat],
    /// One for each of the formats.
    surveys: Vec<Survey>,
    exclude: Globs,
    check_file: CheckFile,
    slots: BTreeMap<FilePath, Slot>,
    pub(super) derived: Derived,
    pub(super) words: Words,
    pub(super) kept: Kept,
    has_changed: bool,
}

struct Slot {
    roles: Roles,
    /// A bit for each format in which it has a role.
    formats: u32,
    parsed: OnceLock<Option<Arc<Parsed>>>,
}

pub(crate) struct Parsed {
    pub document: Document,
    /// Those of the rules that read this file alone.
    pub findings: Vec<Finding>,
}

impl Store {
    pub fn new(
        tree: Tree,
        formats: &'static [AnyFormat],
        settings: Arc<Settings>,
        exclude: Globs,
        check_file: CheckFile,
    ) -> Self {
        let (surveys, slots, derived, words, kept, focus, scope, has_changed) = Default::default();
        let mut store = Self {
            tree,
            settings,
            focus,
            scope,
            formats,
            surveys,
            exclude,
            check_file,
            slots,
            derived,
            words,
            kept,
            has_changed,
        };
        store.surveys = formats.iter().map(|it| Survey::of(it, &Project::new(&store))).collect();
        store.slots = store.new_slots();
        store
    }

    /// Drops the parse of the file at `path`, and what was derived from it. Returns the formats of
    /// which it had a model. [`Self::follow`] does the rest, for many files at once.
    pub fn forget(&mut self, path: &str) -> Vec<FormatId> {
        self.derived.forget(path);
        self.words.forget(path);
        formats_of(self.slots.get_mut(path).and_then(|slot| slot.parsed.take()))
    }

    /// Drops all that `changes` and the forgotten `texts` alter, and decides again what each path
    /// is, as far as that can differ. Returns the files whose role changed.
    pub fn follow(&mut self, changes: &Changes, texts: &BTreeSet<FilePath>) -> Touched {
        let mut touched = Touched::new();
        if changes.is_everything {
            self.words.forget_unwalked(&self.tree);
        }
        self.derived.forget_unwalked(&self.tree, changes);
        self.kept.forget(changes, texts);
        let mut is_resurveyed = false;
        for (at, format) in self.formats.iter().enumerate() {
            if self.surveys[at].reads.is_changed_by(changes, texts) {
                let survey = Survey::of(format, &Project::new(self));
                self.surveys[at] = survey;
                is_resurveyed = true;
            }
        }
        if is_resurveyed {
            self.reassign_all(&mut touched);
        } else {
            for path in &changes.places {
                let (old, new) =
                    (self.slots.remove(path), self.new_slot(path, self.tree.entry(path)));
                let kept = self.either(path, old, new, &mut touched);
                self.slots.extend(kept.map(|slot| (path.clone(), slot)));
            }
        }
        if !touched.is_empty() {
            self.kept.forget(&Changes::default(), &touched.keys().cloned().collect());
        }
        self.has_changed = true;
        touched
    }

    fn reassign_all(&mut self, touched: &mut Touched) {
        let old = std::mem::take(&mut self.slots).into_iter();
        let pairs = old.merge_join_by(self.new_slots(), |old, new| old.0.cmp(&new.0));
        let kept = pairs.filter_map(|pair| {
            let path = pair.as_ref().into_left().0.clone();
            let (old, new) = pair.map_any(|it| it.1, |it| it.1).left_and_right();
            self.either(&path, old, new, touched).map(|slot| (path, slot))
        });
        self.slots = kept.collect();
    }

    /// The `old` slot, with its parse, if it is as good as the `new` one.
    fn either(
        &self,
        path: &FilePath,
        old: Option<Slot>,
        new: Option<Slot>,
        touched: &mut Touched,
    ) -> Option<Slot> {
        match (old, new) {
            (None, None) => None,
            (Some(old), Some(new)) if old.roles == new.roles && self.is_current(path, &old) => {
                Some(old)
            }
            (old, new) => {
                let had = formats_of(old.and_then(|it| it.parsed.into_inner()));
                touched.entry(path.clone()).or_default().extend(had);
                new
            }
        }
    }

    fn new_slots(&self) -> BTreeMap<FilePath, Slot> {
        let walked = self.tree.entries().map(|(path, entry)| (path, Some(entry)));
        let all = walked.merge_by(self.tree.unreadable().map(|it| (it, None)), |a, b| a.0 < b.0);
        all.filter_map(|(path, it)| self.new_slot(path, it).map(|it| (path.clone(), it))).collect()
    }

    /// `None` unless the path may be a spec.
    fn new_slot(&self, path: &FilePath, entry: Option<&Entry>) -> Option<Slot> {
        let mut slot = Slot { roles: Roles::new(), formats: 0, parsed: OnceLock::new() };
        let has_name_of_spec = |it: &AnyFormat| it.file_names.contains(&path::name(path));
        if entry
            .is_some_and(|it| it.kind != Kind::Folder || self.formats.iter().any(has_name_of_spec))
        {
            for (at, survey) in self.surveys.iter().enumerate() {
                if let Some(role) = survey.layout.any_role(path) {
                    slot.roles.push(role);
                    slot.formats |= 1 << at;
                }
            }
        }
        let may_be_spec =
            !slot.roles.is_empty() || entry.is_none() && self.tree.is_unreadable(path);
        let is_read =
            || slot.roles.iter().any(|it| it.is_read_if_excluded()) || !self.exclude.matches(path);
        (may_be_spec && is_read()).then_some(slot)
    }

    /// Whether the path still leads to what was parsed.
    fn is_current(&self, path: &str, slot: &Slot) -> bool {
        let parsed = slot.parsed.get().and_then(Option::as_ref);
        !self.tree.is_unreadable(path)
            && parsed.is_none_or(|it| *it.document.real == *self.tree.real(path))
    }

    /// Takes the parse that `other` has made of each file with the same roles, whose real path has
    /// a text that `is_same` in both.
    pub fn share_parses(&self, other: &Self, is_same: impl Fn(&str) -> bool) {
        for (path, slot) in &self.slots {
            let is_plain = |tree: &Tree| !tree.has_buffer(path) && !tree.is_unreadable(path);
            if let Some(theirs) = other.slots.get(path)
                && let Some(parsed) = theirs.parsed.get()
                && other.focus.is_none()
                && theirs.roles == slot.roles
                && is_plain(&self.tree)
                && is_plain(&other.tree)
                && self.tree.real(path) == other.tree.real(path)
                && is_same(self.tree.real(path))
            {
                _ = slot.parsed.set(parsed.clone());
            }
        }
    }

    /// Why a file that looks like a spec has no role.
    pub fn why_passed_over(&self, path: &str) -> Option<&'static str> {
        self.surveys.iter().find_map(|it| it.layout.any_reason(path))
    }

    /// What the surveys and the kept results read.
    pub fn reads(&self) -> impl Iterator<Item = Arc<Reads>> {
        self.surveys.iter().map(|it| it.reads.clone()).chain(self.kept.reads())
    }

    /// The files outside the walk that were read, and have another text now.
    pub fn outdated_texts(&self) -> Vec<FilePath> {
        self.derived.outdated(&self.tree)
    }

    pub fn get(&self, path: &str) -> Option<&Parsed> {
        let (path, slot) = self.slots.get_key_value(path)?;
        self.load(path, slot)
    }

    /// What a new file at `path` starts from.
    pub fn skeleton(&self, path: &str) -> Option<Skeleton> {
        let ((path, slot), project) = (self.slots.get_key_value(path)?, &Project::new(self));
        slot.roles.iter().fold(None, |earlier, role| {
            role.skeleton(&NewFile { path, project, earlier: earlier.as_ref() }).or(earlier)
        })
    }

    /// The specs among the files that have a role in `format`.
    pub fn all(&self, format: FormatId) -> impl Iterator<Item = &Parsed> {
        let bit = self.formats.iter().position(|it| it.id == format).map_or(0, |at| 1 << at);
        let is_in_scope = |path: &str| self.scope.as_ref().is_none_or(|it| is_within_any(path, it));
        let slots =
            self.slots.iter().filter(|(path, it)| it.formats & bit != 0 && is_in_scope(path));
        self.load_all(slots.collect())
    }

    /// The specs among the files that `is_wanted`.
    pub fn all_at(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &Parsed> {
        self.load_all(self.slots.iter().filter(|(path, _)| is_wanted(path)).collect())
    }

    /// The specs that have been parsed so far.
    pub fn parsed(&self) -> impl Iterator<Item = &FilePath> {
        let parsed =
            self.slots.iter().filter(|(_, it)| it.parsed.get().is_some_and(Option::is_some));
        parsed.map(|(path, _)| path)
    }

    /// The specs among `paths`.
    pub fn each<'p>(
        &self,
        paths: impl Iterator<Item = &'p FilePath>,
    ) -> impl Iterator<Item = &Parsed> {
        self.load_all(paths.filter_map(|it| self.slots.get_key_value(it)).collect())
    }

    fn load_all<'s>(
        &'s self,
        slots: Vec<(&'s FilePath, &'s Slot)>,
    ) -> impl Iterator<Item = &'s Parsed> {
        let unread = slots.iter().filter(|(_, slot)| slot.parsed.get().is_none()).collect_vec();
        parallel::map(&unread, |(path, slot)| _ = self.load(path, slot));
        slots.into_iter().filter_map(|(path, slot)| self.load(path, slot))
    }

    fn load<'s>(&self, path: &FilePath, slot: &'s Slot) -> Option<&'s Parsed> {
        let parse = |content: io::Result<Vec<u8>>| {
            let real = self.tree.real_path(path);
            let mut document = Document::parse(path, real, content, &slot.roles, self)?;
            let is_reported = self.focus.as_ref().is_none_or(|it| it.contains(path));
            let findings = if is_reported { (self.check_file)(&document) } else { Vec::new() };
            if !self.tree.has_buffer(path) {
                document.release_text();
            }
            Some(Arc::new(Parsed { document, findings }))
        };
        // A bug that one file sets off must not cost the findings of all the others.
        let guarded = || {
            let bug = || Err(io::Error::other("it sets off a bug in spec-lint; please report it"));
            panic::catch_unwind(AssertUnwindSafe(|| parse(self.tree.read(path))))
                .unwrap_or_else(|_| parse(bug()))
        };
        slot.parsed.get_or_init(guarded).as_deref()
    }

    /// A file's text as it is now, if it is within the limit and UTF-8.
    pub fn read(&self, path: &str) -> Option<Source> {
        derived::read(&self.tree, path)
    }

    pub(super) fn reports_within(&self, place: &str) -> bool {
        self.focus.as_ref().is_none_or(|focus| {
            place.is_empty() || focus.contains(place) || focus.range(below(place)).next().is_some()
        })
    }

    /// Keeping costs time and memory, which a run that sees no change would never get back.
    pub(super) fn keeps_parts(&self) -> bool {
        self.has_changed && self.focus.is_none()
    }
}

fn formats_of(parsed: Option<Option<Arc<Parsed>>>) -> Vec<FormatId> {
    parsed.flatten().iter().flat_map(|it| it.document.formats()).collect()
}
