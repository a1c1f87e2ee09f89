//! Agents that Claude Code drops or runs differently than they say. Some of these rules check the
//! same fields in skills and commands.

use crate::index::agents::Item;
use crate::model::Document;
use crate::model::agent::{Definition, Kind};

pub(super) mod powers;

rules! {
    accidental_agent,
    deny_removes_tool,
    duplicate_name,
    ignored_in_plugin,
    ignored_session_state,
    invalid_hooks,
    invalid_model,
    invalid_name,
    invalid_value,
    missing_field,
    misspelled_key,
    no_usable_tools,
    tmp_marker,
    unknown_skill,
    unknown_tool,
    unknown_value,
}

/// The file as an agent whose fields Claude Code reads.
fn agent_in(file: &Document) -> Option<Item<'_>> {
    file.spec::<Definition>().filter(|it| it.kind == Kind::Agent && it.is_read_by_claude_code())
}
