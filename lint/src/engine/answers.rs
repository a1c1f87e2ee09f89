//! The answers that editors get.

use crate::files::FilePath;
use crate::span::Span;
use crate::syntax::edit::Edit;

/// How an editor draws a name in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Icon {
    Function,
    Interface,
    Class,
    Module,
    Event,
    /// One of a fixed set of values.
    Choice,
    Variable,
    File,
    /// A part of a file.
    Section,
    Field,
}

/// Edits in any number of files, then moves of files or folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub edits: Vec<(FilePath, Edit)>,
    pub moves: Vec<(FilePath, FilePath)>,
    /// Side effects that the user should hear of, as sentences.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub title: String,
    pub change: Change,
}

impl Action {
    pub(crate) fn editing(title: impl Into<String>, file: &FilePath, edit: Edit) -> Self {
        let change = Change { edits: vec![(file.clone(), edit)], ..Change::default() };
        Self { title: title.into(), change }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// Text from a spec goes through `prose::markdown_text` or `prose::markdown_code`.
    pub markdown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Name(Icon),
    /// The text has `${1:tab stops}`. In every other kind it is literal.
    Snippet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub kind: CompletionKind,
    pub label: String,
    /// Within one line, and touching the cursor.
    pub replaces: Span,
    pub text: String,
    /// A few plain words.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// It is offered only when the user asks, and does not pop up by itself.
    pub is_on_request: bool,
}

impl Completion {
    /// A completion that writes its label.
    pub fn new(kind: CompletionKind, label: impl Into<String>, replaces: Span) -> Self {
        let label = label.into();
        Self {
            kind,
            text: label.clone(),
            label,
            replaces,
            detail: None,
            documentation: None,
            is_on_request: kind == CompletionKind::Snippet,
        }
    }

    pub(crate) fn name(icon: Icon, label: impl Into<String>, replaces: Span) -> Self {
        Self::new(CompletionKind::Name(icon), label, replaces)
    }

    pub(crate) fn snippet(label: &str, text: &str, replaces: Span) -> Self {
        Self::new(CompletionKind::Snippet, label, replaces).writing(text)
    }

    pub(crate) fn writing(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// An empty text counts as none, here and in `with_detail`.
    pub(crate) fn with_documentation(self, markdown: impl Into<String>) -> Self {
        Self { documentation: Some(markdown.into()).filter(|it| !it.is_empty()), ..self }
    }

    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()).filter(|it| !it.is_empty()), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub kind: Icon,
    pub name: String,
    pub detail: Option<String>,
    pub span: Span,
    /// Inside `span`.
    pub name_span: Span,
    pub children: Vec<Outline>,
}

impl Outline {
    /// A part with no detail and no children.
    pub(crate) fn new(kind: Icon, name: impl Into<String>, span: Span, name_span: Span) -> Self {
        Self { kind, name: name.into(), detail: None, span, name_span, children: Vec::new() }
    }

    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub(crate) fn holding(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }
}
