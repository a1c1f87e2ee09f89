//! Named files cost their scopes. The walk starts narrow, around them, and goes on to whatever the
//! formats ask about; to the whole project, once one of them depends on files that could be anywhere.

use std::collections::BTreeSet;

use super::Workspace;
use crate::engine::{Project, Reads};
use crate::files::{Changes, FilePath, Reach};
use crate::formats;

impl Workspace {
    /// Makes it as if [`super::Options::may_be_narrow`] had been off, so that any file's parse is
    /// complete and can be shared.
    pub fn read_whole(&mut self) {
        self.widen();
        let Some(focus) = self.store.focus.take() else { return };
        let partial: Vec<_> =
            self.store.parsed().filter(|it| !focus.contains(*it)).cloned().collect();
        self.follow(&Changes::default(), partial);
    }

    /// Walks the whole project, if only the scopes of the named files were.
    fn widen(&mut self) {
        if self.tree().is_narrow() {
            let changes = self.store.tree.widen();
            self.store.scope = None;
            self.follow(&changes, []);
            self.focus();
        }
    }

    fn focus(&mut self) {
        self.store.focus = Some(self.tree().all_spellings(&self.options.named));
    }

    /// Finds the scopes of the named files, and walks them.
    pub(super) fn settle_scope(&mut self) {
        while self.tree().is_narrow() {
            self.focus();
            let project = self.project();
            let (scope, reads) = (self.scope_of_named(&project), project.take_reads());
            drop(project);
            if scope.is_none() {
                return self.widen();
            }
            if scope != self.store.scope {
                self.store.scope = scope;
                self.outcomes.values_mut().for_each(|it| it.is_stale = true);
            }
            if !self.reach(reads.asked.unreached) {
                return;
            }
        }
    }

    fn scope_of_named(&self, project: &Project<'_>) -> Option<BTreeSet<FilePath>> {
        let mut scope = self.store.focus.clone()?;
        for path in self.store.focus.iter().flatten() {
            let Some(file) = self.document(path) else { continue };
            for format in formats::ALL.iter().filter(|it| (it.concerns)(file)) {
                scope.extend((format.scope)(project, file)?.into_iter().map(FilePath::from));
            }
        }
        // Asking for them is what has them walked.
        scope.iter().for_each(|place| _ = project.tree().files_below(place));
        (!scope.contains("")).then_some(scope)
    }

    /// Goes on to what the rules asked about and the walk had not reached. True if they must run again.
    pub(super) fn reach_further(&mut self) -> bool {
        if !self.tree().is_narrow() {
            return false;
        }
        let reads = || self.outcomes.values().map(|it| &it.reads);
        let looks_afar = |it: &Reads| it.needs_everything || it.asked.has_searched_everywhere();
        // A file that no format claims may be a spec because of one far away, as a hook's script is.
        let is_unclaimed =
            |it: &FilePath| self.reports_on(it) && self.linted_spellings(it).next().is_none();
        if reads().any(looks_afar) || self.options.named.iter().any(is_unclaimed) {
            self.widen();
            return true;
        }
        let mut wanted = Reach::default();
        reads().for_each(|it| _ = wanted.extend(&it.asked.unreached));
        self.reach(wanted)
    }

    /// Walks on to what is `wanted`, and to what the layouts asked about. True if any of it is new.
    fn reach(&mut self, mut wanted: Reach) -> bool {
        self.store.reads().for_each(|it| _ = wanted.extend(&it.asked.unreached));
        let Some(changes) = self.store.tree.reach(&wanted) else { return false };
        self.follow(&changes, []);
        self.outcomes.values_mut().for_each(|it| it.is_stale = true);
        true
    }
}
