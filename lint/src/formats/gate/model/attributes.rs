//! The `key=value` words after a marker. The hook knows no quoting.

use super::is_placeholder;
use crate::schema::{Key, Threshold, meant_key};
use crate::span::{Span, Spanned};

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

pub struct Attributes {
    pub vocabulary: &'static Key,
    /// From the first word to the last.
    pub span: Span,
    /// The words that the hook takes.
    pub set: Vec<Attribute>,
    /// The first try at each known key that stays unset for the spaces around its `=`.
    pub spaced: Vec<Attribute>,
    /// Where the value would go in an `id=` that has none.
    pub blank_id: Option<usize>,
    /// A word such as `...` stands for more attributes.
    pub is_abridged: bool,
    /// A word is neither a key nor a value, so a spaced value may be the start of a phrase.
    pub has_loose_words: bool,
}

pub struct Attribute {
    pub key: Spanned<String>,
    pub value: Spanned<String>,
}

impl Attribute {
    pub fn span(&self) -> Span {
        self.key.span.join(self.value.span)
    }

    /// The `=`, with any spaces around it.
    pub fn equals(&self) -> Span {
        Span::new(self.key.span.end, self.value.span.start)
    }

    pub fn is_placeholder(&self) -> bool {
        is_placeholder(&self.value)
    }

    /// The value without the quotes and trailing comma that the hook would keep.
    pub fn meant(&self) -> Spanned<&str> {
        let meant = self.value.trim_start_matches(QUOTES);
        let meant = meant.trim_end_matches(|c| c == ',' || QUOTES.contains(&c));
        Spanned::new(meant, Span::of(meant, &self.value).shifted(self.value.span.start))
    }

    /// Whether a quote opens the value and none closes it, as when it was meant to hold a space.
    pub fn is_cut_short(&self) -> bool {
        self.value.starts_with(QUOTES) && !self.value.trim_end_matches(',').ends_with(QUOTES)
    }
}

impl Attributes {
    /// Reads `written`, a slice of `text`.
    pub fn read(text: &str, written: &str, vocabulary: &'static Key) -> Self {
        let attribute =
            |key, value| Attribute { key: Spanned::of(key, text), value: Spanned::of(value, text) };
        let mut it = Self {
            vocabulary,
            span: Span::of(written.trim(), text),
            set: Vec::new(),
            spaced: Vec::new(),
            blank_id: None,
            is_abridged: false,
            has_loose_words: false,
        };
        let words: Vec<&str> = words(written).collect();
        let lone = |index: usize| words.get(index).copied().filter(|word| !word.contains('='));
        for (index, word) in words.iter().enumerate() {
            let mut parts = word.split('=');
            let (key, value) = (parts.next().unwrap_or_default(), parts.next());
            let spaced_value = match (value, words.get(index + 1)) {
                _ if is_placeholder(key) => {
                    it.is_abridged = true;
                    None
                }
                (Some(""), _) => lone(index + 1),
                (Some(value), _) => {
                    it.set.extend((!key.is_empty()).then(|| attribute(key, value)));
                    None
                }
                (None, Some(&"=")) => lone(index + 2),
                (None, next) => next.and_then(|next| next.strip_prefix('=')),
            };
            match spaced_value {
                Some(value) if vocabulary.get(key).is_some() => {
                    it.spaced.push(attribute(key, value))
                }
                None if *word == "id=" => it.blank_id = Some(Span::of(word, text).end),
                _ => {}
            }
        }
        it.has_loose_words = (0..words.len()).any(|index| {
            let is_value = index > 0 && words[index - 1].ends_with('=');
            let is_key = words.get(index + 1).is_some_and(|next| next.starts_with('='));
            lone(index).is_some_and(|word| !is_placeholder(word)) && !is_value && !is_key
        });
        let mut unset = it.unset();
        it.spaced.retain(|spaced| unset.extract_if(.., |key| *key == *spaced.key).count() > 0);
        it
    }

    /// Of a repeated key, the last.
    pub fn get(&self, key: &str) -> Option<&Attribute> {
        self.set.iter().rfind(|it| *it.key == key)
    }

    /// The value that was meant for `key`, unless it is a placeholder.
    pub fn literal(&self, key: &str) -> Option<Spanned<&str>> {
        let meant = self.get(key).filter(|it| !it.is_placeholder())?.meant();
        (!meant.is_empty()).then_some(meant)
    }

    /// The known keys that have no value.
    pub fn unset(&self) -> Vec<&'static str> {
        self.vocabulary.names().filter(|name| self.get(name).is_none()).collect()
    }

    /// The attributes with an unknown key, each with the unset key that it is a typo for.
    pub fn unknown(&self) -> impl Iterator<Item = (&Attribute, Option<&'static str>)> {
        let mut unset = None;
        let unknown = self.set.iter().filter(|it| self.vocabulary.get(&it.key).is_none());
        unknown.map(move |attribute| {
            let unset = unset.get_or_insert_with(|| self.unset());
            let known = self.vocabulary.keys.iter().filter(|key| unset.contains(&&*key.name));
            let meant = meant_key(&attribute.key, known, Threshold::TwoTypos);
            unset.retain(|key| Some(*key) != meant);
            (attribute, meant)
        })
    }

    /// The attribute that would set `key`, were it not spaced out or misspelled.
    pub fn attempt_at(&self, key: &str) -> Option<&Attribute> {
        let misspelled = || self.unknown().find(|(_, meant)| *meant == Some(key)).map(|(it, _)| it);
        self.spaced.iter().find(|it| *it.key == key).or_else(misspelled)
    }
}

/// Splits at white space, except within a `<placeholder>`.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    let mut has_closers = true;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word_end =
            |from: usize| rest[from..].find(char::is_whitespace).map_or(rest.len(), |it| from + it);
        let mut end = word_end(0);
        if let Some(opener) = rest[..end].rfind('<').filter(|_| has_closers) {
            match rest[opener..].find('>') {
                Some(closer) => end = word_end(opener + closer),
                None => has_closers = false,
            }
        }
        let (word, later) = rest.split_at(end);
        rest = later;
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::super::vocabulary;
    use super::*;

    fn pairs(list: &[Attribute]) -> Vec<(&str, &str)> {
        list.iter().map(|it| (it.key.as_str(), it.value.as_str())).collect()
    }

    #[test]
    fn words_split_at_spaces_and_then_at_equals_signs() {
        let text = r#"id="a", note =x phase=<the phase> kind=a=b"#;
        let read = Attributes::read(text, text, &vocabulary::GATE);
        assert_eq!(pairs(&read.set), [("id", "\"a\","), ("phase", "<the phase>"), ("kind", "a")]);
        assert_eq!(&text[read.set[0].meant().span], "a");
        assert!(read.spaced.is_empty());
    }

    #[test]
    fn spaces_around_the_equals_sign_set_nothing() {
        let text = "id = a phase= 2 kind =final validates= agent=b";
        let read = Attributes::read(text, text, &vocabulary::GATE);
        assert_eq!(pairs(&read.spaced), [("id", "a"), ("phase", "2"), ("kind", "final")]);
        assert_eq!(pairs(&read.set), [("agent", "b")]);
    }
}
