//! Which research file a quote comes from, found with one pass over the research for all quotes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Found, Library};
use crate::formats::persona::model::{Quote, Research};

/// A quote whose every phrase is in more files than this is taken to have no one origin.
const MOST_FILES_TRIED: usize = 64;

pub struct Origins {
    files: Vec<Found>,
    /// For each phrase of the quotes, the places in `files` of those that have it.
    holders: FxHashMap<u64, Vec<usize>>,
}

impl Origins {
    pub fn new<'a>(library: &Library<'_>, quotes: impl Iterator<Item = &'a Quote>) -> Self {
        let mut holders: FxHashMap<u64, Vec<usize>> =
            quotes.flat_map(Quote::phrases).map(|phrase| (phrase, Vec::new())).collect();
        let files = match holders.is_empty() {
            true => Vec::new(),
            false => library.research_files().map(|it| library.open(it)).collect(),
        };
        for (index, file) in files.iter().enumerate() {
            for phrase in file.research().into_iter().flat_map(Research::phrases) {
                if let Some(list) = holders.get_mut(&phrase).filter(|it| it.last() != Some(&index))
                {
                    list.push(index);
                }
            }
        }
        Self { files, holders }
    }

    /// The only file that has `quote`, one of those given to [`Self::new`], word for word.
    pub fn of(&self, quote: &Quote) -> Option<&Found> {
        let fewest =
            quote.phrases().filter_map(|it| self.holders.get(&it)).min_by_key(|it| it.len());
        let files =
            fewest.filter(|it| it.len() <= MOST_FILES_TRIED)?.iter().map(|it| &self.files[*it]);
        files
            .filter(|file| file.research().is_some_and(|it| it.is_verbatim(quote)))
            .exactly_one()
            .ok()
    }
}
