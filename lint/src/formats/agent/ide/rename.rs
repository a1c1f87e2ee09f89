//! Renaming an agent, skill or command along with what refers to it.

use itertools::Itertools;

use super::mentions::Mention;
use super::tasks;
use crate::engine::Change;
use crate::files::{FilePath, path};
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{
    Host, SpecKind, agent_name_objection, is_plain_name, portable_name_objection,
};
use crate::prose::code;
use crate::span::Span;
use crate::syntax::edit::Edit;

/// A skill can have two names, its folder's and its `name`. Only the one asked about changes.
pub(super) fn rename<'p>(
    agents: &Agents<'p>,
    mention: &Mention<'p>,
    new: &str,
) -> Result<Change, String> {
    let (target, old) = (mention.target, mention.word.text);
    if new == old {
        return Ok(Change::default());
    }
    check_name(agents, target, old, new)?;
    if target.is_silenced() {
        return Err(format!("Mend the frontmatter of {} first.", code(&target.file.path)));
    }
    let declared = target.name_word().filter(|name| name.text == old);
    let references =
        agents.mentions_of(target).filter(|it| it.word.text == old).map(|it| (it.from, it.word));
    let mut change = Change::default();
    let words = declared.map(|word| (target, word)).into_iter().chain(references);
    for (from, word) in words.unique_by(|(from, word)| (&from.file.real, word.span)) {
        let edit = word.replace(from.file.text(), new).ok_or_else(|| {
            format!(
                "{} has the name behind a YAML alias or escape; write it out first.",
                code(&from.file.path)
            )
        })?;
        change.edits.push((from.file.path.clone(), edit));
    }
    let is_named_by_path =
        target.name() == old && (target.kind != SpecKind::Agent || declared.is_none());
    if let Some((from, to)) = moved(target, new).filter(|_| is_named_by_path) {
        if agents.project.tree().exists(&to) {
            return Err(format!("{} exists already.", code(to)));
        }
        change.edits.extend(relinked(agents, from, path::name(&to)));
        change.edits.extend(tasks::renamed(agents, target, new));
        change.moves.push((from.into(), to.into()));
    }
    change.warning = (target.kind != SpecKind::Agent)
        .then(|| format!("Prose that says {} is not changed.", code(format!("/{old}"))));
    Ok(change)
}

fn check_name<'p>(
    agents: &Agents<'p>,
    target: Item<'p>,
    old: &str,
    new: &str,
) -> Result<(), String> {
    if !is_plain_name(new) {
        return Err(
            "Use letters, digits, `-`, `_` and `.`, starting with a letter or digit.".to_owned()
        );
    }
    let objection = match (target.kind, target.host) {
        (SpecKind::Agent, _) => agent_name_objection(new).map(|(cause, _)| cause),
        (_, Host::Portable) => portable_name_objection(new),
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
        (_, folder) => Some((file, path::join(folder, &format!("{new}.md")))),
    }
}

/// The edits to the links that pass through `moved` by name.
fn relinked(agents: &Agents<'_>, moved: &str, new_name: &str) -> Vec<(FilePath, Edit)> {
    let mut edits = Vec::new();
    for &item in agents.items.iter().unique_by(|it| &it.file.real) {
        for link in item
            .links
            .iter()
            .filter(|link| link.is_literal && link.target.contains(path::name(moved)))
        {
            let Some(target) =
                agents.link_target(item, &link.target).filter(|it| path::is_within(it, moved))
            else {
                continue;
            };
            let from_name = &target[moved.len() - path::name(moved).len()..];
            if let Some(before) =
                link.target.strip_suffix(from_name).filter(|it| it.is_empty() || it.ends_with('/'))
            {
                let span =
                    Span::new(0, path::name(moved).len()).shifted(link.span.start + before.len());
                edits.push((item.file.path.clone(), Edit::replace(span, new_name)));
            }
        }
    }
    edits
}
