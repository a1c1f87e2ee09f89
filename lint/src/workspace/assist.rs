//! Putting an editor's questions to the formats.

use super::Workspace;
use crate::engine::{Assist, Document};
use crate::formats;

impl Workspace {
    /// Puts `question` to each format that the file at `path` belongs to.
    pub fn ask<T>(&self, path: &str, question: impl Fn(&dyn Assist, &Document) -> T) -> Vec<T> {
        let Some(file) = self.document(path) else { return Vec::new() };
        let project = self.project();
        let formats = formats::ALL.iter().filter(|format| (format.concerns)(file));
        formats.map(|format| question(&*(format.assist)(&project), file)).collect()
    }
}
