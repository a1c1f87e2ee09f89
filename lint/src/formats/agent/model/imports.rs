//! `@path`, by which a memory file or a command takes in another file.

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::files::path;
use crate::span::{Span, Spanned};
use crate::syntax::markdown;
use crate::text::head;

/// No file system takes a longer path.
const LONGEST_PATH: usize = 1024;
const CLOSING: [char; 14] = ['.', ',', ';', ':', '!', '?', ')', ']', '*', '_', '"', '\'', '>', '|'];

/// The path as written, without its `@`.
pub type Import = Spanned<String>;

/// The imports from `body` on whose path `is_wanted`. A text with none is never parsed.
pub fn find(text: &str, body: usize, is_wanted: fn(&str) -> bool) -> Vec<Import> {
    let signs = memchr::memchr_iter(b'@', &text.as_bytes()[body..]);
    let candidates: Vec<&str> =
        signs.filter_map(|at| path_after(text, body + at)).filter(|it| is_wanted(it)).collect();
    let places: Vec<Span> = candidates.iter().map(|it| Span::of(it, text)).collect();
    let (mut prose, mut is_in_code) = (Vec::new(), false);
    for (event, span) in markdown::events_around(text, body, &places) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(_) if !is_in_code => prose.push(span),
            _ => {}
        }
    }
    let imports = candidates.into_iter().map(|it| Spanned::of(it, text));
    imports.filter(|it| crate::span::any_contains(&prose, it.span.start - 1)).collect()
}

/// Whether `written` can only be a file's path, and not a person or a package.
pub fn is_plainly_a_file(written: &str) -> bool {
    path::is_markdown(written) || written.starts_with("./") || written.starts_with("../")
}

/// Whether `written` looks more like a path than like a decorator or a tag in a comment.
pub fn is_likely_a_file(written: &str) -> bool {
    is_plainly_a_file(written) || written.contains('/') && !path::extension(written).is_empty()
}

/// Why a memory file's `import` is none to Claude Code, and the remedy.
pub fn hindrance(text: &str, import: &Import) -> Option<(&'static str, &'static str)> {
    if text[..import.span.start - 1].ends_with(is_wide) {
        Some(("no space is before its `@`", "put a space before the `@`"))
    } else if import.starts_with(is_wide) {
        Some(("a path must start with an ASCII character", "start it with `./`"))
    } else if text[import.span.end..].starts_with(is_wide) {
        Some(("what follows it is taken for a part of the path", "put a space after the path"))
    } else {
        None
    }
}

/// Whether `c` is beyond ASCII, and not a space.
fn is_wide(c: char) -> bool {
    !c.is_ascii() && !c.is_whitespace()
}

/// The path after the `@` at `sign`, unless it is a placeholder or outside any project.
fn path_after(text: &str, sign: usize) -> Option<&str> {
    let before = text[..sign].trim_end_matches(['*', '_']);
    let starts_word = |c: char| c.is_whitespace() || c == '[';
    let is_word = before.is_empty() || before.ends_with(starts_word);
    // Chinese and Japanese are written without spaces.
    if !is_word && !before.ends_with(is_wide) {
        return None;
    }
    let rest = head(&text[Span::new(sign + 1, text.len())], LONGEST_PATH);
    let is_end = |c: char| c.is_whitespace() || "#]`，。、；：）（".contains(c);
    let written = rest.split(is_end).next()?.trim_end_matches(CLOSING);
    let mut pages = written.match_indices(".md").map(|(at, it)| written.split_at(at + it.len()));
    let written = pages.find(|(_, rest)| rest.starts_with(is_wide)).map_or(written, |it| it.0);
    let is_path = (is_word || is_plainly_a_file(written))
        && written.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | '_'))
        && !written.contains(['{', '<', '$', '*', '[', '(', '\\', ':', '…', '@'])
        && !written.contains("...")
        && !written.contains("path/to/");
    is_path.then_some(written)
}
