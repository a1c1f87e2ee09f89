//! One `REFERENCE — "QUOTE"` of a trace, and what kind of source it names.

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::bad_source::{BadSource, judged};
use super::quote::Quote;
use super::words::{self, QUOTE_MARKS, is_emphasis_or_space, is_placeholder};
use crate::files::path;
use crate::span::{Span, Spanned};
use crate::text::{head, is_any, tail};

const EXTENSIONS: [&str; 7] = ["md", "txt", "csv", "json", "pdf", "docx", "xlsx"];
const RESEARCH_FOLDERS: [&str; 3] = ["research", "interview", "interviews"];
const DASHES: [char; 3] = ['-', '–', '—'];
const LONGEST_PATH_BYTES: usize = 512;
const MOST_WORDS_IN_A_PATH: usize = 8;

#[derive(Clone)]
pub struct Citation {
    pub span: Span,
    pub source: Source,
    pub quote: Option<Quote>,
}

#[derive(Clone)]
pub enum Source {
    File(CitedFile),
    /// An address, a metric or a person: accepted, and never checked.
    Elsewhere,
    Unacceptable(BadSource),
    /// An id such as `[S7]` that no line defines.
    Undefined(Spanned<String>),
}

#[derive(Clone)]
pub struct CitedFile {
    pub path: Spanned<String>,
    /// `path` with more and more of the words before it, as a file name may hold spaces.
    pub wider_paths: Vec<String>,
    /// A Markdown link, which renderers follow from the persona's folder.
    pub is_link: bool,
    pub section: Option<Spanned<Section>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Section {
    /// After `§`.
    Number(String),
    /// After `#`.
    Anchor(String),
}

/// What the rest of a persona says about its references.
pub(super) struct Context {
    /// What ids such as `S2` stand for, by [`id`].
    pub definitions: FxHashMap<String, Source>,
    pub is_english: bool,
}

pub(super) fn id(written: &str) -> String {
    words::words(written).collect()
}

/// The citations in `value`, a slice of `prose`. Placeholders give none.
pub(super) fn read(prose: &str, value: &str, context: &Context) -> Vec<Citation> {
    parts(value).flat_map(|part| citations(prose, words::unemphasised(part), context)).collect()
}

/// Splits at each `;` that is outside quotes and addresses, and between one quote and the file or
/// address of the next.
fn parts(value: &str) -> impl Iterator<Item = &str> {
    let (mut in_quote, mut in_address, mut previous) = (false, false, ' ');
    let mut cuts = value.char_indices().filter_map(move |(at, c)| {
        in_quote ^= QUOTE_MARKS.contains(&c);
        in_address = !c.is_whitespace() && (in_address || (previous, c) == (':', '/'));
        previous = c;
        let next = at + c.len_utf8();
        let rest = &value[next..];
        match c {
            _ if in_quote => None,
            ';' => (!in_address || rest.starts_with(char::is_whitespace)).then_some((at, next)),
            _ => (QUOTE_MARKS.contains(&c) && starts_citation(rest)).then_some((next, next)),
        }
    });
    let mut start = Some(0);
    std::iter::from_fn(move || {
        let (from, cut) = (start?, cuts.next());
        start = cut.map(|(_, next)| next);
        Some(&value[from..cut.map_or(value.len(), |(end, _)| end)])
    })
}

/// Whether `text` is a file or an address, then a dash and a quote.
fn starts_citation(text: &str) -> bool {
    text.split_once(QUOTE_MARKS).is_some_and(|(reference, _)| {
        let is_file = |token: &str| has_known_extension(token.split('#').next().unwrap_or(token));
        let ends_link_text = reference.matches(['[', ']']).next() == Some("]");
        !reference.contains(';')
            && !ends_link_text
            && words::unemphasised(reference).ends_with(DASHES)
            && tokens(reference).any(|token| is_file(token) || is_address(token))
    })
}

/// The reference, and what follows the opening quotation mark. Marks in a link enclose a title.
fn split_at_quote(part: &str) -> Option<(&str, &str)> {
    let first = part.find(QUOTE_MARKS)?;
    let link_end = part[..first].rfind('[').and_then(|open| {
        let close = open + part[open..].find(']')?;
        Some(close + part[close..].find(')').filter(|_| part[close..].starts_with("]("))?)
    });
    let from = link_end.map_or(first, |end| end.max(first));
    let (before, rest) = part[from..].split_once(QUOTE_MARKS)?;
    Some((&part[..from + before.len()], rest))
}

fn citations(prose: &str, part: &str, context: &Context) -> Vec<Citation> {
    let nothing = &part[part.len()..];
    let (before, rest) = split_at_quote(part).unwrap_or((part, nothing));
    let (quoted, after) = rest.rsplit_once(QUOTE_MARKS).unwrap_or((rest, nothing));
    let quote = Quote::new(quoted, prose).filter(|_| !is_placeholder(quoted));
    let has_words = |text: &&str| text.contains(char::is_alphanumeric);
    let reference = [before, after].into_iter().find(has_words);
    let mut sources = match reference
        .map(|it| it.trim_end_matches(|c| is_emphasis_or_space(c) || DASHES.contains(&c)))
    {
        None => {
            Vec::from_iter(quote.is_some().then_some(Source::Unacceptable(BadSource::OnlyAQuote)))
        }
        Some(reference) if is_placeholder(reference) => Vec::new(),
        Some(reference) => {
            let found = [before, after]
                .into_iter()
                .map(|it| located(prose, it, context))
                .find(|it| !it.is_empty());
            // A quoted title may stand between an author and a year.
            let whole =
                if has_words(&before) { &format!("{reference} {after}") } else { reference };
            found.unwrap_or_else(|| vec![judged(whole, context.is_english)])
        }
    };
    let span = Span::of(part, prose);
    let last = sources.pop().map(|source| Citation { span, source, quote });
    sources.into_iter().map(|source| Citation { span, source, quote: None }).chain(last).collect()
}

/// The source that a line of a Sources section, or a link definition, names.
pub(super) fn defined(prose: &str, line: &str, is_english: bool) -> Source {
    let mut found =
        located(prose, line, &Context { definitions: FxHashMap::default(), is_english });
    found.retain(|it| !matches!(it, Source::Undefined(_)));
    match <[Source; 1]>::try_from(found) {
        Ok([only]) => only,
        Err(found) if found.is_empty() => {
            judged(&line.split(QUOTE_MARKS).step_by(2).join(" "), is_english)
        }
        Err(_) => Source::Elsewhere,
    }
}

/// The addresses, files and defined ids in a reference.
fn located(prose: &str, reference: &str, context: &Context) -> Vec<Source> {
    let tokens: Vec<&str> = without_link_texts(reference).flat_map(tokens).collect();
    if tokens.iter().any(|token| is_address(token)) {
        return vec![Source::Elsewhere];
    }
    let files = tokens.iter().filter_map(|token| cited_file(prose, reference, token));
    let mut sources: Vec<Source> = files.map(Source::File).collect();
    if sources.is_empty() {
        let definitions = &context.definitions;
        let whole = definitions.get(&id(reference.split('§').next().unwrap_or_default()));
        let each =
            tokens.iter().filter(|it| has_letter_or_bracket(prose, it)).filter_map(|token| {
                definitions.get(&id(token)).cloned().or_else(|| undefined(prose, token, reference))
            });
        sources = whole.map_or_else(|| each.collect(), |source| vec![source.clone()]);
    }
    // With several files or several sections, which goes with which is anyone's guess.
    if let [Source::File(file)] = &mut sources[..]
        && reference.contains('§')
        && !file
            .section
            .as_ref()
            .is_some_and(|it| Span::of(reference, prose).contains(it.span.start))
    {
        file.section = section_number(prose, reference);
    }
    sources
}

/// `token`, if it can only be the id of a source. Beside other words it may be a label for them.
fn undefined(prose: &str, token: &str, reference: &str) -> Option<Source> {
    let letters = token.trim_end_matches(|c: char| c.is_ascii_digit());
    let (digits, letters) = (token.len() - letters.len(), letters.trim_end_matches(['-', '_']));
    let span = Span::of(token, prose);
    let is_bracketed = prose[..span.start].ends_with('[') && prose[span.end..].starts_with(']');
    let is_id =
        is_any(letters, &["s", "src", "source", "ref"]) || (is_bracketed && letters.len() <= 1);
    let is_alone = || {
        tokens(head(reference, LONGEST_PATH_BYTES))
            .all(|it| it.ends_with(|c: char| c.is_ascii_digit()) || it == "and")
    };
    (is_id && (1..=3).contains(&digits) && is_alone())
        .then(|| Source::Undefined(Spanned::of(token, prose)))
}

/// A bare number is an id only as `[2]`.
fn has_letter_or_bracket(prose: &str, token: &str) -> bool {
    token.contains(char::is_alphabetic) || prose[..Span::of(token, prose).start].ends_with('[')
}

fn without_link_texts(reference: &str) -> impl Iterator<Item = &str> {
    let pieces = reference.split_inclusive("](");
    pieces.map(|it| it.strip_suffix("](").and_then(|it| it.rsplit_once('[')).map_or(it, |it| it.0))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || QUOTE_MARKS.contains(&c) || "()[]<>`,;|§—（），、".contains(c)
}

/// The words of `text` that could be addresses, paths or ids.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let trimmed = text.split(is_separator).map(|token| {
        let token = if token.ends_with(['*', '_']) { words::unemphasised(token) } else { token };
        token
            .trim_start_matches(['\'', '‘', '@'])
            .trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/')
    });
    trimmed.filter(|token| !token.is_empty())
}

