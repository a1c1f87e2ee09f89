//! The MCP servers that a project declares, and the places that name one.

use itertools::Itertools;

use super::{Site, Wiring};
use crate::engine::Names;
use crate::formats::agent::model::SpecKind;
use crate::formats::claude::model::{
    Permission, SERVER_LISTS, Server, ToolRule, excerpt, tool_prefix,
};
use crate::syntax::{Excerpt, Node};

/// A server under one of its names. That of a project that is also a plugin has two.
#[derive(Clone)]
pub struct Declared<'a> {
    pub site: Site<'a>,
    pub server: &'a Server,
    /// See [`tool_prefix`].
    pub prefix: String,
    /// The name is the plugin's, and so holds in any project.
    pub is_of_plugin: bool,
}

pub struct ServerUse<'a> {
    pub site: Site<'a>,
    pub written: Excerpt<'a>,
    /// It is the server's key, and not a part of a tool's name.
    pub is_key: bool,
}

/// The declared servers, by the prefix of their tools.
pub struct Directory<'a> {
    declared: Vec<Declared<'a>>,
    /// The servers' positions, after the project that sees each: `None` for a plugin's. Sorted.
    by_prefix: Names<'a, (Option<&'a str>, usize)>,
}

impl Declared<'_> {
    pub fn is_seen_from(&self, site: Site<'_>) -> bool {
        self.is_of_plugin || site.root.is_some() && site.root == self.site.root
    }

    /// Its name, as `usage` must write it.
    pub fn name_for(&self, is_key: bool) -> &str {
        if is_key { self.server.name() } else { &self.prefix }
    }
}

impl<'a> Directory<'a> {
    pub fn resolve(&self, usage: &ServerUse<'_>) -> Option<&Declared<'a>> {
        let mut alike = self.seen(usage, &tool_prefix(None, usage.written.text));
        alike.find(|it| it.name_for(usage.is_key) == usage.written.text)
    }

    /// The server that a name which does not resolve was meant for.
    pub fn meant(&self, usage: &ServerUse<'_>, plugin: Option<&str>) -> Option<&Declared<'a>> {
        let written = usage.written.text;
        let own = plugin.map(|it| tool_prefix(Some(it), written));
        let respelled = [written.replace('_', "-"), written.replace('-', "_"), written.to_owned()];
        let respelled = respelled.map(|it| tool_prefix(None, &it));
        let mut exact = own.iter().chain(&respelled).flat_map(|it| self.seen(usage, it));
        exact.next().or_else(|| {
            let near = self.by_prefix.near_misses(&respelled[2]).into_iter();
            near.filter_map(|it| self.seen(usage, it).next()).exactly_one().ok()
        })
    }

    fn seen<'s, 'u, 'v>(
        &'s self,
        usage: &'u ServerUse<'v>,
        prefix: &str,
    ) -> impl Iterator<Item = &'s Declared<'a>> + use<'s, 'a, 'u, 'v> {
        let named = self.by_prefix.get(prefix);
        let seen_by = |root: Option<&str>| {
            let rest = &named[named.partition_point(|it| it.0 < root)..];
            &rest[..rest.partition_point(|it| it.0 == root)]
        };
        let own = if usage.site.root.is_some() { seen_by(usage.site.root) } else { &[] };
        let of_plugins = if usage.is_key { &[] } else { seen_by(None) };
        own.iter().merge_by(of_plugins, |a, b| a.1 < b.1).map(|(_, at)| &self.declared[*at])
    }
}

impl Wiring<'_> {
    /// The name of the plugin that `site` belongs to.
    pub fn plugin_name(&self, site: Site<'_>) -> Option<&str> {
        Some(&self.plugins.at(site.plugin?).first()?.name)
    }

    pub fn declared(&self) -> Vec<Declared<'_>> {
        let mut declared = Vec::new();
        for (at, &(site, ref servers)) in self.servers.iter().enumerate() {
            let plugins = site.plugin.map_or(&[][..], |it| self.plugins.at(it));
            let plugins = match self.declared_by.get(&at) {
                Some(name) => vec![&**name],
                None => plugins.iter().map(|it| &*it.name).collect(),
            };
            let owners = plugins.into_iter().map(Some).chain(site.root.map(|_| None));
            for (server, plugin) in servers.all.iter().cartesian_product(owners) {
                let prefix = tool_prefix(plugin, server.name());
                declared.push(Declared { site, server, prefix, is_of_plugin: plugin.is_some() });
            }
        }
        declared
    }

    /// `None` if the project declares no server.
    pub fn server_directory(&self) -> Option<Directory<'_>> {
        let declared = self.declared();
        declared.first()?;
        let places =
            declared.iter().map(|it| it.site.root.filter(|_| !it.is_of_plugin)).zip(0usize..);
        let by_prefix = places.sorted().map(|(root, at)| (declared[at].prefix.clone(), (root, at)));
        let by_prefix = by_prefix.collect();
        Some(Directory { declared, by_prefix })
    }

    /// In settings, matchers and frontmatter.
    pub fn server_uses(&self) -> Vec<ServerUse<'_>> {
        let mut uses = Vec::new();
        for (site, settings) in self.settings() {
            let lists = SERVER_LISTS.iter().filter_map(|key| settings.root.get(key));
            uses.extend(lists.flat_map(Node::items).filter_map(|it| by_key(site, it)));
            for permission in Permission::all(&settings.root) {
                let name = ToolRule::parse(permission.text()).map(|it| it.name);
                uses.extend(name.and_then(|it| in_tool(site, permission.node, it)));
            }
        }
        for (site, event, group) in self.groups() {
            if let Some(node) = group.matcher().filter(|_| event.matches("tools")) {
                let names = node.as_str().unwrap_or_default().split(['|', ',']);
                let names = names.map(|it| it.trim_start_matches([' ', '^', '(']).trim_end());
                uses.extend(names.filter_map(|it| in_tool(site, node, it)));
            }
        }
        for item in self.agents.read_by_claude_code() {
            let site = Site::of_item(item);
            for list in item.kind.tool_keys().into_iter().filter_map(|key| item.list(key)) {
                uses.extend(list.words.iter().filter_map(|it| in_tool(site, it.node, it.name())));
            }
            let listed = item.model.entry("mcpServers").filter(|_| item.kind == SpecKind::Agent);
            uses.extend(
                listed.iter().flat_map(|it| it.value.items()).filter_map(|it| by_key(site, it)),
            );
        }
        uses
    }
}

fn by_key<'a>(site: Site<'a>, node: &'a Node) -> Option<ServerUse<'a>> {
    Some(ServerUse { site, written: Excerpt::whole(node)?, is_key: true })
}

/// The server in `tool`, a slice of the text of `node`.
fn in_tool<'a>(site: Site<'a>, node: &'a Node, tool: &'a str) -> Option<ServerUse<'a>> {
    let server = tool.strip_prefix("mcp__")?.split("__").next()?;
    let is_name = server.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
    if server.is_empty() || !is_name {
        return None;
    }
    Some(ServerUse { site, written: excerpt(site.file.text(), node, server), is_key: false })
}
