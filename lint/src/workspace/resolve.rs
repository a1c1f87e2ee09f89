//! From the findings of rules to the diagnostics of a file: levels, suppressions and positions.

use std::cell::LazyCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::guard::Guard;
use super::ignore::takes_no_comment;
use super::{Diagnostic, Fingerprint, Location, Patch, Range, Related, Replacement, Workspace};
use crate::engine::{AnyRule, Document, Finding, Fix, Parsed, Report, Safety, Severity};
use crate::files::{FilePath, Place, Source};
use crate::parallel;
use crate::rules::syntax::{self, unfilled_placeholder, unreadable_file};
use crate::secret::Secrets;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::suppression::Commented;

/// How much of the underlined text goes into a fingerprint.
const IDENTIFYING_BYTES: usize = 200;

impl Workspace {
    /// Every diagnostic, by path, position and rule.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let paths = self.files_with_findings();
        parallel::map(&paths, |path| self.diagnostics(path)).into_iter().flatten().collect()
    }

    /// The only files that can have a diagnostic. Levels and suppressions may leave one with none.
    pub fn files_with_findings(&self) -> Vec<&FilePath> {
        self.each_with_findings().collect()
    }

    /// Whether there are any [`Self::files_with_findings`].
    pub fn has_findings(&self) -> bool {
        self.each_with_findings().next().is_some()
    }

    fn each_with_findings(&self) -> impl Iterator<Item = &FilePath> {
        let may_have_any = |path: &&FilePath| {
            self.tree().each_spelling(path).any(|path| {
                let has_own =
                    |it: &Parsed| !it.findings.is_empty() || !it.document.suppressions.is_empty();
                self.store.get(path).is_some_and(has_own)
                    || self.outcomes.values().any(|it| it.findings.contains_key(path))
            })
        };
        self.specs().into_iter().map(|(path, _)| path).filter(may_have_any)
    }

    /// The diagnostics of one file, by position and rule.
    pub fn diagnostics(&self, path: &str) -> Vec<Diagnostic> {
        let is_reported_here = self.is_reported_under(path);
        let Some(file) = is_reported_here.then(|| self.document(path)).flatten() else {
            return Vec::new();
        };
        let levels = self.options.levels();
        let spellings = self.tree().each_spelling(path).filter(|it| self.is_claimed(it));
        let mut findings = spellings.flat_map(|path| self.findings_in(path)).collect_vec();
        findings.retain(|it| !file.is_unreadable() || it.rule == &unreadable_file::RULE);
        findings.sort_by_key(|it| it.place.span.start);
        unfilled_placeholder::drop_others_within(&mut findings);

        let mut locator = Locator::new(self);
        let mut about_suppressions = Vec::new();
        if !file.suppressions.is_empty() {
            let Some(source) = locator.source(&file.path, usize::MAX) else {
                return self.changed_meanwhile(file);
            };
            about_suppressions = self.suppress(file, source.text(), &mut findings);
        }
        findings.extend(&about_suppressions);
        findings.sort_by_key(|it| (it.place.span.start, it.rule.id(), it.place.span.end));
        findings.dedup_by(|later, first| {
            let is_repeated = (&later.rule, later.place.span) == (&first.rule, first.place.span)
                && (later.place.path != first.place.path || later.message == first.message);
            // A mistake may cost more in the host that reads the file through a link.
            let is_graver = later.own_severity() > first.own_severity();
            if is_repeated && is_graver && levels.severity(first) == Some(first.own_severity()) {
                *first = later;
            }
            is_repeated
        });

        let graded = findings.into_iter().filter_map(|it| Some((it, levels.severity(it)?)));
        let resolved =
            graded.map(|(finding, severity)| locator.diagnostic(file, finding, severity));
        let resolved = resolved.collect::<Option<Box<[_]>>>();
        resolved.map_or_else(|| self.changed_meanwhile(file), Vec::from)
    }

    fn findings_in(&self, path: &str) -> impl Iterator<Item = &Finding> {
        let own = self.store.get(path).into_iter().flat_map(|parsed| &parsed.findings);
        let apart = LazyCell::new(|| {
            let claims = self.outcomes.values().map(|it| &it.coverage).filter(|it| it.has(path));
            claims.exactly_one().ok().and_then(|it| it.apart.get(path).copied())
        });
        let all =
            own.chain(self.outcomes.values().filter_map(|it| it.findings.get(path)).flatten());
        all.filter(move |it| {
            apart.is_none_or(|has_syntax| {
                matches!(it.rule, AnyRule::Declared(_))
                    || it.rule == &unfilled_placeholder::RULE
                    || has_syntax && syntax::is_shared(&it.rule)
            })
        })
    }

    fn changed_meanwhile(&self, file: &Document) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        let message = "this file was not checked: it changed or vanished while it was being read";
        Report::new(&unreadable_file::RULE, &mut findings).add(file.at(Span::empty(0)), message);
        let graded =
            findings.iter().filter_map(|it| Some((it, self.options.levels().severity(it)?)));
        graded
            .filter_map(|(it, severity)| Locator::new(self).diagnostic(file, it, severity))
            .collect()
    }

    /// Lines and columns for a place in any file of the project.
    pub fn locate(&self, place: &Place) -> Option<Location> {
        Locator::new(self).locate(&place.path, place.span)
    }

    /// A fix or editor action, ready to apply. `None` if its file may not be written.
    pub fn patch(&self, fix: &Fix) -> Option<Patch> {
        Locator::new(self).patch(fix)
    }

    /// The comment that would hide `diagnostic`.
    pub fn suppression_for(&self, diagnostic: &Diagnostic) -> Option<Patch> {
        let Location { path, span, .. } = &diagnostic.location;
        let file = self.document(path).filter(|it| !it.is_broken() && !takes_no_comment(path))?;
        let source = self.source(path)?;
        let edit = Commented::new(path, source.text(), &file.reading)
            .insertion(diagnostic.rule.id(), span.start);
        let reach = if edit.text.contains("ignore-file") { "in this file" } else { "here" };
        let title = format!("Ignore `{}` {reach}", diagnostic.rule.id());
        self.patch(&Fix::new(title, file, [edit]).safety(Safety::Safe))
    }
}

