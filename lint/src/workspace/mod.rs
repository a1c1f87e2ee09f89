//! One project under analysis: the single entry point of the command line and the server.

mod assist;
mod changes;
mod diagnostic;
mod earlier;
#[cfg(test)]
pub(crate) mod editor;
mod fix;
mod guard;
mod ignore;
mod passed_over;
mod resolve;
mod scope;
mod suppress;
mod symbols;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};

pub use diagnostic::{
    Diagnostic, Fingerprint, Location, Omitted, Patch, Range, Related, Replacement,
};
pub use fix::{Fixed, Rewrite};
pub use ignore::Override;
pub use symbols::Usage;

use crate::config::{Config, Levels, Selection};
use crate::engine::{
    AnyFormat, Coverage, Document, Finding, FormatId, Project, Reads, Store, Touched,
};
use crate::files::{Changes, FilePath, Overlay, Skip, Source, Tree, path};
use crate::{formats, prose, rules};

#[derive(Clone, Default)]
pub struct Options {
    pub config: Config,
    pub selection: Selection,
    /// The only folder that is walked: see [`crate::files::Root::walked`].
    pub walked: FilePath,
    /// The files and folders to report on; with none, all. They count even if git ignores them.
    pub named: BTreeSet<FilePath>,
    /// Only diagnostics are wanted, so if all that is named is files, no more of the project is
    /// walked and read than theirs depend on.
    pub may_be_narrow: bool,
}

impl Options {
    fn levels(&self) -> Levels<'_> {
        Levels { config: &self.config, selection: &self.selection }
    }
}

/// Tell it of changes, call [`Workspace::refresh`], then ask for diagnostics.
pub struct Workspace {
    store: Store,
    options: Arc<Options>,
    /// By the position of each format among all.
    outcomes: BTreeMap<usize, Outcome>,
    /// Since the last refresh.
    touched: Touched,
    /// The files with a new text, where what depends on that is not marked stale yet.
    forgotten: BTreeSet<FilePath>,
}

/// What the rules of one format's index found.
#[derive(Default)]
struct Outcome {
    coverage: Coverage,
    findings: BTreeMap<FilePath, Vec<Finding>>,
    reads: Reads,
    /// Something that it read has changed.
    is_stale: bool,
}

impl Workspace {
    pub fn new(files: Overlay, options: Options) -> Self {
        let (walked, named) = (options.walked.clone(), options.named.clone());
        let tree = Tree::new(files, walked, named, options.may_be_narrow);
        let settings = options.config.settings_for(&options.selection);
        let exclude = options.config.exclude.clone();
        let options = Arc::new(options);
        let check_file = Box::new(rules::file_checker({
            let options = options.clone();
            move |rule| options.levels().runs(rule)
        }));
        Self {
            store: Store::new(tree, formats::ALL, settings, exclude, check_file),
            options,
            outcomes: BTreeMap::new(),
            touched: BTreeMap::new(),
            forgotten: BTreeSet::new(),
        }
    }

    pub fn config(&self) -> &Config {
        &self.options.config
    }

    pub fn tree(&self) -> &Tree {
        &self.store.tree
    }

