//! What must be read to judge one agent, skill, command or page.

use super::library;
use crate::engine::{Document, Project};
use crate::files::path;
use crate::formats::agent::model::{AgentFile, Origin, Plugins, SKILL_FILE};
use crate::formats::agent::pages::Candidate;

/// See [`crate::engine::Format::scope`].
pub(crate) fn of(project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
    let mut scope = Vec::new();
    if file.spec::<Candidate>().is_some() {
        scope.extend(path::ancestors(&file.path).map(|it| path::join(it, SKILL_FILE)));
    }
    let Some(item) = file.spec::<AgentFile>() else { return Some(scope) };
    // A link from anywhere may expose it.
    if matches!(item.origin, Origin::Undiscovered(_)) {
        return None;
    }
    if item.needs_neighbours {
        scope.extend(library::neighbourhoods(&file.path).map(str::to_owned));
    }
    let Some(folder) = item.scope() else { return Some(scope) };
    if item.origin == Origin::Plugin {
        scope.extend(of_plugin(project, folder));
    } else {
        scope.push(folder.to_owned());
    }
    let clients = item.other_host().into_iter().flat_map(|it| &it.host.clients);
    scope.extend(clients.flat_map(|it| &it.agents).map(|it| path::join(path::parent(folder), it)));
    Some(scope)
}

/// Where the agents, skills and commands of the plugins in `folder` are.
pub(crate) fn of_plugin(project: &Project<'_>, folder: &str) -> Vec<String> {
    let plugins = Plugins::of(project);
    let listed = plugins.at(folder).iter().flat_map(|it| it.places());
    // Another host may load from these, whatever the manifest lists.
    listed.chain(["agents", "commands", "skills"]).map(|it| path::join(folder, it)).collect()
}
