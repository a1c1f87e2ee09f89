//! The JSON files that Claude Code reads, and the hooks and servers in them or in frontmatter.

mod exits;
mod hooks;
mod layout;
mod matcher;
mod permission;
mod script;
mod servers;
mod specifier;
mod variables;

use std::sync::Arc;

pub use exits::Exits;
pub use hooks::{Event, Group, HOOKS, Handler, Hooks, Loss};
pub use layout::{Layout, Role};
pub use matcher::Matcher;
pub use permission::{List, Objection, Permission, ToolRule};
pub use script::{Base, Quoting, ScriptUse, has_arguments};
pub use servers::{SERVER, Server, Servers, tool_prefix};
pub use specifier::dead_specifier;
pub use variables::{PLUGIN_ROOT, PROJECT_DIR, Variable, variables};

use crate::engine::{Input, Model};
use crate::formats::agent::model::ProjectSettings;
use crate::schema::{Key, Schema, Violation, ViolationKind};
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Excerpt, Fault, FaultKind, Node, Style, json};
use crate::text::is_digits;

pub static SETTINGS: Schema =
    Schema::embedded(include_str!("../../../../../schemas/claude-settings.json"));

pub const SERVER_LISTS: [&str; 2] = ["enabledMcpjsonServers", "disabledMcpjsonServers"];

const NO_HOOKS: &str = "none of its hooks runs";
const NO_SERVERS: &str = "none of its servers starts";

pub struct ClaudeFile {
    pub role: Role,
    pub content: Content,
    pub hooks: Arc<Hooks>,
    pub servers: Arc<Servers>,
    /// Those of `statusLine`.
    pub scripts: Vec<ScriptUse>,
}

pub enum Content {
    Settings(ProjectSettings),
    Json(Node),
    /// It is empty, does not parse, or is read elsewhere.
    None,
}

impl Model for ClaudeFile {}

impl ClaudeFile {
    pub fn settings(&self) -> Option<&ProjectSettings> {
        if let Content::Settings(settings) = &self.content { Some(settings) } else { None }
    }

    pub fn root(&self) -> Option<&Node> {
        match &self.content {
            Content::Settings(settings) => Some(&settings.root),
            Content::Json(root) => Some(root),
            Content::None => None,
        }
    }
}

pub(super) fn parse(input: &mut Input<'_>, role: &Role) -> Option<ClaudeFile> {
    let text = input.text;
    let (hooks, servers, scripts) = Default::default();
    let mut file =
        ClaudeFile { role: role.clone(), content: Content::None, hooks, servers, scripts };
    match role {
        Role::Script if input.is_unreadable || Exits::read(text).lenient.is_empty() => return None,
        Role::Stray(key) => {
            let root = json::parse(text, 0).ok()?;
            root.get(key).filter(|it| !is_blank(it))?;
            file.content = Content::Json(root);
        }
        Role::Script | Role::Manifest => {}
        _ if input.is_unreadable || text.trim().is_empty() => {}
        Role::Settings => {
            let settings = ProjectSettings::parse(text);
            if let Some(fault) = settings.fault {
                input.record(
                    Err(fault),
                    "Claude Code drops every setting of the file, deny rules too",
                );
                return Some(file);
            }
            let root = &settings.root;
            input.faults.extend(root.duplicate_keys());
            file.hooks = Hooks::in_document(text, root).into();
            let status_line = root.get("statusLine").and_then(|it| it.get("command"));
            file.scripts = status_line.map(script::in_shell).unwrap_or_default();
            file.content = Content::Settings(settings);
        }
        Role::Hooks { .. } => {
            if let Some(root) = input.record(json::parse(text, 0), NO_HOOKS) {
                refuse_byte_order_mark(input, NO_HOOKS);
                file.hooks = Hooks::in_file(text, &root).into();
                file.content = Content::Json(root);
            }
        }
        Role::Servers { plugin, .. } => {
            if let Some(root) = input.record(json::parse(text, 0), NO_SERVERS) {
                if plugin.is_some() {
                    refuse_byte_order_mark(input, NO_SERVERS);
                }
                file.servers = Servers::in_file(text, &root, plugin.is_some()).into();
                file.content = Content::Json(root);
            }
        }
    }
    Some(file)
}

