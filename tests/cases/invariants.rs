//! What must hold of every project, without a case's author asking.

use std::collections::HashSet;

use spec_lint_core::engine::{Fixes, Safety};
use spec_lint_core::files::Source;
use spec_lint_core::span::Span;
use spec_lint_core::workspace::{Diagnostic, Workspace};

use crate::project::{Project, describe};
use crate::promises;

const ENCODINGS: [fn(&str) -> String; 2] =
    [|text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}")];

pub fn check(project: &Project) {
    let found = project.lint();
    let fingerprints: HashSet<_> = found.iter().map(Diagnostic::fingerprint).collect();
    assert_eq!(fingerprints.len(), found.len(), "fingerprints repeat:{}", describe(&found));
    fixes_are_sound(project, &found);
    findings_can_be_suppressed(project, &found);
    named_files_get_the_same(project, &found);
    fix_all(project, Safety::Safe);
    let fixed = fix_all(project, Safety::Unsafe);
    for encode in ENCODINGS {
        let encoded = project.encoded(encode);
        assert_eq!(
            describe(&encoded.lint()),
            describe(&found),
            "line breaks or a byte order mark change the findings"
        );
        assert_eq!(
            fix_all(&encoded, Safety::Unsafe).files,
            fixed.encoded(encode).files,
            "fixes lose the encoding"
        );
    }
}

/// Fixes everything, and checks that one run was enough.
pub fn fix_all(project: &Project, allowed: Safety) -> Project {
    let mut fixed = project.clone();
    for (path, rewrite) in project.open(None).fix(allowed, Workspace::all_diagnostics).files {
        fixed.files.insert(path.to_string(), rewrite.after);
    }
    let left = fixed.lint();
    let fixable: Vec<_> = left.iter().filter(|it| it.fix(allowed).is_some()).collect();
    assert!(fixable.is_empty(), "fixes do not settle:{}\n{:#?}", describe(fixable), fixed.files);
    fixed
}

fn fixes_are_sound(project: &Project, found: &[Diagnostic]) {
    let faults = |workspace: &Workspace, path: &str| {
        workspace.document(path).map(|it| (it.is_broken(), it.faults.len()))
    };
    let before = project.open(None);
    for (diagnostic, fix) in found.iter().flat_map(|it| it.fixes.iter().map(move |fix| (it, fix))) {
        let about = describe([diagnostic]);
        let declared = matches!(
            (diagnostic.rule.fixes(), fix.safety),
            (Fixes::Mixed, _) | (Fixes::Safe, Safety::Safe) | (Fixes::Unsafe, Safety::Unsafe)
        );
        assert!(declared, "the rule does not declare such a fix:{about}");
        let (patched, path) = (project.patched(fix), &*fix.edits[0].location.path);
        let after = patched.open(None);
        promises::hold(&before, &after, diagnostic, fix);
        assert!(
            faults(&after, path) <= faults(&before, path),
            "the fix breaks the syntax:{about}\n{}",
            patched.files[path]
        );
        assert_ne!(patched.files, project.files, "the fix changes nothing:{about}");
        // A span that holds a comment the fix does not put back is wider than the fix needs.
        let source = Source::new(project.files[path].clone());
        let comments = |text: &str| text.matches("<!--").count() + text.matches(" # ").count();
        let removed: usize =
            fix.edits.iter().map(|edit| comments(&source.text()[edit.location.span])).sum();
        let added: usize = fix.edits.iter().map(|edit| comments(&edit.text)).sum();
        assert!(
            removed <= added || diagnostic.rule.id() == "syntax/unused-suppression",
            "the fix drops a comment:{about}"
        );
        let whole = Span::new(0, source.text().len());
        assert!(
            fix.edits.iter().all(|edit| edit.location.span != whole),
            "the fix rewrites the file:{about}"
        );
    }
}

/// The comment that the editor inserts hides the finding and brings no other.
fn findings_can_be_suppressed(project: &Project, found: &[Diagnostic]) {
    let workspace = project.open(None);
    for diagnostic in found {
        let Some(patch) = workspace.suppression_for(diagnostic) else { continue };
        let patched = project.patched(&patch);
        let after = patched.lint();
        let count = |found: &[Diagnostic], rule: &str| {
            found.iter().filter(|it| it.rule.id() == rule).count()
        };
        let is_hidden = count(&after, diagnostic.rule.id()) < count(found, diagnostic.rule.id());
        let others_stay =
            found.iter().chain(&after).map(|it| it.rule.id()).all(|rule| {
                rule == diagnostic.rule.id() || count(&after, rule) == count(found, rule)
            });
        let file = &patched.files[&*diagnostic.location.path];
        assert!(
            is_hidden && others_stay,
            "suppressing{}\ngave:\n{file}\nand:{}",
            describe([diagnostic]),
            describe(&after)
        );
    }
}

fn named_files_get_the_same(project: &Project, found: &[Diagnostic]) {
    for (path, _) in project.open(None).specs() {
        let with_project: Vec<_> =
            found.iter().filter(|it| it.location.path == *path).cloned().collect();
        let alone = project.open(Some(path)).all_diagnostics();
        assert!(
            alone == with_project,
            "{path} alone:{}\nwith its project:{}",
            describe(&alone),
            describe(&with_project)
        );
    }
}
