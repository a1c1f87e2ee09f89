//! An `inputs` or `outputs` entry, read as the set of files that it stands for.

use std::cell::Cell;
use std::ops::Range;

use itertools::Itertools;

use super::glob::{Glob, WILDCARDS};
use crate::files::path;
use crate::text::is_name_character;

/// Past one of these limits a glob counts as all of its folder.
const MOST_ALTERNATIVES: usize = 64;
const LONGEST_GLOB: usize = 512;
const LONGEST_EXPANSION: usize = 4096;
/// Stands in for a variable while braces are expanded.
const VARIABLE: &str = "\0";

/// What a note after the path, as in `a.md (modified)`, says happens to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    New,
    Modified,
    Deleted,
}

#[derive(Clone, Debug)]
pub struct PathPattern {
    text: Box<str>,
    globs: Vec<Glob>,
    pub change: Change,
    pub has_variable: bool,
    pub has_glob: bool,
    /// False past the limits, where it covers more than was written.
    pub is_exact: bool,
    /// Absolute, a URL, or above the project root.
    pub is_outside: bool,
}

impl PathPattern {
    pub fn parse(written: &str) -> Self {
        let (written, change) = without_note(written.trim());
        let text = normalised(written);
        let masked = masked(&text);
        let alternatives = alternatives(&masked);
        let globs = match &alternatives {
            _ if masked == VARIABLE || written.is_empty() => Vec::new(),
            Some(alternatives) => alternatives.iter().map(|it| glob(it)).collect(),
            None => vec![whole_folder(&masked)],
        };
        Self {
            globs,
            change,
            is_exact: alternatives.is_some(),
            has_variable: masked.contains(VARIABLE),
            has_glob: masked.contains(WILDCARDS) || alternatives.is_none_or(|it| it.len() > 1),
            is_outside: written.contains("://")
                || text.starts_with(['/', '~'])
                || text.get(1..2) == Some(":")
                || text.split('/').next() == Some(".."),
            text: text.into(),
        }
    }

    /// Without `./`, doubled slashes or a note.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn globs(&self) -> &[Glob] {
        &self.globs
    }

    pub fn is_literal(&self) -> bool {
        !self.has_variable && !self.has_glob && !self.globs.is_empty()
    }

    pub fn is_literal_file(&self) -> bool {
        self.is_literal() && !path::extension(&self.text).is_empty()
    }

    /// Whether some file could match both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.globs
            .iter()
            .any(|mine| other.globs.iter().any(|theirs| mine.overlaps(theirs, &Cell::default())))
    }
}

/// Whether `path` lies in the home folder of a named person.
pub fn is_personal(path: &str) -> bool {
    const SHARED: &str = "Shared Public app ci coder jenkins jovyan linuxbrew node runner ubuntu \
        user vscode";
    let mut names = path.split(['/', '\\']);
    let (Some(root), Some("Users" | "home"), Some(user)) =
        (names.next(), names.next(), names.next())
    else {
        return false;
    };
    (root.is_empty() || (root.len() == 2 && root.ends_with(':')))
        && user.starts_with(char::is_alphabetic)
        && !has_variable(user)
        && !SHARED.split(' ').any(|it| it == user)
}

pub fn has_variable(text: &str) -> bool {
    variables(text).next().is_some()
}

/// Where `text` has `{{x}}`, `${x}`, `$X` or `<x>`.
pub fn variables(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + memchr::memchr3(b'{', b'$', b'<', &text.as_bytes()[from..])?;
            let length = variable_length(&text[start..]);
            from = start + length.unwrap_or(1);
            if length.is_some() {
                return Some(start..from);
            }
        }
    })
}

fn variable_length(text: &str) -> Option<usize> {
    let enclosed = |open: &str, close: &str| {
        let rest = text.strip_prefix(open)?;
        let inner = rest.find(['{', '}', '<', '>', ',', '\n']).filter(|length| *length > 0)?;
        rest[inner..].starts_with(close).then_some(open.len() + inner + close.len())
    };
    let bare = || {
        let rest = text.strip_prefix('$')?;
        let name = rest.find(|c| !is_name_character(c)).unwrap_or(rest.len());
        (name > 0).then_some(name + 1)
    };
    let pairs = [("${{", "}}"), ("{{", "}}"), ("${", "}"), ("<", ">")];
    pairs.into_iter().find_map(|(open, close)| enclosed(open, close)).or_else(bare)
}

