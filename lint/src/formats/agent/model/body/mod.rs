//! What Claude Code replaces, runs or is sent to in the Markdown after the frontmatter.
//! Each search looks for its sign first, so a body without one is never parsed.

mod arguments;
mod dispatches;
mod injections;
mod paths;

use std::cell::OnceCell;

pub use arguments::{Argument, Meaning};
pub use injections::{Injection, Program};
pub use paths::{BundledPath, Variable};

use super::imports::{self, Import};
use super::{Origin, SpecKind};
use crate::span::Spanned;
use crate::syntax::markdown::Regions;
use crate::text::holds;

/// Each list is in file order.
#[derive(Default)]
pub struct Body {
    pub arguments: Vec<Argument>,
    pub injections: Vec<Injection>,
    pub paths: Vec<BundledPath>,
    /// A skill's code spans such as `references/api.md`, which it says to see, read or run.
    pub resources: Vec<Spanned<String>>,
    /// A project command's `@path`s.
    pub imports: Vec<Import>,
    /// The names given as `subagent_type`.
    pub dispatches: Vec<Spanned<String>>,
    /// It has dispatches, and gates whose own rules check those.
    pub has_gates: bool,
}

impl Body {
    pub(super) fn read(text: &str, start: usize, kind: SpecKind, origin: Origin) -> Self {
        let scan = Scan { text, start, ..Scan::default() };
        let mut body = Self::default();
        let is_loaded = matches!(origin, Origin::Project | Origin::Plugin);
        if is_loaded {
            body.dispatches = dispatches::find(&scan);
            body.has_gates = !body.dispatches.is_empty() && holds(text, "::GATE::");
        }
        if is_loaded && matches!(kind, SpecKind::Skill | SpecKind::Command) {
            body.arguments = arguments::find(&scan);
            body.injections = injections::find(&scan);
            body.paths = paths::bundled(&scan);
        }
        if kind == SpecKind::Skill && (is_loaded || origin == Origin::Portable) {
            body.resources = paths::resources(&scan);
        }
        if (kind, origin) == (SpecKind::Command, Origin::Project)
            && scan.after_sign(b'@').next().is_some()
        {
            body.imports = imports::find(text, start, imports::is_likely_a_file);
        }
        body
    }
}

#[derive(Default)]
struct Scan<'t> {
    text: &'t str,
    start: usize,
    /// The offsets of `$`, `!` and `@`.
    signs: OnceCell<Vec<usize>>,
    has_comments: OnceCell<bool>,
    regions: OnceCell<Regions>,
}

impl<'t> Scan<'t> {
    fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Regions::of(self.text, self.start))
    }

    /// Each offset of `sign`, with the text after it. One pass finds `$`, `!` and `@` together.
    fn after_sign(&self, sign: u8) -> impl Iterator<Item = (usize, &'t str)> {
        let (text, start) = (self.text, self.start);
        let signs = self.signs.get_or_init(|| {
            let found = memchr::memchr3_iter(b'$', b'!', b'@', &text.as_bytes()[start..]);
            found.map(|at| start + at).collect()
        });
        let wanted = signs.iter().filter(move |at| text.as_bytes()[**at] == sign);
        wanted.map(move |at| (*at, &text[at + 1..]))
    }

    fn in_comment(&self, offset: usize) -> bool {
        let opens = |(_, rest): (usize, &str)| rest.starts_with("--");
        *self.has_comments.get_or_init(|| self.after_sign(b'!').any(opens))
            && self.regions().in_comment(offset)
    }
}
