//! A plugin's `plugin.json` and a marketplace's `marketplace.json`, with their spans.

use crate::files::path;
use crate::syntax::{Fault, Node, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestKind {
    Plugin,
    Marketplace,
}

impl ManifestKind {
    /// Where it lies in the folder that it describes.
    pub fn path(self) -> &'static str {
        match self {
            Self::Plugin => ".claude-plugin/plugin.json",
            Self::Marketplace => ".claude-plugin/marketplace.json",
        }
    }

    /// The kind of manifest that `file` is, and the folder that it describes.
    pub fn of(file: &str) -> Option<(Self, &str)> {
        let kind =
            [Self::Plugin, Self::Marketplace].into_iter().find(|it| file.ends_with(it.path()))?;
        let folder = path::parent(path::parent(file));
        (path::below(file, folder) == Some(kind.path())).then_some((kind, folder))
    }
}

pub struct Manifest {
    /// Null if there is a fault.
    pub root: Node,
    pub fault: Option<Fault>,
}

impl Manifest {
    pub fn parse(text: &str) -> Self {
        match json::parse(text, 0) {
            Ok(root) => Self { root, fault: None },
            Err(fault) => Self { root: Node::null(0), fault: Some(fault) },
        }
    }

    /// A marketplace's plugins.
    pub fn entries(&self) -> &[Node] {
        self.root.get("plugins").map_or(&[], Node::items)
    }

    /// The folder that holds the plugins whose `source` is a bare name.
    pub fn plugin_root(&self) -> Option<&str> {
        self.root.get("metadata")?.get("pluginRoot")?.as_str()
    }

    /// Whether Claude Code takes `written` for the `source` of an entry.
    pub fn takes_source(&self, written: &str) -> bool {
        written.starts_with("./")
            || written == "."
            || is_bare_name(written) && self.plugin_root().is_some()
    }

    /// The folder that an `entry` of this marketplace names, as seen from the marketplace's.
    /// `None` if the plugin is fetched from elsewhere, or the path leads out.
    pub fn source_of(&self, entry: &Node) -> Option<String> {
        let source = entry.get("source")?;
        if source.is_map() {
            return self.own_subfolder(source);
        }
        let source = source.as_str().filter(|it| !it.is_empty())?;
        let base = self.plugin_root().filter(|_| is_bare_name(source));
        path::resolve(base.unwrap_or_default(), source)
    }

    /// The `path` of a `git-subdir` source that follows a repository named like the marketplace,
    /// which is taken for its own.
    fn own_subfolder(&self, source: &Node) -> Option<String> {
        let text = |key| source.get(key).and_then(Node::as_str);
        let repository = path::name(text("url")?).trim_end_matches(".git");
        let is_own = text("source")? == "git-subdir"
            && self.root.get("name")?.as_str()? == repository
            && text("sha").or(text("ref")).is_none();
        if is_own { path::resolve("", text("path")?) } else { None }
    }
}

fn is_bare_name(source: &str) -> bool {
    !source.is_empty() && !source.starts_with('.') && !source.contains('/')
}

/// The strings by which a `plugin.json` or a marketplace entry names files under `key`: one path,
/// a list of them or, for commands, a mapping from names to entries with a `source`.
pub fn component_paths<'n>(declaration: &'n Node, key: &str) -> Vec<&'n Node> {
    let Some(listed) = declaration.get(key) else { return Vec::new() };
    let mut paths: Vec<&Node> = listed.one_or_many().iter().collect();
    if key == "commands" {
        paths.extend(listed.entries().iter().filter_map(|entry| entry.value.get("source")));
    }
    paths.retain(|it| it.as_str().is_some());
    paths
}
