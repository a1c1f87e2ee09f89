//! The paths that someone may be typing, or may have meant.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Names, Project};
use crate::files::{Tree, path};
use crate::near;
use crate::text::around;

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
    /// The names in each folder, by their digits: `step-3.md` is no typo for `step-2.md`, but yet
    /// to be written.
    folders: FxHashMap<String, FxHashMap<String, Names<'static, ()>>>,
}

impl<'t> Respeller<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Self { tree, folders: FxHashMap::default() }
    }

    /// `written` with the typo in one of its names mended, if it then leads to a file. `targets`
    /// are where it may lead now, likeliest first.
    pub fn meant(
        &mut self,
        written: &str,
        targets: impl IntoIterator<Item = String>,
    ) -> Option<String> {
        let tree = self.tree;
        targets.into_iter().find_map(|target| {
            let is_walked = |it: &str| tree.entry(it).is_some();
            let (typo, meant) = self.typo_in(&target, Names::near_misses, is_walked)?;
            let (_, rest) = around(&target, typo);
            Some([written.strip_suffix(rest)?.strip_suffix(typo)?, &meant, rest].concat())
        })
    }

    /// The first name in `target` that does not exist, and the one of its `similar` neighbours
    /// that makes a path which `is_wanted`.
    pub fn typo_in<'p>(
        &mut self,
        target: &'p str,
        similar: impl for<'n> Fn(&'n Names<'static, ()>, &str) -> Vec<&'n str>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<(&'p str, String)> {
        let tree = self.tree;
        let missing = path::prefixes(target).find(|it| !tree.exists(it))?;
        let (folder, typo, rest) =
            (path::parent(missing), path::name(missing), &target[missing.len()..]);
        let digits = |name: &str| name.replace(|c: char| !c.is_numeric(), "");
        // The listing may have been made for another file, whose findings are kept apart.
        tree.note_names_in(folder);
        let listed = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let by_digits =
                tree.known_names_in(folder).into_iter().into_group_map_by(|it| digits(it));
            by_digits.into_iter().map(|(digits, names)| (digits, Names::of(names))).collect()
        });
        let similar = similar(listed.get(&digits(typo))?, typo).into_iter();
        let meant = near::only(similar.filter(|it| is_wanted(&(path::join(folder, it) + rest))))?;
        Some((typo, meant.to_owned()))
    }
}
