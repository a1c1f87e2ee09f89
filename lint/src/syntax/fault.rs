//! Why a file, or a part of it, could not be read as its author meant.

use std::borrow::Cow;

use crate::limits;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    InvalidYaml,
    InvalidJson,
    InvalidToml,
    /// In TOML or JSON whose runtime refuses one.
    ByteOrderMark,
    UnclosedFrontmatter,
    DuplicateKey {
        first: Span,
        /// Where the first entry's value ends, and this one's.
        ends: [usize; 2],
    },
    Unreadable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    /// For a duplicate key, the key.
    pub cause: String,
    /// What the file's runtime does about it.
    pub consequence: Option<Cow<'static, str>>,
}

impl Fault {
    pub fn new(kind: FaultKind, span: Span, cause: impl Into<String>) -> Self {
        Self { kind, span, cause: cause.into(), consequence: None }
    }

    pub fn with_consequence(self, consequence: impl Into<Cow<'static, str>>) -> Self {
        Self { consequence: Some(consequence.into()), ..self }
    }

    pub(super) fn too_deep(span: Span) -> Self {
        let cause = format!("it nests deeper than the limit of {} levels", limits::NESTING);
        Self::new(FaultKind::Unreadable, span, cause)
    }

    pub(super) fn too_many_nodes(span: Span) -> Self {
        let cause =
            format!("with aliases expanded it is past the limit of {} nodes", limits::NODES);
        Self::new(FaultKind::Unreadable, span, cause)
    }

    pub(super) fn too_much_text(span: Span) -> Self {
        let cause = format!(
            "with aliases expanded it is past the limit of {} MiB",
            limits::FILE_BYTES >> 20
        );
        Self::new(FaultKind::Unreadable, span, cause)
    }

    /// Whether parsing stopped here.
    pub fn is_fatal(&self) -> bool {
        !matches!(self.kind, FaultKind::DuplicateKey { .. })
    }

    /// The cause, then the consequence.
    pub fn explanation(&self) -> String {
        match &self.consequence {
            Some(consequence) => format!("{}; {consequence}", self.cause),
            None => self.cause.clone(),
        }
    }
}
