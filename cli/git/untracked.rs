//! Where git can find ignored files, so that it need not walk the whole project to list them.

use spec_lint_core::files::{Files, path};
use spec_lint_core::workspace::Workspace;

/// Git compares each path with each of these, and a command line has its limits.
const MOST_PLACES: usize = 64;

/// Paths that between them hold all that git does not track, in a project that fills its
/// repository. `None` if they are too many to name.
pub(super) fn places(today: &Workspace, disk: &dyn Files) -> Option<Vec<String>> {
    let (tree, is_tracked) = (today.tree(), disk.tracked("")?);
    let untracked = tree.entries().map(|it| it.0).filter(|it| !it.is_empty() && !is_tracked(it));
    let unseen = today.unwalked().filter(|it| &***it != ".git");
    let outermost = untracked.chain(unseen).filter(|it| {
        let folder = path::parent(it);
        folder.is_empty() || is_tracked(folder) && tree.real(folder) == folder
    });
    let places: Vec<String> = outermost.take(MOST_PLACES + 1).map(|it| it.to_string()).collect();
    (places.len() <= MOST_PLACES).then_some(places)
}
