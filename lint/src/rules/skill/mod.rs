//! Skills and commands that are not found, not portable, or point at nothing.

rules! {
    agent_not_applied,
    broken_link,
    duplicate_name,
    invalid_description,
    invalid_name,
    not_discovered,
}
