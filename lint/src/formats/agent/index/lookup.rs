//! What a name in `skills`, `agent` or `Agent(…)` refers to.

use itertools::Itertools;

use super::{Agents, Item, Scope};
use crate::files::path;
use crate::formats::agent::model::{CLAUDE_CODE, SpecKind, Word, is_placeholder};
use crate::near;

pub enum Lookup<'p> {
    Found(Item<'p>),
    /// A built-in agent, a placeholder or another plugin's: files cannot tell.
    Elsewhere,
    /// It does not resolve, but one of these names would.
    Mistaken(Vec<String>),
    /// It has the prefix of the plugin it stands in, which has no such thing.
    NotInPlugin,
    /// It may be installed for the user alone.
    Unknown,
}

impl<'p> Agents<'p> {
    /// The entries of an agent's `skills`.
    pub fn preloaded(&self, agent: Item<'p>) -> Vec<Word<'p>> {
        let Some(list) = agent.list("skills").filter(|_| agent.kind == SpecKind::Agent) else {
            return Vec::new();
        };
        let mut words = Vec::new();
        let entries = list.words.into_iter().take_while(|word| !word.starts_comment());
        for (_, parts) in &entries.chunk_by(|word| std::ptr::from_ref(word.node)) {
            let parts = parts.collect_vec();
            // A skill's second name may have spaces.
            match Word::whole(parts[0].node)
                .filter(|it| parts.len() > 1 && self.skill(agent, it.text).is_some())
            {
                Some(whole) => words.push(whole),
                None => words.extend(parts),
            }
        }
        words
    }

    /// The value of a skill's or command's `agent`.
    pub fn runner(&self, skill: Item<'p>) -> Option<Word<'p>> {
        Word::whole(&skill.model.entry("agent").filter(|_| skill.kind != SpecKind::Agent)?.value)
    }

    /// The skill or command that `name` means in the file `from`.
    pub fn skill(&self, from: Item<'p>, name: &str) -> Option<Item<'p>> {
        let find = |scope: &Scope<'p>, name| {
            scope.skills.get(name).first().or(scope.aliases.get(name).first()).copied()
        };
        let own = self.scope_of(from).and_then(|scope| find(scope, name));
        own.or_else(|| self.in_plugin(from, name).and_then(|(scope, name)| find(scope, name)))
    }

    /// The agent that `name` means in the file `from`. A plugin's agents always need its prefix.
    pub fn agent(&self, from: Item<'p>, name: &str) -> Option<Item<'p>> {
        let own = self.scope_of(from).filter(|_| from.plugin().is_none());
        let (scope, name) = self.in_plugin(from, name).or(own.map(|scope| (scope, name)))?;
        scope.agents.get(name).first().copied().or_else(|| self.borrowed_agent(from, name))
    }

    /// The agent `name` in another host's folder that the host of `from` reads too.
    fn borrowed_agent(&self, from: Item<'p>, name: &str) -> Option<Item<'p>> {
        let project = path::parent(from.scope()?);
        let mut folders = from.other_host()?.host.clients.iter().flat_map(|it| &it.agents);
        folders.find_map(|folder| {
            let scope = self.directory().scopes.get(&*path::join(project, folder))?;
            scope.agents.get(name).first().copied()
        })
    }

    pub fn look_up_skill(&self, from: Item<'p>, name: &str) -> Lookup<'p> {
        if let Some(skill) = self.skill(from, name) {
            return Lookup::Found(skill);
        }
        let Some(scope) = self.scope_of(from).filter(|_| !is_placeholder(name)) else {
            return Lookup::Elsewhere;
        };
        let bare = without_own_prefix(from, name);
        let prefix = &name[..name.len() - bare.len()];
        let mut meant = scope.skills.near_misses(bare);
        if meant.is_empty() {
            meant = scope.aliases.near_misses(bare);
        }
        unresolved(from, name, meant.into_iter().map(|it| format!("{prefix}{it}")).collect())
    }

    pub fn look_up_agent(&self, from: Item<'p>, name: &str) -> Lookup<'p> {
        if let Some(agent) = self.agent(from, name) {
            return Lookup::Found(agent);
        }
        let host = from.other_host().map_or(&*CLAUDE_CODE, |it| it.host);
        let is_elsewhere =
            is_placeholder(name) || host.has_built_in_agent(name) || self.is_declared(from, name);
        let Some(scope) = self.scope_of(from).filter(|_| !is_elsewhere) else {
            return Lookup::Elsewhere;
        };
        let bare = without_own_prefix(from, name);
        let stem = host.owner(SpecKind::Agent).and_then(|it| it.loader().without_suffix(bare));
        let stem = stem.or(bare.strip_suffix(".agent")).unwrap_or(bare);
        let mut agents =
            [scope.agents.get(bare), scope.agent_files.get(stem), scope.agents.get(stem)]
                .into_iter()
                .find_map(|it| it.first())
                .into_iter()
                .collect_vec();
        let mut meant = Vec::new();
        if agents.is_empty() {
            agents.extend(
                scope
                    .agents
                    .near_misses(bare)
                    .into_iter()
                    .filter_map(|it| scope.agents.get(it).first()),
            );
            meant.extend(
                host.built_in_agents().filter(|it| near::is_near_miss(name, it)).map(str::to_owned),
            );
            meant.extend(host.agent_counterparts.get(name).cloned());
        }
        meant.extend(agents.into_iter().map(|agent| agent.identity()));
        unresolved(from, name, meant)
    }

    /// The files that a link's `target` may mean, likeliest first; none if it leaves the project.
    pub fn link_targets(&self, from: Item<'p>, target: &str) -> impl Iterator<Item = String> {
        let folder = path::parent(&from.file.path);
        let owner = from
            .scope()
            .map(|scope| if from.plugin().is_some() { scope } else { path::parent(scope) });
        let first = path::resolve(folder, target);
        let others = [path::parent(&from.file.real), owner.unwrap_or_default(), ""].into_iter();
        let others = others.dedup().filter(move |base| *base != folder);
        let others = others.take(if first.is_some() { usize::MAX } else { 0 });
        first.into_iter().chain(others.filter_map(move |base| path::resolve(base, target)))
    }

    /// The plugin that the prefix of `name` stands for, and the rest of the name.
    fn in_plugin<'n>(&self, from: Item<'p>, name: &'n str) -> Option<(&Scope<'p>, &'n str)> {
        let (prefix, rest) = name.split_once(':')?;
        let folder = if from.plugin() == Some(prefix) {
            from.scope()?
        } else {
            self.project.needs_everything_for(from.file);
            self.directory().plugins.get(prefix)?
        };
        Some((self.directory().scopes.get(folder)?, rest))
    }
}

fn without_own_prefix<'n>(from: Item<'_>, name: &'n str) -> &'n str {
    from.plugin().and_then(|plugin| name.strip_prefix(plugin)?.strip_prefix(':')).unwrap_or(name)
}

fn unresolved<'p>(from: Item<'p>, name: &str, meant: Vec<String>) -> Lookup<'p> {
    if !meant.is_empty() {
        Lookup::Mistaken(meant)
    } else if without_own_prefix(from, name) != name {
        Lookup::NotInPlugin
    } else if name.contains(':') {
        Lookup::Elsewhere
    } else {
        Lookup::Unknown
    }
}
