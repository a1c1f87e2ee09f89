//! Text to trees that know their spans. Nothing here knows a format or a rule.

pub mod cursor;
pub mod edit;
mod fault;
mod flat_yaml;
pub mod frontmatter;
pub mod json;
pub(crate) mod markdown;
mod node;
pub(crate) mod paths;
mod scalar;
pub mod shell;
pub(crate) mod suppression;
mod text;
pub mod toml;
pub mod yaml;

pub(crate) use fault::Fault;
pub use fault::FaultKind;
pub(crate) use node::{Entry, ScalarKind};
pub use node::{Node, Style, Value};
pub use text::{Excerpt, Text};
