//! Shards workflows: gates that the hook would not enforce, and instructions that lead nowhere.

rules! {
    broken_reference,
    consult_without_task,
    duplicate_id,
    duplicate_menu_key,
    invalid_attribute,
    malformed_marker,
    missing_id,
    phase_without_gate,
    unclosed_auto_verify,
    unclosed_gate,
    unknown_agent,
    unreferenced_file,
}

/// The prompt of a gate that a fix has to complete.
const PROMPT: &str = "Read the result back to the user, and wait for them to confirm it.";
