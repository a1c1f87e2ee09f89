//! Every mention of a symbol gives the same references.

use std::collections::HashMap;

use spec_lint_core::files::Place;
use spec_lint_core::rules::files_of;
use spec_lint_core::workspace::{Options, Usage, Workspace};

use crate::corpus::corpus;
use crate::{OTHERS, PROJECT};

#[test]
fn every_mention_of_a_symbol_gives_the_same_references() {
    let mut checked = check("every format", &files_of(&[PROJECT, OTHERS].concat()));
    for (name, files) in corpus() {
        let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        checked += check(&name, &files);
    }
    assert!(checked > 500, "only {checked} references were followed");
}

/// Asks at every word, and again at each reference that this gives. Returns how many those were.
fn check(project: &str, files: &[(&str, &str)]) -> usize {
    // Only an open file keeps its whole text.
    let mut workspace = Workspace::new(files.iter().copied().collect(), Options::default());
    for (path, text) in files {
        workspace.set_buffer(&(*path).into(), Some(text.as_bytes().into()));
    }
    let answer = |it: &Usage| (it.definitions.clone(), it.references.clone(), it.can_rename);
    let mut answers = HashMap::new();
    for (path, _) in files {
        let Some(file) = workspace.document(path) else { continue };
        for usage in word_starts(file.text()).filter_map(|at| workspace.usage(path, at)) {
            let first = answers.entry(usage.symbol.clone()).or_insert_with(|| answer(&usage));
            assert_eq!(*first, answer(&usage), "{project}: {usage:?}");
        }
    }
    let mut followed = 0;
    // A task's paths match by overlap, so a glob among the references is a symbol of its own.
    for (symbol, (_, references, _)) in answers.iter().filter(|(it, _)| it.kind.0 != "path") {
        // In Markdown that is no spec, there is nothing to ask.
        for Place { path, span } in
            references.iter().filter(|it| workspace.document(&it.path).is_some())
        {
            let there = workspace.usage(path, span.start);
            // A declared range such as `3-5` refers to 4, but mentions only its ends.
            let is_range = there.as_ref().is_some_and(|it| it.at.span.end < span.end);
            if is_range && symbol.kind.0.contains('/') {
                continue;
            }
            let there = there.map(|it| it.references);
            assert_eq!(there.as_ref(), Some(references), "{project}: {symbol:?} in {path}");
            followed += 1;
        }
    }
    followed
}

fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let starts = text.char_indices().filter(|(_, c)| c.is_alphanumeric()).map(|(at, _)| at);
    starts.filter(|at| !text[..*at].ends_with(char::is_alphanumeric))
}
