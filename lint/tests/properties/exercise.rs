//! What must hold for any text at all. The fuzz target and the seeded tests both call this.

use spec_lint_core::config::Config;
use spec_lint_core::engine::Safety;
use spec_lint_core::files::{Overlay, Place, Root, path};
use spec_lint_core::rules;
use spec_lint_core::span::Span;
use spec_lint_core::workspace::{Options, Workspace};

/// The files of `case` that could exist on a disk, by the same name.
pub fn files_of(case: &str) -> Vec<(&str, &str)> {
    let files = rules::files_of(case);
    let is_plain =
        |name: &str| !name.is_empty() && path::resolve("", name).is_some_and(|it| it == name);
    let is_folder = |name: &str| files.iter().any(|(other, _)| path::below(other, name).is_some());
    files
        .iter()
        .copied()
        .filter(|(name, _)| is_plain(name) && !is_folder(name) && !name.starts_with("fixed: "))
        .collect()
}

pub fn options(files: &[(&str, &str)]) -> Options {
    let config =
        Config::in_files(&Root::at("/project"), &Overlay::from_iter(files.iter().copied()));
    if let Err(bad) = &config {
        assert!(bad.source.text().get(bad.mistake.span.range()).is_some(), "{bad:?}");
    }
    Options { config: config.unwrap_or_default(), ..Options::default() }
}

pub fn lint(case: &str) -> Workspace {
    let files = files_of(case);
    let mut workspace = Workspace::new(Overlay::from_iter(files.iter().copied()), options(&files));
    workspace.refresh();
    // A span out of range or off a character boundary trips an assertion as it is resolved.
    for diagnostic in workspace.all_diagnostics().iter().take(20) {
        let is_own_fault =
            ["changed or vanished", "a bug in spec-lint"].map(|it| diagnostic.message.contains(it));
        assert_eq!(is_own_fault, [false; 2], "{diagnostic:?}");
    }
    workspace
}

/// Lints, asks every editor question at `cursors` places of each file, and fixes.
pub fn exercise(case: &str, cursors: usize) {
    let (files, mut workspace) = (files_of(case), lint(case));
    for diagnostic in workspace.all_diagnostics().iter().take(20) {
        workspace.suppression_for(diagnostic);
    }
    for (name, _) in &files {
        ask_about(&workspace, name, cursors);
    }

    let is_broken = |workspace: &Workspace, name: &str| {
        workspace.document(name).is_some_and(|it| it.is_broken())
    };
    let broken_before: Vec<&str> =
        files.iter().map(|(name, _)| *name).filter(|name| is_broken(&workspace, name)).collect();
    // Only rewritten files count: a mended manifest may bring a damaged file to light.
    for name in workspace.fix(Safety::Unsafe, Workspace::all_diagnostics).files.keys() {
        let was_broken = broken_before.contains(&&**name);
        assert!(was_broken || !is_broken(&workspace, name), "a fix broke {name}");
    }
    let again = workspace.fix(Safety::Unsafe, Workspace::all_diagnostics);
    assert!(again.files.is_empty(), "fixes do not settle: {again:#?}");
}

fn ask_about(workspace: &Workspace, name: &str, cursors: usize) {
    let check = |place: &Place| {
        // An editor can go to the start of a file that has no text, such as a cited picture.
        let is_start = place.span == Span::empty(0) && workspace.tree().exists(&place.path);
        assert!(is_start || workspace.locate(place).is_some(), "{place:?}");
    };
    workspace.ask(name, |assist, file| {
        let text = file.text();
        assist.outline(file).iter().for_each(|it| check(&file.at(it.span)));
        assist.hints(file).iter().for_each(|it| check(&file.at(Span::empty(it.offset))));
        for offset in
            (1..=cursors).map(|step| text.floor_char_boundary(text.len() * step / cursors))
        {
            assist.hover(file, offset).iter().for_each(|it| check(&file.at(it.span)));
            for completion in assist.complete(file, offset) {
                assert!(
                    completion.replaces.touches(offset)
                        && !text[completion.replaces].contains('\n'),
                    "{completion:?}"
                );
            }
            if let Some(usage) = workspace.usage(name, offset) {
                let places = usage.definitions.iter().chain(&usage.references).chain(&usage.target);
                places.chain([&usage.at]).for_each(check);
            }
            let renamed = workspace.rename(name, offset, "renamed").and_then(Result::ok);
            let changes = assist
                .actions(file, Span::empty(offset))
                .into_iter()
                .map(|it| it.change)
                .chain(renamed);
            changes
                .flat_map(|it| it.edits)
                .for_each(|(path, edit)| check(&Place { path, span: edit.span }));
        }
    });
}
