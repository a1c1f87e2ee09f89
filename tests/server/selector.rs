//! The VS Code extension hands the server every file that has rules.

use spec_lint_core::config::Config;
use spec_lint_core::files::{Overlay, Root};
use spec_lint_core::settings::Globs;
use spec_lint_core::workspace::{Options, Workspace};

use crate::corpus::corpus;

#[test]
fn its_patterns_match_each_file_that_the_corpus_lints() {
    let patterns = include_str!("../../editors/vscode/src/patterns.json");
    let patterns: Globs = serde_json::from_str(patterns).unwrap();
    let mut kinds = Vec::new();
    for (name, files) in corpus() {
        let files: Overlay = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        let config = Config::in_files(&Root::at("/project"), &files).unwrap();
        let mut workspace = Workspace::new(files, Options { config, ..Options::default() });
        workspace.refresh();
        for (path, read_as) in workspace.specs() {
            // The extension follows a finding into a script of any name, as its own tests show.
            assert!(patterns.matches(path) || read_as == ["hook script"], "{name}: {path}");
            kinds.extend(read_as.into_iter().map(str::to_owned));
        }
    }
    for kind in ["agent", "Codex agent", "Cursor rule", "kiro tasks file", "settings file"] {
        assert!(kinds.iter().any(|it| it == kind), "the corpus has no {kind}");
    }
}
