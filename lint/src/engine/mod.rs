//! What every format is built on. Nothing here names one.

mod absence;
mod answers;
mod assist;
mod coverage;
mod derived;
mod document;
mod finding;
mod format;
mod kept;
mod mention;
mod moves;
mod names;
mod paths;
pub(crate) mod placeholder;
mod project;
mod reads;
mod rule;
mod skeleton;
mod store;
mod words;

pub use answers::{Action, Change, Completion, CompletionKind, Hint, Hover, Icon, Outline};
pub use assist::Assist;
pub(crate) use coverage::Coverage;
pub(crate) use document::Input;
pub use document::{Document, Model, Spec};
pub use finding::{Finding, Fix, Report, Safety, Severity};
pub(crate) use format::{AnyFormat, Check, FileCheck, Format, FormatId, Reports};
pub use mention::{Mention, MentionRole, Rename, Search, Symbol, SymbolKind};
pub use moves::Moves;
pub(crate) use moves::located;
pub use names::Names;
pub(crate) use paths::Respeller;
pub use project::Project;
pub(crate) use reads::Reads;
pub use rule::{AnyRule, DeclaredRule, Fixes, Rule};
pub(crate) use skeleton::NewFile;
pub use skeleton::Skeleton;
pub(crate) use store::{Parsed, Store, Touched};
pub(crate) use words::TextFile;

/// What most rule files need.
pub(crate) mod prelude {
    pub(crate) use itertools::Itertools;
    pub(crate) use rustc_hash::{FxHashMap, FxHashSet};

    pub(crate) use super::{Document, Fix, Fixes, Report, Rule, Safety, Severity};
    pub(crate) use crate::files::path;
    pub(crate) use crate::near;
    pub(crate) use crate::prose::{self, code, did_you_mean};
    pub(crate) use crate::span::Span;
    pub(crate) use crate::syntax::Node;
    pub(crate) use crate::syntax::edit::{self, Edit};
}

/// What most files that answer an editor need.
pub(crate) mod ide_prelude {
    pub(crate) use super::prelude::*;
    pub(crate) use super::{
        Action, AnyRule, Assist, Change, Completion, CompletionKind, Hint, Hover, Icon, Mention,
        MentionRole, NewFile, Outline, Rename, Search, Skeleton, Spec, Symbol, SymbolKind,
    };
    pub(crate) use crate::syntax::Excerpt;
    pub(crate) use crate::syntax::cursor::{Cursor, Slot};
}
