//! Putting an editor's questions to the formats.

mod complete;
mod config;
mod link;
mod start;
mod suppression;
#[cfg(test)]
mod tests;

use super::{Diagnostic, Workspace};
use crate::engine::{Action, Assist, Document};
use crate::files::path;
use crate::formats;
use crate::formats::agent::model::SKILL_FILE;
use crate::rules::syntax::duplicate_key;

impl Workspace {
    /// Puts `question` to each format that the file at `path` belongs to.
    pub fn ask<T>(&self, path: &str, question: impl Fn(&dyn Assist, &Document) -> T) -> Vec<T> {
        let Some(file) = self.document(path) else { return Vec::new() };
        let project = self.project();
        let formats = formats::ALL.iter().filter(|format| (format.concerns)(file));
        formats.map(|format| question(&*(format.assist)(&project), file)).collect()
    }

    /// Whether there may be answers about a file: a spec, one in the making, or configuration.
    pub fn assists(&self, path: &str) -> bool {
        self.document(path).is_some()
            || path::extension(path) == "toml"
            || self.is_skill_page(path)
            || self.skeleton(path).is_some()
    }

    /// Such a page is no spec until it has a link.
    pub(super) fn is_skill_page(&self, file: &str) -> bool {
        let is_skill = |folder: &str| self.tree().entry(&path::join(folder, SKILL_FILE)).is_some();
        path::is_markdown(file) && path::ancestors(file).any(is_skill)
    }

    /// The ways to deal with `findings` of one file that `--fix` never takes, because they leave
    /// something to fill in or make a choice.
    pub fn remedies<'d>(
        &self,
        path: &str,
        findings: &'d [Diagnostic],
    ) -> Vec<(&'d Diagnostic, Action)> {
        let Some(file) = self.document(path).filter(|_| !findings.is_empty()) else {
            return Vec::new();
        };
        let for_each = |remedies: &dyn Fn(&Diagnostic) -> Vec<Action>| -> Vec<_> {
            let all = findings.iter().map(|finding| (finding, remedies(finding)));
            all.flat_map(|(finding, all)| all.into_iter().map(move |it| (finding, it))).collect()
        };
        let shared = for_each(&|it| duplicate_key::remedies(file, &it.rule, it.location.span));
        let own = self.ask(path, |format, file| {
            for_each(&|it| format.remedies(file, &it.rule, it.location.span))
        });
        own.into_iter().flatten().chain(shared).collect()
    }
}
