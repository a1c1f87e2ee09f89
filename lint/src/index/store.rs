//! The parsed files of a project. Each is read and parsed when first asked for.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Project, Reads};
use crate::config::{Config, Levels, Selection};
use crate::files::{FilePath, Kind, Source, Tree, path};
use crate::finding::Finding;
use crate::model::{Document, Format, Layouts, Roles};
use crate::{limits, parallel};

type Derived = Option<Arc<dyn Any + Send + Sync>>;

/// Runs the rules that read one file, while its whole text is still in memory.
type CheckFile = fn(&Document, Levels<'_>) -> Vec<Finding>;

pub(crate) struct Store {
    pub tree: Tree,
    pub config: Config,
    pub selection: Selection,
    /// The files whose text decided the roles.
    pub layout_reads: Reads,
    check_file: CheckFile,
    /// In path order.
    slots: Vec<Slot>,
    /// For each format, the positions of the slots that have a role in it.
    members: BTreeMap<Format, Vec<usize>>,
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
    pub fn new(tree: Tree, config: Config, selection: Selection, check_file: CheckFile) -> Self {
        let (layout_reads, slots, members, derived) = Default::default();
        let mut store =
            Self { tree, config, selection, layout_reads, check_file, slots, members, derived };
        store.assign_roles();
        store
    }

    pub fn levels(&self) -> Levels<'_> {
        Levels { config: &self.config, selection: &self.selection }
    }

    /// Decides what each path is. Returns the files for which that changed; the others keep
    /// their parse.
    pub fn assign_roles(&mut self) -> Vec<FilePath> {
        let project = Project::new(self);
        let layouts = Layouts::survey(&project);
        self.layout_reads = project.take_reads();
        let mut old: FxHashMap<FilePath, Slot> =
            self.slots.drain(..).map(|it| (it.path.clone(), it)).collect();
        let mut reassigned = Vec::new();
        // A folder with a spec's own name is a mistake worth naming; any other is no spec.
        let is_candidate = |path: &str, kind: Kind| {
            kind != Kind::Folder || matches!(path::name(path), "SKILL.md" | "TASK.md")
        };
        let slots = self
            .tree
            .entries()
            .filter(|(path, entry)| is_candidate(path, entry.kind))
            .filter_map(|(path, _)| Some((path, layouts.roles(path)?)))
            .merge_by(self.tree.unreadable().map(|path| (path, Roles::default())), |a, b| a.0 < b.0)
            .filter_map(|(path, roles)| {
                // A runtime still runs these, and without them their neighbours would seem broken.
                let shapes_others = roles.has(Format::Converge)
                    || roles.has(Format::Gate)
                    || roles.has(Format::Tier);
                if !shapes_others && self.config.exclude.matches(path) {
                    return None;
                }
                let is_same = |slot: &Slot| {
                    let parsed = slot.parsed.get().and_then(Option::as_ref);
                    slot.roles == roles
                        && !self.tree.is_unreadable(path)
                        && parsed.is_none_or(|it| *it.document.real == *self.tree.real(path))
                };
                let kept = old.get(path).is_some_and(is_same).then(|| old.remove(path)).flatten();
                reassigned.extend(kept.is_none().then(|| path.clone()));
                Some(kept.unwrap_or_else(|| Slot {
                    path: path.clone(),
                    roles,
                    parsed: OnceLock::new(),
                }))
            });
        self.slots = slots.collect();
        let members =
            |format: Format| self.slots.iter().positions(|it| it.roles.has(format)).collect();
        self.members = Format::ALL.iter().map(|format| (*format, members(*format))).collect();
        reassigned.extend(old.into_keys());
        reassigned
    }

    /// Drops all that was made from the text of `path`, and returns the parse it had.
    pub fn forget(&mut self, path: &str) -> Option<Box<Parsed>> {
        self.derived_files().remove(path);
        let position = self.position(path)?;
        self.slots[position].parsed.take().flatten()
    }

    /// Drops what was made from files that the walk does not reach, and so cannot vouch for.
    pub fn forget_unwalked(&mut self) {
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
    pub fn all(&self, format: Format) -> impl Iterator<Item = &Parsed> {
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
            let mut document =
                Document::parse(path, real, content, &slot.roles, &self.config.settings)?;
            let findings = (self.check_file)(&document, self.levels());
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
