//! Mending the paths through what moves. A format says where the paths that it knows lead; every
//! other word of every text is followed where the files on disk leave no doubt.

mod resolve;
mod rewrite;
mod url;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::Indexes;
use crate::engine::{Change, Moves, Search, SymbolKind, TextFile};
use crate::files::{CONFIG_FILE, FilePath, Tree, path};
use crate::formats::agent::model::SKILL_FILE;
use crate::prose::{self, code};
use crate::span::Span;
use crate::syntax::paths::{self, Lead, Written};
use crate::workspace::Workspace;
use resolve::{Reference, Resolver};

const PLUGIN_FOLDER: &str = ".claude-plugin";
/// The folders from which a runtime loads.
const RUNTIME_FOLDERS: [&str; 8] =
    [".claude", ".converge", ".agents", ".codex", ".cursor", ".gemini", ".github", ".opencode"];

/// Adds the edits and warnings to `change`. Returns a sentence for each pattern that a runtime
/// reads and that would lose its match.
pub(super) fn mend(
    workspace: &Workspace,
    indexes: &Indexes<'_>,
    moves: &Moves<'_>,
    change: &mut Change,
) -> Vec<String> {
    let tree = workspace.tree();
    let moved: BTreeSet<FilePath> = moves.files().into_iter().collect();
    let names: FxHashSet<&str> = moves.iter().map(|(old, _)| path::name(old)).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let mut files = indexes.project.texts_with(&names.iter().copied().collect_vec());
    files.extend(unread(workspace, moves, &moved, &files));
    files.retain(|it| !is_baseline(workspace, &it.path));

    let steps = moves.iter().flat_map(|(old, _)| old.split('/'));
    let mut mender = Mender {
        workspace,
        moves,
        resolver: Resolver::new(tree, moves),
        odd_names: steps.filter(|it| !paths::is_plain(it)).unique().collect(),
        names,
        change,
        left: BTreeSet::new(),
        breaches: Vec::new(),
    };
    let mut known = known_paths(tree, indexes, &files);
    for file in &files {
        let known = known.remove(&*file.path).unwrap_or_default();
        mender.mend(file, moved.contains(&file.path), known);
    }
    let Mender { left, breaches, .. } = mender;
    if !left.is_empty() {
        let files = prose::all_of(left);
        change.warnings.push(format!("Check the paths in {files}: not all could be followed."));
    }
    breaches
}

/// Whether a runtime reads `path`, or it lies among files that one reads.
pub(super) fn is_steering(workspace: &Workspace, path: &str) -> bool {
    let has = |folder: &str, name| workspace.tree().entry(&path::join(folder, name)).is_some();
    let is_home = |folder: &str| {
        RUNTIME_FOLDERS.contains(&path::name(folder))
            || has(folder, SKILL_FILE)
            || has(folder, PLUGIN_FOLDER)
    };
    let is_collection = |it: &str| matches!(path::name(it), "agents" | "commands" | "skills");
    matches!(path::name(path), CONFIG_FILE | "CLAUDE.md" | "AGENTS.md" | "GEMINI.md")
        || path::name(path).starts_with("opencode.json")
        || path::is_markdown(path) && path::ancestors(path).any(is_collection)
        || workspace.document(path).is_some()
        || !path.is_empty() && path::prefixes(path).any(is_home)
}

/// The files that matter although they need not hold a name that moves: those that move, whose
/// own paths may change, and the settings above them, whose patterns may match them.
fn unread(
    workspace: &Workspace,
    moves: &Moves<'_>,
    moved: &BTreeSet<FilePath>,
    read: &[TextFile],
) -> Vec<TextFile> {
    let folders = moves.iter().flat_map(|(old, _)| path::ancestors(old)).unique();
    let settings = [".claude/settings.json", ".claude/settings.local.json", CONFIG_FILE];
    let settings =
        folders.cartesian_product(settings).map(|(it, name)| path::join(it, name).into());
    let mut wanted: BTreeSet<FilePath> = moved.iter().cloned().chain(settings).collect();
    for file in read {
        wanted.remove(&file.path);
    }
    wanted.iter().filter_map(|it| TextFile::read(workspace.tree(), it)).collect()
}

/// Its fingerprints hold the old paths, and it recognises a moved file by itself.
fn is_baseline(workspace: &Workspace, file: &str) -> bool {
    let configured = workspace.config().baseline.as_deref().and_then(|it| it.file_name());
    path::name(file) == "spec-lint-baseline.json"
        || configured.is_some_and(|it| it == path::name(file))
}

