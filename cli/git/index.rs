//! What `git commit` would record.

use std::collections::HashSet;
use std::path::Path;

use gix_index::entry::{Flags, Stage};
use itertools::Itertools;
use spec_lint_core::files::{git_index, path};
use spec_lint_core::prose::code;

use super::Repository;
use super::entries::{Entries, Entry};
use crate::failure::Failure;

pub(super) fn staged(repository: &Repository) -> Result<Entries, Failure> {
    let index = git_index(&repository.top, repository.index.as_ref().map(Path::new));
    let index = index.map_err(|error| {
        let top = code(repository.top.to_string_lossy());
        Failure::because(format!("cannot read git's index in {top}"), error)
    })?;
    let mut entries = Vec::with_capacity(index.entries().len());
    // A commit leaves out what `git add -N` has only announced.
    for entry in index.entries().iter().filter(|it| !it.flags.contains(Flags::INTENT_TO_ADD)) {
        let path = String::from_utf8_lossy(entry.path(&index)).into_owned();
        if entry.stage() != Stage::Unconflicted {
            return Err(Failure::new(format!("{} has a merge conflict", code(path)))
                .help("settle it and `git add` the file, or leave out --staged"));
        } else if entry.mode.is_sparse() {
            let below = repository.files_in(&entry.id.to_string())?.into_iter();
            entries.extend(below.map(|(rest, entry)| (path.clone() + &rest, entry)));
        } else {
            entries.push((path, Entry::new(entry.mode.bits(), entry.id)));
        }
    }
    Ok(Entries(entries.into_iter().collect()))
}

/// The staged files that git stores in another form, as with LFS or git-crypt.
pub(super) fn filtered(
    repository: &Repository,
    entries: &Entries,
) -> Result<HashSet<String>, Failure> {
    if !entries.0.keys().any(|it| path::name(it) == ".gitattributes") {
        return Ok(HashSet::new());
    }
    let paths = entries.0.keys().map(|it| format!("{it}\0")).join("");
    let answers =
        repository.feed(&["check-attr", "--cached", "-z", "--stdin", "filter"], &paths)?;
    let answers = answers.split('\0').tuples();
    let filtered = answers.filter(|(_, _, filter)| !matches!(*filter, "unspecified" | "unset"));
    Ok(filtered.map(|(path, ..)| path.to_owned()).collect())
}