/// Turns spans into positions, reading a released text at most once.
struct Locator<'w> {
    workspace: &'w Workspace,
    sources: FxHashMap<FilePath, Option<Arc<Source>>>,
    identities: FxHashMap<Fingerprint, usize>,
    guards: FxHashMap<FilePath, Guard>,
    /// By the file and by how much of it was read.
    secrets: FxHashMap<(FilePath, usize), Arc<Secrets>>,
}

impl<'w> Locator<'w> {
    fn new(workspace: &'w Workspace) -> Self {
        let (sources, identities, guards, secrets) = Default::default();
        Self { workspace, sources, identities, guards, secrets }
    }

    /// At least the first `length` bytes of a file.
    fn source(&mut self, path: &FilePath, length: usize) -> Option<Arc<Source>> {
        match self.workspace.document(path) {
            Some(file) if length <= file.text().len() => Some(file.source.clone()),
            _ => self
                .sources
                .entry(path.clone())
                .or_insert_with(|| self.workspace.source(path))
                .clone(),
        }
    }

    fn secrets(&mut self, path: &FilePath, length: usize) -> Option<Arc<Secrets>> {
        let source = self.source(path, length)?;
        let known = self.secrets.entry((path.clone(), source.text().len()));
        Some(known.or_insert_with(|| Secrets::of(source.text()).into()).clone())
    }

    fn locate(&mut self, path: &FilePath, span: Span) -> Option<Location> {
        let source = self.source(path, span.end)?;
        debug_assert!(source.text().get(span.range()).is_some(), "{span:?} is not in {path}");
        source.text().get(span.range())?;
        let range = Range { start: source.position(span.start), end: source.position(span.end) };
        Some(Location { path: path.clone(), span, range })
    }