/// Where the formats see a path in each of `files`, and what it leads to.
fn known_paths(
    tree: &Tree,
    indexes: &Indexes<'_>,
    files: &[TextFile],
) -> BTreeMap<String, Vec<(Span, String)>> {
    let spellings = files.iter().flat_map(|it| tree.spellings(&it.path)).collect();
    let search = Search::Files(&spellings);
    let mentions = indexes.concerning(&spellings).into_iter().flat_map(|it| it.mentions(search));
    let mut known: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for it in mentions.filter(|it| it.symbol.kind == SymbolKind::FILE) {
        known.entry(tree.real(&it.at.path).to_owned()).or_default().push((it.at.span, it.name));
    }
    known
}

struct Mender<'a> {
    workspace: &'a Workspace,
    moves: &'a Moves<'a>,
    resolver: Resolver<'a>,
    /// The last step of each old path.
    names: FxHashSet<&'a str>,
    odd_names: Vec<&'a str>,
    change: &'a mut Change,
    /// The files that keep a path which may be stale.
    left: BTreeSet<FilePath>,
    breaches: Vec<String>,
}

impl Mender<'_> {
    fn mend(&mut self, file: &TextFile, is_moved: bool, known: Vec<(Span, String)>) {
        let text = file.text();
        let words = paths::find(text, &self.odd_names);
        let is_ours = is_steering(self.workspace, &file.path);
        let (mut settled, mut meanings) = (BTreeMap::new(), BTreeMap::new());
        for (span, target) in &known {
            let Some(written) = written_at(text, *span, &words) else { continue };
            let Some(reference) = self.resolver.towards(&file.path, written, target) else {
                continue;
            };
            let span = Span::of(written.text, text);
            if settled.insert(span.start, span.end).is_none() {
                meanings.insert(written.text, target);
                self.follow(file, &reference);
            }
        }
        for written in words {
            let span = Span::of(written.text, text);
            if settled.range(..span.end).next_back().is_some_and(|(_, end)| span.start < *end) {
                continue;
            }
            if is_ours && let Some(old) = self.resolver.lost_match(&file.path, written) {
                let (pattern, file, old) = (code(written.text), code(&file.path), code(old));
                self.breaches.push(format!("{pattern} in {file} would no longer match {old}."));
            }
            let is_named = self.names_a_move(written.text);
            let may_change = is_named || is_moved && written.text.contains(['/', '.']);
            if !may_change {
                continue;
            }
            // What a format makes of a word holds for the rest of the file too.
            let is_alike = written.lead == Lead::Plain && written.after_cd.is_none();
            let reference = match meanings.get(written.text).filter(|_| is_alike) {
                Some(target) => self.resolver.towards(&file.path, written, target),
                None => self.resolver.resolve(&file.path, written),
            };
            match reference {
                // Paths between other files are for their own language's server to mend.
                Some(it) if is_ours || is_steering(self.workspace, &it.target) => {
                    self.follow(file, &it);
                }
                None if is_named && self.resolver.may_mean_a_move(written.text) => {
                    self.left.insert(file.path.clone());
                }
                _ => {}
            }
        }
    }

    fn names_a_move(&self, written: &str) -> bool {
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let mut steps = decoded.split(['/', '\\']);
        steps.any(|it| self.names.contains(it) || self.names.contains(paths::without_sentence(it)))
    }

    fn follow(&mut self, file: &TextFile, reference: &Reference<'_>) {
        match rewrite::edits(file.text(), reference, self.moves) {
            Some(edits) => {
                self.change.edits.extend(edits.into_iter().map(|it| (file.path.clone(), it)));
            }
            None => _ = self.left.insert(file.path.clone()),
        }
    }
}

/// The path that a format sees at `span`, with the lead of the word there if that is all of it.
fn written_at<'t>(text: &'t str, span: Span, words: &[Written<'t>]) -> Option<Written<'t>> {
    let plain = text.get(span.range())?.trim_matches(['"', '\'', '`']);
    let span = Span::of(plain, text);
    let word = words.get(words.partition_point(|it| Span::of(it.text, text).end <= span.start));
    let is_same = |it: &&Written<'_>| {
        let [word, plain] =
            [it.text, plain].map(|it| it.trim_start_matches("./").trim_end_matches('/'));
        word == plain
    };
    Some(*word.filter(is_same).unwrap_or(&Written {
        text: plain,
        lead: Lead::Plain,
        after_cd: None,
    }))
}
