//! Shards workflows: gates that the hook would not enforce, and instructions that lead nowhere.

mod broken_reference;
mod consult_without_task;
mod duplicate_id;
mod duplicate_menu_key;
mod invalid_attribute;
mod malformed_marker;
mod missing_id;
mod phase_without_gate;
mod unclosed_auto_verify;
mod unclosed_gate;
mod unknown_agent;
mod unreferenced_file;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&broken_reference::RULE, broken_reference::check),
    Check::Index(&consult_without_task::RULE, consult_without_task::check),
    Check::Index(&duplicate_id::RULE, duplicate_id::check),
    Check::Index(&duplicate_menu_key::RULE, duplicate_menu_key::check),
    Check::Index(&invalid_attribute::RULE, invalid_attribute::check),
    Check::Index(&malformed_marker::RULE, malformed_marker::check),
    Check::Index(&missing_id::RULE, missing_id::check),
    Check::Index(&phase_without_gate::RULE, phase_without_gate::check),
    Check::Index(&unclosed_auto_verify::RULE, unclosed_auto_verify::check),
    Check::Index(&unclosed_gate::RULE, unclosed_gate::check),
    Check::Index(&unknown_agent::RULE, unknown_agent::check),
    Check::Index(&unreferenced_file::RULE, unreferenced_file::check),
];

/// The prompt of a gate that a fix has to complete.
const PROMPT: &str = "Read the result back to the user, and wait for them to confirm it.";
