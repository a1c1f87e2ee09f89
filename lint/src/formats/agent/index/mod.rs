//! The agents, skills and commands of each host's folder and each plugin, by the names that
//! their host gives them.

mod bundle;
mod library;
mod loading;
mod lookup;
mod registry;
pub(crate) mod scope;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use loading::{Loading, Status};
pub use lookup::Lookup;

use crate::engine::{Coverage, Names, Project, Spec};
use crate::files::samples::{is_in_shelved_project, may_be_sample};
use crate::files::{FilePath, hash, path};
use crate::formats::agent::hosts::{Host, Owner};
use crate::formats::agent::model::{
    AgentFile, Fields, Origin, SpecKind, Spot, Stray, is_about_folder,
};
use crate::near::squashed;

pub type Item<'p> = Spec<'p, AgentFile>;

pub struct Agents<'p> {
    pub project: &'p Project<'p>,
    /// In path order.
    pub items: Vec<Item<'p>>,
    /// Made when first needed: most projects have no reference to look up.
    directory: OnceLock<Directory<'p>>,
    names_stamp: OnceLock<u64>,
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
    /// Agents by their names without case or separators.
    respelled_agents: Names<'p, Item<'p>>,
    /// The agents that are dropped for want of a name, by their file's.
    nameless: Names<'p, Item<'p>>,
    /// Skills, then the commands that they hide.
    skills: Names<'p, Item<'p>>,
    /// Skills and commands by `name`, where that is not what they are known by already.
    aliases: Names<'p, Item<'p>>,
}

/// The files that lie where a spec would, and are worth a note if they are not read as one.
struct Expected {
    shelved: Vec<FilePath>,
    agents: Vec<FilePath>,
}

impl Expected {
    fn find(project: &Project<'_>) -> Self {
        let files = project.tree().files_where(|file| {
            let is_agent =
                || path::parent(file).ends_with(".claude/agents") && !may_be_sample(file);
            path::is_markdown(file)
                && path::has_dot_folder(file)
                && (is_agent() || file.contains("/.claude/") && is_in_shelved_project(file))
                && !is_about_folder(file)
        });
        let (shelved, agents) = files.cloned().partition(|it| may_be_sample(it));
        Self { shelved, agents }
    }
}

impl<'p> Agents<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let mut items = project.all();
        library::keep_agents(&mut items);
        Self { project, items, directory: OnceLock::new(), names_stamp: OnceLock::new() }
    }

    /// Stays the same for as long as each name leads to the same place among the items.
    pub(crate) fn names_stamp(&self) -> u64 {
        let stamps = || self.items.iter().map(|it| it.names_stamp()).collect_vec();
        *self.names_stamp.get_or_init(|| hash(stamps()))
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

    /// The files in other hosts' folders whose fields could be read, with those.
    pub(crate) fn in_other_hosts(&self) -> impl Iterator<Item = (Item<'p>, Fields<'p>)> {
        let hosted = self.items.iter().filter(|it| it.origin == Origin::Hosted);
        hosted.filter_map(|&item| Some((item, item.fields()?)))
    }

    /// The groups of two or more real agents, or skills, that have one name in one scope.
    pub fn namesakes(
        &self,
        kind: SpecKind,
        counts: impl Fn(Item<'p>) -> bool,
    ) -> Vec<Vec<Item<'p>>> {
        let name = || format!("{kind:?} namesakes");
        let groups = self.project.kept_as_of(name, || self.names_stamp(), || self.repeated(kind));
        let is_read = |it: Item<'p>| it.is_read_by_claude_code() || it.fields().is_some();
        let distinct = groups.iter().map(|group| {
            let counted =
                group.iter().map(|at| self.items[*at]).filter(|it| is_read(*it) && counts(*it));
            counted.unique_by(|it| &it.file.real).collect_vec()
        });
        distinct.filter(|group| group.len() > 1).collect()
    }

    /// The positions among the items of those that share a name. A skill's `name` comes before its folder's.
    fn repeated(&self, kind: SpecKind) -> Vec<Vec<usize>> {
        let mut scopes: BTreeMap<_, Names<'p, usize>> = BTreeMap::new();
        for (at, &item) in self.items.iter().enumerate().filter(|(_, it)| it.kind == kind) {
            let Some(scope) = item.scope() else { continue };
            let name = match kind {
                SpecKind::Skill => item.model.string("name").unwrap_or(item.name()).into(),
                _ => item.local_name(),
            };
            scopes.entry((scope, item.model.plugin())).or_default().add(name, at);
        }
        scopes.values().flat_map(Names::duplicates).map(<[usize]>::to_vec).collect()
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
                coverage.claim(item.file, item.other_host().map_or(item.kind.noun(), Owner::noun));
            }
            for page in self.pages_of(item) {
                coverage.claim(page.file, "skill page");
            }
            let refers = || {
                ["skills", "agent", "agents", "handoffs"].iter().any(|it| item.entry(it).is_some())
            };
            if item.is_silenced()
                || item.scope().is_some_and(|it| has_broken.contains(it)) && refers()
            {
                coverage.unsure.insert(item.file.path.clone());
            }
        }
        let is_modelled =
            |file: &str| self.items.binary_search_by(|it| (*it.file.path).cmp(file)).is_ok();
        let expected = self.project.shared(Expected::find);
        coverage.note(
            expected.shelved.iter().filter(|it| !is_modelled(it)),
            "file",
            "in a `.claude` folder among templates or archives, so not checked; name that folder to check it",
        );
        coverage.note(
            expected.agents.iter().filter(|it| !is_modelled(it)),
            "file",
            "in `.claude/agents` without frontmatter, so not loaded; an agent needs `name` and `description` between two `---` lines",
        );
    }

    /// Whether the file is found all the same: through a link, as a twin with the right suffix,
    /// or by another host that the project uses.
    fn is_exposed(&self, item: Item<'p>) -> bool {
        let (tree, file) = (self.project.tree(), &item.file.path);
        let is_of_claude_code = Spot::of(file).is_none_or(|it| it.is_claude_codes());
        let spellings = tree.spellings(file);
        let mut spellings = spellings.iter().filter_map(|it| self.project.get::<AgentFile>(it));
        if spellings
            .any(|it| it.scope().is_some() || !is_of_claude_code && it.origin == Origin::Portable)
        {
            return true;
        }
        let Some(owner) =
            item.owner().filter(|_| item.origin == Origin::Undiscovered(Stray::WrongSuffix))
        else {
            return false;
        };
        let twin = path::join(path::parent(file), path::stem(file)) + &owner.suffix;
        let project = path::parent(item.intended_scope());
        let borrows = |host: &Host| {
            host.clients.iter().any(|it| it.agents.contains(&owner.host.folder))
                && tree.is_folder(&path::join(project, &host.folder))
        };
        tree.exists(&twin) || item.kind == SpecKind::Agent && owner.host.others().any(borrows)
    }
}

