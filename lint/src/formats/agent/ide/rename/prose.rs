//! Following a name through text that no format reads as one: `/name`, `plugin:name`,
//! "the `name` agent", and calls in scripts, pages and excluded files.

use crate::engine::TextFile;
use crate::engine::ide_prelude::*;
use crate::formats::agent::hosts;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::SpecKind;
use crate::syntax::paths::{is_unspaced, names};
use crate::text::{around, head, is_any, is_name_character, tail};

const MARKS: [char; 5] = ['"', '\'', '`', '*', '\\'];
const NEARBY: usize = 120;
const AGENT_KEYS: [&str; 7] =
    ["subagent_type", "subagentType", "agent_type", "agentType", "subagent", "agent", "--agent"];
/// Beside one of these, `/name` is a part of a web address or a folder.
const NOT_COMMANDS: [&str; 16] = [
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "cd",
    "route",
    "routes",
    "endpoint",
    "page",
    "url",
    "path",
    "folder",
    "directory",
    "dir",
    "api",
];
/// After one of these, `a:b` is a script of the project's.
const TASK_RUNNERS: [&str; 6] = ["npm run", "pnpm run", "yarn", "pnpm", "rake", "artisan"];

/// One way to write the name of `item`, and what it becomes.
pub(super) struct Respelling<'p> {
    pub item: Item<'p>,
    pub old: String,
    pub new: String,
}

/// What the words around a name say that it is.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Agent,
    /// A command too.
    Skill,
}

impl Sort {
    fn of(item: Item<'_>) -> Self {
        if item.kind == SpecKind::Agent { Self::Agent } else { Self::Skill }
    }
}

pub(super) fn follow<'p>(agents: &Agents<'p>, respellings: &[Respelling<'p>], change: &mut Change) {
    if respellings.is_empty() {
        return;
    }
    let by_name = respellings.iter().into_group_map_by(|it| &*it.old);
    let mut bearers: FxHashMap<&str, Vec<Item<'p>>> = FxHashMap::default();
    for &item in agents.items.iter().filter(|it| it.kind != SpecKind::Rule) {
        let declared = item.name_word().map_or("", |it| it.text);
        for name in [&*item.identity(), &item.local_name(), declared].into_iter().dedup() {
            if let Some((name, _)) = by_name.get_key_value(name) {
                bearers.entry(name).or_default().push(item);
            }
        }
    }
    let is_ascii = by_name.keys().all(|it| it.is_ascii());
    for file in agents.project.texts_with(&by_name.keys().copied().collect_vec()) {
        for word in names(file.text(), is_ascii) {
            let is_marked = around(file.text(), word).0.ends_with('@');
            let name =
                word.strip_prefix("agent-").filter(|it| is_marked && by_name.contains_key(it));
            let name = name.unwrap_or(word);
            let Some(respellings) = by_name.get(name) else { continue };
            let (usage, bearers) = (Usage::new(&file, word), bearers.get(name));
            let bearers = bearers.map_or(&[][..], Vec::as_slice);
            if let Some(meant) = respellings.iter().find(|it| usage.means(it.item, bearers)) {
                change.edits.push((file.path.clone(), meant.edit(Span::of(name, file.text()))));
            }
        }
    }
}

impl Respelling<'_> {
    /// Leaves a prefix alone that stays.
    fn edit(&self, span: Span) -> Edit {
        let kept = match (self.old.rsplit_once(':'), self.new.rsplit_once(':')) {
            (Some((old, _)), Some((new, _))) if old == new => old.len() + 1,
            _ => 0,
        };
        Edit::replace(Span::new(span.start + kept, span.end), &self.new[kept..])
    }
}

/// A word with what is near it on its line.
struct Usage<'t> {
    file: &'t str,
    before: &'t str,
    word: &'t str,
    after: &'t str,
}

impl<'t> Usage<'t> {
    fn new(file: &'t TextFile, word: &'t str) -> Self {
        let (before, after) = around(file.text(), word);
        let before = tail(before, NEARBY).rsplit('\n').next().unwrap_or_default();
        let after = head(after, NEARBY).split('\n').next().unwrap_or_default();
        Self { file: &file.path, before, word, after }
    }

