//! Skills and commands that are not found, not portable, or point at nothing.

pub(super) mod agent_not_applied;
pub(super) mod broken_link;
pub(super) mod duplicate_name;
pub(super) mod invalid_description;
pub(super) mod invalid_name;
pub(super) mod not_discovered;
