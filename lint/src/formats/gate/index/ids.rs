//! Gate ids: which repeat, and new ones that nothing uses.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, Root};
use crate::files::{Place, path};
use crate::span::Spanned;

pub struct Repeat<'r, 'p> {
    pub file: &'r File<'p>,
    pub id: Spanned<&'r str>,
    pub first: Place,
}

pub(super) struct Unused {
    taken: FxHashSet<String>,
    /// How many ids have been tried for each stem.
    tried: FxHashMap<String, usize>,
}

impl<'p> Root<'p> {
    pub fn repeated_ids(&self) -> Vec<Repeat<'_, 'p>> {
        let (mut firsts, mut repeats) = (FxHashMap::default(), Vec::new());
        for file in self.files.iter().unique_by(|file| &*file.document.real) {
            for id in file.gates.iter().filter_map(|gate| gate.attributes.literal("id")) {
                let place = file.document.at(id.span);
                match firsts.get(id.value) {
                    Some(first) => repeats.push(Repeat { file, id, first: Place::clone(first) }),
                    None => _ = firsts.insert(id.value, place),
                }
            }
        }
        repeats
    }

    /// An id made from the path of `file`. No gate has it, and no other call returns it, so that
    /// any number of fixes can be applied together.
    pub fn unused_id(&self, file: &File<'_>) -> String {
        let mut unused = self.unused_ids.borrow_mut();
        let Unused { taken, tried } =
            unused.get_or_insert_with(|| Unused { taken: self.ids(), tried: FxHashMap::default() });
        let from_home =
            || path::below(&file.document.path, self.home)?.split_once('/').map(|it| it.1);
        let stem = stem(file.specific.or_else(from_home).unwrap_or_default());
        let tried = tried.entry(stem.clone()).or_default();
        loop {
            *tried += 1;
            // A bare number would read as a part of the phase, as in `phase-6-5`.
            let id = if *tried == 1 { stem.clone() } else { format!("{stem}-gate-{tried}") };
            if taken.insert(id.clone()) {
                return id;
            }
        }
    }

    /// Every id in use, in an example, or about to be once its own defect is mended.
    fn ids(&self) -> FxHashSet<String> {
        let gates = self.files.iter().flat_map(|file| &file.gates);
        let meant = gates.filter_map(|gate| gate.id().or_else(|| gate.attributes.attempt_at("id")));
        let shown = self.files.iter().flat_map(|file| file.shown_ids.iter().cloned());
        meant.map(|id| id.meant().value.to_owned()).chain(shown).collect()
    }
}

/// `ml_engineer/phases_deep/phase-1.md` gives `ml-engineer-deep-phase-1`.
fn stem(file: &str) -> String {
    let folders = path::parent(file).split('/').map(|it| it.strip_prefix("phases").unwrap_or(it));
    let is_separator = |c: char| c.is_whitespace() || c.is_ascii_punctuation();
    let words = folders.chain([path::stem(file)]).flat_map(|it| it.split(is_separator));
    let stem = words.filter(|word| !word.is_empty()).join("-").to_lowercase();
    if stem.is_empty() { "gate".to_owned() } else { stem }
}
