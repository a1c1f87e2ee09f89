//! Which keys of an agent, skill or command a fix may bring into effect without being read.

use crate::formats::agent::model::{Origin, SpecKind};

/// These describe, tune or restrict. Any other may grant a tool or a permission, start a hook or
/// a server, or change where the work runs; so may one that is not known yet.
const POWERLESS: [&str; 18] = [
    "argument-hint",
    "autoCompactWindow",
    "color",
    "compatibility",
    "disable-model-invocation",
    "disallowed-tools",
    "disallowedTools",
    "effort",
    "license",
    "maxTurns",
    "metadata",
    "model",
    "model_tier",
    "paths",
    "tier",
    "tools",
    "user-invocable",
    "when_to_use",
];

/// Whether the file may do no more with `key` than it may without.
pub(crate) fn grants_nothing(kind: SpecKind, origin: Origin, key: &str) -> bool {
    match key {
        "description" => loads_without_fields(kind, origin),
        // An agent's name decides which other agent it hides.
        "name" => loads_without_fields(kind, origin) && kind != SpecKind::Agent,
        _ => POWERLESS.contains(&key),
    }
}

/// Whether its host offers it even if no key can be read.
pub(crate) fn loads_without_fields(kind: SpecKind, origin: Origin) -> bool {
    origin == Origin::Plugin || (origin == Origin::Project && kind != SpecKind::Agent)
}
