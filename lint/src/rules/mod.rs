//! The rules of all formats together, and those that every format shares.

mod catalog;
mod explain;
mod selector;
pub(crate) mod syntax;

use std::sync::LazyLock;

pub use catalog::{Catalog, UnknownRule};
pub use explain::{files_of, reference};
pub use selector::Selector;

use crate::engine::{AnyRule, Document, Finding, IsOn, Report, Rule};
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

pub(crate) fn check_file(file: &Document, is_on: IsOn<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for format in formats::ALL {
        (format.check_file)(file, is_on, &mut findings);
    }
    for (rule, check) in syntax::CHECKS.iter().filter(|(rule, _)| is_on(&AnyRule::BuiltIn(rule))) {
        check(file, &mut Report::new(*rule, &mut findings));
    }
    findings
}
