//! Hooks, wherever they stand. `schemas/claude-hooks.json` has their shape and their events.

use itertools::Itertools;

use super::{Misfit, ScriptUse, add_string, effective, is_blank, script, unquoted};
use crate::prose::code;
use crate::schema::{Key, Schema, Violation, ViolationKind};
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Node, Style};

pub static HOOKS: Schema =
    Schema::embedded(include_str!("../../../../../schemas/claude-hooks.json"));

#[derive(Default)]
pub struct Hooks {
    /// The known events.
    pub events: Vec<(Event, Vec<Group>)>,
    pub unknown: Vec<Entry>,
    pub misfits: Vec<(Loss, Misfit)>,
}

/// What a misfit costs.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Entry,
    /// The entry is a guard's, and takes with it whatever holds the hooks.
    Guard,
    AllHooks,
}

#[derive(Clone, Copy)]
pub struct Event(&'static Key);

pub struct Group {
    pub node: Node,
    pub handlers: Vec<Handler>,
}

pub struct Handler {
    pub node: Node,
    pub scripts: Vec<ScriptUse>,
}

impl Event {
    pub fn named(name: &str) -> Option<Self> {
        HOOKS.root().get(name).map(Self)
    }

    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// Whether it decides on a tool call.
    pub fn is_guard(self) -> bool {
        self.0.has("x-guard")
    }

    /// Whether exit status 2 stops what Claude Code was about to do.
    pub fn blocks(self) -> bool {
        self.0.has("x-blocks")
    }

    pub fn runs_models(self) -> bool {
        !self.0.has("x-no-model")
    }

    /// Whether it comes before Claude can have left the project's root.
    pub fn is_at_start(self) -> bool {
        self.0.has("x-at-start")
    }

    /// Whether its matcher is compared with `tools`, `agents`, `files` or `nothing`.
    pub fn matches(self, what: &str) -> bool {
        self.0.strings("x-matches").contains(&what)
    }

    /// All that its matcher is ever compared with; empty if that is not known.
    pub fn matcher_values(self) -> Vec<&'static str> {
        self.0.strings("x-matcher-values").collect()
    }
}

impl Group {
    fn new(node: &Node) -> Self {
        let handlers = node.get("hooks").map_or(&[][..], Node::items);
        let handlers = handlers.iter().filter(|it| it.is_map()).map(Handler::new).collect();
        Self { node: node.clone(), handlers }
    }

    pub fn matcher(&self) -> Option<&Node> {
        self.node.get("matcher").filter(|it| it.as_str().is_some())
    }
}

impl Handler {
    fn new(node: &Node) -> Self {
        let mut handler = Self { node: node.clone(), scripts: Vec::new() };
        let is_bash = node.get("shell").and_then(Node::as_str).is_none_or(|it| it == "bash");
        handler.scripts = match (handler.command(), handler.arguments()) {
            (Some(command), Some(arguments)) => script::in_words(command, arguments),
            (Some(command), None) if is_bash => script::in_shell(command),
            _ => Vec::new(),
        };
        handler
    }

    pub fn kind(&self) -> Option<&str> {
        self.node.get("type")?.as_str()
    }

    /// The string that a hook of type `command` runs.
    pub fn command(&self) -> Option<&Node> {
        let command = self.node.get("command").filter(|it| it.as_str().is_some());
        command.filter(|_| self.kind() == Some("command"))
    }

    /// With these, no shell reads the command.
    pub fn arguments(&self) -> Option<&[Node]> {
        self.node.get("args").filter(|it| it.is_list()).map(Node::items)
    }
}

impl Hooks {
    /// Whether `root` may hold hooks. It does not load the schema.
    pub fn may_be_in(root: &Node) -> bool {
        root.entries().iter().any(|it| it.name() == "hooks" || looks_like_event(it))
    }

