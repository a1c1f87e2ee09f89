//! The agents, skills and commands of each `.claude` folder and plugin, by the names that Claude
//! Code gives them.

mod library;
mod lookup;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use lookup::Lookup;

use crate::engine::{Coverage, Names, Project, Spec};
use crate::files::path;
use crate::files::samples::{is_in_starter, may_be_sample};
use crate::formats::agent::model::{AgentFile, Origin, SpecKind, is_about_folder};
use crate::text::holds;

pub type Item<'p> = Spec<'p, AgentFile>;

pub struct Agents<'p> {
    pub project: &'p Project<'p>,
    /// In path order.
    pub items: Vec<Item<'p>>,
    /// Made when first needed: most projects have no reference to look up.
    directory: OnceLock<Directory<'p>>,
}

#[derive(Default)]
struct Directory<'p> {
    /// By folder.
    scopes: FxHashMap<&'p str, Scope<'p>>,
    /// The folder of each plugin, by its name.
    plugins: FxHashMap<&'p str, &'p str>,
}

/// Every name here is without the plugin's prefix.
#[derive(Default)]
struct Scope<'p> {
    agents: Names<'p, Item<'p>>,
    /// Agents by what they are mistaken for: their file's name, or theirs without its subfolder.
    agent_files: Names<'p, Item<'p>>,
    /// The agents that are dropped for want of a name, by their file's.
    nameless: Names<'p, Item<'p>>,
    /// Skills, then the commands that they hide.
    skills: Names<'p, Item<'p>>,
    /// Skills and commands by `name`, where that is not what they are known by already.
    aliases: Names<'p, Item<'p>>,
}

impl<'p> Agents<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let mut items = project.all();
        library::keep_agents(&mut items);
        Self { project, items, directory: OnceLock::new() }
    }

    fn directory(&self) -> &Directory<'p> {
        self.directory.get_or_init(|| {
            let mut directory = Directory::default();
            for &item in self.items.iter().sorted_by_key(|it| it.kind == SpecKind::Command) {
                let Some(folder) = item.scope() else { continue };
                directory.scopes.entry(folder).or_default().add(item);
                if let Some(plugin) = item.model.plugin() {
                    directory.plugins.entry(plugin).or_insert(folder);
                }
            }
            directory
        })
    }

    /// The files whose fields Claude Code reads.
    pub fn read_by_claude_code(&self) -> impl Iterator<Item = Item<'p>> {
        self.items.iter().copied().filter(|it| it.is_read_by_claude_code())
    }

    /// The groups of two or more real files that have one name in one scope. `name_of` leaves a
    /// file out with `None`.
    pub fn namesakes(
        &self,
        name_of: impl Fn(Item<'p>) -> Option<Cow<'p, str>>,
    ) -> Vec<Vec<Item<'p>>> {
        let mut scopes: BTreeMap<_, Names<'p, Item<'p>>> = BTreeMap::new();
        for item in self.read_by_claude_code() {
            let Some((scope, name)) = item.scope().zip(name_of(item)) else { continue };
            scopes.entry((scope, item.model.plugin())).or_default().add(name, item);
        }
        let groups = scopes.values().flat_map(Names::duplicates);
        let distinct =
            groups.map(|group| group.iter().copied().unique_by(|it| &it.file.real).collect_vec());
        distinct.filter(|group| group.len() > 1).collect()
    }

    /// Whether no other agent in the scope of `agent` has `name`, or would take it from its file.
    pub fn is_free_for(&self, agent: Item<'p>, name: &str) -> bool {
        let is_own = |it: &Item<'p>| it.file.real == agent.file.real;
        self.scope_of(agent).is_none_or(|scope| {
            scope.agents.get(name).iter().chain(scope.nameless.get(name)).all(is_own)
        })
    }

    fn scope_of(&self, item: Item<'p>) -> Option<&Scope<'p>> {
        self.directory().scopes.get(item.scope()?)
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        let has_broken: FxHashSet<&str> =
            self.items.iter().filter(|it| it.is_silenced()).filter_map(|it| it.scope()).collect();
        for &item in &self.items {
            let is_exposed =
                matches!(item.origin, Origin::Undiscovered(_)) && self.is_exposed(item);
            if !is_exposed {
                coverage.claim(item.file, kind_name(item));
            }
            let refers = || item.entry("skills").or(item.entry("agent")).is_some();
            if item.is_silenced()
                || item.scope().is_some_and(|it| has_broken.contains(it)) && refers()
            {
                coverage.unsure.insert(item.file.path.clone());
            }
        }
        let is_modelled =
            |file: &str| self.items.binary_search_by(|it| (*it.file.path).cmp(file)).is_ok();
        let unread = self.project.tree().files().filter(|file| {
            holds(file, ".claude/")
                && path::is_markdown(file)
                && !is_about_folder(file)
                && !is_modelled(file)
        });
        let (samples, others): (Vec<_>, Vec<_>) = unread.partition(|it| may_be_sample(it));
        coverage.note(
            samples.into_iter().filter(|file| is_in_starter(file)),
            "file",
            "in a `.claude` folder below `templates`, so not checked; name that folder to check it",
        );
        coverage.note(
            others.into_iter().filter(|file| path::parent(file).ends_with(".claude/agents")),
            "file",
            "in `.claude/agents` without frontmatter, so not loaded; an agent needs `name` and `description` between two `---` lines",
        );
    }

    /// Whether a link puts the file where Claude Code does find it.
    fn is_exposed(&self, item: Item<'p>) -> bool {
        let spellings = self.project.tree().spellings(&item.file.path);
        spellings
            .iter()
            .filter_map(|it| self.project.get::<AgentFile>(it))
            .any(|it| it.scope().is_some())
    }
}

