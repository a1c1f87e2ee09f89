//! What an editor can ask about a place in a file, in terms of spans. Each format answers from
//! its index; nothing here knows the protocol.

mod adapters;
mod agents;
#[cfg(test)]
mod editor;
mod gates;
mod personas;
mod playbooks;
mod tiers;
mod types;
mod yaml_cursor;

pub(crate) use types::Action;
pub use types::{Change, Completion, CompletionKind, Hint, Hover, Outline, Symbol, SymbolKind};

use crate::index::Index;
use crate::model::{Document, Format};
use crate::span::Span;
use crate::workspace::Workspace;

/// One format's answers. The file may be half typed, or one that the format does not lint.
pub trait Assist {
    /// The name at `offset`. Definition, references and rename all come from this.
    fn symbol_at(&self, _file: &Document, _offset: usize) -> Option<Symbol> {
        None
    }

    /// The edits that rename `symbol`, or why it cannot be done, as a sentence for the user.
    fn rename(&self, symbol: &Symbol, _new_name: &str) -> Result<Change, String> {
        Err(symbol.cannot_be_renamed())
    }

    fn hover(&self, _file: &Document, _offset: usize) -> Option<Hover> {
        None
    }

    fn complete(&self, _file: &Document, _offset: usize) -> Vec<Completion> {
        Vec::new()
    }

    /// Actions for `selection` that `--fix` never applies.
    fn actions(&self, _file: &Document, _selection: Span) -> Vec<Action> {
        Vec::new()
    }

    fn hints(&self, _file: &Document) -> Vec<Hint> {
        Vec::new()
    }

    /// The parts of one file, for document symbols and folding.
    fn outline(&self, _file: &Document) -> Vec<Outline> {
        Vec::new()
    }

    /// Everything that the project declares by name, for workspace symbols. Only `name`, `kind`
    /// and `at` need be filled in.
    fn declarations(&self) -> Vec<Symbol> {
        Vec::new()
    }
}

impl Index<'_> {
    fn assist(&self) -> &dyn Assist {
        match self {
            Self::Playbooks(index) => index,
            Self::Agents(index) => index,
            Self::Tiers(index) => index,
            Self::Personas(index) => index,
            Self::Adapters(index) => index,
            Self::Gates(index) => index,
        }
    }
}

impl Workspace {
    /// Puts `question` to each format that the file at `path` belongs to.
    pub fn ask<T>(&self, path: &str, question: impl Fn(&dyn Assist, &Document) -> T) -> Vec<T> {
        let Some(file) = self.document(path) else { return Vec::new() };
        let project = self.project();
        let formats = Format::ALL.iter().filter(|format| Index::concerns(**format, file));
        formats.map(|format| question(Index::build(*format, &project).assist(), file)).collect()
    }

    /// Puts `question` to every format.
    pub fn ask_all<T>(&self, question: impl Fn(&dyn Assist) -> T) -> Vec<T> {
        let project = self.project();
        Format::ALL
            .iter()
            .map(|format| question(Index::build(*format, &project).assist()))
            .collect()
    }
}