/// Claude Code takes one in settings and manifests, but not in a plugin's other JSON files.
fn refuse_byte_order_mark(input: &mut Input<'_>, consequence: &'static str) {
    if input.has_byte_order_mark {
        let cause = "a plugin's file may not start with a byte order mark";
        let fault = Fault::new(FaultKind::ByteOrderMark, Span::empty(0), cause);
        input.faults.push(fault.with_consequence(consequence));
    }
}

/// A place where hooks or a server do not have the shape that Claude Code reads.
pub struct Misfit {
    pub span: Span,
    pub cause: String,
    /// A fix, with its title.
    pub repair: Option<(String, Edit)>,
}

impl Misfit {
    fn new(text: &str, span: Span, cause: String) -> Self {
        let first_line = text[span].lines().next().map_or(span, |line| Span::of(line, text));
        Self { span: first_line, cause, repair: None }
    }

    fn of(text: &str, violation: &Violation<'_, '_>) -> Self {
        let is_missing = matches!(violation.kind, ViolationKind::MissingKey(_));
        let span = if is_missing { violation.node.span } else { violation.span };
        Self::new(text, span, cause_of(violation))
    }
}

/// Its message, which must not leave `"true"` looking like `true`.
pub fn cause_of(violation: &Violation<'_, '_>) -> String {
    let is_quoted =
        violation.node.as_str().is_some_and(|it| matches!(it, "true" | "false") || is_digits(it));
    format!("{}{}", violation.message, if is_quoted { " in quotes" } else { "" })
}

/// Whether a value says nothing: null, or an empty string, list or mapping.
pub fn is_blank(node: &Node) -> bool {
    node.as_text().is_none_or(str::is_empty) && node.items().is_empty() && node.entries().is_empty()
}

/// Whether a key is a remark, or was turned off: `_comment`, `$schema`, `//`.
pub fn is_remark(key: &str) -> bool {
    key.starts_with(['_', '$', '/', '#'])
}

/// The entries of a mapping that take effect: of a repeated key, the last.
pub fn effective(map: &Node) -> Vec<&Entry> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut entries: Vec<_> =
        map.entries().iter().rev().filter(|it| seen.insert(it.name())).collect();
    entries.reverse();
    entries
}

/// The entry that tries to turn a hook or a server off, which no key does.
pub fn off_switch(map: &Node) -> Option<&Entry> {
    let set = |key, value| map.entry(key).filter(|it| it.value.as_bool() == Some(value));
    set("disabled", true).or_else(|| set("enabled", false))
}

/// What the schema's `x-ignored` advises for a key that Claude Code passes over.
pub fn advice_on_ignored(schema: &'static Key, key: &str) -> Option<&'static str> {
    schema.keyword("x-ignored")?.get(key)?.as_str()
}

/// Where `part`, a slice of the scalar's text, is written in `file`; failing that, the scalar.
pub fn excerpt<'a>(file: &str, node: &'a Node, part: &'a str) -> Excerpt<'a> {
    let range = Span::of(part, node.as_text().unwrap_or(part)).range();
    Excerpt { text: part, span: node.span_of(file, range).unwrap_or(node.span), node }
}

/// Adds a string under `key` to a mapping of JSON or YAML.
pub fn add_string(text: &str, map: &Node, key: &str, value: &str) -> Option<Edit> {
    let is_quoted = map.entries().first()?.key.style == Style::DoubleQuoted;
    let written = match is_quoted {
        true => format!("\"{key}\": {}", edit::double_quoted(value)),
        false => format!("{key}: {}", edit::yaml_string(value, map.style == Style::Flow)),
    };
    edit::append(text, map, &written)
}

/// Writes a quoted `true`, `false` or number without its quotes, if `key` takes that.
pub fn unquoted(node: &Node, key: &Key) -> Option<(String, Edit)> {
    let text = node.as_str().filter(|_| node.style != Style::Borrowed)?.trim().to_lowercase();
    let fits = match serde_json::from_str(&text).ok()? {
        serde_json::Value::Bool(_) => key.takes("boolean"),
        serde_json::Value::Number(number) => key.takes("number") && number.as_f64()? > 0.0,
        _ => false,
    };
    fits.then(|| (format!("Write `{text}` without quotes"), Edit::replace(node.span, text)))
}