    /// Whether it surely means `item`, and none of the other `bearers` of the name.
    fn means(&self, item: Item<'_>, bearers: &[Item<'_>]) -> bool {
        if self.after.starts_with('/') {
            return false;
        }
        let is_qualified = item.plugin().is_some_and(|it| self.word.contains(&format!("{it}:")));
        let sort = self.by_call().or_else(|| self.by_sign()).or_else(|| self.by_noun());
        let is_name = match sort {
            Some(sort) => sort == Sort::of(item),
            None => is_qualified && !self.is_script_or_path(),
        };
        let (reach, _) = self.nearness(item);
        let is_rival = |other: &Item<'_>| {
            other.file.real != item.file.real
                && sort.is_none_or(|it| it == Sort::of(*other))
                && (self.nearness(*other) >= self.nearness(item)
                    || Sort::of(*other) != Sort::of(item) && self.nearness(*other).0 == reach)
        };
        // Settings that cannot reach it mean a namesake that is installed elsewhere.
        let is_in_reach =
            is_qualified || self.is_prose() || reach.is_some() && !self.is_of_another_host(item);
        is_name && is_in_reach && !bearers.iter().any(is_rival)
    }

    /// How deep the project or plugin of `item` is if it holds the file, and how many folders they share.
    fn nearness(&self, item: Item<'_>) -> (Option<usize>, usize) {
        let is_collection = |it: &&str| matches!(path::name(it), "skills" | "agents" | "commands");
        let scope = item
            .scope()
            .or_else(|| path::ancestors(&item.file.path).find(is_collection).map(path::parent));
        let scope = scope.unwrap_or_default();
        let home = if path::name(scope).starts_with('.') { path::parent(scope) } else { scope };
        let folders =
            path::parent(&item.file.real).split('/').zip(path::parent(self.file).split('/'));
        (
            path::is_within(self.file, home).then_some(home.len()),
            folders.take_while(|(a, b)| a == b).count(),
        )
    }

    fn is_of_another_host(&self, item: Item<'_>) -> bool {
        let folder = self.host_folder().filter(|it| path::name(it) != ".github");
        folder.is_some_and(|it| !path::is_within(&item.file.path, it))
    }

    fn host_folder(&self) -> Option<&'t str> {
        path::ancestors(self.file).find(|it| hosts::with_folder(path::name(it)).is_some())
    }

    fn is_prose(&self) -> bool {
        is_any(path::extension(self.file), &["md", "mdc", "mdx", "txt", "rst"])
    }

    /// Whether no word of a sentence, and no variable of a program, is spelled so.
    fn is_coined(&self) -> bool {
        self.word.contains(['-', ':'])
    }

    fn is_marked(&self) -> bool {
        self.before.ends_with(MARKS) && self.after.starts_with(MARKS)
    }

    /// `Agent(name)`, `Skill(/name *)`, `subagent_type: "name"`
    fn by_call(&self) -> Option<Sort> {
        let is_data = is_any(path::extension(self.file), &["json", "jsonc", "yaml", "yml", "toml"]);
        if !self.is_prose() && !is_data && !self.is_coined() && !self.is_marked() {
            return None;
        }
        let lead = self.before.trim_end_matches('/').trim_end_matches(MARKS);
        let after = self.after.trim_start_matches(MARKS);
        if let Some((tool, listed)) = lead.rsplit_once('(') {
            let is_list = |c: char| is_name_character(c) || "-:, ".contains(c);
            let is_item = listed.is_empty()
                || listed.chars().all(is_list) && listed.trim_end().ends_with(',');
            match last_word(tool) {
                "Agent" | "Task" if is_item && after.starts_with([')', ',']) => {
                    return Some(Sort::Agent);
                }
                "Skill" | "SlashCommand" if listed.is_empty() => return Some(Sort::Skill),
                _ => {}
            }
        }
        let is_whole = self.is_marked()
            || self.is_coined()
            || after.trim().is_empty()
            || after.starts_with([',', ')']);
        let lead = lead.trim_end_matches([' ', '*']);
        let key = lead.strip_suffix([':', '=']).or(lead.ends_with("--agent").then_some(lead));
        match last_word(
            key.filter(|_| is_whole)?.trim_end_matches([' ', '=']).trim_end_matches(MARKS),
        ) {
            // A program may well have agents and skills of its own.
            "agent" | "skill"
                if !self.is_prose() && !self.is_coined() && self.host_folder().is_none() =>
            {
                None
            }
            key if is_any(key, &AGENT_KEYS) => Some(Sort::Agent),
            key => is_any(key, &["skill", "skill_name", "skillName"]).then_some(Sort::Skill),
        }
    }

    /// `/name`, `$name`, `@name`
    fn by_sign(&self) -> Option<Sort> {
        let sign = self.before.chars().next_back()?;
        let lead = &self.before[..self.before.len() - sign.len_utf8()];
        let opened = lead.trim_end_matches(MARKS);
        let starts_word = |c: char| {
            c.is_whitespace()
                || "[(|“「（，：、".contains(c)
                || is_unspaced(c) && (self.is_coined() || opened != lead)
        };
        let is_glob = lead.ends_with('*') && !self.after.contains('*');
        let is_word =
            opened.chars().next_back().is_none_or(starts_word) || lead.ends_with("<code>");
        if !is_word || is_glob || lead.ends_with("](") {
            return None;
        }
        match sign {
            '/' => {
                // In a program, a string that is all of `/name` is most often a route.
                let is_message =
                    lead.ends_with([' ', '`']) && !lead.trim().is_empty() && self.is_coined();
                let is_said = self.is_prose() || is_message || self.word.contains(':');
                (is_said && !self.is_address(lead)).then_some(Sort::Skill)
            }
            '$' if self.is_coined() && (self.is_prose() || self.file.ends_with("openai.yaml")) => {
                Some(Sort::Skill)
            }
            '@' if self.is_prose() && (self.is_coined() || self.host_folder().is_some()) => {
                Some(Sort::Agent)
            }
            _ => None,
        }
    }

    /// "the `name` agent", "the skill `name`"
    fn by_noun(&self) -> Option<Sort> {
        if !self.is_prose() || self.before.ends_with('/') {
            return None;
        }
        let after = (self.is_marked() || self.is_coined()).then(|| self.word_after());
        let before = self.is_marked().then(|| self.word_before(self.before));
        after.into_iter().chain(before).find_map(|noun| {
            if is_any(noun, &["agent", "subagent", "sub-agent"]) {
                Some(Sort::Agent)
            } else {
                is_any(noun, &["skill"]).then_some(Sort::Skill)
            }
        })
    }

    /// Whether `/name` after `lead` may be a page or a folder.
    fn is_address(&self, lead: &'t str) -> bool {
        let neighbours = [self.word_before(lead), self.word_after()];
        let line = [lead, self.after].concat().to_lowercase();
        neighbours.iter().any(|it| is_any(it, &NOT_COMMANDS))
            || self.after.starts_with(['?', '#']) && self.after.contains('=')
            || !self.is_coined()
                && ["route", "endpoint", "navigat"].iter().any(|it| line.contains(it))
    }

    fn is_script_or_path(&self) -> bool {
        let lead = self.before.trim_end();
        TASK_RUNNERS.iter().any(|it| lead.ends_with(it))
            || lead.ends_with('/')
            || path::name(self.file) == "package.json"
    }

    fn word_before(&self, lead: &'t str) -> &'t str {
        last_word(lead.trim_end_matches(MARKS).trim_end_matches(' '))
    }

    fn word_after(&self) -> &'t str {
        let rest = self.after.trim_start_matches(MARKS).strip_prefix(' ').unwrap_or_default();
        rest.split(|c| !is_word_character(c)).next().unwrap_or_default()
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c| !is_word_character(c)).next().unwrap_or_default()
}

fn is_word_character(c: char) -> bool {
    is_name_character(c) || c == '-'
}
