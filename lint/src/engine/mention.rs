//! The places where a project's names are written. Definition, references, workspace symbols and
//! rename are all made of these.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Change, Icon};
use crate::files::{FilePath, Place, Tree};
use crate::prose::code;
use crate::span::Span;
use crate::syntax::Excerpt;
use crate::syntax::edit::Edit;

/// A noun that tells one sort of name from another. Each format brings its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolKind(pub Cow<'static, str>);

impl SymbolKind {
    pub const FILE: Self = Self::new("file");

    pub const fn new(noun: &'static str) -> Self {
        Self(Cow::Borrowed(noun))
    }

    pub fn symbol(&self, owner: &str, name: &str) -> Symbol {
        Symbol { kind: self.clone(), owner: owner.into(), name: name.to_owned() }
    }
}

/// Formats that make equal symbols speak of the same thing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// The real path of the file that defines it, or the folder in which its name is known.
    /// Such a file stands for the definition if no mention does.
    pub owner: FilePath,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionRole {
    Definition,
    Reference,
    /// The definition says its name again. That is renamed, but not listed.
    Repeat,
}

#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub symbol: Symbol,
    pub role: MentionRole,
    pub at: Place,
    /// Of a symbol's names, the one that is meant here. A rename changes only one.
    pub name: String,
    /// Where a cursor is on it. `None` if the name is not written out, as a folder's is not.
    pub reach: Option<Span>,
    /// Where going to the definition leads from here, if not to all that define the symbol.
    pub target: Option<Place>,
    /// How a search of the workspace lists it.
    pub listed: Option<(Icon, String)>,
    /// Set by the format that owns the symbol. One such mention is enough.
    pub can_rename: bool,
    /// What is written here of a new name. `None` leaves that to [`super::Assist::rename`].
    pub spelling: Option<fn(&str) -> &str>,
    /// In YAML or JSON, where a new name may need quotes or escapes.
    pub excerpt: Option<Excerpt<'a>>,
}

impl<'a> Mention<'a> {
    /// A reference in plain text.
    pub fn new(symbol: Symbol, at: Place) -> Self {
        Self {
            name: symbol.name.clone(),
            role: MentionRole::Reference,
            reach: Some(at.span),
            target: None,
            listed: None,
            can_rename: false,
            spelling: Some(|new| new),
            excerpt: None,
            symbol,
            at,
        }
    }

    /// A reference in the YAML or JSON of the file at `path`.
    pub fn in_scalar(symbol: Symbol, path: &str, excerpt: Excerpt<'a>) -> Self {
        let at = Place { path: path.into(), span: excerpt.span };
        Self { excerpt: Some(excerpt), ..Self::new(symbol, at) }
    }

    /// A path that leads to `file`. It follows when a rename moves that file or a folder above.
    pub fn of_file(tree: &Tree, file: &str, at: Place) -> Self {
        let symbol = SymbolKind::FILE.symbol(tree.real(file), "");
        Self { name: file.to_owned(), spelling: None, ..Self::new(symbol, at) }
    }

    /// Stands at `at` for a name that is written nowhere.
    pub fn unwritten(symbol: Symbol, at: Place) -> Self {
        Self { reach: None, spelling: None, ..Self::new(symbol, at) }
    }

    pub fn defining(self) -> Self {
        Self { role: MentionRole::Definition, ..self }
    }

    /// A definition that a search of the workspace finds.
    pub fn listed_as(self, icon: Icon, label: &str) -> Self {
        Self { listed: Some((icon, label.to_owned())), ..self.defining() }
    }

    /// Those of `all` that a cursor means: a placeholder, say, and not the path around it.
    pub fn innermost(all: impl Iterator<Item = Self>, path: &str, offset: usize) -> Vec<Self> {
        all.filter(|it| it.touches(path, offset)).min_set_by_key(|it| it.reach.map(Span::len))
    }

    pub fn touches(&self, path: &str, offset: usize) -> bool {
        *self.at.path == *path && self.reach.is_some_and(|it| it.touches(offset))
    }
}

/// The mentions that are wanted. It only saves work: a format may give more.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    At(&'a str, usize),
    Of(&'a Symbol),
    /// The paths in these files.
    Files(&'a BTreeSet<FilePath>),
    Listed,
}

impl Search<'_> {
    pub fn covers(self, path: &str) -> bool {
        match self {
            Self::At(wanted, _) => wanted == path,
            Self::Files(wanted) => wanted.contains(path),
            Self::Of(_) | Self::Listed => true,
        }
    }

    /// Whether a symbol of this name may be the one that is wanted.
    pub fn admits(self, name: &str) -> bool {
        !matches!(self, Self::Of(symbol) if symbol.name != name)
    }

    /// Whether references to this kind of symbol are wanted.
    pub fn wants(self, kind: &SymbolKind) -> bool {
        match self {
            Self::At(..) => true,
            Self::Of(symbol) => symbol.kind == *kind,
            Self::Files(_) => *kind == SymbolKind::FILE,
            Self::Listed => false,
        }
    }
}

/// A rename under way, to which each format adds.
pub struct Rename<'a> {
    pub symbol: &'a Symbol,
    /// The file in which it was asked for.
    pub asked_in: &'a str,
    pub old: &'a str,
    pub new: &'a str,
    pub change: Change,
    /// Prose says such a name too, so the user is told where the old one is left.
    pub is_said_in_prose: bool,
}

impl Rename<'_> {
    pub fn edit(&mut self, path: &str, edit: Edit) {
        self.change.edits.push((path.into(), edit));
    }

    /// A name that ends in the one to be changed, such as `plugin:old`, as it is and as it will be.
    pub fn respelled(&self, name: &str) -> (String, String) {
        let prefix =
            name.strip_suffix(self.old).filter(|it| it.is_empty() || it.ends_with([':', '/']));
        let prefix = prefix.or_else(|| Some(&name[..=name.rfind(':')?])).unwrap_or_default();
        (format!("{prefix}{}", self.old), format!("{prefix}{}", self.new))
    }

    /// The refusal for a `pattern` in `file` that matches only one of the two names.
    pub fn changed_match(&self, pattern: &str, file: &str) -> String {
        let [pattern, file, old, new] = [pattern, file, self.old, self.new].map(code);
        format!("{pattern} in {file} matches only one of {old} and {new}: change it first.")
    }

    pub fn warn(&mut self, sentence: String) {
        self.change.warnings.push(sentence);
    }
}
