//! The paths and file names that a file mentions, in prose or in code.

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

use super::body::Body;
use super::{is_placeholder, phases};
use crate::span::{self, Span, Spanned};
use crate::text::{head, is_any, tail};

const SPECIFIC_FOLDER: &str = "specific_instructions/";
const EXTENSIONS: [&str; 2] = [".md", ".json"];
/// How far to look for the other end of a `<placeholder>`, or back for a verb.
const NEARBY: usize = 80;

pub struct Reference {
    pub written: Spanned<String>,
    /// What the path starts from, and where in `written` the rest begins. `None` for a path of the
    /// user's project, or an output.
    pub base: Option<(Base, usize)>,
    pub is_placeholder: bool,
    /// The text tells the model to make this file.
    pub is_output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// The agent root, in whichever layout is on disk.
    Root,
    Templates,
    /// The file's own folder, if that holds phases.
    Phases,
}

impl Base {
    /// What a path that starts like `written` is resolved from, and the length of that start.
    pub fn of(written: &str) -> Option<(Self, usize)> {
        let starts = [
            (".claude/agents/", Self::Root),
            ("src/agents/", Self::Root),
            ("templates/", Self::Templates),
        ];
        let start = starts.into_iter().find(|(start, _)| written.starts_with(start));
        start
            .map(|(start, base)| (base, start.len()))
            .or_else(|| written.starts_with(SPECIFIC_FOLDER).then_some((Self::Root, 0)))
            .or_else(|| phases::number(written).map(|_| (Self::Phases, 0)))
    }
}

impl Reference {
    /// The path from `specific_instructions/` on, if it leads through there.
    pub fn specific(&self) -> Option<&str> {
        self.written.split_once(SPECIFIC_FOLDER).map(|(_, rest)| rest)
    }
}

pub fn read(body: &Body<'_>) -> Vec<Reference> {
    let needles = [".md", ".json", ".claude/agents/", SPECIFIC_FOLDER];
    let mut references = Vec::new();
    let mut read_to = body.start;
    for at in needles.map(|needle| body.find(needle)).into_iter().kmerge() {
        if at >= read_to {
            let word = Span::new(word_start(body.text, read_to, at), word_end(body.text, at));
            read_to = word.end;
            references.extend(reference(body, word).filter(|_| !body.in_comment(at)));
        }
    }
    references
}

/// The `specific_instructions/` paths in table rows.
pub fn in_tables(body: &Body<'_>) -> Vec<Reference> {
    let rows = body.lines().filter(|line| line.trim_start().starts_with('|'));
    let rows = rows.map(|row| body.span(row)).collect_vec();
    let mut references = read(body);
    references
        .retain(|it| it.specific().is_some() && span::any_contains(&rows, it.written.span.start));
    references
}

fn reference(body: &Body<'_>, word: Span) -> Option<Reference> {
    let text = body.text;
    let written = without_markup(&text[word]);
    let span = body.span(written);
    let has_extension = EXTENSIONS.iter().any(|it| written.ends_with(it));
    // Anything else may be the first half of a path that has a space, a bracket or a line break.
    let is_whole = has_extension || written.ends_with('/') || text[span.end..].starts_with('`');
    let base = Base::of(written).filter(|(base, _)| match base {
        // `src/agents/` is also where many a project keeps its code.
        _ if written.starts_with("src/") => {
            written.ends_with(".md") || written.contains(SPECIFIC_FOLDER)
        }
        Base::Templates => has_extension,
        Base::Root | Base::Phases => true,
    });
    (is_whole && (base.is_some() || written.ends_with(".md"))).then(|| Reference {
        written: Spanned::new(written.to_owned(), span),
        base,
        is_placeholder: is_placeholder(written) || written.ends_with("-N.md"),
        is_output: base.is_some() && follows_writing_verb(&text[..word.start]),
    })
}

