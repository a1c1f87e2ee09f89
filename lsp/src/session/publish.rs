//! Sending diagnostics: the edited file first, and others only when theirs have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::Session;
use crate::features::{View, diagnostics};
use crate::transport::output;
use crate::uri::uri_of;

#[derive(Default)]
pub struct Outbox {
    /// Only files that have diagnostics.
    published: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
    /// A new version is published even if its diagnostics are the same.
    leading: BTreeSet<PathBuf>,
    to_review: BTreeSet<PathBuf>,
}

impl Outbox {
    pub fn lead_with(&mut self, file: PathBuf) {
        self.leading.insert(file);
    }

    pub fn review(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.to_review.extend(files);
    }

    pub fn review_published(&mut self) {
        self.to_review.extend(self.published.keys().cloned());
    }
}

impl Session {
    /// Brings the client up to date on one file. False once there is none left.
    pub fn publish_next(&mut self) -> bool {
        let leading = self.outbox.leading.pop_first();
        let is_due = leading.as_ref().is_some_and(|file| self.buffers.contains_key(file));
        let Some(file) = leading.or_else(|| self.outbox.to_review.pop_first()) else {
            if std::mem::take(&mut self.are_hints_stale) && !self.buffers.is_empty() {
                self.editor.refresh_hints();
            }
            return false;
        };
        self.outbox.to_review.remove(&file);
        let new = self.diagnostics(&file);
        let buffer = self.buffers.get(&file);
        // Editors take every spelling of a URI for one file, so clearing the old one would flicker.
        let (old_uri, old) = self.outbox.published.remove(&file).unzip();
        // A file that was just closed is cleared under the client's own spelling.
        let uri = buffer.map(|it| it.uri.clone()).or(old_uri).or_else(|| uri_of(&file));
        let Some(uri) = uri else { return true };
        if is_due || new != old.unwrap_or_default() {
            let mut version = buffer.map(|it| it.version);
            version.take_if(|_| !self.editor.abilities.diagnostic_versions);
            let params = PublishDiagnosticsParams::new(uri.clone(), new.clone(), version);
            output::notify::<PublishDiagnostics>(params);
        }
        if !new.is_empty() {
            self.outbox.published.insert(file, (uri, new));
        }
        true
    }

    fn diagnostics(&self, file: &Path) -> Vec<Diagnostic> {
        let mut bad_configs =
            self.projects.values().filter_map(|it| it.settings.mistake.as_deref());
        if let Some(bad) = bad_configs.find(|bad| bad.file == file) {
            return vec![diagnostics::of_config(self, bad)];
        }
        let Some((project, path)) = self.locate(file) else { return Vec::new() };
        diagnostics::of_file(&View::new(self, project), project.diagnostics(&path))
    }
}