impl<'p> Scope<'p> {
    fn add(&mut self, item: Item<'p>) {
        let name = item.local_name();
        let (stem, declared) = (item.file_name(), item.declared_name());
        let needs_name = item.origin != Origin::Plugin
            && item.schema().get("name").is_some_and(|it| it.is_required);
        if item.kind != SpecKind::Agent {
            if let Some(alias) = declared.filter(|alias| *alias != name) {
                self.aliases.add(alias, item);
            }
            self.skills.add(name, item);
        } else if declared.is_some() || !needs_name {
            for mistaken in [stem, item.name()].into_iter().filter(|it| *it != name) {
                self.agent_files.add(mistaken, item);
            }
            if let Some(path) = item.path_name().filter(|it| *it != name) {
                self.agent_files.add(path, item);
            }
            self.respelled_agents.add(squashed(&name), item);
            self.agents.add(name, item);
        } else {
            self.nameless.add(stem, item);
        }
    }
}

impl<'p> Item<'p> {
    /// The name by which its host knows it within its scope: `ring`, `ops:ring`.
    pub fn local_name(self) -> Cow<'p, str> {
        if self.other_host().is_some() {
            let declared = self.declared_name().filter(|_| self.schema().get("name").is_some());
            let by_place = || self.path_name().map_or(self.file_name().into(), Cow::from);
            return declared.map_or_else(by_place, Cow::from);
        }
        let name = match self.kind {
            SpecKind::Agent => self.declared_name().unwrap_or(self.name()),
            _ => self.name(),
        };
        match self.subfolder() {
            "" => name.into(),
            _ if self.kind == SpecKind::Agent && self.origin != Origin::Plugin => name.into(),
            folders => format!("{}:{name}", folders.replace('/', ":")).into(),
        }
    }

    /// Its subfolders and its file's name, if it has any and its host makes a name of them.
    fn path_name(self) -> Option<String> {
        let joint = self.other_host()?.loader().path_joint.as_deref()?;
        let folders = Some(self.subfolder()).filter(|it| !it.is_empty())?;
        Some(path::join(folders, self.file_name()).replace('/', joint))
    }

    /// The name by which its host knows it everywhere: `quay:ops:ring`.
    pub fn identity(self) -> String {
        let name = self.local_name();
        self.plugin().map_or_else(|| name.to_string(), |plugin| format!("{plugin}:{name}"))
    }

    /// It must cover all that [`Scope::add`] and [`Self::identity`] read.
    fn names_stamp(self) -> u64 {
        *self.model.names_stamp.get_or_init(|| {
            let place = (&self.file.path, self.scope(), self.subfolder(), self.model.plugin());
            let host = self.owner().map(|it| &it.host.folder);
            hash((place, host, self.kind, self.origin, self.is_silenced(), self.declared_name()))
        })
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
