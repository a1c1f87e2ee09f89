//! The links of a body that must lead to a file of the project.

use std::borrow::Cow;
use std::cell::LazyCell;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag};

use crate::files::path;
use crate::span::{self, Span};
use crate::syntax::markdown;
use crate::text::{Needle, head};

/// No file system takes a longer path.
const LONGEST_TARGET: usize = 1024;

#[derive(Debug, PartialEq)]
pub struct Link {
    /// Decoded, and without `#fragment`.
    pub target: Box<str>,
    /// The destination where it is written in the link, else the whole link.
    pub span: Span,
    /// Whether `span` starts with `target`, letter for letter.
    pub(crate) is_literal: bool,
}

pub fn find(text: &str, body: usize) -> Vec<Link> {
    let mut places: Vec<Span> = candidates(text, body).map(Span::empty).collect();
    let Some(last) = places.last() else { return Vec::new() };
    // A definition may be used anywhere above it.
    if places.iter().any(|it| text[it.start..].starts_with("]:")) {
        places = vec![Span::new(body, last.end)];
    }
    let links = markdown::events_around(text, body, &places).filter_map(|(event, span)| {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
            return None;
        };
        let target: Box<str> = file_target(&dest_url)?.into();
        // `handlers[name](event.data)` is code, though nobody marked it so.
        let is_call = text[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && text[span].starts_with('[');
        if is_call && !path::is_markdown(&target) {
            return None;
        }
        let start = text[span].rfind(&*dest_url).map(|at| span.start + at);
        let span = start.map_or(span, |at| Span::new(at, at + dest_url.len()));
        Some(Link { is_literal: text[span].starts_with(&*target), target, span })
    });
    let samples = LazyCell::new(|| markdown::nested_samples(text, body));
    links.filter(|it| !span::any_contains(&samples, it.span.start)).collect()
}

/// Each `](target` or `]: target` that could be such a link. Most bodies have none, and are
/// never parsed.
pub fn candidates(text: &str, body: usize) -> impl Iterator<Item = usize> {
    static SIGNS: [Needle; 2] = [Needle::new("]("), Needle::new("]:")];
    let [inline, defined] = SIGNS.each_ref().map(|it| it.starts_in(&text[body..]));
    inline.merge(defined).map(move |at| body + at).filter(|at| {
        let rest = head(&text[at + 2..], LONGEST_TARGET).trim_start();
        if rest.starts_with('#') || rest.starts_with("https:") {
            return false;
        }
        let mut depth = 0;
        let written = match rest.strip_prefix('<') {
            Some(bracketed) => bracketed.split(['>', '<']).next(),
            None => rest
                .split(|c: char| {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    depth < 0 || c == ']' || c.is_ascii_whitespace()
                })
                .next(),
        };
        written.and_then(file_target).is_some()
    })
}

/// The path that `destination` names, unless it is a URL, a placeholder, or likely to be meant for
/// the project in which the skill is installed.
fn file_target(destination: &str) -> Option<Cow<'_, str>> {
    let written = destination.split(['#', '?']).next().filter(|it| it.contains(['.', '%']))?;
    let first = written.trim_start_matches("./").split('/').next()?;
    let is_elsewhere =
        written.starts_with(['/', '~']) || first.contains([':', '@']) || is_host_name(first);
    if is_elsewhere || written.len() > LONGEST_TARGET {
        return None;
    }
    let target = percent_decode_str(written).decode_utf8().ok()?;
    let is_placeholder = || {
        target.contains(['{', '}', '<', '>', '$', '*', '[', '…'])
            || target.contains("...")
            || target.contains("path/to/")
    };
    let is_installed = match first {
        ".." => !path::is_markdown(&target),
        _ => first.starts_with('.'),
    };
    let extension = path::extension(&target);
    let has_extension =
        extension.contains(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    (has_extension && !is_installed && !is_placeholder()).then_some(target)
}

/// Whether a URL was written without its scheme.
fn is_host_name(segment: &str) -> bool {
    segment.starts_with("www.")
        || matches!(path::extension(segment), "com" | "org" | "net" | "io" | "dev" | "ai")
}