fn without_note(written: &str) -> (&str, Change) {
    let notes =
        [("(new", Change::New), ("(modified", Change::Modified), ("(deleted", Change::Deleted)];
    let note = notes.into_iter().filter(|_| written.ends_with(')')).find_map(|(note, change)| {
        let path = &written[..written.rfind(note)?];
        (!path.is_empty() && !path.ends_with('/')).then_some((path.trim_end(), change))
    });
    note.unwrap_or((written, Change::New))
}

fn normalised(written: &str) -> String {
    let inner = written.split('/').filter(|it| !matches!(*it, "" | ".")).join("/");
    if inner.is_empty() {
        return ".".to_owned();
    }
    let slash = |is_there: bool| if is_there { "/" } else { "" };
    [slash(written.starts_with('/')), &inner, slash(written.ends_with('/'))].concat()
}

fn masked(text: &str) -> String {
    let (mut masked, mut from) = (String::with_capacity(text.len()), 0);
    for variable in variables(text) {
        masked.extend([&text[from..variable.start], VARIABLE]);
        from = variable.end;
    }
    masked + &text[from..]
}

/// `text` with its braces expanded, or `None` past the limits.
fn alternatives(text: &str) -> Option<Vec<String>> {
    if text.len() > LONGEST_GLOB && text.contains(['*', '?', '{', '\0']) {
        return None;
    }
    let (mut pending, mut done) = (vec![text.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        let Some(marks) = first_group(&text) else {
            done.push(text);
            continue;
        };
        let (before, after) = (&text[..marks[0]], &text[marks[marks.len() - 1] + 1..]);
        let choices = marks.iter().tuple_windows().map(|(from, to)| &text[from + 1..*to]);
        pending.extend(choices.map(|choice| [before, choice, after].concat()));
        if pending.len() + done.len() > MOST_ALTERNATIVES {
            return None;
        }
    }
    (done.len() == 1 || done.iter().map(String::len).sum::<usize>() <= LONGEST_EXPANSION)
        .then_some(done)
}

/// Where the braces and commas are of the first `{a,b}` to close.
fn first_group(text: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![at]),
            (b',', Some(marks)) => marks.push(at),
            (b'}', Some(marks)) if marks.len() > 1 => {
                marks.push(at);
                return open.pop();
            }
            (b'}', _) => _ = open.pop(),
            _ => {}
        }
    }
    None
}

fn glob(text: &str) -> Glob {
    if text == "." {
        return Glob::new(["**"]);
    }
    let root = text.starts_with('/').then_some("");
    let mut segments =
        root.into_iter().chain(text.split('/').filter(|it| !it.is_empty())).collect_vec();
    let (last, has_slash) = (segments.last().copied().unwrap_or_default(), text.ends_with('/'));
    if segments.first() == Some(&VARIABLE) {
        segments[0] = "**";
    }
    if last == "**" || (has_slash && last.contains(WILDCARDS)) {
        segments.extend(["*", "**"]);
    } else if has_slash || (!last.contains(WILDCARDS) && path::extension(last).is_empty()) {
        segments.push("**");
    }
    if !text.contains(VARIABLE) {
        return Glob::new(segments);
    }
    // Two variables side by side are not `**`.
    let filled = |segment: &&str| match segment.trim_matches('\0') {
        "" | "*" if segment.contains(VARIABLE) => "*".to_owned(),
        _ => segment.replace(VARIABLE, "*"),
    };
    Glob::new(segments.iter().map(filled).collect_vec().iter().map(String::as_str))
}

fn whole_folder(text: &str) -> Glob {
    let is_literal = |segment: &&str| !segment.contains(['*', '?', '{', '\0']);
    Glob::new(text.split('/').take_while(is_literal).chain(["**"]))
}
