//! What renaming an agent, skill or command needs besides rewriting its mentions.

use crate::engine::Rename;
use crate::files::path;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{
    Origin, SpecKind, agent_name_objection, is_plain_name, portable_name_objection,
};
use crate::prose::code;

pub(super) fn rename(agents: &Agents<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    let Rename { symbol, asked_in, old, new, .. } = *rename;
    // Of the paths to one file, that of the cursor counts, and then one that Claude Code reads.
    let items = agents.items.iter().filter(|it| it.symbol() == *symbol);
    let nearest = items.min_by_key(|it| (*it.file.path != *asked_in, it.scope().is_none()));
    let Some(&target) = nearest else { return Ok(()) };
    check_name(agents, target, rename)?;
    if target.is_silenced() {
        return Err(format!("Mend the frontmatter of {} first.", code(&target.file.path)));
    }
    let is_declared = target.name_word().is_some_and(|name| name.text == old);
    if target.name() == old && (target.kind != SpecKind::Agent || !is_declared) {
        rename.change.moves.extend(moved(target, new).map(|(from, to)| (from.into(), to.into())));
    }
    if matches!(target.kind, SpecKind::Skill | SpecKind::Command) {
        rename.warn(format!("Prose that says {} is not changed.", code(format!("/{old}"))));
    }
    Ok(())
}

fn check_name<'p>(agents: &Agents<'p>, target: Item<'p>, rename: &Rename) -> Result<(), String> {
    let Rename { old, new, .. } = *rename;
    if !is_plain_name(new) {
        return Err(
            "Use letters, digits, `-`, `_` and `.`, starting with a letter or digit.".to_owned()
        );
    }
    let objection = match (target.kind, target.origin) {
        _ if target.fields().is_some_and(|it| !it.takes_name(new)) => {
            Some("has characters other than lower-case letters, digits, `-` and `_`")
        }
        (SpecKind::Agent, _) => agent_name_objection(new).map(|(cause, _)| cause),
        (_, Origin::Portable) => portable_name_objection(new),
        _ => None,
    };
    if let Some(cause) = objection {
        return Err(format!("The name {} {cause}.", code(new)));
    }
    let identity = target.identity();
    let identity = format!("{}{new}", identity.strip_suffix(old).unwrap_or_default());
    let other = if target.kind == SpecKind::Agent {
        agents.agent(target, &identity)
    } else {
        agents.skill(target, &identity)
    };
    match other.filter(|other| other.file.real != target.file.real) {
        Some(other) => Err(format!("{} has that name already.", code(&other.file.path))),
        None => Ok(()),
    }
}

/// The folder or file that gives `target` its name, and what it would be called.
fn moved<'p>(target: Item<'p>, new: &str) -> Option<(&'p str, String)> {
    let file = &target.file.path;
    match (target.kind, path::parent(file)) {
        (SpecKind::Skill, "") => None,
        (SpecKind::Skill, folder) => Some((folder, path::join(path::parent(folder), new))),
        (_, folder) => {
            let suffix = &path::name(file)[target.file_name().len()..];
            Some((file, path::join(folder, &format!("{new}{suffix}"))))
        }
    }
}
