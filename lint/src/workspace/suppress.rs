//! Which findings a file's suppressions hide, and which suppressions hide nothing.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Workspace;
use crate::engine::{Document, Finding, Report};
use crate::rules::syntax::unused_suppression;
use crate::rules::{Catalog, Selector};
use crate::span::{self, Span};

/// For each rule id or group, the places where it is suppressed, sorted and disjoint.
struct Covers(FxHashMap<String, Vec<Span>>);

impl Workspace {
    /// Drops the suppressed `findings`, which are sorted, and returns those about idle suppressions.
    pub(super) fn suppress(
        &self,
        file: &Document,
        text: &str,
        findings: &mut Vec<&Finding>,
    ) -> Vec<Finding> {
        let mut starts: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for finding in findings.iter().copied() {
            for name in [finding.rule.id(), finding.rule.group()] {
                starts.entry(name).or_default().push(finding.place.span.start);
            }
        }
        let is_unsure = file.is_broken() || self.is_unsure_about(file);
        let mut unused = Vec::new();
        let report = &mut Report::new(&unused_suppression::RULE, &mut unused);
        for suppression in &file.suppressions {
            let is_needed = |selector: &Selector| {
                let starts = starts.get(selector.name()).map_or(&[][..], Vec::as_slice);
                is_unsure
                    || !span::starting_in(starts, suppression.covers, |it| *it).is_empty()
                    || self.could_hide_in_another_run(file, selector)
            };
            unused_suppression::check(file, text, suppression, is_needed, report);
        }
        let covers = Covers::of(file);
        findings.retain(|it| !covers.hide(it, it.rule.id()) && !covers.hide(it, it.rule.group()));
        unused.retain(|it| !covers.hide(it, it.rule.id()));
        unused
    }

    fn could_hide_in_another_run(&self, file: &Document, selector: &Selector) -> bool {
        Catalog::of(&file.settings).rules(selector).any(|rule| {
            (selector.names(&rule) || rule.severity().is_some())
                && !self.options.levels().is_on(&rule, &file.path)
        })
    }

    fn is_unsure_about(&self, file: &Document) -> bool {
        self.outcomes.values().any(|it| it.coverage.unsure.contains(&file.path))
    }
}

impl Covers {
    fn of(file: &Document) -> Self {
        let well_worded = file.suppressions.iter().filter(|it| it.misworded.is_none());
        let named = well_worded.flat_map(|it| {
            it.rules.iter().map(|name| (Selector::from(name.as_str()).name().to_owned(), it.covers))
        });
        let by_name = named.into_group_map().into_iter();
        Self(by_name.map(|(name, spans)| (name, span::merged(spans))).collect())
    }

    fn hide(&self, finding: &Finding, name: &str) -> bool {
        self.0.get(name).is_some_and(|spans| span::any_contains(spans, finding.place.span.start))
    }
}
