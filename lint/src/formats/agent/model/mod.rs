//! Agents, skills and commands: Markdown files whose frontmatter a host such as Claude Code reads.

mod fences;
mod fields;
mod header;
mod layout;
mod links;
mod long_description;
mod manifest;
mod misspelling;
mod models;
mod naming;
mod plugins;
mod recognition;
mod repair;
pub mod tiers;
mod tools;
mod vocabulary;
mod words;

use itertools::Itertools;
use memchr::memmem;

pub(crate) use fences::Misplaced;
pub(crate) use header::{Flaw, Header};
pub(crate) use layout::{Layout, Role, SKILL_FILE};
pub use links::Link;
pub use manifest::{Manifest, ManifestKind, component_paths};
pub(crate) use models::{ModelDoubt, doubt_about_claude_id};
pub(crate) use naming::{agent_name_objection, is_plain_name, portable_name_objection};
pub use plugins::{Declaration, Plugin, Plugins};
pub(crate) use repair::{Repair, RepairKind};
pub(crate) use tools::{DoubtfulTool, ToolDoubt, ToolReview, is_known_tool};
pub(crate) use vocabulary::{CLAUDE_CODE, built_in_agents};
pub(crate) use words::{Word, WordList};

use crate::engine::{Input, Model, Spec};
use crate::files::{Place, path};
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Entry, Node, Style};
use crate::text::is_any;
use recognition::Recognised;

pub(crate) const COLON_ADVICE: &str = "write each key with a plain `:` and a space after it";
pub(crate) const COMMENT_ADVICE: &str = "another line is not valid YAML, so Claude Code takes this comment for a part of the value: mend that line, or move the comment";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpecKind {
    Agent,
    Skill,
    Command,
}

/// Where the file was found, which tells who reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Claude Code, from a `.claude` folder.
    Project,
    /// Claude Code, from a plugin.
    Plugin,
    /// Claude Code, once an installer has copied the agent into a `.claude` folder.
    Library,
    /// Unknown: the agent is known only by its `model_tier`.
    Tiered,
    Copilot,
    /// Any client of the Agent Skills specification.
    Portable,
    Converge,
    /// Nobody, although it lies in a `.claude` folder or a plugin.
    Undiscovered(Stray),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stray {
    TooDeep,
    Miscased,
    Loose,
    /// In a folder such as `.claude/agent`.
    MisnamedFolder,
}

pub struct AgentFile {
    pub kind: SpecKind,
    pub origin: Origin,
    pub header: Header,
    pub links: Vec<Link>,
    /// These two are only ever set where Claude Code is the host.
    pub(crate) tool_review: ToolReview,
    pub(crate) model_doubt: Option<ModelDoubt>,
    /// The first `/tmp/claude-verify`, in a file that never mentions `state/markers/`.
    pub(crate) tmp_marker: Option<Span>,
    /// A library agent that shows no sign of Claude Code: it is one only among others that do.
    pub(crate) needs_neighbours: bool,
    role: Role,
}

impl SpecKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Skill => "skill",
            Self::Command => "command",
        }
    }
}

impl Origin {
    pub fn is_claude_code(self) -> bool {
        matches!(self, Self::Project | Self::Plugin | Self::Library)
    }

    /// Whether a `model_tier` in the file means anything.
    pub fn reads_tiers(self) -> bool {
        self.is_claude_code() || matches!(self, Self::Tiered | Self::Portable)
    }

    fn stops_at_any_dashes(self) -> bool {
        self.is_claude_code() || self == Self::Tiered
    }
}

impl Model for AgentFile {
    fn text_needed(&self) -> usize {
        self.header.body.saturating_sub(1)
    }
}

