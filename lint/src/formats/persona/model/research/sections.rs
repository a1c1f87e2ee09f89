//! The headings of a research file, by number and by anchor.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::persona::model::citation::{Section, id, leading_number, without_zeros};
use crate::span::Span;

/// Keeps years out: `2026 in review` is not section 2026.
const YEARS: Range<u32> = 1900..2100;
const LONGEST_NUMBER_BYTES: usize = 32;

#[derive(Default)]
pub struct Heading {
    pub span: Span,
    pub title: String,
    /// The `3` or `3.2` that it starts with.
    pub number: Option<String>,
    /// As GitHub makes it.
    pub anchor: String,
    level: usize,
    pub(super) first_word: usize,
    /// The innermost numbered heading that it is, or is below.
    numbered: Option<usize>,
}

impl Heading {
    pub(super) fn new(level: usize, span: Span, first_word: usize) -> Self {
        Self { span, level, first_word, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Sections {
    pub headings: Vec<Heading>,
    numbers: FxHashMap<String, Numbered>,
    /// Keyed by letters and digits alone, as each renderer treats punctuation in its own way.
    anchors: FxHashMap<String, usize>,
    explicit_ids: FxHashSet<String>,
    word_count: usize,
}

struct Numbered {
    first_heading: usize,
    /// Sorted and disjoint: a number may be used again, and `3` takes in every `3.x`.
    words: Vec<Range<usize>>,
    has_children: bool,
}

impl Sections {
    pub(super) fn new(text: &str, mut headings: Vec<Heading>, word_count: usize) -> Self {
        let mut ends = vec![word_count; headings.len()];
        let mut open: Vec<usize> = Vec::new();
        let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
        for index in 0..headings.len() {
            while let Some(closed) = open.pop_if(|it| headings[*it].level >= headings[index].level)
            {
                ends[closed] = headings[index].first_word;
            }
            let above = open.last().and_then(|parent| headings[*parent].numbered);
            let heading = &mut headings[index];
            heading.number = number_of(&heading.title);
            heading.numbered = heading.number.as_ref().map(|_| index).or(above);
            let anchor = anchor_of(&heading.title);
            let earlier = repeats.entry(anchor.clone()).and_modify(|it| *it += 1).or_default();
            heading.anchor = if *earlier == 0 { anchor } else { format!("{anchor}-{earlier}") };
            open.push(index);
        }
        let mut sections =
            Self { explicit_ids: explicit_ids(text).collect(), word_count, ..Self::default() };
        for (index, (heading, end)) in headings.iter().zip(ends).enumerate() {
            sections.anchors.entry(id(&heading.anchor)).or_insert(index);
            if let Some(number) = &heading.number {
                sections.add_number(number, index, heading.first_word..end);
            }
        }
        Self { headings, ..sections }
    }

    fn add_number(&mut self, number: &str, first_heading: usize, words: Range<usize>) {
        for name in with_parents(number) {
            let new = Numbered { first_heading, words: Vec::new(), has_children: false };
            let numbered = self.numbers.entry(name.to_owned()).or_insert(new);
            numbered.has_children |= name != number;
            match numbered.words.last_mut() {
                Some(last) if last.end >= words.start => last.end = last.end.max(words.end),
                _ => numbered.words.push(words.clone()),
            }
        }
    }

    pub fn heading(&self, section: &Section) -> Option<&Heading> {
        let index = match section {
            Section::Number(number) => self.nearest(number)?.first_heading,
            Section::Anchor(anchor) => *self.anchors.get(&id(anchor))?,
        };
        Some(&self.headings[index])
    }

    /// Whether the file shows that it has no such section.
    pub fn lacks(&self, section: &Section) -> bool {
        match section {
            // `§3.2` may be the second paragraph of a section 3 that has no numbered parts.
            Section::Number(number) => {
                !self.numbers.is_empty()
                    && !self.numbers.contains_key(number)
                    && self.nearest(number).is_none_or(|parent| parent.has_children)
            }
            Section::Anchor(anchor) => {
                self.heading(section).is_none() && !self.explicit_ids.contains(&id(anchor))
            }
        }
    }

    fn nearest(&self, number: &str) -> Option<&Numbered> {
        with_parents(number)
            .filter(|it| it.len() <= LONGEST_NUMBER_BYTES)
            .find_map(|name| self.numbers.get(name))
    }

    pub fn words_of(&self, number: &str) -> Option<&[Range<usize>]> {
        self.numbers.get(number).map(|it| &it.words[..])
    }

    /// The innermost numbered section around a word, and the first word of the next heading.
    pub fn numbered_around(&self, word: usize) -> (Option<&Heading>, usize) {
        let next = self.headings.partition_point(|it| it.first_word <= word);
        let numbered = self.headings[..next].last().and_then(|it| it.numbered);
        (
            numbered.map(|index| &self.headings[index]),
            self.headings.get(next).map_or(self.word_count, |it| it.first_word),
        )
    }
}

/// `3.2.1`, `3.2`, `3`
fn with_parents(number: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(number), |it| Some(it.rsplit_once('.')?.0))
}

fn number_of(title: &str) -> Option<String> {
    let (number, rest) = leading_number(title.trim_start_matches(|c: char| !c.is_alphanumeric()))?;
    let is_date_or_time = number.parse().is_ok_and(|it| YEARS.contains(&it))
        || rest
            .strip_prefix(['-', '/', ':'])
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    (!is_date_or_time && number.len() <= LONGEST_NUMBER_BYTES).then(|| without_zeros(number))
}

fn anchor_of(title: &str) -> String {
    let kept = title.trim().chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}

/// `{#name}` after a heading, and `id` or `name` in a tag.
fn explicit_ids(text: &str) -> impl Iterator<Item = String> {
    let values = ["{#", " id=", " name="].into_iter().flat_map(|opener| text.split(opener).skip(1));
    let names = values.filter_map(|it| {
        it.trim_start_matches(['"', '\'']).split(['"', '\'', '}', '>', ' ', '\n']).next()
    });
    names.map(id)
}
