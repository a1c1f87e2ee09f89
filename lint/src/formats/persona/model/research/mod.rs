//! A research file, indexed once so that looking a quote up does not depend on the file's length.

mod concordance;
mod sections;

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::citation::Section;
use super::quote::{self, Quote};
use super::words::with_intended_headings;
use crate::span::Span;
use crate::syntax::{frontmatter, markdown};
use concordance::Concordance;
pub(crate) use sections::Heading;
use sections::Sections;

/// With fewer telling words, a paraphrase cannot be told from an invention.
const FEWEST_STEMS_TO_JUDGE: usize = 5;
/// A paraphrase keeps at least one in this many of a quote's telling words.
const PARAPHRASE_KEEPS_ONE_IN: usize = 3;
/// Words that recur in more sections than this belong to none of them.
const MOST_SECTIONS_VISITED: usize = 16;
/// With its space, and on the short side.
const USUAL_WORD_BYTES: usize = 4;

pub struct Research {
    text: String,
    /// Where each word starts.
    starts: Vec<u32>,
    concordance: Concordance,
    pub sections: Sections,
}

/// How well a file bears out a quote, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Verbatim,
    Paraphrase,
    /// The quote is too short, or its words too common in the file, to say.
    Undecided,
    NotFound,
}

impl Research {
    pub fn parse(text: &str) -> Self {
        let body = frontmatter::body_start(text);
        let mut words: Vec<&str> = Vec::with_capacity(text.len() / USUAL_WORD_BYTES);
        words.extend(quote::spoken_words(&text[..body]));
        let mut headings = Vec::new();
        let mut open: Option<Heading> = None;
        for (event, span) in markdown::events(&with_intended_headings(text), body) {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    open = Some(Heading::new(level as usize, span.trimmed(text), words.len()));
                }
                Event::End(TagEnd::Heading(_)) => headings.extend(open.take()),
                Event::Text(shown) | Event::Code(shown) | Event::Html(shown) => {
                    // An entity such as `&amp;` is written with letters but shows none.
                    if shown.contains(char::is_alphanumeric) {
                        words.extend(quote::spoken_words(&text[span]));
                    }
                    open.iter_mut().for_each(|heading| heading.title.push_str(&shown));
                }
                _ => {}
            }
        }
        Self {
            text: text.to_owned(),
            starts: words.iter().map(|word| Span::of(word, text).start as u32).collect(),
            sections: Sections::new(text, headings, words.len()),
            concordance: Concordance::new(&words),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn phrases(&self) -> impl Iterator<Item = u64> {
        quote::phrases(self.concordance.word_hashes())
    }

    pub fn is_verbatim(&self, quote: &Quote) -> bool {
        quote.parts.iter().all(|part| self.concordance.find(part, 0).is_some())
    }

    pub fn compare(&self, quote: &Quote) -> Match {
        if self.is_verbatim(quote) {
            return Match::Verbatim;
        }
        let enough = quote.stems.len().div_ceil(PARAPHRASE_KEEPS_ONE_IN).max(1);
        let window = self.concordance.best_window(quote, enough, enough);
        if window.shared >= enough {
            Match::Paraphrase
        } else if quote.stems.len() < FEWEST_STEMS_TO_JUDGE || !window.is_exhaustive {
            Match::Undecided
        } else {
            Match::NotFound
        }
    }

    /// The words that are most like `quote`; verbatim ones are sought in `section` first.
    pub fn passage(&self, quote: &Quote, section: Option<&Section>) -> Option<Span> {
        let longest = &quote.parts[0];
        let words = match self.is_verbatim(quote) {
            true => {
                let cited =
                    section.and_then(|it| self.sections.heading(it)).map_or(0, |it| it.first_word);
                let find = |from| self.concordance.find(longest, from);
                find(cited).or_else(|| find(0)).map(|start| start..start + longest.len())?
            }
            false => self.concordance.best_window(quote, 1, quote.stems.len()).words,
        };
        self.span_of(words)
    }

    fn span_of(&self, words: Range<usize>) -> Option<Span> {
        let (first, last) = (self.starts[words.clone()].first()?, self.starts[words].last()?);
        let last_word = quote::spoken_words(&self.text[*last as usize..]).next()?;
        Some(Span::new(*first as usize, Span::of(last_word, &self.text).end))
    }

    /// Whether `quote` is in the file word for word, but nowhere in section `number`.
    pub fn is_only_outside(&self, quote: &Quote, number: &str) -> bool {
        let Some(ranges) = self.sections.words_of(number).filter(|_| self.can_place(quote)) else {
            return false;
        };
        let mut from = 0;
        for _ in 0..MOST_SECTIONS_VISITED {
            let Some(at) = self.concordance.find(&quote.parts[0], from) else { return true };
            match ranges.get(ranges.partition_point(|range| range.end <= at)) {
                Some(range) if range.contains(&at) => break,
                Some(range) => from = range.start,
                None => return true,
            }
        }
        false
    }

    /// The one numbered section that has `quote` word for word.
    pub fn section_with(&self, quote: &Quote) -> Option<&Heading> {
        let (mut found, mut from) = (None::<&Heading>, self.can_place(quote).then_some(0)?);
        for _ in 0..MOST_SECTIONS_VISITED {
            let Some(at) = self.concordance.find(&quote.parts[0], from) else { return found };
            let (heading, next) = self.sections.numbered_around(at);
            if found.zip(heading).is_some_and(|(one, other)| one.span != other.span) {
                break;
            }
            (found, from) = (found.or(heading), next);
        }
        None
    }

    /// A word or two can be anywhere by chance.
    fn can_place(&self, quote: &Quote) -> bool {
        quote.parts[0].len() >= concordance::PHRASE_WORDS && self.is_verbatim(quote)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn compare(text: &str, quote: &str) -> Match {
        Research::parse(text).compare(&Quote::new(quote, quote).unwrap())
    }

    #[test]
    fn verbatim_ignores_case_punctuation_markup_and_gaps() {
        let text = "> I *don’t* trust the [tide table](a.md),\n> frankly &amp; never will. 雨が降ると道が消える";
        for quote in [
            "i dont trust the tide table frankly",
            "I don't trust … never will",
            "[She said] I don't trust [it], frankly, never",
            "道が消える",
        ] {
            assert_eq!(compare(text, quote), Match::Verbatim, "{quote}");
        }
    }

    #[test]
    fn scattered_words_are_no_paraphrase() {
        let quote = "ferry timetable changes without warning during winter";
        let apart = ["ferry", "timetable", "changes", "warning"].join(&" so ".repeat(100));
        assert_eq!(compare(&apart, quote), Match::NotFound);
        assert_eq!(compare("The ferry's timetables changed.", quote), Match::Paraphrase);
        assert_eq!(compare(&apart, "boats leave early"), Match::Undecided);
    }

    #[test]
    fn a_paraphrase_is_found_among_common_words() {
        let text = "which would ".repeat(3000) + &"so ".repeat(200) + "which would ferry";
        assert_eq!(
            compare(&text, "ferry which would never leave harbour during storms"),
            Match::Paraphrase
        );
        assert_eq!(
            compare(&text, "buses which would never leave harbour during storms"),
            Match::NotFound
        );
    }

    #[test]
    fn the_index_agrees_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let vocabulary = random.usize(2..400);
            let mut draw = |count| {
                (0..count).map(|_| format!("w{:03}", random.usize(..vocabulary))).collect_vec()
            };
            let (text, words) = (draw(300), draw(7));
            let distinct = words.iter().unique().collect_vec();
            let shared =
                |window: &[String]| distinct.iter().filter(|it| window.contains(it)).count();
            let expected = if text.windows(words.len()).any(|it| it == words) {
                Match::Verbatim
            } else if text.windows(100).any(|it| shared(it) * 3 >= distinct.len()) {
                Match::Paraphrase
            } else {
                Match::NotFound
            };
            assert_eq!(compare(&text.join(" "), &words.join(" ")), expected);
        }
    }
}
