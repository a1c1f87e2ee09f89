//! The agents of a root, and who consults whom.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{File, Root};
use crate::engine::Names;
use crate::files::{Place, path};
use crate::formats::agent::model::built_in_agents;
use crate::formats::gate::model::{Part, Profile, is_placeholder};
use crate::near::{self, squashed};
use crate::span::Spanned;

/// What `subagent_type` takes besides the agents that a skill can name.
const OTHER_TYPES: [&str; 2] = ["fork", "Bash"];

#[derive(Clone, Copy)]
pub struct Agent<'r, 'p> {
    pub file: &'r File<'p>,
    pub profile: &'r Profile,
}

/// A name as it is written in a call.
pub type Consultation<'r, 'p> = (&'r File<'p>, &'r Spanned<String>);

impl<'r> Agent<'r, '_> {
    pub fn name(self) -> &'r str {
        &self.profile.name
    }

    /// Claude Code looks an agent up without regard to letter case and separators.
    pub fn answers_to(self, name: &str) -> bool {
        squashed(self.name()) == squashed(name)
    }

    /// The squashed names of the folders that it owns: `ml-engineer` owns `ml_engineer/`.
    pub(super) fn owned_folders(self) -> impl Iterator<Item = String> {
        [self.name(), path::stem(&self.file.document.path)].map(squashed).into_iter().dedup()
    }
}

impl<'p> File<'p> {
    pub fn as_agent(&self) -> Option<Agent<'_, 'p>> {
        let profile = self
            .profile
            .as_ref()
            .filter(|_| self.part == Part::Agents && self.specific.is_none())?;
        Some(Agent { file: self, profile })
    }
}

impl<'p> Root<'p> {
    pub fn agents(&self) -> impl Iterator<Item = Agent<'_, 'p>> {
        self.files.iter().filter_map(File::as_agent)
    }

    /// The agent that a consultation of `name` reaches.
    pub fn agent(&self, name: &str) -> Option<Agent<'_, 'p>> {
        let exact = self.agents().find(|agent| agent.name() == name);
        exact.or_else(|| self.agents().find(|agent| agent.answers_to(name)))
    }

    pub fn consultations(&self) -> impl Iterator<Item = Consultation<'_, 'p>> {
        self.files.iter().flat_map(|file| file.consultations.iter().map(move |name| (file, name)))
    }

    /// Each consultation that reaches nobody, with the agent that was likely meant.
    pub fn unknown_consultations(&self) -> Vec<(Consultation<'_, 'p>, Option<&str>)> {
        let loaded = self.files.iter().filter(|file| file.part == Part::Agents);
        let names = loaded.filter_map(|file| match &file.profile {
            Some(profile) => Some(profile.name.as_str()),
            None => (file.document.is_broken() || file.document.is_unreadable())
                .then(|| path::stem(&file.document.path)),
        });
        let known: FxHashSet<String> =
            names.map(squashed).chain(built_in_agents().chain(OTHER_TYPES).map(squashed)).collect();
        let is_unknown = |name: &str| {
            // A git-ignored agent is there at run time, although it was not read.
            let is_unread = || {
                let file = path::join(&self.folder, &format!("{name}.md"));
                self.tree.entry(&file).is_none() && self.tree.exists(&file)
            };
            !known.contains(&squashed(name))
                && !is_placeholder(name)
                && !name.contains([':', '|', '['])
                && !is_unread()
        };
        let by_file: LazyCell<Names<'_, &str>, _> = LazyCell::new(|| {
            self.agents().map(|it| (path::stem(&it.file.document.path), it.name())).collect()
        });
        let by_spelling: LazyCell<Names<'_, &str>, _> =
            LazyCell::new(|| self.agents().map(|it| (squashed(it.name()), it.name())).collect());
        let meant_by = |name: &str| {
            near::only(by_file.get(name).iter().copied()).or_else(|| {
                let near = by_spelling.within_two_edits(&squashed(name));
                near::only(near.into_iter().flat_map(|it| by_spelling.get(it)).copied())
            })
        };
        let unknown = self.consultations().filter(|(_, name)| is_unknown(name));
        unknown.map(|(file, name)| ((file, name), meant_by(name))).collect()
    }

    /// Each of `agents` that consults another, in its own or an owned file, and where first.
    pub fn consulting<'r>(
        &'r self,
        agents: impl Iterator<Item = Agent<'r, 'p>>,
    ) -> Vec<(Agent<'r, 'p>, Place)> {
        let owned = self.files.iter().filter(|file| !file.consultations.is_empty());
        let owned = owned
            .filter_map(|file| Some((squashed(file.specific?.split_once('/')?.0), file)))
            .into_group_map();
        let consulting = agents.filter_map(|agent| {
            let owned = agent.owned_folders().filter_map(|folder| owned.get(&folder)).flatten();
            let first = [agent.file].into_iter().chain(owned.copied()).find_map(|file| {
                let other = file.consultations.iter().find(|name| !agent.answers_to(name))?;
                Some(file.document.at(other.span))
            });
            Some((agent, first?))
        });
        consulting.collect()
    }
}
