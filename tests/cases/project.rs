//! A project in memory.

use std::collections::BTreeMap;

use spec_lint_core::config::{Config, Selection};
use spec_lint_core::files::{Overlay, Root};
use spec_lint_core::rules;
use spec_lint_core::workspace::{Diagnostic, Options, Patch, Replacement, Workspace};

#[derive(Clone)]
pub struct Project {
    pub files: BTreeMap<String, String>,
    pub selection: Selection,
}

impl Project {
    pub fn parse(text: &str) -> Self {
        Self { files: BTreeMap::new(), selection: Selection::default() }.with(text)
    }

    /// Replaces or adds the files in `text`.
    pub fn with(mut self, text: &str) -> Self {
        self.files.extend(
            rules::files_of(text).into_iter().map(|(path, text)| (path.into(), text.into())),
        );
        self
    }

    /// Gemini CLI refuses a command with a byte order mark, and Claude Code a plugin's file of hooks
    /// or servers, so those get none.
    pub fn encoded(&self, encode: fn(&str) -> String) -> Self {
        let mut files = self.files.clone();
        let has_plugin = files.keys().any(|it| it.contains(".claude-plugin/"));
        for (path, text) in &mut files {
            *text = encode(text);
            let is_component = has_plugin
                && path.ends_with(".json")
                && !path.contains(".claude-plugin/")
                && !path.contains(".claude/settings");
            if is_component || path.contains("commands/") && path.ends_with(".toml") {
                *text = text.trim_start_matches('\u{feff}').to_owned();
            }
        }
        Self { files, ..self.clone() }
    }

    pub fn patched(&self, patch: &Patch) -> Self {
        let mut project = self.clone();
        let file = project.files.get_mut(&*patch.edits[0].location.path).unwrap();
        *file = Replacement::apply(file, &patch.edits);
        project
    }

    pub fn config(&self) -> Config {
        let files = Overlay::from_iter(self.files.clone());
        Config::in_files(&Root::at("/project"), &files).unwrap()
    }

    /// Reports on `named`, or on everything.
    pub fn open(&self, named: Option<&str>) -> Workspace {
        let options = Options {
            config: self.config(),
            selection: self.selection.clone(),
            named: named.into_iter().map(Into::into).collect(),
            may_be_narrow: true,
            ..Options::default()
        };
        // As a base, not as buffers, so that texts are released as they are for files on disk.
        let mut workspace =
            Workspace::new(Overlay::over(Overlay::from_iter(self.files.clone())), options);
        workspace.refresh();
        workspace
    }

    pub fn lint(&self) -> Vec<Diagnostic> {
        self.open(None).all_diagnostics()
    }
}

pub fn describe<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let lines = diagnostics.into_iter().map(|it| {
        let (path, start) = (&it.location.path, it.location.range.start);
        format!(
            "\n  {} {path}:{}:{} {}: {}",
            it.rule.id(),
            start.line,
            start.column,
            it.severity,
            it.message
        )
    });
    lines.collect()
}