    /// For building an index outside a lint, as reports and editor requests do.
    pub fn project(&self) -> Project<'_> {
        Project::new(&self.store)
    }

    /// The folders below that are projects of their own, and are to be reported on.
    pub fn nested_projects(&self) -> impl Iterator<Item = &FilePath> {
        // A name inside the folder shows whether `folder/**` excludes it.
        let nested = self.tree().skipped().filter(|(_, why)| **why == Skip::Nested);
        nested.map(|(folder, _)| folder).filter(|it| self.reports_on(&path::join(it, ".git")))
    }

    /// Parses what changed and runs the rules that depend on it. Returns the files whose
    /// diagnostics may now differ.
    pub fn refresh(&mut self) -> BTreeSet<FilePath> {
        if !self.forgotten.is_empty() {
            self.follow(&Changes::default(), []);
        }
        self.settle_scope();
        let mut changed = self.analyse_changes();
        while self.reach_further() {
            self.settle_scope();
            changed.extend(self.analyse_changes());
        }
        changed
    }

    fn analyse_changes(&mut self) -> BTreeSet<FilePath> {
        let touched = std::mem::take(&mut self.touched);
        let mut changed = touched.keys().cloned().collect_vec();
        let mut with_new_models: BTreeSet<FormatId> = touched.values().flatten().copied().collect();
        if self.outcomes.values().any(|it| !it.is_stale) {
            let parsed = self.store.each(touched.keys());
            with_new_models.extend(parsed.flat_map(|it| it.document.formats()));
        }
        for (at, format) in self.formats_in_play() {
            let is_current =
                |old: &Outcome| !old.is_stale && old.reads.formats.is_disjoint(&with_new_models);
            if !self.outcomes.get(&at).is_some_and(is_current) {
                let new = self.analyse(format);
                let old = self.outcomes.remove(&at).unwrap_or_default();
                changed.extend(new.differences(&old, |path| touched.contains_key(path)).cloned());
                self.outcomes.insert(at, new);
            }
        }
        self.tree().all_spellings(&changed)
    }

    /// With named paths, a format that none of them belongs to is never even read.
    fn formats_in_play(&self) -> Vec<(usize, &'static AnyFormat)> {
        let all = formats::ALL.iter().enumerate();
        if self.reports_on_all() {
            return all.collect();
        }
        let files = self.store.all_at(|path| self.is_named(path)).collect_vec();
        let is_in_play = |(at, format): &(usize, &AnyFormat)| {
            self.outcomes.contains_key(at) || files.iter().any(|it| (format.concerns)(&it.document))
        };
        all.filter(is_in_play).collect()
    }

    fn analyse(&self, format: &AnyFormat) -> Outcome {
        let (project, mut found) = (self.project(), Vec::new());
        let coverage =
            (format.check_index)(&project, &|rule| self.options.levels().runs(rule), &mut found);
        let mut findings: BTreeMap<FilePath, Vec<Finding>> = BTreeMap::new();
        for finding in found {
            findings
                .entry(finding.place.path.clone())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(finding);
        }
        Outcome { coverage, findings, reads: project.take_reads(), is_stale: false }
    }

    fn reports_on_all(&self) -> bool {
        self.options.named.is_empty() || self.options.named.contains("")
    }

    fn is_named(&self, path: &str) -> bool {
        if let Some(focus) = &self.store.focus {
            return focus.contains(path);
        }
        let is_named = |path: &str| path::prefixes(path).any(|it| self.options.named.contains(it));
        self.reports_on_all() || self.tree().each_spelling(path).any(is_named)
    }

    /// Whether `path` was asked about and is not excluded.
    pub fn reports_on(&self, path: &str) -> bool {
        self.is_named(path) && !self.config().exclude.matches(path)
    }

    pub fn document(&self, path: &str) -> Option<&Document> {
        self.store.get(path).map(|parsed| &parsed.document)
    }

    /// The whole text of any file of the project. `None` if it cannot be read, or is no longer
    /// the text that was analysed.
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        match self.document(path) {
            Some(Document { digest: None, source, .. }) => Some(source.clone()),
            file => {
                let source = self.store.read(path)?;
                let digest = file.and_then(|file| file.digest);
                digest.is_none_or(|it| it == source.digest()).then(|| source.into())
            }
        }
    }

    /// Each real file that was linted and is reported on, with what it was read as.
    pub fn specs(&self) -> Vec<(&FilePath, Vec<&str>)> {
        let claims = self.outcomes.values().map(|outcome| &outcome.coverage.claims).kmerge();
        let unreadable = self.tree().unreadable().map(|path| (path, "unreadable path"));
        let claims = claims.map(|(path, kind)| (path, &**kind)).merge(unreadable);
        let reported = claims.filter(|(path, _)| self.reports_on(path)).chunk_by(|(path, _)| *path);
        let specs =
            reported.into_iter().map(|(path, claims)| (path, claims.map(|it| it.1).collect()));
        specs
            .filter(|(path, _)| !self.tree().has_links_to(path) || self.is_reported_under(path))
            .collect()
    }

    /// Where rules stayed off although their files are there, with the remedy.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.outcomes.values().flat_map(|outcome| &outcome.coverage.notes);
        let skipped = notes.filter_map(|note| {
            let files = note.files.iter().filter(|path| self.reports_on(path)).count();
            (files > 0).then(|| format!("{}: {}", prose::count(files, note.noun), note.remark))
        });
        let mut by_cause: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (path, why) in self.tree().skipped() {
            if let Skip::Unlisted(cause) = why
                && self.reports_on(path)
            {
                by_cause.entry(cause).or_default().push(path);
            }
        }
        let unlisted = by_cause.into_iter().map(|(cause, paths)| {
            format!("nothing was checked at {}: {cause}", prose::all_of(paths))
        });
        let remarks = self
            .outcomes
            .values()
            .filter(|_| self.reports_on_all())
            .flat_map(|it| &it.coverage.remarks);
        skipped.chain(unlisted).chain(remarks.cloned()).collect()
    }

    fn is_claimed(&self, path: &str) -> bool {
        self.outcomes.values().any(|outcome| outcome.coverage.has(path))
            || self.tree().is_unreadable(path)
    }

    fn linted_spellings<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        self.tree().each_spelling(path).filter(|it| self.is_claimed(it) && self.reports_on(it))
    }

    /// Of the paths that lead to one real file, the one that its findings are reported under.
    fn reported_path(&self, path: &str) -> Option<FilePath> {
        let mut linted = self.linted_spellings(path).peekable();
        let first = *linted.peek()?;
        Some(linted.find(|it| self.tree().is_named(it)).unwrap_or(first).into())
    }

    /// Most of many links to one file are told at once that they are not it.
    fn is_reported_under(&self, path: &str) -> bool {
        (self.tree().is_named(path) || self.linted_spellings(path).next() == Some(path))
            && self.reported_path(path).as_deref() == Some(path)
    }
}

impl Outcome {
    /// The files for which `self` says something else than `old`, or the same about a place
    /// whose line and column may have moved.
    fn differences<'a>(
        &'a self,
        old: &'a Self,
        is_touched: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = &'a FilePath> {
        let claims = self
            .coverage
            .claims
            .iter()
            .merge_join_by(&old.coverage.claims, |new, old| new.cmp(old));
        let claims = claims.filter(|it| !it.is_both()).map(|it| &it.into_left().0);
        let points_at_touched = move |finding: &Finding| {
            let related = finding.related.iter().map(|(place, _)| &place.path);
            related.chain(finding.fixes.iter().map(|fix| &fix.path)).any(|path| is_touched(path))
        };
        let findings =
            self.findings.iter().merge_join_by(&old.findings, |new, old| new.0.cmp(old.0));
        let findings = findings.filter(move |it| match it {
            EitherOrBoth::Both((_, new), (_, old)) => {
                new != old || new.iter().any(&points_at_touched)
            }
            _ => true,
        });
        let unsure = self.coverage.unsure.symmetric_difference(&old.coverage.unsure);
        claims.chain(unsure).chain(findings.map(|it| it.into_left().0))
    }
}
