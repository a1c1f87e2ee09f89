//! A pack: kinds of files, the items and links in them, and checks on those. Each refers to the
//! others by position.

mod checks;
mod files;
mod pattern;
mod read;
mod shipped;
mod table;

use std::borrow::Cow;

pub(super) use files::FilePattern;
pub(super) use pattern::Pattern;
pub(crate) use read::{TABLES, Written};
pub use shipped::{Packs, SHIPPED, Shipped};
pub(crate) use table::is_name;

use crate::engine::AnyRule;
use crate::schema::Schema;

/// The pack that the tables of `spec-lint.toml` make.
pub const PROJECT: &str = "project";
pub(crate) const MOST_BYTES: usize = 256 << 10;

pub struct Pack {
    pub name: String,
    pub(super) is_shipped: bool,
    /// How many distinct ones its kinds have.
    pub(super) placeholders: usize,
    pub(super) kinds: Vec<Kind>,
    /// Parents come before their children.
    pub(super) items: Vec<ItemSort>,
    pub(super) links: Vec<LinkSort>,
    pub(super) checks: Vec<Check>,
}

/// A set of a pack's placeholders, one bit for each.
pub(super) type Placeholders = u32;

pub(super) struct Kind {
    pub name: String,
    pub files: Vec<FilePattern>,
    pub except: Vec<FilePattern>,
    pub placeholders: Placeholders,
    pub schema: Option<Schema>,
    pub sections: Vec<Section>,
    pub skeleton: Option<String>,
}

pub(super) struct Section {
    /// Without one, any level will do.
    pub level: Option<usize>,
    pub words: String,
}

/// Where the names of one sort of item or link are written.
pub(super) struct Finder {
    pub name: String,
    pub kinds: Vec<usize>,
    pub source: Source,
    pub pick: Option<Pattern>,
}

pub(super) enum Source {
    Line { pattern: Pattern, within: Within },
    Field(Vec<String>),
    File(Pattern),
}

/// The sections whose lines count, by patterns for their headings.
pub(super) struct Within {
    pub only: Option<Pattern>,
    pub except: Option<Pattern>,
}

pub(super) struct ItemSort {
    pub finder: Finder,
    pub under: Option<usize>,
    pub is_loose: bool,
    pub placeholders: Placeholders,
}

pub(super) struct LinkSort {
    pub finder: Finder,
    /// The sorts of item that it leads to, in order of preference. With none, it is a path.
    pub to: Vec<usize>,
}

pub(super) struct Check {
    pub rule: AnyRule,
    pub message: Option<String>,
    pub help: Option<String>,
    pub test: Test,
    pub each: Subjects,
}

pub(super) enum Test {
    Frontmatter(usize),
    Sections(usize),
    Duplicate(usize),
    Unknown(usize),
    Contains(Pattern),
    Forbid(Pattern),
    Links(Vec<usize>),
    LinkedBy(Vec<usize>),
    NoCycle(Vec<usize>),
}

/// What a `[check]` is applied to. The rules that come with a declaration have none.
#[derive(Default)]
pub(super) struct Subjects {
    pub kinds: Vec<usize>,
    pub items: Vec<usize>,
    pub when: Option<Pattern>,
    pub unless: Option<Pattern>,
}

impl Pack {
    pub fn rules(&self) -> impl Iterator<Item = &AnyRule> {
        self.checks.iter().map(|check| &check.rule)
    }

    pub(super) fn finders(&self) -> impl Iterator<Item = &Finder> {
        self.items.iter().map(|it| &it.finder).chain(self.links.iter().map(|it| &it.finder))
    }

    pub(super) fn link_names(&self, sorts: &[usize]) -> impl Iterator<Item = &str> {
        sorts.iter().map(|sort| &*self.links[*sort].finder.name)
    }

    pub(super) fn item_names(&self, sorts: &[usize]) -> impl Iterator<Item = &str> {
        sorts.iter().map(|sort| &*self.items[*sort].finder.name)
    }
}

impl Finder {
    pub fn is_field(&self) -> bool {
        matches!(self.source, Source::Field(_))
    }
}

impl ItemSort {
    /// Names are equal if their keys are.
    pub fn key<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.is_loose { without_leading_zeros(name).to_lowercase().into() } else { name.into() }
    }
}

impl Section {
    pub fn written(&self) -> String {
        match self.level {
            Some(level) => format!("{} {}", "#".repeat(level), self.words),
            None => self.words.clone(),
        }
    }
}

pub(super) fn without_leading_zeros(name: &str) -> String {
    let mut kept = String::with_capacity(name.len());
    for (at, c) in name.char_indices() {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_leading =
            c == '0' && !kept.ends_with(is_digit) && name[at + 1..].starts_with(is_digit);
        if !is_leading {
            kept.push(c);
        }
    }
    kept
}
