//! The order of a change that moves files.
//!
//! Every editor takes an open file along when that file is moved, but most leave it behind when a
//! folder above it is, and then save it to the old path. For those, an open file steps out of the
//! folder and back in, and a closed one is edited only once it has arrived.

use std::collections::BTreeSet;

use spec_lint_core::files::{FilePath, path};

pub type Move = (FilePath, FilePath);

/// `moves`, with the detours that take each of the `open` files along.
pub fn carrying(
    moves: &[Move],
    mut open: BTreeSet<FilePath>,
    exists: impl Fn(&str) -> bool,
) -> Vec<Move> {
    let mut steps = Vec::new();
    for step @ (from, to) in moves {
        let mut returns = Vec::new();
        let mut numbers = 1..;
        for file in &open {
            let Some(rest) = path::below(file, from) else { continue };
            // Editors choose a language by the end of the name.
            let aside = |number| format!("{from}.moving-{number}.{}", path::name(file));
            let aside = numbers.by_ref().map(aside).find(|it| !exists(it));
            let aside = FilePath::from(aside.expect("the numbers do not end"));
            steps.push((file.clone(), aside.clone()));
            returns.push((aside, path::join(to, rest).into()));
        }
        steps.push(step.clone());
        steps.extend(returns);
        open = open.iter().map(|file| after(step, file)).collect();
    }
    steps
}

/// Where `file` ends up, if it is in a folder that moves.
pub fn carried_to(moves: &[Move], file: &FilePath) -> Option<FilePath> {
    let (mut place, mut is_carried) = (file.clone(), false);
    for step in moves {
        is_carried |= path::below(&place, &step.0).is_some();
        place = after(step, &place);
    }
    is_carried.then_some(place)
}

fn after((from, to): &Move, file: &FilePath) -> FilePath {
    match path::below(file, from) {
        Some(rest) => path::join(to, rest).into(),
        None if file == from => to.clone(),
        None => file.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(pairs: &[(&str, &str)]) -> Vec<Move> {
        pairs.iter().map(|(from, to)| ((*from).into(), (*to).into())).collect()
    }

    #[test]
    fn open_files_wait_beside_their_folder_under_names_that_are_free() {
        let open = ["t/a/TASK.md", "t/a/sub/TASK.md", "t/ab/TASK.md"].map(FilePath::from);
        let is_taken = |path: &str| path == "t/a.moving-1.TASK.md";
        let expected = moves(&[
            ("t/a/TASK.md", "t/a.moving-2.TASK.md"),
            ("t/a/sub/TASK.md", "t/a.moving-3.TASK.md"),
            ("t/a", "t/b"),
            ("t/a.moving-2.TASK.md", "t/b/TASK.md"),
            ("t/a.moving-3.TASK.md", "t/b/sub/TASK.md"),
        ]);
        assert_eq!(carrying(&moves(&[("t/a", "t/b")]), open.into(), is_taken), expected);
    }

    #[test]
    fn a_file_is_followed_through_several_moves() {
        let steps = moves(&[("a/old.md", "a/new.md"), ("a", "b"), ("c.md", "d.md")]);
        assert_eq!(carried_to(&steps, &"a/old.md".into()), Some("b/new.md".into()));
        assert_eq!(carried_to(&steps, &"c.md".into()), None);
        let all = carrying(&steps, ["a/old.md".into()].into(), |_| false);
        assert_eq!(all[1], ("a/new.md".into(), "a.moving-1.new.md".into()));
    }
}
