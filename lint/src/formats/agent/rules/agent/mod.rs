//! Agents that their host drops or runs differently than they say. Some of these rules check the
//! same fields in skills and commands.

pub(super) mod accidental_agent;
pub(super) mod deny_removes_tool;
pub(super) mod duplicate_name;
pub(super) mod foreign_key;
pub(super) mod ignored_in_plugin;
pub(super) mod ignored_key;
pub(crate) mod invalid_model;
pub(super) mod invalid_name;
pub(super) mod invalid_value;
pub(crate) mod missing_field;
pub(super) mod misspelled_key;
pub(super) mod no_usable_tools;
pub(super) mod powers;
pub(super) mod shadowed_permission;
pub(super) mod unavailable_tool;
pub(super) mod unknown_agent;
pub(super) mod unknown_skill;
pub(super) mod unknown_tool;
pub(super) mod unknown_value;

use crate::engine::Document;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{AgentFile, Fields, Origin, SpecKind};

/// The file as an agent whose fields Claude Code reads.
fn agent_in(file: &Document) -> Option<Item<'_>> {
    file.spec::<AgentFile>().filter(|it| it.kind == SpecKind::Agent && it.is_read_by_claude_code())
}

/// The fields of a file that a host other than Claude Code loads from where it lies.
fn in_host_folder(file: &Document) -> Option<Fields<'_>> {
    file.spec::<AgentFile>().filter(|it| it.origin == Origin::Hosted)?.fields()
}
