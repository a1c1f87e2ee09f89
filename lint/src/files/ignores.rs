//! What git ignores: the `.gitignore` files in force in a folder, less what it tracks.

use std::iter;
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{FilePath, Files, IsTracked, path};

pub(super) const GITIGNORE: &str = ".gitignore";

/// One `.gitignore`, and those of the same repository above it.
pub(super) struct Ignores {
    pub folder: FilePath,
    pub patterns: Gitignore,
    pub outer: Option<Arc<Ignores>>,
}

impl Ignores {
    /// Whether a pattern matches `path` itself, whatever holds for the folders above it.
    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        for file in iter::successors(Some(self), |it| it.outer.as_deref()) {
            let Some(below) = path::below(path, &file.folder) else { continue };
            let verdict = file.patterns.matched(below, is_folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// The patterns of one `.gitignore`. Git skips a line that is no valid pattern, and so do we.
pub fn gitignore(text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines() {
        _ = builder.add_line(None, &with_literal_braces(line));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The `ignore` crate reads `{a,b}` as a choice, and git does not.
fn with_literal_braces(pattern: &str) -> String {
    let (mut literal, mut is_escaped) = (String::with_capacity(pattern.len()), false);
    for c in pattern.chars() {
        if matches!(c, '{' | '}') && !is_escaped {
            literal.push('\\');
        }
        literal.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    literal
}

/// What git tracks below a folder. Its index is read only once something is ignored.
pub(super) struct Tracked {
    folder: FilePath,
    answer: OnceLock<Option<IsTracked>>,
}

impl Tracked {
    pub fn below(folder: FilePath) -> Arc<Self> {
        Arc::new(Self { folder, answer: OnceLock::new() })
    }

    pub fn has(&self, files: &dyn Files, path: &str) -> bool {
        let Some(below) = path::below(path, &self.folder) else { return false };
        let answer = self.answer.get_or_init(|| files.tracked(&self.folder));
        answer.as_ref().is_some_and(|is_tracked| is_tracked(below))
    }
}
