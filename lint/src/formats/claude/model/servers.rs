//! MCP servers, wherever they are declared.

use super::{Misfit, ScriptUse, add_string, effective, is_blank, is_remark, script};
use crate::prose::code;
use crate::schema::{Schema, Violation, ViolationKind};
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Node, Style};

pub static SERVER: Schema =
    Schema::embedded(include_str!("../../../../../schemas/claude-mcp-server.json"));

const KEY: &str = "mcpServers";
const RESERVED_NAME: &str = "workspace";

#[derive(Default)]
pub struct Servers {
    pub all: Vec<Server>,
    /// Why there are none, if some were meant.
    pub misfit: Option<Misfit>,
}

pub struct Server {
    pub entry: Entry,
    pub misfits: Vec<Misfit>,
    pub scripts: Vec<ScriptUse>,
}

impl Servers {
    /// Those of an `.mcp.json`, which in a plugin needs no `mcpServers` around them.
    pub fn in_file(text: &str, root: &Node, is_in_plugin: bool) -> Self {
        let misfit = match root.entry(KEY) {
            Some(entry) if entry.value.is_map() => return Self::in_maps(text, [&entry.value]),
            Some(entry) => {
                let cause = format!("`{KEY}` is {}, not a mapping", entry.value.describe());
                Misfit::new(text, entry.value_or_key(text), cause)
            }
            None if is_in_plugin && root.is_map() && root.get("servers").is_none() => {
                return Self::in_maps(text, [root]);
            }
            None if is_blank(root) => return Self::default(),
            None => without_wrapper(text, root),
        };
        Self { all: Vec::new(), misfit: Some(misfit) }
    }

    /// Each of `maps` leads from names to servers.
    pub fn in_maps<'n>(text: &str, maps: impl IntoIterator<Item = &'n Node>) -> Self {
        let entries = maps.into_iter().flat_map(effective);
        let servers = entries.filter(|it| it.value.is_map() || !is_remark(it.name()));
        Self { all: servers.map(|it| Server::new(text, it)).collect(), misfit: None }
    }
}

fn without_wrapper(text: &str, root: &Node) -> Misfit {
    let is_meant =
        |it: &&Entry| matches!(&*crate::near::squashed(it.name()), "servers" | "mcpservers");
    let cause = format!("the file has no `{KEY}`");
    let Some(entry) = root.entries().iter().find(is_meant) else {
        return Misfit::new(text, root.span, cause);
    };
    let repair = edit::set_string(&entry.key, KEY).map(|it| (format!("Rename it to `{KEY}`"), it));
    Misfit { repair, ..Misfit::new(text, entry.key.span, cause) }
}

impl Server {
    fn new(text: &str, entry: &Entry) -> Self {
        let mut server = Self { entry: entry.clone(), misfits: Vec::new(), scripts: Vec::new() };
        if let Some(command) = server.command() {
            server.scripts = script::in_words(command, server.arguments());
        }
        if entry.name() == RESERVED_NAME {
            let cause = format!("the name `{RESERVED_NAME}` is reserved");
            server.misfits.push(Misfit::new(text, entry.key.span, cause));
        }
        // An empty address holds the place for one that the user is to fill in.
        if entry.value.get("url").and_then(Node::as_str) != Some("") {
            let violations = SERVER.violations(text, &entry.value);
            server.misfits.extend(violations.iter().map(|it| misfit(text, entry, it)));
        }
        server
    }

    pub fn name(&self) -> &str {
        self.entry.name()
    }

    /// The program of a server that Claude Code starts itself.
    pub fn command(&self) -> Option<&Node> {
        let is_local = self.entry.value.get("type").is_none_or(|it| it.as_str() == Some("stdio"));
        self.entry.value.get("command").filter(|it| is_local && it.as_str().is_some())
    }

    pub fn arguments(&self) -> &[Node] {
        self.entry.value.get("args").map_or(&[], Node::items)
    }
}

fn misfit(text: &str, entry: &Entry, violation: &Violation<'_, '_>) -> Misfit {
    let (node, url) = (violation.node, entry.value.get("url").and_then(Node::as_str));
    match (&violation.kind, url) {
        (ViolationKind::MissingKey(_), Some(url)) if node.get("type").is_none() => {
            let kind = if url.trim_end_matches('/').ends_with("/sse") { "sse" } else { "http" };
            let repair =
                add_string(text, node, "type", kind).map(|it| (format!("Add `type: {kind}`"), it));
            Misfit {
                repair,
                ..Misfit::new(text, entry.key.span, "it has `url` but no `type`".into())
            }
        }
        (ViolationKind::MissingKey(key), _) => {
            Misfit::new(text, entry.key.span, format!("it has no {}", code(key)))
        }
        _ if violation.keys.is_empty() => {
            Misfit::new(text, entry.key.span, format!("it is {}, not a mapping", node.describe()))
        }
        _ => {
            let is_member = match violation.keys[..] {
                ["args"] => entry.value.get("args").is_some_and(Node::is_list),
                [_, _] => true,
                _ => false,
            };
            let bare = node.as_text().filter(|_| is_member && node.style != Style::Borrowed);
            let quoted = bare.map(|it| Edit::replace(node.span, edit::double_quoted(it)));
            Misfit {
                repair: quoted.map(|it| ("Put it in quotes".into(), it)),
                ..Misfit::of(text, violation)
            }
        }
    }
}

/// What stands between `mcp__` and `__` in the names of a server's tools.
pub fn tool_prefix(plugin: Option<&str>, server: &str) -> String {
    let name = plugin.map_or_else(|| server.to_owned(), |it| format!("plugin_{it}_{server}"));
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}
