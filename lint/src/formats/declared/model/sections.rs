//! Headings, and whether one is the section that a kind asks for.

use super::body::Body;
use crate::formats::declared::pack::Section;
use crate::near;
use crate::span::Span;

pub struct Heading {
    pub level: usize,
    /// From its first `#`.
    pub span: Span,
    /// Its section holds only blank lines and comments.
    pub is_empty: bool,
}

impl Heading {
    pub fn all(body: &Body<'_>) -> Vec<Self> {
        let headings = body.headings().map(|(line, level)| Self {
            level,
            span: line.span.trimmed(&body.text),
            is_empty: body.is_empty_section(line),
        });
        headings.collect()
    }

    /// `text` is the whole file, here and below.
    fn words<'t>(&self, text: &'t str) -> &'t str {
        text[self.span][self.level..].trim_start()
    }

    /// Its first words, if they are those of `section` but for `edits` edits and emphasis.
    pub(in crate::formats::declared) fn starts_like(
        &self,
        text: &str,
        section: &Section,
        edits: usize,
    ) -> Option<Span> {
        let mut words = self.words(text);
        if !section.words.starts_with(['*', '_']) {
            words = words.trim_start_matches(['*', '_']);
        }
        let length = section.words.chars().count();
        for length in
            [length, length + edits, length.saturating_sub(edits)].into_iter().take(1 + 2 * edits)
        {
            let end = words.char_indices().nth(length).map_or(words.len(), |(at, _)| at);
            let (start, rest) = words.split_at(end);
            let is_alike = match edits {
                0 => near::same_but_for_case(start, &section.words),
                _ => {
                    near::within_edits(&start.to_lowercase(), &section.words.to_lowercase(), edits)
                }
            };
            if is_alike
                && !rest.starts_with(char::is_alphanumeric)
                && (edits == 0 || !start.ends_with(' '))
            {
                return Some(Span::of(start, text));
            }
        }
        None
    }

    pub(in crate::formats::declared) fn is_at_level_of(&self, section: &Section) -> bool {
        section.level.is_none_or(|level| level == self.level)
    }

    pub(in crate::formats::declared) fn fits(&self, text: &str, section: &Section) -> bool {
        self.is_at_level_of(section) && self.starts_like(text, section, 0).is_some()
    }
}
