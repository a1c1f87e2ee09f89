//! Users' baselines hold fingerprints, so one of each rule is pinned: that of its bad example.

use std::path::Path;
use std::{env, fs};

use spec_lint_core::engine::Rule;
use spec_lint_core::rules;

use crate::examples;

pub fn are_pinned() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/fingerprints.txt");
    let pinned = fs::read_to_string(&file).unwrap();
    let mut today: Vec<String> = rules::all().map(line).collect();
    today.sort();
    let changed: Vec<&str> =
        pinned.lines().filter(|it| !today.iter().any(|now| now == it)).collect();
    assert!(changed.is_empty(), "baselines would no longer hide these: {changed:#?}");
    if env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(&file, today.join("\n") + "\n").unwrap();
    } else {
        let advice = "pin the new rules with `UPDATE_REFERENCE=1 cargo test --test cases`";
        assert_eq!(pinned.lines().count(), today.len(), "{advice}");
    }
}

fn line(rule: &'static Rule) -> String {
    let found = examples::bad(rule).lint();
    let first = found.iter().find(|it| it.rule == rule).unwrap();
    format!("{} {}", rule.id, first.fingerprint())
}
