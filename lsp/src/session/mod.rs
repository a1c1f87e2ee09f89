//! Everything that the server knows: the client's folders and open files, and their projects.

mod buffer;
mod disk;
mod offered_moves;
mod project;
mod publish;
mod roots;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use spec_lint_core::files::{FilePath, Root};
use spec_lint_core::prose::code;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

pub use crate::uri::path_of;
pub use disk::reported;
pub use project::Project;

use crate::editor::{Editor, Progress};
use crate::uri::{self, uri_of};
use crate::watch::{DiskChanges, MOST_WATCH_ROUNDS, Watcher};
use buffer::{Buffer, Buffers};
use offered_moves::OfferedMoves;
use publish::Outbox;
use roots::Wanted;
use settings::Settings;

pub enum Change {
    Opened(TextDocumentItem),
    Edited(DidChangeTextDocumentParams),
    Saved(Uri),
    Closed(Uri),
    Folders { added: Vec<Uri>, removed: Vec<Uri> },
    Disk(DiskChanges),
}

pub struct Session {
    pub editor: Editor,
    pub buffers: Buffers,
    pub projects: BTreeMap<Root, Project>,
    pub offered_moves: OfferedMoves,
    folders: BTreeSet<PathBuf>,
    watcher: Watcher,
    outbox: Outbox,
    /// The buffers whose text their projects have yet to see.
    edited: BTreeSet<PathBuf>,
    /// Whether the projects and watches are those that the folders and buffers call for.
    is_arranged: bool,
    are_hints_stale: bool,
    loading: Option<Progress>,
    warnings: BTreeSet<String>,
}

impl Session {
    pub fn new(editor: Editor, watcher: Watcher) -> Self {
        let (buffers, projects, folders, outbox, edited, warnings) = Default::default();
        Self {
            editor,
            buffers,
            projects,
            offered_moves: OfferedMoves::default(),
            folders,
            watcher,
            outbox,
            edited,
            is_arranged: true,
            are_hints_stale: false,
            loading: None,
            warnings,
        }
    }

