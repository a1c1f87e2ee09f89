//! Links that name a file.

use percent_encoding::percent_decode_str;

use super::Target;
use crate::files::{Tree, path};

/// Without its fragment or query, and still encoded.
pub fn written_path(link: &str) -> &str {
    link.split(['#', '?']).next().unwrap_or_default()
}

/// Where `link` leads from the file at `from`, or else from the root.
pub fn resolve(tree: &Tree, from: &str, link: &str) -> Target {
    let written = written_path(link);
    let is_url = written.split('/').next().is_some_and(|first| first.contains(':'));
    let is_template =
        written.contains(['{', '}', '<', '>', '$', '*', '[', '…']) || written.contains("...");
    if written.is_empty() || is_url || is_template || written.starts_with(['/', '~']) {
        return Target::Skipped;
    }
    let decoded = percent_decode_str(written).decode_utf8_lossy();
    let Some(beside) = path::resolve(path::parent(from), &decoded) else { return Target::Skipped };
    let candidates = [Some(beside), path::resolve("", &decoded)];
    let mut candidates = candidates.iter().flatten();
    match candidates.clone().find(|it| tree.exists(it)) {
        Some(found) => Target::Path(found.as_str().into()),
        None if candidates.any(|it| tree.is_ignored_beside(it, from)) => Target::Skipped,
        None => Target::Unknown,
    }
}
