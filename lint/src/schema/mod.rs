//! JSON Schemas, those in `schemas/` and those that a project brings: their keys, the ways in
//! which a file breaks them, and what they offer an editor. No other module names the validator.

mod assist;
mod key;
mod load;
mod misspelling;
#[cfg(test)]
mod tests;
mod violation;

use std::sync::OnceLock;

use jsonschema::Validator;
use serde_json::Value as Json;

pub use key::Key;
pub use misspelling::{Threshold, meant_key};
pub use violation::{Violation, ViolationKind};

/// Of `spec-lint.toml`, and so of the tables of a pack.
pub static CONFIG: Schema = Schema::embedded(include_str!("../../../schemas/spec-lint.json"));

/// An embedded one is parsed, and compiled, on first use, so a run pays only for what it meets.
pub struct Schema {
    text: &'static str,
    root: OnceLock<Key>,
    validator: OnceLock<Validator>,
}

impl Schema {
    pub const fn embedded(text: &'static str) -> Self {
        Self { text, root: OnceLock::new(), validator: OnceLock::new() }
    }

    /// The whole document, as a key without a name.
    pub fn root(&self) -> &Key {
        self.root.get_or_init(|| Key::root(&self.json()))
    }

    fn validator(&self) -> &Validator {
        let compile = || jsonschema::draft7::new(&self.json()).expect("schemas are valid draft 7");
        self.validator.get_or_init(compile)
    }

    fn json(&self) -> Json {
        serde_json::from_str(self.text).expect("schemas are JSON")
    }
}
