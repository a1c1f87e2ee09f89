//! Activation menus: runs of lines that start with `[KEY]`.

use rustc_hash::FxHashMap;

use super::body::{Body, is_fence_line, is_heading};
use crate::span::{Span, Spanned};

/// These label the lines of a sample log or report, where they repeat on purpose.
const STATUSES: [&str; 12] =
    ["OK", "PASS", "FAIL", "SKIP", "DONE", "TODO", "NOTE", "INFO", "WARN", "HIGH", "MED", "LOW"];

pub struct RepeatedKey {
    /// With its brackets.
    pub key: Spanned<String>,
    pub first: Span,
}

struct Menu<'t> {
    indent: usize,
    /// What stands before the bracket of its latest entry.
    style: &'t str,
    keys: FxHashMap<&'t str, Span>,
}

pub fn repeated_keys(body: &Body<'_>) -> Vec<RepeatedKey> {
    let mut repeated = Vec::new();
    // The menu being read, after those that it is nested in.
    let mut menus: Vec<Menu<'_>> = Vec::new();
    let mut follows_blank = false;
    for line in body.lines() {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if let Some((style, key)) =
            entry(content).filter(|_| !body.in_comment(body.span(content).start))
        {
            // A list in another style after a gap is the routing list, which repeats every key.
            let ends = |menu: &mut Menu<'_>| {
                menu.indent > indent
                    || (menu.indent == indent && follows_blank && menu.style != style)
            };
            while menus.pop_if(ends).is_some() {}
            let menu = menus.pop_if(|menu| menu.indent == indent);
            let keys = menu.map(|menu| menu.keys).unwrap_or_default();
            let menu = menus.push_mut(Menu { indent, style, keys });
            let span = body.span(key);
            let first = *menu.keys.entry(key).or_insert(span);
            if first != span {
                repeated.push(RepeatedKey { key: Spanned::new(key.to_owned(), span), first });
            }
        } else if !content.is_empty() {
            let ends_all = is_heading(content) || is_fence_line(content);
            while menus.pop_if(|menu| ends_all || menu.indent >= indent).is_some() {}
        }
        follows_blank = content.is_empty();
    }
    repeated
}

/// What stands before the key, and the key.
fn entry(content: &str) -> Option<(&str, &str)> {
    let is_markup = |c| matches!(c, '*' | '_' | '`');
    let item = ["- ", "* ", "+ "].iter().find_map(|bullet| content.strip_prefix(bullet));
    let item = item.map(str::trim_start);
    let bracketed = item.unwrap_or(content).trim_start_matches(is_markup);
    let (name, after) = bracketed.strip_prefix('[')?.split_once(']')?;
    let is_key = (1..=4).contains(&name.chars().count())
        && name.chars().all(char::is_uppercase)
        && after.trim_start_matches(is_markup).starts_with([' ', '\t']);
    let is_task_box = item.is_some_and(|it| it.starts_with("[X]"));
    (is_key && !is_task_box && !STATUSES.contains(&name))
        .then(|| (&content[..content.len() - bracketed.len()], &bracketed[..name.len() + 2]))
}
