//! Wording shared by messages.

use itertools::Itertools;

use crate::secret::masked;
use crate::text::{head, on_one_line};

const LONGEST_QUOTE: usize = 120;
/// More than any quote shows, so that a credential at its end is seen whole.
const MOST_BYTES_READ: usize = 8 * LONGEST_QUOTE;
const MOST_LISTED: usize = 12;

/// A user's text in backticks, on one line, and cut short if it is long.
pub fn code(text: impl AsRef<str>) -> String {
    let text = masked(head(text.as_ref().trim_end_matches('\n'), MOST_BYTES_READ));
    let shown: String =
        text.chars().take(LONGEST_QUOTE).map(|c| if c == '\n' { ' ' } else { c }).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

/// `` `a`, `b` and `c` ``
pub fn all_of(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    listed(items, code, "and")
}

/// Like [`all_of`], for a series of `total` items that starts with `first`.
pub(crate) fn some_of(first: impl IntoIterator<Item = impl AsRef<str>>, total: usize) -> String {
    joined(first.into_iter().take(MOST_LISTED).map(code).collect(), total, "and")
}

/// `` `a`, `b` or `c` ``
pub fn one_of(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    listed(items, code, "or")
}

/// `a, b and c`; a long series ends in `and 40 more`.
pub fn series(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    listed(items, |it| it, conjunction)
}

fn listed<T>(
    items: impl IntoIterator<Item = T>,
    show: fn(T) -> String,
    conjunction: &str,
) -> String {
    let mut items = items.into_iter().fuse();
    let shown = items.by_ref().take(MOST_LISTED).map(show).collect_vec();
    let total = shown.len() + items.count();
    joined(shown, total, conjunction)
}

fn joined(mut shown: Vec<String>, total: usize, conjunction: &str) -> String {
    if total > shown.len() {
        shown.push(format!("{} more", total - shown.len()));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => shown.concat(),
    }
}

pub(crate) fn did_you_mean(meant: impl AsRef<str>) -> String {
    format!("did you mean {}?", code(meant))
}

/// `1 task`, `2 tasks`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with every character that a terminal would act on, or that reorders the text around
/// it, spelled out, and with credentials masked.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in masked(text).chars() {
        if is_control(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` escaped so that Markdown shows it as written, on one line, also in a table cell.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if "\\`*_[]()<>&|~#!$@:".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// `text` as a Markdown code span that nothing in it can end.
pub(crate) fn markdown_code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// `text` as a fenced block that nothing in it can end.
pub(crate) fn markdown_block(text: &str, language: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines = text.lines().map(|line| line.split('\t').map(printable).join("\t")).join("\n");
    format!("{fence}{language}\n{lines}\n{fence}")
}

/// The first `bytes` of `text` as Markdown on one line, with `…` if there is more.
pub(crate) fn markdown_excerpt(text: &str, bytes: usize) -> String {
    let text = masked(head(text, bytes + MOST_BYTES_READ));
    let kept = head(&text, bytes);
    markdown_text(&on_one_line(kept)) + if kept.len() < text.len() { "…" } else { "" }
}
