//! The Markdown of a file, parsed only once something in it may be an example.

use std::cell::OnceCell;

use memchr::memmem;

use crate::span::{self, Span};
use crate::syntax::frontmatter;
use crate::syntax::markdown::Regions;
use crate::text::holds;

pub struct Body<'t> {
    /// The whole file.
    pub text: &'t str,
    pub start: usize,
    has_comments: bool,
    regions: OnceCell<Regions>,
}

impl<'t> Body<'t> {
    pub fn new(text: &'t str) -> Self {
        let has_comments = holds(text, "<!--");
        Self { text, start: frontmatter::body_start(text), has_comments, regions: OnceCell::new() }
    }

    pub fn lines(&self) -> std::str::Lines<'t> {
        self.text[self.start..].lines()
    }

    /// The offsets of `needle`, wherever it stands.
    pub fn find(&self, needle: &'static str) -> impl Iterator<Item = usize> + use<'t> {
        let start = self.start;
        memmem::find_iter(&self.text.as_bytes()[start..], needle).map(move |at| start + at)
    }

    pub fn span(&self, part: &str) -> Span {
        Span::of(part, self.text)
    }

    pub fn in_comment(&self, offset: usize) -> bool {
        self.has_comments && self.regions().in_comment(offset)
    }

    pub fn is_example(&self, offset: usize) -> bool {
        let regions = self.regions();
        regions.in_fence(offset)
            || regions.in_code_span(offset)
            || regions.in_comment(offset)
            || span::any_contains(&regions.indented_code, offset)
    }

    fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| {
            let mut regions = Regions::of(self.text, self.start);
            // Indentation alone makes no example, but a fence is one however deep it stands.
            regions.indented_code.retain(|block| self.text[*block].lines().any(is_fence_line));
            regions
        })
    }
}

pub fn is_fence_line(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("```") || line.starts_with("~~~")
}

pub fn is_heading(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