impl AgentFile {
    /// The top-level entry; of a repeated key, the last. None while [`Self::is_silenced`].
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.header.root.entry(key)
    }

    /// The value of `key`, if that is a string and not blank.
    pub fn string(&self, key: &str) -> Option<&str> {
        self.header.root.get(key)?.as_str().filter(|text| !text.trim().is_empty())
    }

    /// Whether a `syntax/` finding says that the frontmatter is lost, so no other rule speaks.
    pub(crate) fn is_silenced(&self) -> bool {
        self.header.is_lost()
    }

    /// Whether the second parse took the rest of the line for `value`, a comment included.
    pub(crate) fn is_repaired(&self, value: &Node) -> bool {
        self.header.repairs.binary_search_by_key(&value.span, |repair| repair.span).is_ok()
    }

    /// The name of the plugin that it belongs to.
    pub(crate) fn plugin(&self) -> Option<&str> {
        self.role.plugin.as_deref()
    }

    /// Whether Claude Code reads its fields, so that the rules about them apply.
    pub(crate) fn is_read_by_claude_code(&self) -> bool {
        self.origin.is_claude_code() && !self.is_silenced()
    }

    /// Whether `key` is in the schema and means the same to this file's host.
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.kind.field(key).is_some_and(|field| match self.origin {
            Origin::Project | Origin::Plugin | Origin::Library => true,
            Origin::Portable => field.has("x-portable"),
            Origin::Tiered if key == tiers::KEY => true,
            Origin::Tiered | Origin::Converge => matches!(key, "name" | "description"),
            Origin::Copilot | Origin::Undiscovered(_) => false,
        })
    }

    /// Whether it is a skill or command that only the user may start.
    pub(crate) fn is_manual(&self) -> bool {
        const KEY: &str = "disable-model-invocation";
        self.entry(KEY).and_then(|entry| self.kind.field(KEY)?.boolean(&entry.value)) == Some(true)
    }

    /// The top-level entries that take effect: of a repeated key, the last.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.header.root.entries().iter().rev().unique_by(|entry| entry.name())
    }

    /// The advice for a value that is wrong only because the second parse took in its comment.
    pub(crate) fn advice_on_comment(&self, value: &Node) -> Option<&'static str> {
        (self.is_repaired(value) && value.as_text()?.contains(" #")).then_some(COMMENT_ADVICE)
    }

    /// The advice for frontmatter that is one long text to YAML, as `name:a` `description:b` is.
    pub(crate) fn advice_on_colons(&self) -> Option<&'static str> {
        let (key, _) = self.header.root.as_str()?.split_once([':', '：'])?;
        self.kind.field(key).map(|_| COLON_ADVICE)
    }

    /// What becomes of it when its frontmatter is lost.
    pub(crate) fn consequence(&self) -> &'static str {
        consequence(self.kind, self.origin)
    }
}

impl<'a> Spec<'a, AgentFile> {
    /// An agent's `name`, else its file's; a skill's folder; a command's file. Without any prefix.
    pub fn name(self) -> &'a str {
        let file = &self.file.path;
        match self.kind {
            SpecKind::Agent => self.model.string("name").unwrap_or(path::stem(file)),
            SpecKind::Skill => match path::name(path::parent(file)) {
                "" => self.model.string("name").unwrap_or(path::stem(file)),
                folder => folder,
            },
            SpecKind::Command => path::stem(file),
        }
    }

    /// The value of `name`.
    pub(crate) fn name_word(self) -> Option<Word<'a>> {
        Word::whole(&self.model.entry("name")?.value)
    }

    /// The `.claude` folder or plugin folder within which names are looked up.
    pub fn scope(self) -> Option<&'a str> {
        matches!(self.origin, Origin::Project | Origin::Plugin)
            .then(|| &self.file.path[..self.role.scope_length])
    }

    /// The `.claude` folder or plugin that an undiscovered file was meant for.
    pub(crate) fn intended_scope(self) -> &'a str {
        &self.file.path[..self.role.scope_length]
    }

    /// The folders between `agents/` or `commands/` and the file; empty if there are none.
    pub(crate) fn subfolder(self) -> &'a str {
        let is_nestable = self.scope().is_some() && self.kind != SpecKind::Skill;
        if is_nestable { path::parent(&self.file.path[self.role.base_length..]) } else { "" }
    }

    /// Where a finding about `key` sits: on its value, else on it, else on line 1.
    pub(crate) fn place_of(self, key: &str) -> Place {
        let entry = self.entry(key).map(|entry| self.file.at(entry.value_or_key(self.file.text())));
        entry.unwrap_or_else(|| self.file.first_line())
    }

    /// Gives `name` this value, at the top of the frontmatter if the key is new.
    pub(crate) fn set_name(self, name: &str) -> Option<Edit> {
        let (text, root) = (self.file.text(), &self.header.root);
        let top = self.header.block?.start;
        let written = |in_flow| format!("name: {}", edit::yaml_string(name, in_flow));
        match self.entry("name") {
            Some(entry) => edit::set_string(&entry.value, name),
            None if root.style == Style::Block
                && root.is_map()
                && text[..root.span.start].ends_with('\n') =>
            {
                Some(Edit::insert(top, written(false) + "\n"))
            }
            None => edit::add_entry(text, root, &written(root.style == Style::Flow)),
        }
    }

    /// The tools or skills under `key`.
    pub fn list(self, key: &str) -> Option<WordList<'a>> {
        Some(WordList::new(self.file.text(), self.model.entry(key)?))
    }

    /// An agent's `tools`. Without the key it has them all.
    pub fn tools(self) -> Option<WordList<'a>> {
        self.list("tools")
    }
}

