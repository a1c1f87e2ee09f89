//! The agents and skills that settings and matchers name.

use super::{Site, Wiring};
use crate::files::path;
use crate::formats::agent::index::{Item, Lookup};
use crate::formats::agent::model::{SpecKind, built_in_agents};
use crate::formats::claude::model::{Matcher, Permission, ToolRule, excerpt};
use crate::near;
use crate::syntax::{Excerpt, Node, frontmatter, yaml};

#[derive(Clone, Copy, PartialEq)]
pub enum NameKind {
    Agent,
    Skill,
}

pub struct NameUse<'a> {
    pub site: Site<'a>,
    pub kind: NameKind,
    pub written: Excerpt<'a>,
}

/// The `name` in an output style's frontmatter.
struct StyleName(Option<String>);

impl StyleName {
    fn read(text: &str) -> Self {
        let block = frontmatter::find(text).ok().flatten();
        let root = block.and_then(|it| yaml::parse(&text[it.inner], 0).ok());
        Self(root.and_then(|it| Some(it.get("name")?.as_str()?.to_owned())))
    }
}

impl<'p> Wiring<'p> {
    /// Those of `agent`, `Agent(…)` and `Skill(…)`.
    pub fn names_in_settings(&self) -> Vec<NameUse<'p>> {
        let mut uses = Vec::new();
        for (site, settings) in self.settings() {
            let mut add = |kind, node: &'p Node, name: &'p str| {
                if !name.is_empty() && !name.contains('*') {
                    uses.push(NameUse {
                        site,
                        kind,
                        written: excerpt(site.file.text(), node, name),
                    });
                }
            };
            if let Some(node) = settings.root.get("agent") {
                add(NameKind::Agent, node, node.as_str().unwrap_or_default());
            }
            for permission in Permission::all(&settings.root) {
                match ToolRule::parse(permission.text()) {
                    Some(ToolRule { name: "Agent" | "Task", specifier: Some(agent) }) => {
                        add(NameKind::Agent, permission.node, agent);
                    }
                    Some(ToolRule { name: "Skill", specifier: Some(skill) }) => {
                        let skill = skill.trim_start_matches('/').trim_end_matches(":*");
                        add(
                            NameKind::Skill,
                            permission.node,
                            skill.split(' ').next().unwrap_or(skill),
                        );
                    }
                    _ => {}
                }
            }
        }
        uses
    }

    /// The agents in the matchers of events about subagents.
    pub fn names_in_matchers(&self) -> Vec<NameUse<'_>> {
        let mut uses = Vec::new();
        for (site, _, group) in self.groups().filter(|(_, event, _)| event.matches("agents")) {
            let Some(node) = group.matcher() else { continue };
            let text = node.as_str().unwrap_or_default();
            let names = match Matcher::new(text) {
                Matcher::Names(names) => names,
                _ => text.split('|').map(|it| it.trim_matches(['^', '$', '(', ')'])).collect(),
            };
            uses.extend(names.into_iter().map(|name| NameUse {
                site,
                kind: NameKind::Agent,
                written: excerpt(site.file.text(), node, name),
            }));
        }
        uses
    }

    pub fn look_up(&self, site: Site<'_>, kind: NameKind, name: &str) -> Lookup<'p> {
        let own = self.viewpoint(site);
        if name.contains(':') {
            self.project.needs_everything_for(site.file);
        }
        // A name with a plugin's prefix means the same from anywhere.
        let anywhere = || self.agents.items.iter().copied().find(|it| it.scope().is_some());
        match (own.or_else(|| anywhere().filter(|_| name.contains(':'))), kind) {
            (Some(from), NameKind::Agent) => self.agents.look_up_agent(from, name),
            (Some(from), NameKind::Skill) => self.agents.look_up_skill(from, name),
            (None, NameKind::Agent) => match near::near_miss(name, built_in_agents()) {
                Some(meant) => Lookup::Mistaken(vec![meant.to_owned()]),
                None => Lookup::Unknown,
            },
            (None, NameKind::Skill) => Lookup::Unknown,
        }
    }

    /// The agents, or the skills and commands, that `site` can name without installing anything.
    pub fn in_reach(&self, site: Site<'_>, kind: NameKind) -> impl Iterator<Item = Item<'p>> {
        let scope = self.viewpoint(site).and_then(Item::scope);
        self.agents.items.iter().copied().filter(move |it| {
            let is_wanted = (it.kind == SpecKind::Agent) == (kind == NameKind::Agent);
            is_wanted && scope.is_some() && it.scope() == scope
        })
    }

    fn viewpoint(&self, site: Site<'_>) -> Option<Item<'p>> {
        let viewpoints = self.viewpoints.get_or_init(|| {
            self.agents.items.iter().filter_map(|it| Some((it.scope()?, *it))).collect()
        });
        match site.plugin {
            Some(plugin) => viewpoints.get(plugin).copied(),
            None => viewpoints.get(&*path::join(site.root?, ".claude")).copied(),
        }
    }

    /// The name and the file of each output style of a project.
    pub fn output_styles(&self, root: &str) -> Vec<(String, &'p str)> {
        let files = self.project.tree().files_below(&path::join(root, ".claude/output-styles"));
        let styles = files.filter(|it| path::is_markdown(it)).map(|file| {
            let declared = self.project.derive(file, StyleName::read).and_then(|it| it.0.clone());
            (declared.unwrap_or_else(|| path::stem(file).to_owned()), &**file)
        });
        styles.collect()
    }
}