pub(super) fn is_address(token: &str) -> bool {
    let is_host = |host: &str| {
        let ending = path::extension(host);
        ending.len() > 1
            && ending.bytes().all(|it| it.is_ascii_alphabetic())
            && !has_known_extension(host)
    };
    token.contains("://")
        || token.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
        || token.split_once('/').is_some_and(|(first, _)| is_host(first))
}

fn has_known_extension(path: &str) -> bool {
    is_any(path::extension(path), &EXTENSIONS)
}

/// Whether `path` is a document below a folder of research or interviews.
pub fn is_research(path: &str) -> bool {
    let is_research_folder = |name: &str| is_any(name, &RESEARCH_FOLDERS);
    let file = path.split('#').next().unwrap_or(path);
    has_known_extension(file) && path::parent(file).split('/').any(is_research_folder)
}

/// Whether a trace that holds `path` is read back as citing exactly that file.
pub fn can_be_cited(path: &str) -> bool {
    tokens(path).eq([path])
        && has_known_extension(path)
        && !is_address(path)
        && !path.contains(['#', '%', '\\', ':', '*'])
}

fn cited_file(prose: &str, reference: &str, token: &str) -> Option<CitedFile> {
    let (written, anchor) = token.split_once('#').unwrap_or((token, ""));
    let is_lines = |lines: &str| lines.bytes().all(|it| it.is_ascii_digit() || it == b'-');
    let written = written.rsplit_once(':').filter(|it| is_lines(it.1)).map_or(written, |it| it.0);
    if !has_known_extension(written) || written.len() > LONGEST_PATH_BYTES {
        return None;
    }
    let within = Span::of(written, reference);
    let before = tail(&reference[..within.start], LONGEST_PATH_BYTES);
    let phrase = before.rsplit(|c| c != ' ' && is_separator(c)).next().unwrap_or_default();
    let starts = phrase.split(' ').rev().filter(|word| !word.is_empty()).take(MOST_WORDS_IN_A_PATH);
    let wider = starts.map(|word| decoded(&reference[Span::of(word, reference).start..within.end]));
    let is_line_anchor =
        anchor.strip_prefix('L').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let names_heading = !anchor.is_empty() && !is_line_anchor && !anchor.contains('=');
    Some(CitedFile {
        path: Spanned::new(decoded(written), Span::of(written, prose)),
        wider_paths: wider.collect(),
        is_link: before.ends_with("](") || before.ends_with("]: "),
        section: names_heading
            .then(|| Spanned::new(Section::Anchor(decoded(anchor)), Span::of(anchor, prose))),
    })
}

