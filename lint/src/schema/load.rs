//! Schemas that a project brings, which may be wrong or built to explode.

use jsonschema::{Draft, PatternOptions};
use serde_json::Value as Json;

use super::Schema;
use super::key::{Key, definition};
use crate::limits;
use crate::prose::{code, printable};

const MOST_BYTES: usize = 256 << 10;
const MOST_NODES: usize = 10_000;
const MOST_PATTERNS: usize = 200;
const LONGEST_PATTERN: usize = 1000;
const MOST_COMPILED_BYTES: usize = 1 << 20;

impl Schema {
    /// Reads `json` as draft 2020-12, or says what is wrong with it. Only compiling it shows that,
    /// so it is compiled at once.
    pub fn load(json: &Json) -> Result<Self, String> {
        if json.to_string().len() > MOST_BYTES {
            return Err(format!("it is past the limit of {} KiB", MOST_BYTES >> 10));
        }
        Expansion { root: json, open: Vec::new(), nodes: 0, bytes: 0, patterns: 0 }.add(json, 0)?;
        let options = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .should_validate_formats(false)
            .with_pattern_options(PatternOptions::regex().size_limit(MOST_COMPILED_BYTES));
        let validator = options.offline().build(json).map_err(|it| printable(&it.to_string()))?;
        let mut root = Key::root(json);
        root.escape_descriptions();
        Ok(Self { text: "", root: root.into(), validator: validator.into() })
    }
}

/// Measures a schema as if each `$ref` were written out.
struct Expansion<'j> {
    root: &'j Json,
    /// The references that are being followed.
    open: Vec<&'j str>,
    nodes: usize,
    bytes: usize,
    patterns: usize,
}

impl<'j> Expansion<'j> {
    fn add(&mut self, json: &'j Json, depth: usize) -> Result<(), String> {
        self.nodes += 1;
        self.bytes += json.as_str().map_or(0, str::len);
        for (amount, limit, unit) in [
            (depth, limits::NESTING, "levels"),
            (self.nodes, MOST_NODES, "nodes"),
            (self.bytes, limits::FILE_BYTES, "bytes"),
            (self.patterns, MOST_PATTERNS, "patterns"),
        ] {
            if amount > limit {
                return Err(format!("written out, it is past the limit of {limit} {unit}"));
            }
        }
        for (keyword, value) in json.as_object().into_iter().flatten() {
            self.bytes += keyword.len();
            match (keyword.as_str(), value) {
                ("$ref", Json::String(reference)) => self.follow(reference, depth)?,
                // These would let a reference lead somewhere else than we measure.
                ("$id" | "$schema", _) if depth == 0 => {}
                ("$id" | "$schema" | "$dynamicRef" | "$recursiveRef", Json::String(_)) => {
                    return Err(format!("{} is not supported there", code(keyword)));
                }
                ("pattern", Json::String(pattern)) => self.pattern(pattern)?,
                ("patternProperties", Json::Object(patterns)) => {
                    patterns.keys().try_for_each(|it| self.pattern(it))?
                }
                _ => {}
            }
            self.add(value, depth + 1)?;
        }
        json.as_array().into_iter().flatten().try_for_each(|item| self.add(item, depth + 1))
    }

    fn follow(&mut self, reference: &'j str, depth: usize) -> Result<(), String> {
        if self.open.contains(&reference) {
            return Err(format!("{} leads back to itself", code(reference)));
        }
        let target = definition(self.root, reference)
            .ok_or_else(|| format!("{} is not in this schema's `$defs`", code(reference)))?;
        self.open.push(reference);
        self.add(target, depth + 1)?;
        self.open.pop();
        Ok(())
    }

    fn pattern(&mut self, pattern: &str) -> Result<(), String> {
        self.patterns += 1;
        if pattern.chars().count() > LONGEST_PATTERN {
            return Err(format!("a pattern is past the limit of {LONGEST_PATTERN} characters"));
        }
        Ok(())
    }
}
