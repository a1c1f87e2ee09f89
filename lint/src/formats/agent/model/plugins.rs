//! The plugins of a project: each folder that has a `plugin.json`, or that a marketplace names.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::SpecKind;
use super::layout::SKILL_FILE;
use super::manifest::{Manifest, ManifestKind, component_paths};
use crate::engine::Project;
use crate::files::samples::Samples;
use crate::files::{FilePath, Tree, path};
use crate::formats::agent::hosts;
use crate::syntax::Node;

/// A `plugin.json`, or one entry of a marketplace.
#[derive(Clone)]
pub struct Declaration {
    pub file: FilePath,
    manifest: Arc<Manifest>,
    entry: Option<usize>,
}

impl Declaration {
    /// The object with `name`, `agents`, `hooks`, `mcpServers` and the rest. Its spans are in `file`.
    pub fn node(&self) -> &Node {
        self.entry.map_or(&self.manifest.root, |at| &self.manifest.entries()[at])
    }

    pub fn is_marketplace_entry(&self) -> bool {
        self.entry.is_some()
    }
}

pub struct Plugin {
    pub folder: FilePath,
    pub name: Arc<str>,
    /// Its `plugin.json`, if it has one, then the marketplace entries that add to that. Never empty.
    pub declarations: Vec<Declaration>,
    /// The files and folders from which each kind is loaded, as seen from `folder`.
    agents: Listed,
    commands: Listed,
    skills: Listed,
    hooks: Listed,
}

/// Paths, each with its place in the list.
#[derive(Default)]
struct Listed(FxHashMap<String, usize>);

impl Listed {
    fn of(path: &str) -> Self {
        Self(FxHashMap::from_iter([(path.to_owned(), 0)]))
    }

    fn extend(&mut self, paths: impl Iterator<Item = String>) {
        for path in paths {
            let place = self.0.len();
            self.0.entry(path).or_insert(place);
        }
    }

    fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// `file` as seen from the first folder that holds it, or its name if it is listed itself.
    fn find<'f>(&self, file: &'f str) -> Option<&'f str> {
        let listed = path::upwards(file).filter_map(|it| Some((self.0.get(it)?, it)));
        let (_, first) = listed.min()?;
        path::below(file, first).or(Some(path::name(file)))
    }
}

impl Plugin {
    fn new(folder: &str, first: Declaration) -> Self {
        let node = first.node();
        let name = node.get("name").and_then(Node::as_str).filter(|name| !name.is_empty());
        let default = |key: &str, is_replaced: bool| match node.get(key) {
            Some(listed) if is_replaced && !listed.is_null() => Listed::default(),
            _ => Listed::of(key),
        };
        let is_manifest = !first.is_marketplace_entry();
        // Entries that share the marketplace's own folder each pick their skills from it.
        let is_shared = ManifestKind::of(&first.file) == Some((ManifestKind::Marketplace, folder));
        let mut plugin = Self {
            folder: folder.into(),
            name: name.unwrap_or(path::name(folder)).into(),
            declarations: Vec::new(),
            agents: default("agents", is_manifest),
            commands: default("commands", is_manifest),
            skills: default("skills", is_shared),
            hooks: Listed::of("hooks/hooks.json"),
        };
        plugin.add(first);
        plugin
    }

    fn add(&mut self, declaration: Declaration) {
        let listed = |key| {
            let written = component_paths(declaration.node(), key).into_iter();
            written.filter_map(|it| path::resolve("", it.as_str()?))
        };
        self.agents.extend(listed("agents"));
        self.commands.extend(listed("commands"));
        self.skills.extend(listed("skills"));
        self.hooks.extend(listed("hooks"));
        self.declarations.push(declaration);
    }

    /// Its `plugin.json`.
    pub fn manifest(&self) -> Option<&Declaration> {
        self.declarations.first().filter(|it| !it.is_marketplace_entry())
    }

    /// The files and folders from which it loads, as seen from its own.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        [&self.agents, &self.commands, &self.skills]
            .into_iter()
            .flat_map(|it| it.0.keys())
            .map(String::as_str)
    }

    /// What it loads a Markdown `file` as, and the file's path from the folder in which it is found.
    pub fn loads<'f>(&self, file: &'f str) -> Option<(SpecKind, &'f str)> {
        let file = path::below(file, &self.folder)?;
        if path::name(file) == SKILL_FILE {
            let folder = path::parent(file);
            if self.skills.has(folder) || self.skills.has(path::parent(folder)) {
                return Some((SpecKind::Skill, path::below(file, path::parent(folder))?));
            }
        }
        let agent = self.agents.find(file).map(|rest| (SpecKind::Agent, rest));
        agent.or_else(|| Some((SpecKind::Command, self.commands.find(file)?)))
    }

    pub fn loads_hooks_from(&self, file: &str) -> bool {
        path::below(file, &self.folder).is_some_and(|it| self.hooks.has(it))
    }
}