/// Whether the file's name says that it describes its folder.
pub(crate) fn is_about_folder(file: &str) -> bool {
    is_any(path::stem(file), &["README", "CHANGELOG", "CLAUDE", "AGENTS"])
}

/// Whether an installer or template engine is to fill the value in.
pub(crate) fn is_placeholder(value: &str) -> bool {
    value.contains('$') || value.contains("{{")
}

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<AgentFile> {
    let text = input.text;
    if role.origin == Origin::Library && !recognition::may_be_agent(text) {
        return None;
    }
    let (mut header, fault) = Header::read(text, role.origin);
    if (role.kind, role.origin) == (SpecKind::Agent, Origin::Project) && header.block.is_none() {
        header = Header::unfenced(text, path::stem(input.path)).unwrap_or(header);
    }
    let Recognised { origin, needs_neighbours } = recognition::recognise(input, role, &header)?;
    let kind = role.kind;
    if !matches!(origin, Origin::Undiscovered(_)) {
        input.faults.extend(fault.map(|fault| fault.with_consequence(consequence(kind, origin))));
        input.faults.extend(header.root.duplicate_keys());
    }
    let block = header.block.filter(|_| header.flaw.is_none());
    input.reading.frontmatter = block.map(|inner| Frontmatter { inner, body: header.body });
    let has_links = (origin.is_claude_code() || origin == Origin::Portable) && !header.is_lost();
    let links = if has_links { links::find(text, header.body) } else { Vec::new() };
    let tmp_marker =
        (origin.reads_tiers() && !header.is_lost()).then(|| tmp_marker(text)).flatten();
    let (mut tool_review, mut model_doubt) = Default::default();
    if origin.is_claude_code() {
        let name = header.root.get("name").and_then(Node::as_str);
        let main_agent = role.main_agent.as_deref().and_then(|it| it.rsplit(':').next());
        let is_main = main_agent == Some(name.unwrap_or(path::stem(input.path)));
        tool_review = ToolReview::of(text, &header.root, kind, is_main, input.settings);
        let model = header.root.get("model");
        model_doubt =
            model.and_then(|it| models::doubt(text, it, kind, input.settings, role.has_gateway));
    }
    Some(AgentFile {
        kind,
        origin,
        header,
        links,
        tool_review,
        model_doubt,
        tmp_marker,
        needs_neighbours,
        role: role.clone(),
    })
}

/// The first `/tmp/claude-verify` in a text that never mentions `state/markers/`.
pub(crate) fn tmp_marker(text: &str) -> Option<Span> {
    const MARKER: &str = "/tmp/claude-verify";
    let at = memmem::find(text.as_bytes(), MARKER.as_bytes())?;
    (!text.contains("state/markers/")).then_some(Span::new(at, at + MARKER.len()))
}

/// What becomes of a file whose frontmatter is lost.
fn consequence(kind: SpecKind, origin: Origin) -> &'static str {
    match (kind, origin) {
        (SpecKind::Agent, Origin::Plugin) => {
            "Claude Code loads the agent under its file name, with no description and with every tool"
        }
        (SpecKind::Agent, Origin::Project | Origin::Library) => "Claude Code drops the agent",
        (SpecKind::Skill, Origin::Project | Origin::Plugin) => {
            "Claude Code loads the skill with every field lost, `disable-model-invocation` included"
        }
        (SpecKind::Command, _) => {
            "Claude Code loads the command with every field lost, `disable-model-invocation` included"
        }
        (_, Origin::Copilot) => "Copilot cannot read the agent's fields",
        (SpecKind::Agent, _) => "none of the agent's fields is read",
        (SpecKind::Skill, _) => "a client that parses YAML skips the skill or loses every field",
    }
}
