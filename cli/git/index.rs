//! What `git commit` would record.

use std::collections::HashSet;

use itertools::Itertools;
use spec_lint_core::files::path;
use spec_lint_core::prose::code;

use super::Repository;
use super::entries::{Entries, Entry};
use crate::failure::Failure;

pub(super) fn staged(repository: &Repository) -> Result<Entries, Failure> {
    let nothing = repository.run(&["hash-object", "-t", "tree", "--stdin"])?;
    // Unlike `ls-files`, this leaves out what `git add -N` has only announced.
    let listing = repository.run(&[
        "diff-index",
        "--cached",
        "-r",
        "-z",
        "--ita-invisible-in-index",
        "--ignore-submodules=none",
        nothing.trim_end(),
        "--",
    ])?;
    let mut entries = Vec::new();
    for (fields, path) in listing.split('\0').tuples() {
        let Some((_, mode, _, id, status)) = fields.split(' ').collect_tuple() else { continue };
        if status == "U" {
            return Err(Failure::new(format!("{} has a merge conflict", code(path)))
                .help("settle it and `git add` the file, or leave out --staged"));
        }
        entries.extend(Entry::new(mode, id).map(|entry| (path.to_owned(), entry)));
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