/// The plugins of one folder.
#[derive(Default)]
struct Tenants {
    plugins: Vec<Plugin>,
    /// The positions of those that list each path.
    by_path: OnceLock<FxHashMap<String, Vec<usize>>>,
}

impl Tenants {
    /// Those that may load `file`, a path from their folder.
    fn concerned_with<'s>(&'s self, file: &str) -> impl Iterator<Item = &'s Plugin> {
        if self.plugins.len() == 1 {
            return Either::Left(self.plugins.iter());
        }
        let by_path = self.by_path.get_or_init(|| {
            let paths = self.plugins.iter().enumerate().flat_map(|(at, it)| {
                let lists = [&it.agents, &it.commands, &it.skills, &it.hooks];
                lists.into_iter().flat_map(|it| it.0.keys()).map(move |path| (path.clone(), at))
            });
            paths.into_group_map().into_iter().collect()
        });
        let positions = path::upwards(file).filter_map(|it| by_path.get(it)).kmerge().dedup();
        Either::Right(positions.map(|at| &self.plugins[*at]))
    }
}

/// A folder without a `plugin.json` holds one plugin for each entry that names it.
#[derive(Default)]
pub struct Plugins {
    by_folder: BTreeMap<FilePath, Tenants>,
    pub marketplaces: Vec<Arc<Manifest>>,
}

impl Plugins {
    pub fn of(project: &Project<'_>) -> Arc<Self> {
        project.shared(Self::find)
    }

    fn find(project: &Project<'_>) -> Self {
        let (mut plugins, mut marketplaces) = (Self::default(), Vec::new());
        for file in project.tree().files_where(|it| ManifestKind::of(it).is_some()) {
            let Some((kind, folder)) = ManifestKind::of(file) else { continue };
            let manifest = project.derive(file, Manifest::parse);
            let manifest = manifest.unwrap_or_else(|| Manifest::parse("").into());
            let whole = Declaration { file: file.clone(), manifest, entry: None };
            match kind {
                ManifestKind::Plugin => plugins.declare(folder, whole),
                ManifestKind::Marketplace => marketplaces.push((folder, whole)),
            }
        }
        for (folder, whole) in marketplaces {
            for (at, entry) in whole.manifest.entries().iter().enumerate() {
                let Some(source) = whole.manifest.source_of(entry) else { continue };
                let source = path::join(folder, &source);
                if project.tree().is_folder(&source) {
                    plugins.declare(&source, Declaration { entry: Some(at), ..whole.clone() });
                }
            }
            plugins.marketplaces.push(whole.manifest);
        }
        plugins
    }

    fn declare(&mut self, folder: &str, declaration: Declaration) {
        let plugins = &mut self.by_folder.entry(folder.into()).or_default().plugins;
        match plugins.first_mut() {
            Some(plugin) if plugin.manifest().is_some() => plugin.add(declaration),
            _ => plugins.push(Plugin::new(folder, declaration)),
        }
    }

    /// In the order of their folders.
    pub fn iter(&self) -> impl Iterator<Item = &Plugin> {
        self.by_folder.values().flat_map(|it| &it.plugins)
    }

    pub fn at(&self, folder: &str) -> &[Plugin] {
        self.by_folder.get(folder).map_or(&[], |it| &it.plugins)
    }

    pub fn is_plugin(&self, folder: &str) -> bool {
        self.by_folder.contains_key(folder)
    }

    /// Those that may load `file`, innermost first.
    pub fn around<'s>(&'s self, file: &str) -> impl Iterator<Item = &'s Plugin> {
        let tenants = path::ancestors(file)
            .filter_map(|it| self.by_folder.get(it).zip(path::below(file, it)));
        tenants.flat_map(|(tenants, inside)| tenants.concerned_with(inside))
    }

    /// The project's test data and templates, less what a marketplace offers or the user named.
    pub fn samples(project: &Project<'_>) -> Arc<Samples> {
        project.shared(|project| Self::of(project).find_samples(project.tree()))
    }

    fn find_samples(&self, tree: &Tree) -> Samples {
        let mut samples = Samples::default();
        for named in tree.named() {
            // Its siblings come too, or references to them would seem broken.
            let is_unit =
                |it: &&str| hosts::with_folder(path::name(it)).is_some() || self.is_plugin(it);
            samples.reveal(path::ancestors(named).find(is_unit).unwrap_or(named));
        }
        for plugin in self.iter() {
            let is_offer = |it: &Declaration| {
                it.is_marketplace_entry() && !samples.hide(&it.file, path::parent(&it.file))
            };
            if plugin.declarations.iter().any(is_offer) {
                samples.reveal(&plugin.folder);
            }
        }
        samples
    }
}
