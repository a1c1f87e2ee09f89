//! The parsed files of a project. Each is read and parsed when first asked for.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::format::Roles;
use super::words::Words;
use super::{AnyFormat, Document, Finding, FormatId, Layouts, Project, Reads};
use crate::files::{FilePath, Kind, Source, Tree, path};
use crate::settings::{Globs, Settings};
use crate::{limits, parallel};

type Derived = Option<Arc<dyn Any + Send + Sync>>;

/// Runs the rules that read one file, while its whole text is still in memory.
type CheckFile = Box<dyn Fn(&Document) -> Vec<Finding> + Send + Sync>;

pub(crate) struct Store {
    pub tree: Tree,
    pub settings: Arc<Settings>,
    /// The files whose text decided the roles.
    pub layout_reads: Reads,
    pub(super) words: Words,
    formats: &'static [AnyFormat],
    exclude: Globs,
    check_file: CheckFile,
    /// In path order.
    slots: Vec<Slot>,
    /// For each format, the positions of the slots that have a role in it.
    members: BTreeMap<FormatId, Vec<usize>>,
    derived: Mutex<FxHashMap<FilePath, FxHashMap<TypeId, Derived>>>,
}

struct Slot {
    path: FilePath,
    roles: Roles,
    parsed: OnceLock<Option<Box<Parsed>>>,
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
        let (layout_reads, words, slots, members, derived) = Default::default();
        let mut store = Self {
            tree,
            settings,
            layout_reads,
            words,
            formats,
            exclude,
            check_file,
            slots,
            members,
            derived,
        };
        store.assign_roles();
        store
    }

    /// Decides what each path is. Returns the files for which that changed; the others keep
    /// their parse.
    pub fn assign_roles(&mut self) -> Vec<FilePath> {
        let project = Project::new(self);
        let layouts = Layouts::survey(self.formats, &project);
        self.layout_reads = project.take_reads();
        let mut old: FxHashMap<FilePath, Slot> =
            self.slots.drain(..).map(|it| (it.path.clone(), it)).collect();
        let (mut slots, mut reassigned) = (Vec::new(), Vec::new());
        let mut members: BTreeMap<FormatId, Vec<usize>> = BTreeMap::new();
        for (path, roles) in self.candidates(&layouts) {
            for role in &roles {
                members.entry(role.format()).or_default().push(slots.len());
            }
            match old.remove(path) {
                Some(slot) if slot.roles == roles && self.is_current(&slot) => slots.push(slot),
                _ => {
                    reassigned.push(path.clone());
                    slots.push(Slot { path: path.clone(), roles, parsed: OnceLock::new() });
                }
            }
        }
        (self.slots, self.members) = (slots, members);
        reassigned.extend(old.into_keys());
        reassigned
    }

    /// The paths that may be specs, in order.
    fn candidates(&self, layouts: &Layouts) -> impl Iterator<Item = (&FilePath, Roles)> {
        let files = self.tree.entries().filter(|(path, entry)| {
            entry.kind != Kind::Folder
                || self.formats.iter().any(|it| it.file_names.contains(&path::name(path)))
        });
        let with_roles = files.map(|(path, _)| (path, layouts.roles(path)));
        let unreadable = self.tree.unreadable().map(|path| (path, Roles::new()));
        let all = with_roles.filter(|it| !it.1.is_empty()).merge_by(unreadable, |a, b| a.0 < b.0);
        all.filter(|(path, roles)| {
            roles.iter().any(|it| it.is_read_if_excluded()) || !self.exclude.matches(path)
        })
    }

    /// Whether the path still leads to what was parsed.
    fn is_current(&self, slot: &Slot) -> bool {
        let parsed = slot.parsed.get().and_then(Option::as_ref);
        !self.tree.is_unreadable(&slot.path)
            && parsed.is_none_or(|it| *it.document.real == *self.tree.real(&slot.path))
    }

    /// Drops all that was made from the text of `path`, and returns the parse it had.
    pub fn forget(&mut self, path: &str) -> Option<Box<Parsed>> {
        self.derived_files().remove(path);
        self.words.forget(path);
        let position = self.position(path)?;
        self.slots[position].parsed.take().flatten()
    }

    /// Drops what was made from files that the walk does not reach, and so cannot vouch for.
    pub fn forget_unwalked(&mut self) {
        self.words.forget_unwalked(&self.tree);
        self.derived_files().retain(|path, made| {
            self.tree.entry(path).is_some() && made.values().all(Option::is_some)
        });
    }

    pub fn get(&self, path: &str) -> Option<&Parsed> {
        self.load(&self.slots[self.position(path)?])
    }

    fn position(&self, path: &str) -> Option<usize> {
        self.slots.binary_search_by(|slot| (*slot.path).cmp(path)).ok()
    }

    /// The specs among the files that have a role in `format`.
    pub fn all(&self, format: FormatId) -> impl Iterator<Item = &Parsed> {
        self.load_all(
            self.members.get(&format).into_iter().flatten().map(|at| &self.slots[*at]).collect(),
        )
    }

    /// The specs among the files that `is_wanted`.
    pub fn all_at(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &Parsed> {
        self.load_all(self.slots.iter().filter(|slot| is_wanted(&slot.path)).collect())
    }

    fn load_all<'s>(&'s self, slots: Vec<&'s Slot>) -> impl Iterator<Item = &'s Parsed> {
        let unread = slots.iter().filter(|slot| slot.parsed.get().is_none()).collect_vec();
        parallel::map(&unread, |slot| _ = self.load(slot));
        slots.into_iter().filter_map(|slot| self.load(slot))
    }

    fn load<'s>(&self, slot: &'s Slot) -> Option<&'s Parsed> {
        let path = &slot.path;
        let parse = |content: io::Result<Vec<u8>>| {
            let real = self.tree.real(path);
            let real = if real == &**path { path.clone() } else { real.into() };
            let mut document = Document::parse(path, real, content, &slot.roles, &self.settings)?;
            let findings = (self.check_file)(&document);
            if !self.tree.has_buffer(path) {
                document.release_text();
            }
            Some(Box::new(Parsed { document, findings }))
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
        let bytes = self.tree.read(path).ok().filter(|bytes| bytes.len() <= limits::FILE_BYTES)?;
        String::from_utf8(bytes).ok().map(Source::new)
    }

    pub(super) fn derived(
        &self,
        path: &str,
        kind: TypeId,
        make: impl FnOnce(&str) -> Arc<dyn Any + Send + Sync>,
    ) -> Derived {
        if let Some(known) = self.derived_files().get(path).and_then(|made| made.get(&kind)) {
            return known.clone();
        }
        let made = self.read(path).map(|source| make(source.text()));
        self.derived_files().entry(path.into()).or_default().insert(kind, made.clone());
        made
    }

    fn derived_files(&self) -> MutexGuard<'_, FxHashMap<FilePath, FxHashMap<TypeId, Derived>>> {
        self.derived.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
