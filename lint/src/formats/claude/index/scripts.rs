//! Where the scripts of hooks and servers lead.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Site, Wiring};
use crate::engine::Names;
use crate::files::{Kind, Tree, path};
use crate::formats::claude::model::{Base, Event, Quoting, ScriptUse};

pub struct Script<'p> {
    pub site: Site<'p>,
    pub runner: Runner,
    pub usage: ScriptUse,
    pub state: State,
}

#[derive(Clone, Copy)]
pub enum Runner {
    Hook(Event),
    StatusLine,
    Server,
}

pub enum State {
    Found(String),
    Missing(String),
    /// The path is relative, and leads to a file only from the plugin or skill.
    Bundled,
    /// It may be there when the command runs.
    Unknown,
}

impl Script<'_> {
    pub fn found(&self) -> Option<&str> {
        if let State::Found(file) = &self.state { Some(file) } else { None }
    }

    /// Whether the shell is given the variable's name, and not its value.
    pub fn is_unexpanded(&self) -> bool {
        self.usage.base != Base::Relative && self.usage.quoting == Quoting::Single
    }
}

/// Marks a script as read, so that a change to it is noticed.
struct Watched;

pub(super) fn find<'p>(wiring: &Wiring<'p>) -> Vec<Script<'p>> {
    let hooks = wiring.handlers().map(|(site, event, it)| (site, Runner::Hook(event), &it.scripts));
    let status_lines =
        wiring.files.iter().map(|it| (Site::of_file(*it), Runner::StatusLine, &it.scripts));
    let servers = wiring.all_servers().map(|(site, it)| (site, Runner::Server, &it.scripts));
    let all = hooks
        .chain(status_lines)
        .chain(servers)
        .flat_map(|(site, runner, scripts)| scripts.iter().map(move |usage| (site, runner, usage)));
    let all = all.collect_vec();

    // Where one script is git-ignored, an installer puts them all there.
    let targets = all.iter().filter_map(|(site, _, usage)| Some((site, target(*site, usage)?)));
    let tree = wiring.project.tree();
    let ignored = targets.filter(|(site, file)| tree.is_ignored_beside(file, &site.file.path));
    let installed: FxHashSet<String> =
        ignored.map(|(_, it)| path::parent(&it).to_owned()).collect();

    let script = |(site, runner, usage): (Site<'p>, Runner, &ScriptUse)| {
        let state = match wiring.state(site, usage) {
            State::Missing(file) if installed.contains(path::parent(&file)) => State::Unknown,
            state => state,
        };
        Script { site, runner, usage: usage.clone(), state }
    };
    all.into_iter().map(script).collect()
}

fn target(site: Site<'_>, usage: &ScriptUse) -> Option<String> {
    let folder = if usage.base == Base::PluginRoot { site.own_folder() } else { site.root };
    path::resolve(folder?, &usage.path)
}

impl Wiring<'_> {
    /// The name in the path of a `missing` script that was meant in place of a mistyped one.
    pub fn script_meant_by(&self, missing: &str) -> Option<String> {
        let exists = |it: &str| self.project.tree().exists(it);
        Some(self.respeller.borrow_mut().typo_in(missing, Names::near_misses, exists)?.1)
    }

    pub fn state(&self, site: Site<'_>, usage: &ScriptUse) -> State {
        let tree = self.project.tree();
        let file = match target(site, usage) {
            Some(file) if tree.exists(&file) => return State::Found(file),
            _ if usage.is_conditional => return State::Unknown,
            file => file,
        };
        let own = site.own_folder().filter(|_| usage.base == Base::Relative);
        let bundled = own.and_then(|folder| path::resolve(folder, &usage.path));
        if bundled.is_some_and(|it| tree.kind(&it) == Some(Kind::File)) {
            return State::Bundled;
        }
        match file {
            Some(file)
                if self.project.lacks(&file, &site.file.path) && !is_module(tree, &file, usage) =>
            {
                State::Missing(file)
            }
            _ => State::Unknown,
        }
    }

    /// Why the system refuses to run the script at `file` as a program, and the remedy.
    pub fn obstacle(&self, file: &str) -> Option<(&'static str, &'static str)> {
        let tree = self.project.tree();
        self.project.derive(file, |_| Watched);
        if tree.kind(file) != Some(Kind::File) {
            return None;
        }
        if !tree.is_executable(file)? {
            return Some(("has no run bit", "run `chmod +x` on it, and commit that"));
        }
        let bytes = tree.read(file).ok()?;
        let first_line = bytes.split(|it| *it == b'\n').next()?;
        let has_carriage_return = first_line.starts_with(b"#!") && first_line.ends_with(b"\r");
        has_carriage_return.then_some((
            "has a `#!` line that ends in a carriage return",
            "save it with LF line ends, and set `eol=lf` for it in `.gitattributes`",
        ))
    }
}

/// Whether an interpreter finds `file` by adding an extension, as Node does.
fn is_module(tree: &Tree, file: &str, usage: &ScriptUse) -> bool {
    let exists = |extension| tree.exists(&format!("{file}.{extension}"));
    !usage.is_direct && path::extension(file).is_empty() && ["js", "ts"].into_iter().any(exists)
}
