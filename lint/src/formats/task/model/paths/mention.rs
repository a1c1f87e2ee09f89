//! The words of a text that could name a file, and the paths that they name.

use itertools::Itertools;

use super::affixes::{Affixes, End};
use super::{PathPattern, PathSet};
use crate::span::Span;
use crate::syntax::paths::is_unspaced;
use crate::text::runs;

/// No file system has longer paths.
const LONGEST_WORD: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Prose,
    /// Where a bare word may be a folder.
    Command,
}

#[derive(Clone, Debug)]
pub struct ProsePath {
    pub word: Box<str>,
    /// Its first use, in the text that it was found in.
    pub span: Span,
    /// Set if the word could be a path from the project root.
    path: Option<PathPattern>,
}

impl ProsePath {
    /// False of a bare word in a command.
    pub fn has_path_sign(&self) -> bool {
        has_path_sign(&self.word)
    }
}

/// Each distinct word of `text` that could name a path.
pub fn mentions(text: &str, voice: Voice) -> impl Iterator<Item = ProsePath> {
    let could_name = move |word: &&str| {
        let is_bare_name = voice == Voice::Command && word.starts_with(char::is_alphanumeric);
        (is_bare_name || has_path_sign(word)) && word.len() <= LONGEST_WORD
    };
    // Most words of prose are told apart before they are cut and trimmed.
    let runs = runs(text, is_word_character)
        .filter(move |it| voice == Voice::Command || has_path_sign(it));
    runs.flat_map(words_in).filter(could_name).unique().map(move |word| {
        let first = word.split('/').find(|it| *it != ".").unwrap_or_default();
        let is_rooted = (voice == Voice::Command || word.contains('/')) && !is_open(first);
        let path = is_rooted.then(|| PathPattern::parse(word));
        ProsePath { word: word.into(), span: Span::of(word, text), path }
    })
}

/// The word around `offset`.
pub fn word_at(text: &str, offset: usize) -> Option<Span> {
    let run = Span::word_at(text, offset, is_word_character);
    let words = runs(&text[run], is_word_character).flat_map(words_in);
    words.map(|it| Span::of(it, text)).filter(|it| it.touches(offset)).last()
}

/// Where `text` has `path` from its start, `./` aside. Unless it ends in `/`, it must end there too.
pub fn occurrences<'a>(text: &'a str, path: &'a str) -> impl Iterator<Item = Span> + 'a {
    let continues = |c: char| is_word_character(c) && !is_unspaced(c) && !matches!(c, '{' | '}');
    let found = text.match_indices(path).map(|(_, it)| Span::of(it, text));
    found.filter(move |it| {
        let (before, after) = (&text[..it.start], &text[it.end..]);
        let before = before.strip_suffix("./").or(before.strip_suffix("**")).unwrap_or(before);
        !before.ends_with(continues)
            && (path.ends_with('/')
                || !after.trim_start_matches(['.', '?', '*']).starts_with(continues))
    })
}

/// Whether `path` means itself to a shell, in quotes or not.
pub fn needs_no_quotes(path: &str) -> bool {
    !path.starts_with('-') && path.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
}

fn words_in(run: &str) -> impl Iterator<Item = &str> {
    std::iter::once(run).chain(unspaced_parts(run)).map(undecorated)
}

fn has_path_sign(word: &str) -> bool {
    word.bytes().any(|it| matches!(it, b'.' | b'/'))
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '/' | '-' | '*' | '?' | '@' | '$' | '{' | '}')
}

fn unspaced_parts(run: &str) -> Vec<&str> {
    if run.is_ascii() {
        return Vec::new();
    }

    let parts = |a: char, b: char| is_unspaced(a) && b.is_ascii_alphanumeric();
    let pairs = run.char_indices().tuple_windows();
    let cuts = pairs.filter(|((_, a), (_, b))| parts(*a, *b) || parts(*b, *a)).map(|(_, it)| it.0);
    let bounds = std::iter::once(0).chain(cuts).chain([run.len()]);
    bounds.tuple_windows().map(|(start, end)| &run[start..end]).collect()
}

/// Without the punctuation of the sentence, and without emphasis.
fn undecorated(run: &str) -> &str {
    let mut word = run.trim_end_matches(['.', '?']);
    if !word.contains(['*', '_']) {
        return word;
    }
    for marker in ["**", "__", "*", "_"] {
        let inner = word.strip_prefix(marker).and_then(|it| it.strip_suffix(marker));
        word = inner.filter(|it| !it.starts_with(['/', '.']) || marker.len() > 1).unwrap_or(word);
    }
    // Bold text of several words has its two markers on different ones.
    word = word.strip_prefix("**").filter(|it| !it.starts_with('/')).unwrap_or(word);
    word = word.strip_suffix("**").filter(|it| !it.ends_with('/')).unwrap_or(word);
    word.trim_end_matches(['.', '?'])
}

/// Whether a segment could stand for any other.
fn is_open(segment: &str) -> bool {
    matches!(segment, "" | "." | "..") || segment.contains(['*', '?', '$', '{', '<'])
}

/// The last segment, with the literal ones just before it. `None` if it is no file's name.
fn ending(word: &str) -> Option<&str> {
    let mut segments = word.rsplit('/');
    let name = segments.next().filter(|it| it.contains('.') && !it.contains('*'))?;
    let first = segments.take_while(|it| !is_open(it)).last().unwrap_or(name);
    Some(&word[Span::of(first, word).start..])
}

fn ends_like(a: &str, b: &str) -> bool {
    let mut pairs = a.rsplit('/').zip(b.rsplit('/'));
    pairs.next().is_some_and(|(a, b)| a == b)
        && pairs.all(|(a, b)| a == b || is_open(a) || is_open(b))
}

/// Paths, searchable by the words that name them.
pub struct NamedPaths<'p> {
    paths: PathSet<'p, usize>,
    /// As much of each path as can stand in one word: a space or bracket would split it.
    words: Vec<&'p str>,
    endings: Affixes<'p>,
}

impl<'p> NamedPaths<'p> {
    pub fn new(paths: impl Iterator<Item = &'p PathPattern> + Clone) -> Self {
        let last_word = |path: &'p PathPattern| {
            path.text().rsplit(|c| !is_word_character(c)).next().unwrap_or_default()
        };
        let words = paths.clone().map(last_word).collect_vec();
        let endings = words.iter().enumerate().filter_map(|(id, word)| Some((id, ending(word)?)));
        let endings = Affixes::new(End::Back, endings);
        Self { paths: PathSet::new(paths.zip(0..)), words, endings }
    }

    /// The positions of the paths that `mention` names. One may come twice.
    pub fn named_by<'s>(&'s self, mention: &'s ProsePath) -> impl Iterator<Item = usize> + 's {
        let similar = ending(&mention.word).into_iter().flat_map(|it| self.endings.compatible(it));
        let alike =
            similar.flatten().copied().filter(|id| ends_like(self.words[*id], &mention.word));
        alike.chain(mention.path.iter().flat_map(|path| self.paths.overlapping(path)))
    }
}
