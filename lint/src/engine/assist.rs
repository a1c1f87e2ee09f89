//! What an editor can ask about a place in a file, in terms of spans. Each format answers from
//! its index; nothing here knows the protocol.

use super::{Action, Change, Completion, Document, Hint, Hover, Outline, Symbol};
use crate::span::Span;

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