    /// Those of a plugin's hooks file.
    pub fn in_file(text: &str, root: &Node) -> Self {
        if root.is_map() {
            return Self::in_document(text, root);
        }
        let cause = format!("the file is {}, not a mapping with `hooks`", root.describe());
        let misfits = vec![(Loss::AllHooks, Misfit::new(text, root.span, cause))];
        Self { misfits, ..Self::default() }
    }

    /// Those under `hooks` in settings or frontmatter.
    pub fn in_document(text: &str, root: &Node) -> Self {
        let mut hooks = Self::default();
        match root.entry("hooks").filter(|it| !it.value.is_null()) {
            Some(entry) if entry.value.is_map() => hooks = Self::of_events(text, &entry.value),
            Some(entry) => {
                let cause =
                    format!("`hooks` is {}, not a mapping of events", entry.value.describe());
                hooks
                    .misfits
                    .push((Loss::AllHooks, Misfit::new(text, entry.value_or_key(text), cause)));
            }
            None => {}
        }
        for entry in effective(root).into_iter().filter(|it| looks_like_event(it)) {
            if let Some(event) = Event::named(entry.name()) {
                let cause = format!("{} stands outside `hooks`", code(event.name()));
                hooks.misfits.push((loss_on(event), Misfit::new(text, entry.key.span, cause)));
            }
        }
        hooks
    }

    /// `map` leads from events to groups.
    pub fn of_events(text: &str, map: &Node) -> Self {
        let mut hooks = Self::default();
        for entry in effective(map) {
            if let Some(event) = Event::named(entry.name()) {
                hooks.events.push((event, entry.value.items().iter().map(Group::new).collect()));
            } else if entry.name() == "hooks" && entry.value.is_map() {
                let cause = "`hooks` stands inside `hooks`".to_owned();
                hooks.misfits.push((Loss::Entry, Misfit::new(text, entry.key.span, cause)));
            } else {
                hooks.unknown.push(entry.clone());
            }
        }
        if hooks.events.is_empty() {
            return hooks;
        }
        for violation in HOOKS.violations(text, map) {
            let Some(event) = violation.keys.first().and_then(|it| Event::named(it)) else {
                continue;
            };
            let is_optional = matches!(violation.keys[..], [_] | [_, "matcher"]);
            if !(is_optional && violation.node.is_null()) {
                let misfit =
                    Misfit { repair: repair(text, &violation), ..Misfit::of(text, &violation) };
                hooks.misfits.push((loss_on(event), misfit));
            }
        }
        hooks
    }
}

fn looks_like_event(entry: &Entry) -> bool {
    let value = &entry.value;
    entry.name().starts_with(char::is_uppercase) && value.as_text().is_none() && !is_blank(value)
}

fn loss_on(event: Event) -> Loss {
    if event.is_guard() { Loss::Guard } else { Loss::Entry }
}

fn repair(text: &str, violation: &Violation<'_, '_>) -> Option<(String, Edit)> {
    let node = violation.node;
    match (&violation.kind, &violation.keys[1..]) {
        (ViolationKind::MissingKey(key), _) if key == "type" => {
            let by_key = [("command", "command"), ("prompt", "prompt"), ("url", "http")];
            let present = by_key.into_iter().filter(|(key, _)| node.get(key).is_some());
            let (_, kind) = present.exactly_one().ok()?;
            Some((format!("Add `type: {kind}`"), add_string(text, node, "type", kind)?))
        }
        (ViolationKind::WrongValue, ["matcher"]) if node.style == Style::Flow => {
            let names: Option<Vec<&str>> = node.items().iter().map(Node::as_str).collect();
            let joined =
                names.filter(|it| !it.is_empty() && !text[node.span].contains('#'))?.join("|");
            let title = format!("Write {}", code(&joined));
            Some((title, Edit::replace(node.span, edit::double_quoted(&joined))))
        }
        (ViolationKind::WrongValue, _) => unquoted(node, HOOKS.root().descend(&violation.keys)?),
        _ => None,
    }
}