impl<'p> Scope<'p> {
    fn add(&mut self, item: Item<'p>) {
        let name = item.local_name();
        let (stem, declared) = (path::stem(&item.file.path), item.declared_name());
        if item.kind != SpecKind::Agent {
            if let Some(alias) = declared.filter(|alias| *alias != name) {
                self.aliases.add(alias, item);
            }
            self.skills.add(name, item);
        } else if declared.is_some() || item.origin == Origin::Plugin {
            for mistaken in [stem, item.name()].into_iter().filter(|it| *it != name) {
                self.agent_files.add(mistaken, item);
            }
            self.agents.add(name, item);
        } else {
            self.nameless.add(stem, item);
        }
    }
}

impl<'p> Item<'p> {
    /// The name by which Claude Code knows it within its scope: `ring`, `ops:ring`.
    pub fn local_name(self) -> Cow<'p, str> {
        let name = match self.kind {
            SpecKind::Agent => self.declared_name().unwrap_or(self.name()),
            SpecKind::Skill | SpecKind::Command => self.name(),
        };
        match self.subfolder() {
            "" => name.into(),
            _ if self.kind == SpecKind::Agent && self.origin != Origin::Plugin => name.into(),
            folders => format!("{}:{name}", folders.replace('/', ":")).into(),
        }
    }

    /// The name by which Claude Code knows it everywhere: `quay:ops:ring`.
    pub fn identity(self) -> String {
        let name = self.local_name();
        self.plugin().map_or_else(|| name.to_string(), |plugin| format!("{plugin}:{name}"))
    }

    /// Its `name`, also while the frontmatter is broken, so that references to it stay quiet.
    fn declared_name(self) -> Option<&'p str> {
        if !self.is_silenced() {
            return self.model.string("name");
        }
        let (_, value) = self
            .model
            .header
            .raw_entries(self.file.text())
            .into_iter()
            .find(|(key, _)| *key == "name")?;
        Some(value.lines().next()?.trim_matches(['"', '\'']))
    }
}

fn kind_name(item: Item<'_>) -> &'static str {
    match item.origin {
        Origin::Copilot => "Copilot agent",
        _ => item.kind.noun(),
    }
}
