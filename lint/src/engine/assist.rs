//! What an editor can ask about a place in a file, in terms of spans. Each format answers from
//! its index; nothing here knows the protocol.

use super::{
    Action, AnyRule, Completion, Document, Hint, Hover, Mention, Outline, Project, Rename, Search,
};
use crate::span::Span;

/// One format's answers. The file may be half typed, or one that the format does not lint.
pub trait Assist {
    /// Where the format's files define or refer to a symbol, be it another format's.
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>>;

    /// Adds to a rename what rewriting its mentions leaves undone, such as moving a file, or
    /// refuses with a sentence for the user. Every format is asked, whoever owns the symbol.
    fn rename(&self, _rename: &mut Rename<'_>) -> Result<(), String> {
        Ok(())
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

    /// Such actions for the finding of `rule` at a span. One that leaves something to fill in
    /// must not clear the finding.
    fn remedies(&self, _file: &Document, _rule: &AnyRule, _finding: Span) -> Vec<Action> {
        Vec::new()
    }

    fn hints(&self, _file: &Document) -> Vec<Hint> {
        Vec::new()
    }

    /// The parts of one file, for document symbols and folding.
    fn outline(&self, _file: &Document) -> Vec<Outline> {
        Vec::new()
    }
}

/// The index of a format that relates no files, and so has no answers.
impl Assist for &Project<'_> {
    fn mentions(&self, _search: Search<'_>) -> Vec<Mention<'_>> {
        Vec::new()
    }
}