/// A word without emphasis, a leading `@` or `./`, and the full stop of its sentence.
fn without_markup(word: &str) -> &str {
    let word = if word.ends_with("...") { word } else { word.trim_end_matches('.') };
    let plain = word.trim_start_matches(['*', '_']);
    let is_emphasised = plain.len() < word.len() && Base::of(plain).is_some();
    let word = if is_emphasised { plain.trim_end_matches(['*', '_']) } else { word };
    let word = word.trim_start_matches('@').trim_start_matches("./");
    // Scripts without spaces run their words into the path.
    let latin = word.trim_start_matches(|c: char| !c.is_ascii());
    if Base::of(latin).is_some() { latin } else { word }
}

fn is_path_character(c: char) -> bool {
    c.is_alphanumeric() || "/._-~@+%{}$*…".contains(c) || is_combining_mark(c)
}

fn word_start(text: &str, limit: usize, mut at: usize) -> usize {
    loop {
        at = limit + text[limit..at].trim_end_matches(is_path_character).len();
        let near = text.ceil_char_boundary(at.saturating_sub(NEARBY).max(limit));
        let opener = text[near..at].strip_suffix('>').and_then(|it| it.rfind(['<', '>', '\n']));
        match opener.map(|it| near + it).filter(|it| text[*it..].starts_with('<')) {
            Some(opener) => at = opener,
            None => return at,
        }
    }
}

fn word_end(text: &str, mut at: usize) -> usize {
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if c == '.'
            && let Some(after) = EXTENSIONS.iter().find_map(|it| rest.strip_prefix(it))
            && !after.trim_start_matches('.').starts_with(|c: char| c.is_ascii_alphanumeric())
        {
            return text.len() - after.len();
        }
        let placeholder_end = |(_, closer): (char, char)| {
            let near = head(rest, NEARBY);
            near.find([closer, '\n']).filter(|it| near[*it..].starts_with(closer))
        };
        match [('<', '>'), ('{', '}')].into_iter().find(|it| it.0 == c).and_then(placeholder_end) {
            Some(closer) => at += closer + 1,
            None if is_path_character(c) => at += c.len_utf8(),
            None => break,
        }
    }
    at
}

fn follows_writing_verb(before: &str) -> bool {
    let mut words = tail(before, NEARBY)
        .rsplit(|c: char| c.is_whitespace() || "`\"'*_:".contains(c))
        .filter(|it| !it.is_empty())
        .peekable();

    if words.next_if(|word| is_any(word, &["to"])).is_some() {
        words.next_if(|word| is_any(word, &["it", "this", "them"]));
    }
    words
        .next()
        .is_some_and(|word| is_any(word.trim_start_matches('('), &["write", "create", "save"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(text: &str) -> Vec<String> {
        let found = read(&Body::new(text)).into_iter();
        let checked = found.filter(|it| it.base.is_some() && !it.is_placeholder && !it.is_output);
        checked.map(|it| text[it.written.span].to_owned()).collect()
    }

    #[test]
    fn a_path_is_found_whatever_surrounds_it() {
        let path = ".claude/agents/карта.md";
        for around in
            ["`@`", "See @.", "**@**", "_@_", "[a](@#top)", "\"./@\",", "请读@然后", "| @ |"]
        {
            assert_eq!(checked(&around.replace('@', path)), [path], "{around}");
        }
    }

    #[test]
    fn what_is_no_file_of_the_workflow_is_not_checked() {
        for text in [
            "~/.claude/agents/a.md",
            "app/templates/a.md",
            "<project dir>/templates/a.md",
            "templates/a.html templates/a.md.j2",
            "src/agents/planner.py src/agents/tools.json",
            "specific_instructions/<your name>/a.md",
            "specific_instructions/a/phases/phase-[N].md",
            "specific_instructions/a/phases/phase-N.md",
            "specific_instructions/a/phase*",
            "Save it to `templates/a.md`. **Write:** templates/b.md",
            "<!-- templates/a.md -->",
        ] {
            assert_eq!(checked(text), [""; 0], "{text}");
        }
    }
}
