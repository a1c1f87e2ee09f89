//! Which files are memory, and what one of them imports.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_64;

use crate::engine::{Input, Model, Project};
use crate::files::path;
use crate::files::samples::Samples;
use crate::formats::agent::hosts::Reader;
use crate::formats::agent::model::imports::{self, Import};
use crate::formats::agent::model::{Header, Plugins};
use crate::syntax::{FaultKind, Node};
use crate::text::holds;

/// From a root, the files that Claude Code reads in place of its `AGENTS.md`.
pub const CLAUDE_FILES: [&str; 4] =
    ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.local.md"];
/// What other hosts call a rule's `paths`.
pub const FOREIGN_PATHS: [&str; 3] = ["globs", "applyTo", "path"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `CLAUDE.md` or `CLAUDE.local.md`.
    Claude,
    Rule,
    /// A root's `AGENTS.md`, which is memory unless one of [`CLAUDE_FILES`] hides it.
    Agents {
        is_hidden: bool,
    },
    /// Any other Markdown file. It is memory if memory imports it.
    Other,
}

pub struct MemoryFile {
    pub role: Role,
    pub imports: Vec<Import>,
    /// The cause and the remedy for each import that Claude Code does not see, by its offset.
    pub hindrances: FxHashMap<usize, (&'static str, &'static str)>,
    /// A rule's frontmatter; else null.
    pub fields: Node,
    /// Of `CLAUDE.md` and `AGENTS.md`: whether it names the other, and a hash of its text.
    pub names_other: bool,
    pub digest: u64,
    body: usize,
}

impl Model for MemoryFile {
    fn text_needed(&self) -> usize {
        self.body.saturating_sub(1)
    }
}

#[derive(Default)]
pub(crate) struct Layout {
    /// The folders that hold `.claude`.
    roots: FxHashSet<Box<str>>,
    /// The folders that hold one of [`CLAUDE_FILES`].
    with_claude_file: FxHashSet<Box<str>>,
    /// `None` in a project without memory.
    samples: Option<Arc<Samples>>,
}

impl Layout {
    pub fn of(project: &Project<'_>) -> Self {
        let (mut layout, mut has_memory) = (Self::default(), project.tree().is_narrow());
        let is_landmark = |it: &str| {
            matches!(path::name(it), ".claude" | "CLAUDE.md" | "CLAUDE.local.md" | "AGENTS.md")
                || it.ends_with(".claude/rules")
        };
        for (entry, _) in project.tree().entries_where(is_landmark) {
            let folder = || path::parent(entry);
            let is_in_claude = || path::name(folder()) == ".claude";
            match path::name(entry) {
                ".claude" => _ = layout.roots.insert(folder().into()),
                "CLAUDE.md" | "CLAUDE.local.md" => {
                    let root = if is_in_claude() { path::parent(folder()) } else { folder() };
                    layout.with_claude_file.insert(root.into());
                    has_memory = true;
                }
                "AGENTS.md" => has_memory = true,
                "rules" => has_memory |= is_in_claude(),
                _ => {}
            }
        }
        if has_memory {
            layout.samples = Some(Plugins::samples(project));
        }
        layout
    }

    pub fn role_of(&self, file: &str) -> Option<Role> {
        let samples = self.samples.as_ref().filter(|_| path::is_markdown(file))?;
        let folder = path::parent(file);
        let is_rules =
            |it: &&str| path::name(it) == "rules" && path::name(path::parent(it)) == ".claude";
        let (role, above) = match (path::ancestors(file).find(is_rules), path::name(file)) {
            (Some(rules), _) => (Role::Rule, rules),
            (_, "CLAUDE.md" | "CLAUDE.local.md") => (Role::Claude, folder),
            (_, "AGENTS.md") if folder.is_empty() || self.roots.contains(folder) => {
                (Role::Agents { is_hidden: self.with_claude_file.contains(folder) }, folder)
            }
            _ => return Some(Role::Other),
        };
        Some(if samples.hide(file, above) { Role::Other } else { role })
    }
}

pub fn parse(input: &mut Input<'_>, role: Role) -> Option<MemoryFile> {
    let text = input.text;
    let (fields, body) = if role == Role::Rule { read_fields(input) } else { (Node::null(0), 0) };
    let imports = match role {
        // Most of these are never imported, and should cost no parse for their `@param`s.
        Role::Other => imports::find(text, 0, imports::is_likely_a_file),
        _ => imports::find(text, body, |_| true),
    };
    let (names_other, digest) = match role {
        Role::Other if imports.is_empty() => return None,
        Role::Other | Role::Rule => (false, 0),
        Role::Claude => (holds(text, "AGENTS.md"), digest(text)),
        Role::Agents { .. } => (holds(text, "CLAUDE.md"), digest(text)),
    };
    let hindered = |it: &Import| Some((it.span.start, imports::hindrance(text, it)?));
    let hindrances = imports.iter().filter_map(hindered).collect();
    Some(MemoryFile { role, imports, hindrances, fields, names_other, digest, body })
}

fn digest(text: &str) -> u64 {
    XxHash3_64::oneshot(text.trim().as_bytes())
}

/// A rule's frontmatter, and where its body starts.
fn read_fields(input: &mut Input<'_>) -> (Node, usize) {
    let (header, fault) = Header::read(input.text, Reader::Claude);
    // Only its patterns mean anything to Claude Code, so nothing is lost with other fields.
    let is_pattern_key = |key: &str| key == "paths" || FOREIGN_PATHS.contains(&key);
    if header.raw_entries(input.text).iter().any(|(key, _)| is_pattern_key(key)) {
        let fault = fault.filter(|it| it.kind != FaultKind::Unreadable);
        input.faults.extend(
            fault.map(|it| it.with_consequence("Claude Code loads the rule for every file")),
        );
        input.faults.extend(header.root.duplicate_keys());
    }
    input.reading.frontmatter = header.frontmatter();
    (header.root, header.body)
}
