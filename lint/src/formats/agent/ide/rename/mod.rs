//! What renaming an agent, skill or command needs besides rewriting its mentions.

mod prose;
mod settings;

use crate::engine::Moves;
use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item, Lookup};
use crate::formats::agent::model::{
    CLAUDE_CODE, Origin, SpecKind, agent_name_objection, is_plain_name, portable_name_objection,
};
use prose::Respelling;

impl<'p> Agents<'p> {
    /// Rewrites the names that have a subfolder or a plugin in them, when a move changes that.
    pub(crate) fn follow_moves(&self, moves: &Moves<'_>, change: &mut Change) {
        follow(self, moves, change);
    }

    /// What `rename` is about, if it is an agent, a skill or a command.
    pub(crate) fn renamed(&self, rename: &Rename<'_>) -> Option<Item<'p>> {
        let Rename { symbol, asked_in, .. } = *rename;
        let items =
            self.items.iter().filter(|it| it.file.real == symbol.owner && it.symbol() == *symbol);
        // Of the paths to one file, that of the cursor counts, and then one that Claude Code reads.
        items.min_by_key(|it| (*it.file.path != *asked_in, it.scope().is_none())).copied()
    }
}

pub(super) fn rename(agents: &Agents<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    let Rename { old, new, .. } = *rename;
    let Some(target) = agents.renamed(rename) else { return Ok(()) };
    check_name(agents, target, rename)?;
    if target.is_silenced() {
        return Err(format!("Mend the frontmatter of {} first.", code(&target.file.path)));
    }
    let is_declared = target.name_word().is_some_and(|name| name.text == old);
    if target.name() == old && (target.kind != SpecKind::Agent || !is_declared) {
        rename.change.moves.extend(moved(target, new).map(|(from, to)| (from.into(), to.into())));
    }
    if target.kind == SpecKind::Rule {
        return Ok(());
    }
    // A link can put one file into several plugins.
    let items = agents.items.iter().filter(|it| it.file.real == target.file.real).collect_vec();
    let mut respellings = Vec::new();
    for &item in items {
        for name in [&*item.identity(), &item.local_name()].into_iter().dedup() {
            let (old, new) = rename.respelled(name);
            respellings.push(Respelling { item, old, new });
        }
        settings::follow(agents, item, rename)?;
    }
    prose::follow(agents, &respellings, &mut rename.change);
    rename.is_said_in_prose = true;
    Ok(())
}

fn follow(agents: &Agents<'_>, moves: &Moves<'_>, change: &mut Change) {
    let scopes = agents.items.iter().filter(|it| it.origin.is_claude_code());
    let scopes: FxHashMap<String, Option<&str>> =
        scopes.filter_map(|it| Some((moves.after(it.scope()?), it.model.plugin()))).collect();
    let (mut respellings, mut lost) = (Vec::new(), Vec::new());
    for &item in agents.items.iter().filter(|it| it.origin.is_claude_code()) {
        let (file, Some(scope)) = (&item.file.path, item.scope()) else { continue };
        let after = moves.after(file);
        let holder = |file| {
            if item.kind == SpecKind::Skill {
                path::parent(path::parent(file))
            } else {
                path::parent(file)
            }
        };
        if path::below(holder(file), scope) == path::below(holder(&after), &moves.after(scope)) {
            continue;
        }
        let place = path::ancestors(&after)
            .find_map(|it| Some((scopes.get(it)?, path::below(&after, it)?)));
        let collection = format!("{}s", item.kind.noun());
        let Some((plugin, inside)) =
            place.and_then(|(plugin, rest)| Some((plugin, path::below(rest, &collection)?)))
        else {
            lost.push(item.identity());
            continue;
        };
        let has_folders =
            item.kind == SpecKind::Command || item.kind == SpecKind::Agent && plugin.is_some();
        let folders = path::parent(inside).split('/').filter(|it| has_folders && !it.is_empty());
        let name = match item.kind {
            SpecKind::Skill => path::name(path::parent(inside)),
            SpecKind::Agent if item.name_word().is_some() => item.name(),
            _ => path::stem(inside),
        };
        let local = folders.chain([name]).join(":");
        let identity = plugin.iter().copied().chain([&*local]).join(":");
        let names = [(item.identity(), identity), (item.local_name().into_owned(), local)];
        let changed =
            names.into_iter().unique_by(|(old, _)| old.clone()).filter(|(old, new)| old != new);
        respellings.extend(changed.map(|(old, new)| Respelling { item, old, new }));
    }
    prose::follow(agents, &respellings, change);
    if !lost.is_empty() {
        let names = crate::prose::all_of(lost);
        change.warnings.push(format!("Claude Code may no longer find {names} there."));
    }
}

fn check_name<'p>(agents: &Agents<'p>, target: Item<'p>, rename: &Rename) -> Result<(), String> {
    let new = rename.new;
    if !is_plain_name(new) {
        return Err(
            "Use letters, digits, `-`, `_` and `.`, starting with a letter or digit.".to_owned()
        );
    }
    let (_, identity) = rename.respelled(&target.identity());
    let host = target.other_host().map_or(&*CLAUDE_CODE, |it| it.host);
    let objection = match (target.kind, target.origin) {
        _ if target.fields().is_some_and(|it| !it.takes_name(new)) => {
            Some("has characters other than lower-case letters, digits, `-` and `_`")
        }
        (SpecKind::Agent, _) if host.has_built_in_agent(&identity) => {
            Some("is that of a built-in agent")
        }
        (SpecKind::Agent, _) => agent_name_objection(new).map(|(cause, _)| cause),
        (_, Origin::Portable) => portable_name_objection(new),
        _ => host.reserved_skills.contains(&identity).then_some("is kept for a built-in skill"),
    };
    if let Some(cause) = objection {
        return Err(format!("The name {} {cause}.", code(new)));
    }
    let other = match target.kind {
        SpecKind::Agent => match agents.look_up_subagent(target, &identity) {
            Lookup::Found(other) => Some(other),
            _ => None,
        },
        SpecKind::Rule => None,
        SpecKind::Skill | SpecKind::Command => agents.skill(target, &identity),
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
