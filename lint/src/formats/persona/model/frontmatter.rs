//! A persona's optional frontmatter. One that does not parse is read line by line, which is enough
//! to tell whether the file was meant as a persona.

use super::words::{self, is_placeholder};
use crate::engine::Input;
use crate::span::{Span, Spanned};
use crate::syntax::{Node, frontmatter, yaml};

const AI_ROLE_KEYS: [&str; 3] = ["tools", "model", "model_tier"];

#[derive(Default)]
pub(super) struct Head {
    pub root: Option<Node>,
    pub entries: Vec<(String, Spanned<String>)>,
    /// Where the Markdown starts.
    pub body: usize,
}

impl Head {
    /// `None` if the frontmatter shows that the file is no user persona.
    pub fn read(input: &mut Input<'_>) -> Option<Self> {
        let text = input.text;
        let (inner, body, parsed) = match frontmatter::find(text) {
            Ok(None) => return Some(Self::default()),
            Ok(Some(it)) => (it.inner, it.body, yaml::parse(&text[it.inner], it.inner.start)),
            Err(unclosed) => {
                let end = text.find("\n\n").unwrap_or(text.len());
                (Span::new(unclosed.span.end, end), end, Err(unclosed))
            }
        };
        let entries = match &parsed {
            Ok(root) => parsed_entries(root),
            Err(_) => written_entries(text, inner),
        };
        let mut head = Self { root: None, entries, body };
        let is_other_type = head.value("type").is_some_and(|kind| {
            !words::words(kind).any(|word| word == "persona" || word == "personas")
        });
        if is_other_type || head.entries.iter().any(|(key, _)| AI_ROLE_KEYS.contains(&&**key)) {
            return None;
        }
        head.root = input.record(parsed, "the persona fails validation");
        Some(head)
    }

    pub fn node_at(&self, span: Span) -> Option<&Node> {
        self.root.as_ref()?.entries().iter().map(|it| &it.value).find(|it| it.span == span)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        let entry = self.entries.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        entry.map(|(_, value)| value.as_str()).filter(|value| !is_placeholder(value))
    }
}

/// Last first, as the last of a repeated key is the one that counts.
fn parsed_entries(root: &Node) -> Vec<(String, Spanned<String>)> {
    let entries = root.entries().iter().rev().map(|entry| {
        let texts = entry.value.descendants().filter_map(Node::as_text);
        let value = match entry.value.as_text() {
            Some(text) => text.trim().to_owned(),
            None => {
                texts.filter(|it| !is_placeholder(it)).take(1).map(|it| format!("[{it}]")).collect()
            }
        };
        (entry.name().to_owned(), Spanned::new(value, entry.value.span))
    });
    entries.collect()
}

fn written_entries(text: &str, inner: Span) -> Vec<(String, Spanned<String>)> {
    let top_level = frontmatter::key_lines(&text[inner]).filter(|(key, _)| !key.starts_with(' '));
    let entries =
        top_level.map(|(key, value)| (key.to_owned(), Spanned::of(words::bare(value), text)));
    entries.collect()
}
