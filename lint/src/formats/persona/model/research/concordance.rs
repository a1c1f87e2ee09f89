//! Where each phrase and each stem occurs in a file, by the place of its first word.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::formats::persona::model::quote::{Quote, folded, stem, word_hash};

pub(super) const PHRASE_WORDS: usize = 3;
/// Enough for every distinct word of the largest file that is read.
const WORD_BITS: usize = 21;
const WINDOW_WORDS: usize = 100;
/// These bound the work for one quote, however long the file. If its words stand in few places,
/// all are looked at; otherwise, the surroundings of the rarest.
const MOST_PLACES_MERGED: usize = 2048;
const MOST_WINDOWS: usize = 512;

#[derive(Default)]
pub(super) struct Concordance {
    word_ids: FxHashMap<Box<str>, u32>,
    stem_ids: FxHashMap<Box<str>, u32>,
    /// The file, as word ids.
    words: Vec<u32>,
    /// By word id.
    stem_of: Vec<Option<u32>>,
    /// By word id.
    hash_of: Vec<u64>,
    /// By stem id.
    stem_places: Vec<Vec<u32>>,
    /// The phrase that starts at each place, sorted.
    phrases: Vec<(u64, u32)>,
}

#[derive(Default)]
pub(super) struct Window {
    /// How many of the quote's stems it has.
    pub shared: usize,
    pub words: Range<usize>,
    /// No window was left untried that could have had the fewest stems asked for.
    pub is_exhaustive: bool,
}

impl Concordance {
    pub fn new(words: &[&str]) -> Self {
        let mut this = Self::default();
        for (place, word) in words.iter().enumerate() {
            let id = this.intern(folded(word));
            this.words.push(id);
            if let Some(stem) = this.stem_of[id as usize] {
                this.stem_places[stem as usize].push(place as u32);
            }
        }
        this.phrases =
            (0..words.len()).map(|place| (key(&this.words[place..]), place as u32)).collect();
        this.phrases.sort_unstable();
        this
    }

    fn intern(&mut self, word: Cow<'_, str>) -> u32 {
        if let Some(id) = self.word_ids.get(&*word) {
            return *id;
        }
        let (id, next_stem) = (self.stem_of.len() as u32, self.stem_ids.len() as u32);
        self.stem_of
            .push(stem(&word).map(|it| *self.stem_ids.entry(it.into()).or_insert(next_stem)));
        self.stem_places.resize(self.stem_ids.len(), Vec::new());
        self.hash_of.push(word_hash(&word));
        self.word_ids.insert(word.into(), id);
        id
    }

    pub fn word_hashes(&self) -> impl Iterator<Item = u64> {
        self.words.iter().map(|id| self.hash_of[*id as usize])
    }

    /// A place from `from` on where `part` stands: the first, if it is at least a phrase long.
    pub fn find(&self, part: &[String], from: usize) -> Option<usize> {
        let ids: Vec<u32> =
            part.iter().map(|word| self.word_ids.get(&**word).copied()).collect::<Option<_>>()?;
        let places = ids.windows(PHRASE_WORDS).map(|phrase| self.places_of(phrase));
        let Some((offset, rarest)) = places.enumerate().min_by_key(|(_, places)| places.len())
        else {
            return self
                .places_of(&ids)
                .iter()
                .map(|it| it.1 as usize)
                .find(|place| *place >= from);
        };
        let later = &rarest[rarest.partition_point(|it| (it.1 as usize) < from + offset)..];
        later
            .iter()
            .map(|it| it.1 as usize - offset)
            .find(|start| self.words[*start..].starts_with(&ids))
    }

    /// The phrases that start with `ids`.
    fn places_of(&self, ids: &[u32]) -> &[(u64, u32)] {
        let (lowest, open_bits) = (key(ids), WORD_BITS * (PHRASE_WORDS - ids.len()));
        let from = |key: u64| self.phrases.partition_point(|it| it.0 < key);
        &self.phrases[from(lowest)..from(lowest + (1 << open_bits))]
    }

    /// The stretch with most of a quote's stems. Only those with `fewest` or more are sure to be
    /// seen, and the search ends at the first with `enough`.
    pub fn best_window(&self, quote: &Quote, fewest: usize, enough: usize) -> Window {
        let stems = quote.stems.iter().filter_map(|stem| self.stem_ids.get(&**stem).copied());
        let stems =
            stems.sorted_by_key(|stem| self.stem_places[*stem as usize].len()).collect_vec();
        let width = WINDOW_WORDS.max(quote.word_count());
        let mut best = Window::default();
        let places = stems.iter().map(|stem| &self.stem_places[*stem as usize]);
        if places.clone().map(Vec::len).sum::<usize>() <= MOST_PLACES_MERGED {
            let hits = places
                .enumerate()
                .flat_map(|(slot, places)| places.iter().map(move |it| (*it as usize, slot)));
            improve(&mut best, &hits.sorted().collect_vec(), stems.len(), width);
            return Window { is_exhaustive: true, ..best };
        }
        let slots: FxHashMap<u32, usize> = stems.iter().copied().zip(0..).collect();
        // A window with `fewest` stems must have one that is not among the `fewest - 1` commonest.
        let rarest = &stems[..(stems.len() + 1).saturating_sub(fewest)];
        let mut anchors = rarest.iter().flat_map(|stem| &self.stem_places[*stem as usize]);
        for anchor in anchors.by_ref().take(MOST_WINDOWS).map(|place| *place as usize) {
            let around = (anchor + 1).saturating_sub(width)..self.words.len().min(anchor + width);
            let hits = around.filter_map(|place| {
                Some((place, *slots.get(&self.stem_of[self.words[place] as usize]?)?))
            });
            improve(&mut best, &hits.collect_vec(), stems.len(), width);
            if best.shared >= enough {
                break;
            }
        }
        Window { is_exhaustive: anchors.next().is_none(), ..best }
    }
}

/// Slides a window over `hits`, the places where one of a quote's `stems` stands, and which.
fn improve(best: &mut Window, hits: &[(usize, usize)], stems: usize, width: usize) {
    let (mut counts, mut shared, mut first) = (vec![0; stems], 0, 0);
    for &(place, slot) in hits {
        counts[slot] += 1;
        shared += usize::from(counts[slot] == 1);
        while hits[first].0 + width <= place || counts[hits[first].1] > 1 {
            counts[hits[first].1] -= 1;
            shared -= usize::from(counts[hits[first].1] == 0);
            first += 1;
        }
        let words = hits[first].0..place + 1;
        if shared > best.shared || (shared == best.shared && words.len() < best.words.len()) {
            (best.shared, best.words) = (shared, words);
        }
    }
}

/// The first words of `ids` in one number that sorts as they do. A missing word is lowest.
fn key(ids: &[u32]) -> u64 {
    (0..PHRASE_WORDS)
        .fold(0, |key, at| key << WORD_BITS | ids.get(at).map_or(0, |id| u64::from(*id) + 1))
}
