//! Agents, skills, commands and rules: files whose fields a host such as Claude Code reads.

pub mod body;
mod fences;
mod fields;
mod header;
mod hosted;
pub mod imports;
mod layout;
pub(super) mod links;
mod long_description;
mod manifest;
mod misspelling;
mod models;
mod naming;
mod parse;
mod places;
mod plugins;
mod recognition;
mod repair;
mod settings;
mod skeleton;
pub mod tiers;
mod tools;
mod words;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub(crate) use super::hosts::CLAUDE_CODE;
pub use super::hosts::SpecKind;
pub(crate) use fences::Misplaced;
pub(crate) use header::{Flaw, Header};
pub(crate) use hosted::{BadTool, Field, Fields, KeyDoubt, Misfit, Missing, ToolCause};
pub(crate) use layout::{Layout, Role, SKILL_FILE};
pub use links::Link;
pub use manifest::{Manifest, ManifestKind, component_paths};
pub(crate) use models::{ModelDoubt, doubt as model_doubt, doubt_about_claude_id};
pub(crate) use naming::{agent_name_objection, is_plain_name, portable_name_objection};
pub(crate) use parse::{parse, tmp_marker};
pub(crate) use places::Spot;
pub use plugins::{Declaration, Plugin, Plugins};
pub(crate) use repair::{Repair, RepairKind};
pub use settings::{ProjectSettings, allow_rules};
pub(crate) use skeleton::skeleton;
pub(crate) use tools::{DoubtfulTool, ToolDoubt, ToolReview, is_known_tool};
pub(crate) use words::{Word, WordList};

use super::hosts::{Owner, Reader};
use crate::engine::{Model, Severity, Spec};
use crate::files::{Place, path};
use crate::schema::Key;
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Node, Style};
use crate::text::is_any;
use body::Body;

pub(crate) const COLON_ADVICE: &str = "write each key with a plain `:` and a space after it";
pub(crate) const COMMENT_ADVICE: &str = "another line is not valid YAML, so Claude Code takes this comment for a part of the value: mend that line, or move the comment";

/// Where the file was found, which tells who reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Claude Code, from a `.claude` folder.
    Project,
    /// Claude Code, from a plugin.
    Plugin,
    /// Claude Code, once an installer has copied the agent into a `.claude` folder.
    Library,
    /// Unknown: the agent is known only by its `model_tier`.
    Tiered,
    /// Another host, from its own folder or an extension.
    Hosted,
    /// Another host, once it is copied there: only its name, such as `x.agent.md`, says which.
    Suffixed,
    /// Any client of the Agent Skills specification.
    Portable,
    Converge,
    /// Nobody, although it lies in a host's folder or a plugin.
    Undiscovered(Stray),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stray {
    TooDeep,
    Miscased,
    Loose,
    /// In a folder such as `.claude/agent`.
    MisnamedFolder,
    /// Markdown among files that must end in `.toml`, `.mdc` or the like.
    WrongSuffix,
    /// A `SKILL.md` without frontmatter that is a part of another skill.
    InsideSkill,
}

pub struct AgentFile {
    pub kind: SpecKind,
    pub origin: Origin,
    pub header: Header,
    pub links: Vec<Link>,
    pub body: Body,
    /// These two are only ever set where Claude Code is the host.
    pub(crate) tool_review: ToolReview,
    pub(crate) model_doubt: Option<ModelDoubt>,
    /// The first `/tmp/claude-verify`, in a file that never mentions `state/markers/`.
    pub(crate) tmp_marker: Option<Span>,
    /// A library agent that shows no sign of Claude Code: it is one only among others that do.
    pub(crate) needs_neighbours: bool,
    /// Of all that decides by which names it is known.
    pub(super) names_stamp: OnceLock<u64>,
    role: Role,
}

impl Origin {
    pub fn is_claude_code(self) -> bool {
        matches!(self, Self::Project | Self::Plugin | Self::Library)
    }

    /// Whether a `model_tier` in the file means anything.
    pub fn reads_tiers(self) -> bool {
        self.is_claude_code() || matches!(self, Self::Tiered | Self::Portable)
    }
}

impl Model for AgentFile {
    fn text_needed(&self) -> usize {
        self.header.body.saturating_sub(1)
    }

