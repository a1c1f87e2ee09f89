//! The Converge tasks that load a skill. They find it by the name of its folder.

use crate::engine::rewrite;
use crate::files::{FilePath, Place, path};
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::SpecKind;
use crate::formats::task::index::Playbooks;
use crate::syntax::edit::{self, Edit};

/// Where tasks name `skill`, inside any quotes, and whether the name is unquoted there.
fn names(agents: &Agents<'_>, skill: Item<'_>) -> Vec<(Place, bool)> {
    if skill.kind != SpecKind::Skill {
        return Vec::new();
    }
    let (index, tree) = (Playbooks::new(agents.project), agents.project.tree());
    let name = path::name(path::parent(&skill.file.path));
    let finds_it =
        |folder: &String| *tree.real(&path::join(folder, "SKILL.md")) == *skill.file.real;
    let playbooks = index.with_lone().filter(|it| index.skills(it).get(name).is_some_and(finds_it));
    let parts = playbooks.flat_map(|it| &it.tasks).flat_map(|task| task.parts());
    let places = parts.flat_map(|part| {
        part.contract.skills.iter().filter(|it| ***it == *name).map(move |it| {
            let span = it.inner_span(part.file.text());
            (part.file.at(span), span == it.span())
        })
    });
    places.collect()
}

pub(super) fn references(agents: &Agents<'_>, skill: Item<'_>) -> impl Iterator<Item = Place> {
    names(agents, skill).into_iter().map(|(place, _)| place)
}

/// The edits that follow the skill's folder to its `new` name.
pub(super) fn renamed(agents: &Agents<'_>, skill: Item<'_>, new: &str) -> Vec<(FilePath, Edit)> {
    let edits = names(agents, skill).into_iter().map(|(place, is_plain)| {
        let text = if is_plain { edit::yaml_string(new, true) } else { new.to_owned() };
        rewrite(&place, &text)
    });
    edits.collect()
}