    fn diagnostic(
        &mut self,
        file: &Document,
        finding: &Finding,
        severity: Severity,
    ) -> Option<Diagnostic> {
        let location = self.locate(&file.path, finding.place.span)?;
        let secrets = self.secrets(&file.path, location.span.end)?;
        let related = finding.related.iter().filter_map(|(place, message)| {
            Some(Related {
                location: self.locate(&place.path, place.span)?,
                message: secrets.masked(message),
            })
        });
        // Boxed, since a vector would keep room for four.
        let related: Box<[_]> = related.collect();
        let fixes: Box<[_]> = finding.fixes.iter().filter_map(|fix| self.patch(fix)).collect();
        Some(Diagnostic {
            rule: finding.rule.clone(),
            severity,
            message: secrets.masked(&finding.message),
            help: finding.help.as_deref().map(|it| secrets.masked(it)),
            related: related.into(),
            fixes: fixes.into(),
            identity: self.identity(finding, &location)?,
            parts: parts(finding),
            location,
        })
    }

    /// The rule, the underlined words and, among equals, the order. Never the message, whose
    /// wording may change with the release or with other files.
    fn identity(&mut self, finding: &Finding, location: &Location) -> Option<Fingerprint> {
        let source = self.source(&location.path, location.span.end)?;
        let subject = finding.subject.as_deref().unwrap_or(&source.text()[location.span]);
        let subject = &subject[..subject.floor_char_boundary(IDENTIFYING_BYTES)];
        let words = words(subject);
        let earlier =
            self.identities.entry(Fingerprint::of(&[finding.rule.id(), &words])).or_default();
        *earlier += 1;
        Some(Fingerprint::of(&[finding.rule.id(), &words, &earlier.to_string()]))
    }

    fn patch(&mut self, fix: &Fix) -> Option<Patch> {
        let workspace = self.workspace;
        let is_excluded = |path: &str| workspace.config().exclude.matches(path);
        if workspace.tree().entry(&fix.path)?.outside
            || is_excluded(&fix.path)
            || is_excluded(workspace.tree().real(&fix.path))
            || workspace.document(&fix.path).is_some_and(Document::is_unreadable)
        {
            return None;
        }
        let edits = fix.edits.iter().sorted_by_key(|edit| edit.span).collect_vec();
        if edits.iter().tuple_windows().any(|(first, next)| first.span.end > next.span.start) {
            return None;
        }
        let end = edits.last()?.span.end;
        let (source, secrets) = (self.source(&fix.path, end)?, self.secrets(&fix.path, end)?);
        let mut replacements = Vec::with_capacity(edits.len());
        for edit in edits {
            for part in edit.around(source.text(), &secrets.spans_in(&edit.text))? {
                replacements.push(self.replacement(&fix.path, &part)?);
            }
        }
        let edits = Some(replacements).filter(|it| !it.is_empty())?;
        Some(Patch { title: secrets.masked(&fix.title), safety: self.safety(fix), edits })
    }

    fn safety(&mut self, fix: &Fix) -> Safety {
        let (Safety::Safe, Some(file)) = (fix.safety, self.workspace.document(&fix.path)) else {
            return fix.safety;
        };
        let guard = self.guards.entry(fix.path.clone()).or_insert_with(|| Guard::of(file));
        Safety::safe_if(!fix.edits.iter().any(|edit| guard.forbids(edit)))
    }

    fn replacement(&mut self, path: &FilePath, edit: &Edit) -> Option<Replacement> {
        let text = self.source(path, edit.span.end + 1)?.with_line_breaks(&edit.text);
        let mut location = self.locate(path, edit.span)?;
        if edit.takes_byte_order_mark {
            location.range.start.offset = 0;
        }
        Some(Replacement { location, text, stacks: edit.stacks })
    }
}

/// `text` without what a formatter may change.
fn words(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c == '"' || c == '\'').join("")
}

fn parts(finding: &Finding) -> Vec<Fingerprint> {
    let each = finding.parts.iter().map(|part| Fingerprint::of(&[finding.rule.id(), &words(part)]));
    each.sorted().collect()
}
