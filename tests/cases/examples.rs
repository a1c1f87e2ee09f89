//! The examples in each rule's explanation, and the reference that is generated from them.

use std::path::Path;
use std::{env, fs};

use spec_lint_core::engine::{Rule, Severity};
use spec_lint_core::rules::{self, Selector};

use crate::invariants;
use crate::project::{Project, describe};

pub fn bad(rule: &'static Rule) -> Project {
    let mut bad = Project::parse(rule.bad);
    bad.selection.select =
        rules::all().map(|it| it.group()).chain([rule.id]).map(Selector::from).collect();
    bad
}

pub fn check(rule: &'static Rule) {
    let bad = bad(rule);
    let found = bad.lint();
    assert!(found.iter().any(|it| it.rule == rule), "the bad example gives:{}", describe(&found));
    invariants::check(&bad);

    let mut good = bad.with(rule.good);
    for (deleted, _) in rules::files_of(rule.good).into_iter().filter(|(_, text)| text.is_empty()) {
        good.files.remove(deleted);
    }
    assert!(!good.open(None).specs().is_empty(), "the good example holds no spec");
    let found = good.lint();
    let is_clean = found.iter().all(|it| it.rule != rule && it.severity == Severity::Info);
    assert!(is_clean, "the good example gives:{}", describe(&found));
}

pub fn reference_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules");
    for (name, page) in rules::reference() {
        if env::var_os("UPDATE_REFERENCE").is_some() {
            fs::write(folder.join(&name), &page).unwrap();
        }
        let is_current =
            fs::read_to_string(folder.join(&name)).is_ok_and(|written| written == page);
        assert!(
            is_current,
            "docs/rules/{name} is stale: run `UPDATE_REFERENCE=1 cargo test --test cases reference`"
        );
    }
}
