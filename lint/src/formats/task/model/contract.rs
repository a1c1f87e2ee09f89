//! What a task declares: the keys of a TASK.md, or of a `tasks` entry.

use itertools::Itertools;

use super::fields::{self, Fields};
use super::paths::{self, PathPattern, ProsePath, Voice};
use super::{Checks, Misspelling, Spawn, Var};
use crate::near;
use crate::span::{Span, Spanned};
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Node, Text};

const LOOP_KEYS: [&str; 3] = ["max_waves", "halt_when", "wave_check"];
/// The known keys whose text reaches an agent or a shell, besides checks.
const WORKING_KEYS: [&str; 7] =
    ["vars", "cmd", "converge", "spawns", "needs", "handoff", "backlogs"];

pub struct Contract {
    map: Node,
    pub id: Option<Text>,
    pub title: Option<Text>,
    pub description: Option<Text>,
    pub inputs: Paths,
    pub outputs: Paths,
    pub materials: Paths,
    pub references: Paths,
    /// What a `handoff` has the task make for a person to review.
    pub artifact: Option<PathEntry>,
    /// The artifact of a gateway, which does no work, and so shows what another task made.
    pub reviewed: Option<PathEntry>,
    pub dependencies: Vec<Dependency>,
    pub tags: Vec<Text>,
    pub skills: Vec<Text>,
    pub checks: Checks,
    pub halt_checks: Checks,
    /// The scripts of `wbs` and `executor`.
    pub scripts: Vec<Text>,
    pub spawns: Vec<Spawn>,
    pub vars: Vec<Var>,
    /// The keys that the runtime does not know, and so keeps as vars.
    pub other_keys: Vec<Text>,
    pub misspellings: Vec<Misspelling>,
    pub mode: Option<Spanned<Mode>>,
    /// The `converge` key, if it holds a loop.
    pub loop_key: Option<Span>,
    pub signs: Vec<Sign>,
    /// The words of its vars and prompts that could name a file.
    pub mentions: Vec<ProsePath>,
    pub can_stop: bool,
    pub has_work: bool,
    pub is_spawner: bool,
    pub has_converge: bool,
    pub has_handoff: bool,
    pub derives_checks: bool,
    pub shares_outputs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Task,
    Spawner,
    Converger,
    Gateway,
}

/// A key that tells which generation of the runtime a task was written for.
pub type Sign = &'static str;

#[derive(Default)]
pub struct Paths {
    /// Set if the key holds anything, even of the wrong type.
    pub key: Option<Span>,
    pub entries: Vec<PathEntry>,
}

pub struct PathEntry {
    pub written: Text,
    pub path: PathPattern,
    /// Where the words of the path are. Each edit of any task counts them all.
    words: Box<[Span]>,
}

pub struct Dependency {
    pub name: Text,
    /// It is under `dependencies`, not `depends_on`.
    pub has_old_key: bool,
}

impl Contract {
    pub(super) fn new(map: Node, text: &str, misspellings: Vec<Misspelling>) -> Self {
        let fields = Fields { map: &map, misspellings: &misspellings };
        let scalar = |key| fields.get(key).and_then(Text::new);
        let loop_key = loop_key(&map);
        let dependencies =
            [("depends_on", false), ("dependencies", true)].map(|(key, has_old_key)| {
                Text::all(fields.get(key)).map(move |name| Dependency { name, has_old_key })
            });
        let skills = [
            fields.get("skills"),
            fields.get("skill"),
            fields.at("vars", "skill"),
            fields.at("handoff", "skill"),
        ];
        let skills = skills.into_iter().flat_map(Text::all).collect_vec();
        let scripts = [fields.at("wbs", "path"), fields.at("executor", "path")];
        let mode = fields.get("mode").and_then(mode);
        let artifact = fields.at("handoff", "artifact").and_then(Text::new).map(PathEntry::new);
        let only_reviews = mode.as_ref().is_some_and(|it| it.value == Mode::Gateway)
            && ["generate", "skill"].iter().all(|key| fields.at("handoff", key).is_none());
        let (artifact, reviewed) = if only_reviews { (None, artifact) } else { (artifact, None) };
        let is_other = |key: &str| {
            !fields::is_known_key(key) && !misspellings.iter().any(|it| *it.key == *key)
        };
        let working = map
            .entries()
            .iter()
            .filter(|it| WORKING_KEYS.contains(&it.name()) || is_other(it.name()));
        let working = working.flat_map(|it| it.value.descendants()).unique_by(|it| it.span);
        let signs = [
            "wbs",
            "dependencies",
            "depends_on",
            "seed",
            "seeds",
            "from_seed",
            "mode",
            "spawn",
            "handoff",
        ];
        let signs = signs.into_iter().filter(|key| map.get(key).is_some_and(|it| !it.is_null()));
        Self {
            id: scalar("id"),
            title: scalar("title"),
            description: scalar("description"),
            inputs: Paths::read(&fields, "inputs"),
            outputs: Paths::read(&fields, "outputs"),
            materials: Paths::read(&fields, "materials"),
            references: Paths::read(&fields, "references"),
            artifact,
            reviewed,
            dependencies: dependencies.into_iter().flatten().collect(),
            tags: Text::all(fields.get("tags")).collect(),
            checks: Checks::of_task(&fields, text),
            halt_checks: Checks::of_lists(fields.at("converge", "halt_when"), text),
            scripts: scripts.into_iter().flatten().filter_map(Text::new).collect(),
            spawns: Spawn::in_fields(&fields, text),
            vars: fields.get("vars").map(Var::of_template).unwrap_or_default(),
            other_keys: map
                .entries()
                .iter()
                .filter(|it| is_other(it.name()))
                .filter_map(|it| Text::new(&it.key))
                .collect(),
            signs: signs.chain(loop_key.map(|_| "converge")).collect(),
            mentions: working
                .filter_map(Node::as_str)
                .flat_map(|it| paths::mentions(it, Voice::Prose))
                .collect(),
            can_stop: fields.get("converge").is_some_and(can_stop),
            has_work: !skills.is_empty() || fields.has_any(&["executor", "prompt", "cmd"]),
            is_spawner: fields.has_any(&["wbs", "seed", "seeds", "spawn", "spawns"])
                || mode.as_ref().is_some_and(|it| it.value == Mode::Spawner),
            has_converge: fields.has_any(&["converge"]),
            has_handoff: fields.has_any(&["handoff"]),
            derives_checks: fields.has_any(&["auto-converge"]),
            shares_outputs: fields.get("output_scope").and_then(Node::as_str) == Some("shared"),
            skills,
            mode,
            loop_key,
            misspellings,
            map,
        }
    }

