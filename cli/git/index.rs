//! What `git commit` would record.

use itertools::Itertools;
use spec_lint_core::files::path;
use spec_lint_core::prose::code;

use super::Repository;
use super::entries::{Entries, Entry, Mode};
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
    let mut entries = Entries::default();
    for (fields, path) in listing.split('\0').tuples() {
        let Some((_, mode, _, id, status)) = fields.split(' ').collect_tuple() else { continue };
        if status == "U" {
            return Err(Failure::new(format!("{} has a merge conflict", code(path)))
                .help("settle it and `git add` the file, or leave out --staged"));
        }
        entries.0.insert(path.to_owned(), Entry::new(mode, id));
    }
    if entries.0.keys().any(|it| path::name(it) == ".gitattributes") {
        mark_filtered(repository, &mut entries)?;
    }
    Ok(entries)
}

fn mark_filtered(repository: &Repository, entries: &mut Entries) -> Result<(), Failure> {
    let paths = entries.0.keys().map(|it| format!("{it}\0")).join("");
    let answers =
        repository.feed(&["check-attr", "--cached", "-z", "--stdin", "filter"], &paths)?;
    for (path, _, filter) in answers.split('\0').tuples() {
        if !matches!(filter, "unspecified" | "unset")
            && let Some(entry) = entries.0.get_mut(path)
            && entry.mode == Mode::File
            && repository.top.join(path).symlink_metadata().is_ok_and(|it| it.is_file())
        {
            entry.mode = Mode::Filtered;
        }
    }
    Ok(())
}
