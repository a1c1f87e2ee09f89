//! Whether a file is what its path suggests, or only documentation.

use super::fences::{self, Fences};
use super::layout::folders;
use super::{CLAUDE_CODE, Header, Origin, Role, SpecKind, Stray, is_about_folder};
use crate::engine::Input;
use crate::files::path;
use crate::near;
use crate::text::holds;

/// Folders whose files have frontmatter like an agent's, and are something else.
const NOT_OF_AGENTS: [&str; 6] = ["commands", "command", "skills", "prompts", "rules", "workflows"];

pub(super) struct Recognised {
    pub origin: Origin,
    pub needs_neighbours: bool,
}

/// A quick test that spares most pages of a project a parse.
pub(super) fn may_be_agent(text: &str) -> bool {
    let block = match fences::find(text) {
        Fences::None => return false,
        Fences::Closed(block) => &text[block.inner],
        Fences::Misplaced(it) => &text[it.block.inner],
        Fences::Unclosed(_) => text,
    };
    holds(block, "name") || holds(block, "tools") || holds(block, "model")
}

/// `None` for documentation.
pub(super) fn recognise(input: &Input<'_>, role: &Role, header: &Header) -> Option<Recognised> {
    let has = |key: &str| header.raw_entries(input.text).iter().any(|(name, _)| *name == key);
    let is_spec = match (role.kind, role.origin) {
        (_, Origin::Library) => return in_library(input.path, &header.raw_entries(input.text)),
        (_, Origin::Undiscovered(Stray::InsideSkill)) => header.block.is_none(),
        (
            SpecKind::Agent | SpecKind::Command | SpecKind::Rule,
            Origin::Undiscovered(Stray::WrongSuffix | Stray::TooDeep),
        ) => role.owner?.stray_keys.iter().any(|key| has(key)) && !is_about_folder(input.path),
        (_, Origin::Undiscovered(Stray::Loose | Stray::MisnamedFolder)) => {
            has("description") && !is_about_folder(input.path)
        }
        _ if input.is_unreadable => true,
        (SpecKind::Agent, Origin::Project) => {
            let is_direct = !input.path[role.base_length..].contains('/');
            let is_identifying = |(key, _): &(&str, &str)| {
                ["name", "description"].iter().any(|known| near::same_but_for_case(key, known))
            };
            header.block.is_some()
                && (is_direct && !is_about_folder(input.path)
                    || header.raw_entries(input.text).iter().any(is_identifying))
        }
        (_, Origin::Hosted) => {
            let owner = role.owner?;
            let is_note =
                is_about_folder(input.path) && path::is_markdown(input.path) && !owner.takes_notes;
            header.block.is_some() || input.path.ends_with(&owner.suffix) && !is_note
        }
        _ => true,
    };
    is_spec.then_some(Recognised { origin: role.origin, needs_neighbours: false })
}

/// A file that lies in no runtime's place is known by its entries.
fn in_library(file: &str, entries: &[(&str, &str)]) -> Option<Recognised> {
    let has = |key: &str| entries.iter().any(|(name, _)| *name == key);
    let is_whole = has("name") && has("description");
    let may_be_claude = !is_something_else(file, entries);
    let (origin, needs_neighbours) =
        if is_whole && may_be_claude && names_claude_code(file, entries) {
            (Origin::Library, false)
        } else if is_whole && has("model_tier") {
            (Origin::Tiered, false)
        } else if may_be_claude && !is_about_folder(file) && (has("name") || has("description")) {
            (Origin::Library, true)
        } else {
            return None;
        };
    Some(Recognised { origin, needs_neighbours })
}

/// An agent of OpenCode or, outside a folder of agents, a command or the like.
fn is_something_else(file: &str, entries: &[(&str, &str)]) -> bool {
    if entries.iter().any(|it| matches!(it, ("mode", "subagent" | "primary" | "all"))) {
        return true;
    }
    let is_of_commands = |key: &str| matches!(key, "allowed-tools" | "argument-hint");
    !is_in_agents_folder(file)
        && (folders(file).any(|it| NOT_OF_AGENTS.contains(&it))
            || entries.iter().any(|(key, _)| is_of_commands(key)))
}

pub(super) fn is_in_agents_folder(file: &str) -> bool {
    folders(file).any(|it| it == "agents")
}

fn names_claude_code(file: &str, entries: &[(&str, &str)]) -> bool {
    entries.iter().any(|(key, value)| match *key {
        // On any other page, a display name more likely says which model the page is about.
        "model" if !is_in_agents_folder(file) && value.contains(' ') => false,
        "model" => CLAUDE_CODE.family_in(value).is_some(),
        "tools" => value
            .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '/')
            .any(|word| CLAUDE_CODE.known_tools().any(|tool| tool == word)),
        _ => false,
    })
}