    /// Takes note of `change`. The work is left to [`Self::analyse`].
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Opened(item) => {
                let Some(path) = path_of(&item.uri) else {
                    // Editors have other schemes for what is no file, such as the sides of a diff.
                    if uri::is_file(&item.uri) {
                        self.warn_unreachable(&item.uri);
                    }
                    return;
                };
                self.buffers.insert(path.clone(), Buffer::new(item));
                self.is_arranged = false;
                self.text_changed(path);
            }
            Change::Edited(params) => {
                let Some(path) = path_of(&params.text_document.uri) else { return };
                let Some(buffer) = self.buffers.get_mut(&path) else { return };
                buffer.edit(params, self.editor.abilities.encoding);
                self.text_changed(path);
            }
            Change::Closed(uri) => {
                let Some(path) = path_of(&uri) else { return };
                self.buffers.remove(&path);
                self.is_arranged = false;
                self.text_changed(path);
            }
            Change::Saved(uri) => path_of(&uri).into_iter().for_each(|path| self.saved(&path)),
            Change::Folders { added, removed } => {
                for folder in removed.iter().filter_map(path_of) {
                    self.folders.remove(&folder);
                }
                for uri in &added {
                    match path_of(uri) {
                        Some(folder) => _ = self.folders.insert(folder),
                        None => self.warn_unreachable(uri),
                    }
                }
                if !added.is_empty() && self.loading.is_none() {
                    self.loading = Some(self.editor.progress("Reading the workspace"));
                }
                self.is_arranged = false;
            }
            Change::Disk(changes) => self.disk_changed(&changes),
        }
    }

    fn text_changed(&mut self, path: PathBuf) {
        for project in self.projects.values_mut() {
            if project.settings.editable_files().any(|it| *it == path) {
                (project.is_outdated, self.is_arranged) = (true, false);
            }
        }
        // Clients ask again by themselves for the hints of the file that was edited.
        self.are_hints_stale |=
            self.buffers.iter().any(|(other, it)| it.has_hints && *other != path);
        self.outbox.lead_with(path.clone());
        self.edited.insert(path);
    }

    pub fn analyse(&mut self) {
        if !self.is_arranged {
            self.arrange();
            for _ in 0..MOST_WATCH_ROUNDS {
                if !self.watch() {
                    break;
                }
                self.arrange();
            }
            self.is_arranged = true;
        }
        for file in std::mem::take(&mut self.edited) {
            let Some(buffer) = self.buffers.get(&file) else { continue };
            for project in self.projects.values_mut() {
                if let Some(path) = project.inside(&file).filter(|it| project.is_open(it)) {
                    project.changing().set_buffer(&path, Some(buffer.bytes()));
                }
            }
        }
        for project in self.projects.values_mut() {
            self.outbox.review(project.analyse());
        }
        if self.loading.take().is_some() {
            for project in self.projects.values() {
                self.editor.log(&project.summary());
            }
        }
    }

    /// Opens and closes projects, as `spec-lint check` would for the folders and open files.
    fn arrange(&mut self) {
        let mut pending: BTreeMap<Root, Wanted> = BTreeMap::new();
        for (root, folder) in self.folders.iter().map(|it| roots::locate(it, &self.folders)) {
            pending.entry(root).or_default().folders.insert(folder);
        }
        for (root, file) in self.buffers.keys().map(|it| roots::locate(it, &self.folders)) {
            pending.entry(root).or_default().open.insert(file);
        }
        let mut earlier = std::mem::take(&mut self.projects);
        // A root sorts before those below it, so a nested project is still pending when it is found.
        while let Some((root, wanted)) = pending.pop_first() {
            let named = wanted.named();
            let outer = self.projects.values().rfind(|it| root.folder.starts_with(&it.root.folder));
            let outer = outer.map(|it| &it.settings);
            let is_current =
                |it: &Project| !it.is_outdated && it.named == named && it.settings.follows(outer);
            let mut project = match earlier.remove(&root) {
                Some(kept) if is_current(&kept) => kept,
                old => {
                    let settings =
                        Settings::read(&root, &self.buffers, old.map(|it| it.settings), outer);
                    let new = Project::open(root.clone(), named, settings);
                    self.outbox.review_published();
                    self.outbox.review(new.settings.editable_files().cloned());
                    new
                }
            };
            project.set_open(wanted.open, &self.buffers);
            for nested in project.workspace.nested_projects().filter_map(|it| root.nested(it)) {
                pending.entry(nested).or_default().folders.insert(FilePath::default());
            }
            self.projects.insert(root, project);
        }
        if !earlier.is_empty() {
            self.outbox.review_published();
        }
    }

    /// The innermost project that reports on `file`.
    pub fn locate(&self, file: &Path) -> Option<(&Project, FilePath)> {
        self.projects.values().rev().find_map(|project| {
            let path = project.inside(file)?;
            let workspace = &project.workspace;
            let is_known =
                workspace.tree().entry(&path).is_some() || workspace.document(&path).is_some();
            (is_known && workspace.reports_on(&path)).then_some((project, path))
        })
    }

    pub fn uri(&self, file: &Path) -> Option<Uri> {
        self.buffers.get(file).map(|it| it.uri.clone()).or_else(|| uri_of(file))
    }

    /// After a panic, drops all that may be half updated. The buffers are enough to start again.
    pub fn recover(&mut self) {
        self.projects.clear();
        (self.is_arranged, self.loading) = (false, None);
        self.warn_once(
            "spec-lint met an internal error, which is a bug. Its log has the details.".into(),
        );
    }

    /// Names only the host, so that it is said once for all files there.
    fn warn_unreachable(&mut self, uri: &Uri) {
        let host = uri.authority().map_or("", |it| it.host());
        let place = code(format!("{}://{host}/", uri.scheme().as_str()));
        self.warn_once(format!(
            "spec-lint does not check files at {place}, which is no path on the system that it runs on. Run it where the files are."
        ));
    }

    fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.editor.warn(&warning);
            self.warnings.insert(warning);
        }
    }
}
