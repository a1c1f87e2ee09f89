//! A declared regular expression.

use regex::{Regex, RegexBuilder};
use regex_automata::MatchKind;
use regex_automata::util::prefilter::Prefilter;

use crate::span::Span;

const MOST_CHARACTERS: usize = 1000;
const MOST_COMPILED_BYTES: usize = 1 << 20;

pub struct Pattern {
    regex: Regex,
    /// Finds the words that a match must start with, so that most lines need no search of their own.
    starts: Option<Prefilter>,
}

impl Pattern {
    pub fn new(written: &str) -> Result<Self, String> {
        if written.chars().count() > MOST_CHARACTERS {
            return Err(format!("it is past the limit of {MOST_CHARACTERS} characters"));
        }
        let tree = regex_syntax::parse(written).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let regex = RegexBuilder::new(written).size_limit(MOST_COMPILED_BYTES).build();
        let too_large =
            format!("compiled, it is past the limit of {} MiB", MOST_COMPILED_BYTES >> 20);
        let starts = Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, &tree);
        Ok(Self { regex: regex.map_err(|_| too_large)?, starts })
    }

    pub fn as_str(&self) -> &str {
        self.regex.as_str()
    }

    /// No match starts between `from` and this offset.
    pub fn next_candidate(&self, text: &str, from: usize) -> Option<usize> {
        match &self.starts {
            Some(starts) => Some(starts.find(text.as_bytes(), (from..text.len()).into())?.start),
            None => Some(from),
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// The matches in a part of `text`.
    pub fn matches(&self, text: &str, part: Span) -> impl Iterator<Item = Span> {
        self.regex.find_iter(&text[part]).map(move |it| Span::from(it.range()).shifted(part.start))
    }

    /// The name of each match in a part of `text`: its first group that took part, else all of it.
    pub fn names(&self, text: &str, part: Span) -> Vec<Span> {
        let mut names: Vec<Span> = if self.regex.captures_len() == 1 {
            self.matches(text, part).collect()
        } else if self.is_match(&text[part]) {
            let name = |groups: regex::Captures<'_>| {
                let name = groups.iter().skip(1).flatten().next().unwrap_or(groups.get_match());
                Span::from(name.range()).shifted(part.start)
            };
            self.regex.captures_iter(&text[part]).map(name).collect()
        } else {
            return Vec::new();
        };
        names.iter_mut().for_each(|name| *name = name.trimmed(text));
        names.retain(|name| !name.is_empty());
        names
    }
}
