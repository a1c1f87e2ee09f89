//! The analysis's answers in the protocol's terms. A file can belong to several formats, so
//! each feature merges what they say.

pub mod actions;
pub mod completion;
pub mod diagnostics;
mod edits;
pub mod fallbacks;
mod fix_all;
pub mod hints;
pub mod hover;
mod moves;
pub mod navigation;
pub mod rename;
pub mod symbols;
mod view;

pub use view::{File, View};
