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
pub struct Directory<'a>(Names<'a, Declared<'a>>);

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
            let near = self.0.near_misses(&respelled[2]).into_iter();
            near.filter_map(|it| self.seen(usage, it).next()).exactly_one().ok()
        })
    }

    fn seen<'s, 'u, 'v>(
        &'s self,
        usage: &'u ServerUse<'v>,
        prefix: &str,
    ) -> impl Iterator<Item = &'s Declared<'a>> + use<'s, 'a, 'u, 'v> {
        let named = self.0.get(prefix).iter();
        named.filter(|it| it.is_seen_from(usage.site) && !(usage.is_key && it.is_of_plugin))
    }
}

impl Wiring<'_> {
    /// The name of the plugin that `site` belongs to.
    pub fn plugin_name(&self, site: Site<'_>) -> Option<&str> {
        Some(&self.plugins.at(site.plugin?).first()?.name)
    }

    pub fn declared(&self) -> Vec<Declared<'_>> {
        let mut declared = Vec::new();
        for &(site, ref servers) in &self.servers {
            let plugins = site.plugin.map_or(&[][..], |it| self.plugins.at(it));
            let owners = plugins.iter().map(|it| Some(&*it.name)).chain(site.root.map(|_| None));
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
        let mut names = Names::default();
        for server in declared {
            names.add(server.prefix.clone(), server);
        }
        Some(Directory(names))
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
