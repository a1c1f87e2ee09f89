//! Which baseline entries a run can speak for.

use std::path::Path;

use crate::config::Levels;
use crate::engine::Document;
use crate::files::path;
use crate::rules::{Catalog, Selector};
use crate::workspace::{Options, Workspace};

/// What one run checked of one project.
#[derive(Clone, Copy)]
pub struct Covered<'a> {
    pub folder: &'a Path,
    pub options: &'a Options,
    pub workspace: &'a Workspace,
    /// Whether a file that the run did not find was deleted, and is not just out of its sight.
    pub is_deleted: &'a dyn Fn(&Path) -> bool,
}

impl Covered<'_> {
    /// Whether the run would have reported a finding of `rule` in `path` if any run could.
    pub(super) fn has(self, path: &str, rule: &str) -> bool {
        let Self { options, workspace, .. } = self;
        let selector = Selector::from(rule);
        let known = Catalog::of(&options.config.settings).rules(&selector).next();
        let is_on = match known {
            Some(rule) if selector.names(&rule) => {
                Levels { config: &options.config, selection: &options.selection }.is_on(&rule, path)
            }
            _ => options.selection.select.is_empty(),
        };
        let is_given_up = options.named.contains("") && options.config.exclude.matches(path);
        if !is_on || !(workspace.reports_on(path) || is_given_up) {
            return false;
        }
        if workspace.tree().entry(path).is_none() {
            return !workspace.tree().exists(path) && self.is_gone(path);
        }
        let is_skipped = workspace.document(path).is_some_and(Document::is_broken);
        !is_skipped || is_given_up || rule.starts_with("syntax/")
    }

    /// Whether `path`, which the project lacks, is gone from every checkout of it.
    pub(super) fn is_gone(self, path: &str) -> bool {
        let tree = self.workspace.tree();
        let is_nested = self.workspace.nested_projects().any(|it| path::is_within(path, it));
        // Each checkout has ignored files and folders of its own.
        let first_ignored = path::prefixes(path).find(|it| tree.is_ignored(it));
        let is_elsewhere = first_ignored.is_some_and(|it| !tree.exists(it));
        !is_nested && !is_elsewhere && (self.is_deleted)(&self.folder.join(path))
    }
}
