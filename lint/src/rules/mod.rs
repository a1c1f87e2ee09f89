//! The rules of all formats together, and those that every format shares.

mod catalog;
mod explain;
mod selector;
pub(crate) mod syntax;

use std::sync::LazyLock;

pub use catalog::{Catalog, UnknownRule};
pub use explain::{files_of, reference};
pub use selector::Selector;

use crate::engine::{AnyRule, Document, FileCheck, Finding, Report, Rule};
use crate::formats;

/// The built-in rules: by group, in the order of the formats and with the shared group last, then by id.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    static ALL: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
        let mut rules: Vec<&Rule> = formats::ALL.iter().flat_map(|it| (it.rules)()).collect();
        rules.extend(syntax::CHECKS.iter().map(|(rule, _)| *rule));
        rules.push(&syntax::unused_suppression::RULE);
        let groups: Vec<&str> = rules.iter().map(|rule| rule.group()).collect();
        rules.sort_by_cached_key(|rule| {
            let group = rule.group();
            (group == "syntax", groups.iter().position(|it| *it == group), rule.id)
        });
        // Two formats may check one rule, each in its own files.
        rules.dedup_by_key(|rule| rule.id);
        rules
    });
    ALL.iter().copied()
}

/// What runs the rules that read one file. Which built-in ones are on is asked only once.
pub(crate) fn file_checker(
    is_on: impl Fn(&AnyRule) -> bool + Send + Sync,
) -> impl Fn(&Document) -> Vec<Finding> + Send + Sync {
    let those_on = |mut checks: Vec<(&'static Rule, FileCheck)>| {
        checks.retain(|(rule, _)| is_on(&AnyRule::BuiltIn(rule)));
        checks
    };
    let by_format: Vec<_> = formats::ALL.iter().map(|it| those_on((it.file_checks)())).collect();
    let shared = those_on(syntax::CHECKS.to_vec());
    move |file| {
        let run = |checks: &[(&'static Rule, FileCheck)], findings: &mut Vec<Finding>| {
            checks.iter().for_each(|(rule, check)| check(file, &mut Report::new(*rule, findings)));
        };
        let mut findings = Vec::new();
        for (format, checks) in formats::ALL.iter().zip(&by_format) {
            if (format.concerns)(file) {
                run(checks, &mut findings);
                (format.check_declared_file)(file, &is_on, &mut findings);
            }
        }
        run(&shared, &mut findings);
        findings
    }
}