    fn frontmatter(&self, path: &str) -> Option<&Node> {
        // Elsewhere, a file with no sign of Claude Code is seldom an agent.
        let is_agent = !self.needs_neighbours || recognition::is_in_agents_folder(path);
        (is_agent && !self.header.is_lost()).then_some(&self.header.root)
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
            Origin::Portable => {
                field.has("x-portable")
                    || self.owner().is_some_and(|it| it.schema().get(key).is_some())
            }
            Origin::Tiered if key == tiers::KEY => true,
            Origin::Tiered | Origin::Converge => matches!(key, "name" | "description"),
            Origin::Hosted | Origin::Suffixed | Origin::Undiscovered(_) => false,
        })
    }

    /// Whether it is a skill or command that only the user may start.
    pub(crate) fn is_manual(&self) -> bool {
        self.flag("disable-model-invocation") == Some(true)
    }

    /// What Claude Code makes of the boolean under `key`.
    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.kind.field(key)?.boolean(&self.entry(key)?.value)
    }

    /// The top-level entries that take effect: of a repeated key, the last.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let (root, mut seen) = (&self.header.root, FxHashSet::default());
        let may_repeat = root.may_repeat_a_key();
        root.entries().iter().rev().filter(move |entry| !may_repeat || seen.insert(entry.name()))
    }

    /// The advice for a value that is wrong only because the second parse took in its comment.
    pub(crate) fn advice_on_comment(&self, value: &Node) -> Option<&'static str> {
        (self.is_repaired(value) && value.as_text()?.contains(" #")).then_some(COMMENT_ADVICE)
    }

    /// The advice for frontmatter that is one long text to YAML, as `name:a` `description:b` is.
    pub(crate) fn advice_on_colons(&self) -> Option<&'static str> {
        let (key, _) = self.header.root.as_str()?.split_once([':', '：'])?;
        self.schema().get(key).map(|_| COLON_ADVICE)
    }

    /// The host that judges it. A portable skill has one only in a host's folder.
    pub fn owner(&self) -> Option<Owner> {
        match self.origin {
            Origin::Library => CLAUDE_CODE.owner(self.kind),
            _ => self.role.owner,
        }
    }

    /// Its owner, if that is not Claude Code and reads it by keys of its own.
    pub(crate) fn other_host(&self) -> Option<Owner> {
        self.role.owner.filter(|_| matches!(self.origin, Origin::Hosted | Origin::Suffixed))
    }

    /// The keys that its host reads.
    pub(crate) fn schema(&self) -> &'static Key {
        self.other_host().map_or_else(|| self.kind.schema(), Owner::schema)
    }

    /// Whether Claude Code ignores `key` because this is a plugin's agent.
    pub(crate) fn is_ignored_in_plugin(&self, key: &str) -> bool {
        (self.kind, self.origin) == (SpecKind::Agent, Origin::Plugin)
            && matches!(key, "permissionMode" | "hooks" | "mcpServers")
    }

    /// Whether it is known how the file is parsed, so that the `syntax/` rules apply.
    pub(crate) fn has_known_syntax(&self) -> bool {
        !matches!(self.origin, Origin::Undiscovered(_))
            && self.other_host().is_none_or(|it| it.costs().unreadable.is_some())
    }

    /// How grave it is that its frontmatter is lost, and what becomes of it.
    pub(crate) fn loss(&self, text: &str) -> (Severity, String) {
        let owner = self.owner().filter(|_| self.origin != Origin::Portable);
        if let Some((owner, cost)) = owner.and_then(|it| Some((it, self.header.cost(text, it)?))) {
            return (cost.severity(), owner.outcome(cost));
        }
        let outcome = match self.kind {
            SpecKind::Skill => "a client that parses YAML skips the skill or loses every field",
            _ => "none of the agent's fields is read",
        };
        (Severity::Error, outcome.to_owned())
    }
}

impl<'a> Spec<'a, AgentFile> {
    /// An agent's `name`, else its file's; a skill's folder; a command's file. Without any prefix.
    pub fn name(self) -> &'a str {
        let file = &self.file.path;
        match self.kind {
            SpecKind::Agent => self.model.string("name").unwrap_or_else(|| self.file_name()),
            SpecKind::Skill => match path::name(path::parent(file)) {
                "" => self.model.string("name").unwrap_or(path::stem(file)),
                folder => folder,
            },
            SpecKind::Command | SpecKind::Rule => self.file_name(),
        }
    }

    /// Whether it is a portable skill, and not a copy of `~/.claude/skills` among dotfiles.
    pub(crate) fn is_for_any_client(self) -> bool {
        let home = path::ancestors(&self.file.path).nth(2).map_or("", path::name);
        self.origin == Origin::Portable && !is_any(home, &["claude", "dot_claude", "dot-claude"])
    }

    /// The name of its file, less `.md`, `.agent.md` or the like.
    pub(crate) fn file_name(self) -> &'a str {
        let file = &self.file.path;
        let bare = self.other_host().and_then(|it| it.loader().without_suffix(path::name(file)));
        bare.unwrap_or(path::stem(file))
    }

    /// Its fields, if they could be read and its owner is not Claude Code.
    pub(crate) fn fields(self) -> Option<Fields<'a>> {
        let is_judged = matches!(self.origin, Origin::Hosted | Origin::Suffixed | Origin::Portable);
        let owner = self.role.owner.filter(|_| is_judged && !self.is_silenced())?;
        let (text, root) = (self.file.text(), &self.model.header.root);
        Some(Fields { owner, text, root, settings: &self.file.settings })
            .filter(|it| !it.is_remote())
    }

    /// The value of `name`.
    pub(crate) fn name_word(self) -> Option<Word<'a>> {
        Word::whole(&self.model.entry("name")?.value)
    }

    /// The host's folder, plugin or extension within which names are looked up.
    pub fn scope(self) -> Option<&'a str> {
        matches!(self.origin, Origin::Project | Origin::Plugin | Origin::Hosted)
            .then(|| &self.file.path[..self.role.scope_length])
    }

    /// The folder of the plugin that loads it, also if it lies in a project's `.claude`.
    pub fn plugin_folder(self) -> Option<&'a str> {
        Some(&self.file.path[..self.role.plugin_length?])
    }

    /// The host's folder or plugin that an undiscovered file was meant for.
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
        let is_toml = self.owner().is_some_and(|it| it.reader == Reader::Toml);
        let written = |in_flow| format!("name: {}", edit::yaml_string(name, in_flow));
        match self.entry("name") {
            Some(entry) => edit::set_string(&entry.value, name),
            None if is_toml => {
                let first = root
                    .entries()
                    .first()
                    .map_or(top, |it| Span::line_at(text, it.key.span.start).start);
                Some(Edit::insert(first, format!("name = {}\n", edit::double_quoted(name))))
            }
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

/// The agents that exist in Claude Code without a file.
pub fn built_in_agents() -> impl Iterator<Item = &'static str> + Clone {
    CLAUDE_CODE.built_in_agents()
}
