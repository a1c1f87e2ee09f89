//! One function for each parser, which must hold for any text.

use std::path::Path;

use spec_lint_core::baseline::Baseline;
use spec_lint_core::config::Config;
use spec_lint_core::secret;
use spec_lint_core::span::Span;
use spec_lint_core::syntax::cursor::Cursor;
use spec_lint_core::syntax::shell::{Script, Verdict};
use spec_lint_core::syntax::{Node, Style, edit, frontmatter, json, toml, yaml};

use super::exercise;

/// `file` and `project` read the format of `corpus/cases`. The first only lints, which reaches each
/// format's model, Markdown and suppressions. The second also asks the editor's questions, and fixes.
pub const ALL: [(&str, fn(&str)); 8] = [
    ("yaml", yaml_text),
    ("json", json_text),
    ("toml", toml_text),
    ("shell", shell_text),
    ("config", config_text),
    ("baseline", baseline_text),
    ("file", |case| _ = exercise::lint(case)),
    ("project", |case| exercise::exercise(case, 2)),
];

fn yaml_text(text: &str) {
    if let Ok(Some(block)) = frontmatter::find(text) {
        holds(text, block.inner);
    }
    tree(text, |text| yaml::parse(text, 0).map_err(|it| it.span), Cursor::in_yaml);
}

fn json_text(text: &str) {
    let cursor = |text, offset| Cursor::in_json(text, Span::new(0, text.len()), offset);
    tree(text, |text| json::parse(text, 0).map_err(|it| it.span), cursor);
    secret::masked(text);
}

fn toml_text(text: &str) {
    tree(text, |text| toml::parse(text).map_err(|it| it.span), Cursor::in_toml);
}

/// Every span lies in the text, and a value that is set can be read back.
fn tree<'t>(
    text: &'t str,
    parse: impl Fn(&str) -> Result<Node, Span>,
    cursor: impl Fn(&'t str, usize) -> Option<Cursor<'t>>,
) {
    for offset in [text.floor_char_boundary(text.len() / 2), text.len()] {
        cursor(text, offset).inspect(|it| holds(text, it.word));
    }
    let root = match parse(text) {
        Ok(root) => root,
        Err(fault) => return holds(text, fault),
    };
    root.descendants().for_each(|it| holds(text, it.span));
    let is_editable = |it: &&Node| it.as_str().is_some() && it.style != Style::Borrowed;
    let Some(node) = root.descendants().filter(is_editable).last() else { return };
    let value = node.as_str().unwrap_or_default();
    let half = value.floor_char_boundary(value.len() / 2);
    edit::replace_in_string(text, node, half..value.len(), "x").inspect(|it| holds(text, it.span));
    if let Some(edit) = edit::set_string(node, "new-value") {
        let edited = [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat();
        // The fix loop refuses an edit that breaks its file.
        if let Ok(root) = parse(&edited) {
            let is_new = |it: &Node| it.as_text().is_some_and(|it| it.trim() == "new-value");
            assert!(root.descendants().any(is_new), "{edited:?}");
        }
    }
}

fn shell_text(text: &str) {
    let script = Script::parse(text);
    for command in &script.commands {
        let words = command.words.iter().chain(command.assignments.iter().map(|(_, it)| it));
        words.for_each(|it| holds(text, it.range.clone().into()));
    }
    match script.verdict {
        Verdict::AlwaysPasses { tail: Some(tail) } => holds(text, tail.into()),
        Verdict::MasksFailure(tests) => {
            let ranges = tests.into_iter().flat_map(|it| [Some(it.test), it.separator]).flatten();
            ranges.for_each(|it| holds(text, it.into()));
        }
        _ => {}
    }
}

/// `spec-lint.toml`, which may declare a pack.
fn config_text(text: &str) {
    if let Err(mistake) = Config::parse(text) {
        assert!(mistake.span.end <= text.len(), "{mistake:?}");
    }
}

fn baseline_text(text: &str) {
    let (file, folder) = (Path::new("/project/baseline.json"), Path::new("/project"));
    if let Ok(baseline) = Baseline::parse(text, file, folder) {
        let written = baseline.to_json();
        assert_eq!(Baseline::parse(&written, file, folder).unwrap().to_json(), written);
    }
}

fn holds(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is not in {text:?}");
}
