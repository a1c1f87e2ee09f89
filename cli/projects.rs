//! From the paths on the command line to the projects that hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use spec_lint_core::config::{Config, Selection, read_near};
use spec_lint_core::files::{self, Disk, FilePath, Overlay, Root, path};
use spec_lint_core::prose::code;
use spec_lint_core::workspace::{Options, Workspace};

use crate::failure::Failure;
use crate::git::Versions;
use crate::paths::{current_folder, shown};
use crate::staged::Staged;

pub struct Project {
    pub root: Root,
    pub options: Options,
    pub workspace: Workspace,
    /// Whether `--config` replaces its own.
    pub has_given_config: bool,
    /// What it reads, if it is to be compared with a revision.
    pub versions: Option<Versions>,
    /// The linked git worktrees inside it that are left out of the run.
    pub skipped_worktrees: Vec<FilePath>,
    current_folder: PathBuf,
}

impl Project {
    /// A project path as output shows it: from the current folder, with `/`.
    pub fn shown(&self, path: &str) -> String {
        shown(&self.root.folder.join(path), &self.current_folder)
    }

    /// A path from the command line.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        files::absolute(path, &self.current_folder)
    }
}

/// The configuration that `--config` names. Its packs lie in its own project.
pub fn given_config(file: &Path, current_folder: &Path) -> Result<Config, Failure> {
    let absolute = files::absolute(file, current_folder);
    let root = Root::of(&absolute, current_folder);
    let read = &|pack: &Path| read_near(&root, &Disk::new(&root.folder), pack);
    Config::from_file(&absolute, fs::read(file), read).map_err(|bad| match bad.file == absolute {
        true => Failure::bad_config(&bad, &path::slashed(file)),
        false => Failure::bad_config(&bad, &shown(&bad.file, current_folder)),
    })
}

/// Opens projects, without analysing them yet.
pub struct Opener {
    current_folder: PathBuf,
    config: Option<Config>,
    selection: Selection,
    /// Stands in for the disk.
    pub staged: Option<Staged>,
    /// Whether the projects will be compared with a revision.
    pub will_compare: bool,
    /// See [`Options::may_be_narrow`].
    pub may_be_narrow: bool,
    /// Whether the process ends once the projects are linted.
    pub is_single_run: bool,
}

impl Opener {
    pub fn new(config_file: Option<&Path>, selection: Selection) -> Result<Self, Failure> {
        let current_folder = current_folder()?;
        let config = config_file.map(|file| given_config(file, &current_folder));
        Ok(Self {
            current_folder,
            config: config.transpose()?,
            selection,
            staged: None,
            will_compare: false,
            may_be_narrow: false,
            is_single_run: false,
        })
    }

    /// The projects of `paths`, or of the current folder, and those nested in them: at least one.
    pub fn open(&self, paths: &[PathBuf]) -> Result<Vec<Project>, Failure> {
        let mut pending: BTreeMap<Root, BTreeSet<FilePath>> = BTreeMap::new();
        let here = [PathBuf::from(".")];
        for path in if paths.is_empty() { &here } else { paths } {
            if self.staged.is_none() {
                // A link that leads nowhere is a finding, if a runtime would follow it.
                fs::symlink_metadata(path).map_err(|error| {
                    Failure::because(format!("cannot read {}", code(path::slashed(path))), error)
                })?;
            }
            let (root, path) = self.locate(path)?;
            pending.entry(root).or_default().insert(path);
        }
        let mut projects = Vec::new();
        // A root sorts before those below it, so a nested project is still pending when it is found.
        while let Some((root, named)) = pending.pop_first() {
            let mut project = self.project(root, named)?;
            for folder in project.workspace.nested_projects() {
                if let Some(root) = project.root.nested(folder) {
                    pending.entry(root).or_default().insert(FilePath::default());
                } else if !pending.contains_key(&Root::at(project.root.folder.join(&**folder))) {
                    project.skipped_worktrees.push(folder.clone());
                }
            }
            projects.push(project);
        }
        Ok(projects)
    }

    /// The project of `file`, which need not exist, with `content` as that file.
    pub fn open_with(&self, file: &Path, content: Vec<u8>) -> Result<Project, Failure> {
        let (root, path) = self.locate(file)?;
        let mut project = self.project(root, BTreeSet::from([path.clone()]))?;
        project.workspace.set_buffer(&path, Some(content));
        Ok(project)
    }

    fn locate(&self, path: &Path) -> Result<(Root, FilePath), Failure> {
        let path = files::absolute(path, &self.current_folder);
        let root = match &self.staged {
            Some(staged) => staged.root_of(&path)?,
            None => Root::of(&path, &self.current_folder),
        };
        let inside = FilePath::under(&root.folder, &path).unwrap_or_default();
        Ok((root, inside))
    }

    fn disk(&self, root: &Root) -> Disk {
        let disk = Disk::new(&root.folder);
        if self.is_single_run { disk.seen_from(&self.current_folder) } else { disk }
    }

    fn project(&self, root: Root, named: BTreeSet<FilePath>) -> Result<Project, Failure> {
        let (files, versions) = match &self.staged {
            Some(staged) => {
                let snapshot = staged.files(&root, &named)?;
                (Overlay::over(snapshot.clone()), Some(Versions::Staged(snapshot)))
            }
            None if self.will_compare => {
                let (files, versions) = Versions::on_disk(self.disk(&root));
                (files, Some(versions))
            }
            None => (Overlay::over(self.disk(&root)), None),
        };
        let read = &|pack: &Path| {
            let near = read_near(&root, &files, pack)?;
            // A pack of the repository around the project is not among `files`.
            let staged = self.staged.as_ref().filter(|_| !pack.starts_with(&root.folder));
            match staged.and_then(|it| it.text(&root, pack).ok()?) {
                Some(text) => text.map(String::into_bytes),
                None => Ok(near),
            }
        };
        let config =
            self.config.clone().map_or_else(|| Config::in_files_reading(&root, &files, read), Ok);
        let config = config
            .map_err(|bad| Failure::bad_config(&bad, &shown(&bad.file, &self.current_folder)))?;
        let options = Options {
            config,
            selection: self.selection.clone(),
            walked: root.walked.clone(),
            named,
            may_be_narrow: self.may_be_narrow,
        };
        let workspace = Workspace::new(files, options.clone());
        Ok(Project {
            root,
            options,
            workspace,
            has_given_config: self.config.is_some(),
            versions,
            skipped_worktrees: Vec::new(),
            current_folder: self.current_folder.clone(),
        })
    }
}