    /// All of the mapping.
    pub fn span(&self) -> Span {
        self.map.span
    }

    pub fn is(&self, mode: Mode) -> bool {
        self.mode.as_ref().is_some_and(|it| it.value == mode)
    }

    /// Adds `item` to the list under `key`, however that is spelled in `text`.
    pub fn add_to(&self, text: &str, key: &str, item: &str) -> Option<Edit> {
        edit::add_to_list(text, &self.map, fields::written_key(&self.misspellings, key), item)
    }

    /// Adds `name` to `vars`, with no value.
    pub fn declare_var(&self, text: &str, name: &str) -> Option<Edit> {
        let (vars, name) = (self.map.get("vars")?, edit::yaml_string(name, true));
        let written = match (vars.is_list(), vars.style) {
            (true, _) => name,
            (false, crate::syntax::Style::Flow) => format!("{name}: null"),
            (false, _) => format!("{name}:"),
        };
        Some(Edit { stacks: true, ..edit::append(text, vars, &written)? })
    }
}

impl Paths {
    fn read(fields: &Fields<'_>, key: &str) -> Self {
        let Some(entry) = fields.entry(key) else { return Self::default() };
        Self {
            key: entry.value.one_or_many().iter().any(|it| !it.is_null()).then_some(entry.key.span),
            entries: Text::all(Some(&entry.value)).map(PathEntry::new).collect(),
        }
    }
}

impl PathEntry {
    fn new(written: Text) -> Self {
        let path = PathPattern::parse(&written);
        let words = super::path_words(path.text()).map(|it| Span::of(it, path.text())).collect();
        Self { path, words, written }
    }

    /// The [`super::path_words`] of its path.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|it| &self.path.text()[*it])
    }
}

fn mode(node: &Node) -> Option<Spanned<Mode>> {
    let modes = [
        ("task", Mode::Task),
        ("leaf", Mode::Task),
        ("spawner", Mode::Spawner),
        ("converger", Mode::Converger),
        ("gateway", Mode::Gateway),
    ];
    let written = node.as_str()?;
    let (_, mode) = modes.into_iter().find(|(name, _)| is_meant_as(written, name))?;
    Some(Spanned::new(mode, node.span))
}

/// A typo is reported once, as an invalid field, and otherwise read as what was meant.
fn is_meant_as(written: &str, word: &str) -> bool {
    written == word || near::is_near_miss(written, word)
}

pub(super) fn loop_key(map: &Node) -> Option<Span> {
    let converge = map.entry("converge")?;
    LOOP_KEYS.iter().any(|key| converge.value.entry(key).is_some()).then_some(converge.key.span)
}

fn can_stop(converge: &Node) -> bool {
    converge.entries().iter().any(|entry| {
        ["halt_when", "wave_check"].iter().any(|key| is_meant_as(entry.name(), key))
            && !entry.value.one_or_many().is_empty()
    })
}
