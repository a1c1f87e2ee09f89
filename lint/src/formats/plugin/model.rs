//! The files of a `.claude-plugin` folder.

use std::sync::Arc;

use crate::engine::{Input, Model};
use crate::files::path;
use crate::files::samples::{Samples, around_plugin};
use crate::formats::agent::model::{Manifest, ManifestKind, SKILL_FILE, is_about_folder};

const MARKER: &str = ".claude-plugin/";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Manifest(ManifestKind),
    /// A component that lies beside the manifest, and not in the plugin's folder. With its noun.
    Misplaced(&'static str),
}

pub struct PluginFile {
    pub role: Role,
    /// Null for a misplaced component.
    pub manifest: Arc<Manifest>,
}

impl Model for PluginFile {}

/// The folder that holds the `.claude-plugin` in which `file` lies, and the path within that.
pub fn split(file: &str) -> Option<(&str, &str)> {
    let (before, inside) = file.rsplit_once(MARKER)?;
    Some((if before.is_empty() { before } else { before.strip_suffix('/')? }, inside))
}

pub fn role_of(file: &str, samples: &Samples) -> Option<Role> {
    if !path::is_markdown(file) && !file.ends_with(".json") || !file.contains(MARKER) {
        return None;
    }
    let (folder, inside) = split(file)?;
    if samples.hide(file, around_plugin(folder)) {
        return None;
    }
    if let Some((kind, _)) = ManifestKind::of(file) {
        return Some(Role::Manifest(kind));
    }
    let is_page = path::is_markdown(file) && !is_about_folder(file);
    Some(Role::Misplaced(match inside.split('/').next()? {
        "agents" if is_page => "agent",
        "commands" if is_page => "command",
        "skills" if path::name(file) == SKILL_FILE => "skill",
        "hooks" | "hooks.json" if path::name(file) == "hooks.json" => "hooks file",
        _ => return None,
    }))
}

pub fn parse(input: &mut Input<'_>, role: Role) -> PluginFile {
    let Role::Manifest(kind) = role else {
        return PluginFile { role, manifest: Manifest::parse("null").into() };
    };
    let manifest = input.derive(Manifest::parse);
    let consequence = match kind {
        ManifestKind::Plugin => "Claude Code does not load the plugin",
        ManifestKind::Marketplace => "Claude Code cannot add the marketplace",
    };
    input.faults.extend(manifest.fault.clone().map(|it| it.with_consequence(consequence)));
    input.faults.extend(manifest.root.duplicate_keys());
    PluginFile { role, manifest }
}
