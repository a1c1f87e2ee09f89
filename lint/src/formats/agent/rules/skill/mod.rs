//! Skills and commands that are not found, not portable, or point at nothing.

pub(super) mod accidental_argument;
pub(super) mod accidental_command;
pub(super) mod agent_not_applied;
pub(super) mod argument_index;
pub(super) mod broken_link;
pub(super) mod duplicate_name;
pub(crate) mod invalid_description;
pub(super) mod invalid_name;
pub(super) mod missing_file;
pub(super) mod not_discovered;
pub(super) mod unapproved_command;
pub(super) mod unreachable;

use crate::engine::Severity;
use crate::formats::agent::hosts::Effect;
use crate::formats::agent::index::Item;

/// The severity and the outcome, if the host whose folder holds `skill` drops it for want of `key`.
fn dropped_without(skill: Item<'_>, key: &str) -> Option<(Severity, String)> {
    let fields = skill.fields()?;
    let missing = fields
        .missing()
        .into_iter()
        .find(|it| it.key.name == key && it.cost.effect == Effect::Drops)?;
    Some((missing.cost.severity(), fields.owner.outcome(&missing.cost)))
}
