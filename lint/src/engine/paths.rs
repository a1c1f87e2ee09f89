//! The paths that someone may be typing, or may have meant.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Names, Project};
use crate::files::{Tree, path};
use crate::near;
use crate::text::runs;

/// Of one folder. Each `/` that is typed asks again.
const MOST_NAMES: usize = 2000;
/// With more files than this below a folder, only its own entries are listed.
const MOST_BELOW: usize = 200;

impl Project<'_> {
    /// The ways in which `typed`, a path from `base`, may go on: the entries of the folder that
    /// it has reached, then the files below those. A folder ends in `/`.
    pub(crate) fn paths_from(&self, base: &str, typed: &str) -> Vec<String> {
        let (tree, begun) = (self.tree(), path::name(typed));
        let written = &typed[..typed.len() - begun.len()];
        let Some(folder) = path::resolve(base, written) else { return Vec::new() };
        let mut names = tree.names_in(&folder);
        if names.len() > MOST_NAMES {
            names.retain(|it| it.starts_with(begun));
            names.truncate(MOST_NAMES);
        }
        for name in &mut names {
            if tree.is_folder(&path::join(&folder, name)) {
                name.push('/');
            }
        }
        let below = tree.files_below(&folder).filter_map(|it| path::below(it, &folder));
        let below = below.take(MOST_BELOW + 1).map(str::to_owned).collect_vec();
        if below.len() <= MOST_BELOW {
            names.extend(below);
        }
        names.retain(|it| begun.starts_with('.') || !it.starts_with('.'));
        names.iter().unique().map(|it| [written, it].concat()).collect()
    }
}

/// Finds the files that broken paths were meant for. It lists each folder once.
pub(crate) struct Respeller<'t> {
    tree: &'t Tree,
    folders: FxHashMap<String, Names<'static, ()>>,
}

impl<'t> Respeller<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Self { tree, folders: FxHashMap::default() }
    }

    /// `written` with the slip in one of its names mended, if it then leads to a file. `targets`
    /// are where it may lead now, likeliest first.
    pub fn meant(
        &mut self,
        written: &str,
        targets: impl IntoIterator<Item = String>,
    ) -> Option<String> {
        targets.into_iter().find_map(|it| self.meant_at(written, &it))
    }

    /// A number is never a slip: `step-2.md` is not `step-3.md`.
    fn meant_at(&mut self, written: &str, target: &str) -> Option<String> {
        let tree = self.tree;
        let missing = path::prefixes(target).find(|it| !tree.exists(it))?;
        let (folder, slip, rest) =
            (path::parent(missing), path::name(missing), &target[missing.len()..]);
        let before = written.strip_suffix(rest)?.strip_suffix(slip)?;
        let is_candidate = |name: &&str| {
            runs(slip, char::is_numeric).eq(runs(name, char::is_numeric))
                && tree.entry(&(path::join(folder, name) + rest)).is_some()
        };
        // The listing may have been made for another file, whose findings are kept apart.
        tree.note_names_in(folder);
        let listed = self.folders.entry(folder.to_owned());
        let names = listed.or_insert_with(|| Names::of(tree.names_in(folder)));
        let meant = near::only(names.near_misses(slip).into_iter().filter(is_candidate))?;
        Some([before, meant, rest].concat())
    }
}
