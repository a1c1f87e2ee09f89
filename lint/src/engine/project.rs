//! The view of a project that layouts and indexes are built from. It notes what each one looks at.

use std::any::TypeId;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Document, Model, Reads, Report, Spec, Store, TextFile};
use crate::files::Tree;
use crate::parallel;
use crate::settings::Settings;

pub struct Project<'w> {
    store: &'w Store,
    tree: Tree,
    reads: Mutex<Reads>,
}

impl<'w> Project<'w> {
    pub(crate) fn new(store: &'w Store) -> Self {
        Self { store, tree: store.tree.noting(), reads: Mutex::default() }
    }

    pub(crate) fn take_reads(&self) -> Reads {
        self.swap_reads(Reads::default())
    }

    fn swap_reads(&self, mut reads: Reads) -> Reads {
        let asked = self.tree.swap_asked(std::mem::take(&mut reads.asked));
        Reads { asked, ..std::mem::replace(&mut *self.reads.lock(), reads) }
    }

    pub fn settings(&self) -> &'w Settings {
        &self.store.settings
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Every file that has a model of this type, in path order. While only the scopes of named
    /// files are read, those in the scopes.
    pub fn all<M: Model>(&self) -> Vec<Spec<'w, M>> {
        self.reads.lock().formats.insert(TypeId::of::<M>());
        let all = self.store.all(TypeId::of::<M>());
        let mut specs = Vec::with_capacity(all.size_hint().1.unwrap_or(0));
        specs.extend(all.filter_map(|parsed| parsed.document.spec()));
        specs
    }

    /// Whether [`Self::all`] would give any.
    pub(crate) fn has_any<M: Model>(&self) -> bool {
        let format = TypeId::of::<M>();
        self.reads.lock().formats.insert(format);
        self.store.all(format).any(|it| it.document.spec::<M>().is_some())
    }

    /// Those of [`Self::all`] that are wanted. It depends only on the paths that `may_be_wanted`.
    pub(crate) fn all_where<M: Model>(
        &self,
        may_be_wanted: impl Fn(&str) -> bool + Send + Sync + 'static,
        is_wanted: impl Fn(Spec<'w, M>) -> bool,
    ) -> Vec<Spec<'w, M>> {
        self.reads.lock().models.push(Arc::new(may_be_wanted));
        let all = self.store.all(TypeId::of::<M>()).filter_map(|parsed| parsed.document.spec());
        all.filter(|it| is_wanted(*it)).collect()
    }

    /// One file's model. Unlike [`Self::all`], this parses and depends on that file alone.
    pub fn get<M: Model>(&self, path: &str) -> Option<Spec<'w, M>> {
        self.note_text(path);
        self.store.get(path)?.document.spec()
    }

    /// What `parse` makes of a file that specs refer to, such as a script or a research note,
    /// walked or not. The result is kept, by path and type, until the file changes. `None` if the
    /// file is missing, outside the project, too large or not UTF-8.
    pub fn derive<T: Send + Sync + 'static>(
        &self,
        path: &str,
        parse: impl FnOnce(&str) -> T,
    ) -> Option<Arc<T>> {
        self.note_text(path);
        self.store.derived.get(&self.store.tree, path, parse)
    }

    /// The text files that may hold one of `names`, excluded ones too. It is for an editor's
    /// requests: a rule would not be run again when the answer changes.
    pub(crate) fn texts_with(&self, names: &[&str]) -> Vec<TextFile> {
        let tree = &self.store.tree;
        let files = self.store.words.files_with(tree, names);
        parallel::map(&files, |it| TextFile::read(tree, it)).into_iter().flatten().collect()
    }

    /// What `build` makes of the tree and of derived files, for any layout or index that asks. It
    /// is kept, by its type, until something that it read changes. It must not read models.
    pub(crate) fn shared<T: Send + Sync + 'static>(&self, build: fn(&Project<'_>) -> T) -> Arc<T> {
        let (value, reads) = self.store.kept.get(String::new(), 0, || {
            let project = Project::new(self.store);
            (build(&project), project.take_reads())
        });
        self.reads.lock().kept.push(reads);
        value
    }

    /// A part of an index's work that need not be done again with the rest. It is kept, by its
    /// type and `name`, until something that `make` asks of this project changes, so `make` must
    /// ask for all that it depends on, and no other thread may ask meanwhile.
    pub(crate) fn kept<T: Send + Sync + 'static>(
        &self,
        name: impl FnOnce() -> String,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.kept_as_of(name, || 0, make)
    }

    /// The same, where `make` also reads what `stamp` sums up, such as the names in all files. An
    /// edit that leaves the stamp as it was then costs nothing.
    pub(crate) fn kept_as_of<T: Send + Sync + 'static>(
        &self,
        name: impl FnOnce() -> String,
        stamp: impl FnOnce() -> u64,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        if !self.store.keeps_parts() {
            return make().into();
        }
        let (value, reads) = self.store.kept.get(name(), stamp(), || {
            let outer = self.take_reads();
            (make(), self.swap_reads(outer))
        });
        self.reads.lock().kept.push(reads);
        value
    }

    /// Runs a `check` that reads only `files` and what it asks of this project, and reports only
    /// in them. Its findings are [`Self::kept`].
    pub(crate) fn check_once(
        &self,
        files: &[&Document],
        report: &mut Report<'_>,
        check: impl FnOnce(&mut Report<'_>),
    ) {
        self.check_once_as_of(files, || 0, report, check);
    }

    /// See [`Self::kept_as_of`].
    pub(crate) fn check_once_as_of(
        &self,
        files: &[&Document],
        stamp: impl FnOnce() -> u64,
        report: &mut Report<'_>,
        check: impl FnOnce(&mut Report<'_>),
    ) {
        if !files.iter().any(|it| self.reports_within(&it.path)) {
            return;
        }
        if !self.store.keeps_parts() {
            return check(report);
        }
        let rule = &report.rule;
        let name =
            || files.iter().map(|it| &*it.path).chain([rule.id()]).collect::<Vec<_>>().join("\0");
        let findings = self.kept_as_of(name, stamp, || {
            files.iter().for_each(|it| self.note_text(&it.path));
            let mut findings = Vec::new();
            check(&mut Report::new(rule.clone(), &mut findings));
            findings
        });
        report.findings.extend_from_slice(&findings);
    }

    /// False if findings at or below `place` are sure not to be shown.
    pub(crate) fn reports_within(&self, place: &str) -> bool {
        self.store.reports_within(place)
    }

    /// Says that what is found in `file` may depend on files outside its [`super::Format::scope`].
    pub(crate) fn needs_everything_for(&self, file: &Document) {
        if self.tree.is_narrow() && self.reports_within(&file.path) {
            self.reads.lock().needs_everything = true;
        }
    }

    fn note_text(&self, path: &str) {
        self.tree.note_place(path);
        let texts = &mut self.reads.lock().texts;
        if !texts.contains(path) {
            texts.insert(path.into());
        }
    }
}
