//! Agents that lie in no runtime's place and show no sign of Claude Code are judged by the company
//! they keep, or a wrong model or tool list would hide the file that has it.

use rustc_hash::FxHashMap;

use super::Item;
use crate::files::path;
use crate::formats::agent::model::Origin;

/// One agent does not claim a folder.
const FEWEST_WITNESSES: usize = 2;

#[derive(Default)]
struct Tally {
    for_claude_code: usize,
    others: usize,
}

/// Drops the files that only neighbours could show to be agents, and that have too few.
pub(super) fn keep_agents(items: &mut Vec<Item<'_>>) {
    if !items.iter().any(|it| it.needs_neighbours) {
        return;
    }
    let mut tallies: FxHashMap<&str, Tally> = FxHashMap::default();
    for item in items.iter().filter(|it| it.origin == Origin::Library) {
        for folder in neighbourhoods(&item.file.path) {
            let tally = tallies.entry(folder).or_default();
            if item.needs_neighbours {
                tally.others += 1;
            } else {
                tally.for_claude_code += 1;
            }
        }
    }
    let is_library = |folder: &str| {
        let Tally { for_claude_code, others } = tallies[folder];
        for_claude_code >= FEWEST_WITNESSES && for_claude_code >= others
    };
    items.retain(|it| !it.needs_neighbours || neighbourhoods(&it.file.path).any(is_library));
}

/// Its own folder, and the `agents` folder above that.
pub(super) fn neighbourhoods(file: &str) -> impl Iterator<Item = &str> {
    let above = path::ancestors(file).skip(1).find(|it| path::name(it) == "agents");
    [path::parent(file)].into_iter().chain(above)
}