fn decoded(written: &str) -> String {
    percent_decode_str(written).decode_utf8_lossy().replace("\\_", "_").replace('\\', "/")
}

/// The number after the only `§`. `None` for a range or a list of sections.
fn section_number(prose: &str, reference: &str) -> Option<Spanned<Section>> {
    let (_, after) = reference.split_once('§')?;
    let (number, rest) = leading_number(after.trim_start())?;
    let next = rest.trim_start_matches([' ', ',', '-', '–', '&', '/']).trim_start_matches("and ");
    let is_one = !rest.contains('§') && !next.starts_with(|c: char| c.is_ascii_digit());
    is_one.then(|| Spanned::new(Section::Number(without_zeros(number)), Span::of(number, prose)))
}

/// The `3` or `3.2` that `text` starts with, and what follows it.
pub(super) fn leading_number(text: &str) -> Option<(&str, &str)> {
    let length = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, rest) = text.split_at(text[..length].trim_end_matches('.').len());
    (number.starts_with(|c: char| c.is_ascii_digit()) && !rest.starts_with(char::is_alphanumeric))
        .then_some((number, rest))
}

/// `03.1` and `3.1` are one section.
pub(super) fn without_zeros(number: &str) -> String {
    let parts = number
        .split('.')
        .map(|part| part.parse::<u64>().map_or(part.to_owned(), |it| it.to_string()));
    parts.collect::<Vec<_>>().join(".")
}
