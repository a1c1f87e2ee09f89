//! The paths that tasks read and write: what they cover, when two overlap, and when a text names one.

mod affixes;
mod glob;
mod mention;
mod need;
mod pattern;
mod set;
#[cfg(test)]
mod tests;

pub use glob::Glob;
pub use mention::{NamedPaths, ProsePath, Voice, mentions, needs_no_quotes, occurrences, word_at};
pub use need::is_dispensable;
pub use pattern::{Change, PathPattern, has_variable, is_personal, variables};
pub use set::PathSet;
