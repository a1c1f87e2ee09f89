//! What the paths and names in a body lead to.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Agents, Item, Lookup};
use crate::files::path;
use crate::formats::agent::model::body::{BundledPath, Variable};
use crate::formats::agent::model::{SpecKind, built_in_agents};
use crate::formats::agent::pages::Page;
use crate::near::squashed;

impl<'p> Item<'p> {
    /// The folder that Claude Code writes for `variable` in this file, if it writes any.
    pub fn value_of(self, variable: Variable) -> Option<&'p str> {
        match variable {
            Variable::SkillDir if self.kind == SpecKind::Skill => {
                Some(path::parent(&self.file.path))
            }
            Variable::PluginRoot => self.plugin_folder(),
            _ => None,
        }
    }

    /// The file that `bundled` names, if its variable is set here.
    pub fn bundled_file(self, bundled: &BundledPath) -> Option<String> {
        path::resolve(self.value_of(*bundled.variable)?, &bundled.path)
    }

    /// The folder in which Claude Code runs, unless the file is installed in other projects.
    pub fn working_folder(self) -> Option<&'p str> {
        self.scope().filter(|_| self.plugin().is_none()).map(path::parent)
    }
}

impl<'p> Agents<'p> {
    /// The pages with links that `skill` links to within its folder, less templates and examples,
    /// whose links are meant for the place to which they are copied, and a changelog, whose links
    /// are as they were.
    pub fn pages_of(&self, skill: Item<'p>) -> Vec<Page<'p>> {
        let folder = path::parent(&skill.file.path);
        let has_links = skill.kind == SpecKind::Skill && !skill.model.links.is_empty();
        if !has_links || !self.project.reports_within(folder) {
            return Vec::new();
        }
        let is_guide = |file: &String| {
            path::below(file, folder).map(str::to_lowercase).is_some_and(|inside| {
                !["template", "example", "assets/", "changelog"]
                    .iter()
                    .any(|it| inside.contains(it))
            })
        };
        let targets =
            skill.model.links.iter().map(|it| &it.target).unique_with_hasher(FxBuildHasher);
        let files = targets.filter_map(|it| path::resolve(folder, it)).filter(is_guide);
        files
            .filter_map(|it| Page::at(self.project, &it))
            .unique_by_with_hasher(|it| &it.file.path, FxBuildHasher)
            .collect()
    }

    /// The files that a link in a `page` of `skill` may mean, likeliest first; none if it leaves
    /// the project.
    pub fn page_link_targets(&self, skill: Item<'p>, page: &str, target: &str) -> Vec<String> {
        let Some(first) = path::resolve(path::parent(page), target) else { return Vec::new() };
        let real = path::resolve(path::parent(self.project.tree().real(page)), target);
        [first].into_iter().chain(real).chain(self.link_targets(skill, target)).collect()
    }

    /// Like [`Self::look_up_agent`], for the Agent tool, which ignores case and separators.
    pub fn look_up_subagent(&self, from: Item<'p>, written: &str) -> Lookup<'p> {
        if let Some(agent) = self.agent(from, written) {
            return Lookup::Found(agent);
        }
        let name = squashed(written);
        static BUILT_IN: LazyLock<Vec<String>> =
            LazyLock::new(|| built_in_agents().map(squashed).collect());
        if BUILT_IN.contains(&name) {
            return Lookup::Elsewhere;
        }
        let own_name = match from.plugin() {
            Some(plugin) => name.strip_prefix(&format!("{}:", squashed(plugin))),
            None => Some(&*name),
        };
        let respelled = self
            .scope_of(from)
            .zip(own_name)
            .and_then(|(scope, name)| scope.respelled_agents.get(name).first());
        respelled.map_or_else(|| self.look_up_agent(from, written), |agent| Lookup::Found(*agent))
    }
}
