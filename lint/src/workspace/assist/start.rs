//! Starting a file: its skeleton, as a completion and as an action.

use super::{Diagnostic, Workspace};
use crate::engine::{Action, Completion, Skeleton, placeholder};
use crate::files::FilePath;
use crate::prose::markdown_block;
use crate::span::Span;
use crate::syntax::edit::Edit;

/// How far down a `---` shows that the file has frontmatter, if in the wrong place.
const OPENING_LINES: usize = 10;

impl Workspace {
    /// What a new file at `path` starts from, whatever it holds now.
    pub fn skeleton(&self, path: &str) -> Option<Skeleton> {
        self.store.skeleton(path)
    }

    /// Offered until more than a first word, or a `---`, is typed.
    pub(super) fn skeleton_completion(
        &self,
        path: &str,
        text: &str,
        offset: usize,
    ) -> Option<Completion> {
        let line = Span::line_at(text, 0);
        let is_begun = |c: char| c.is_alphabetic() || "-{}".contains(c);
        if !line.touches(offset) || !text.trim_end().chars().all(is_begun) {
            return None;
        }
        let skeleton = self.skeleton(path)?;
        let snippet = skeleton.snippet();
        let snippet = if line.end < text.len() { snippet.trim_end_matches('\n') } else { &snippet };
        let completion = Completion::snippet(&skeleton.noun, snippet, line)
            .with_detail("a whole file to fill in")
            .with_documentation(markdown_block(&skeleton.text, ""));
        Some(Completion { is_on_request: false, ..completion })
    }

    /// Writes the skeleton into an empty file, or its frontmatter above a text that needs some.
    /// `findings` are those at `selection`.
    pub fn opening(
        &self,
        path: &FilePath,
        selection: Span,
        findings: &[Diagnostic],
    ) -> Option<Action> {
        let source = self.source(path)?;
        let text = source.text();
        if text.trim().is_empty() {
            let Skeleton { noun, text: whole } = self.skeleton(path)?;
            let edit = Edit::replace(Span::new(0, text.len()), whole);
            return Some(Action::editing(format!("Write a new {noun} to fill in"), path, edit));
        }
        let is_missed =
            !self.is_claimed(path) || findings.iter().any(|it| it.location.span.start == 0);
        let has_fence = text.lines().take(OPENING_LINES).any(|it| it.trim().starts_with("---"));
        if !is_missed || has_fence || !Span::line_at(text, 0).touches(selection.start) {
            return None;
        }
        let skeleton = self.skeleton(path)?;
        let edit = Edit::insert(0, skeleton.frontmatter());
        placeholder::is_in(&edit.text)
            .then(|| Action::editing("Add frontmatter to fill in", path, edit))
    }
}
