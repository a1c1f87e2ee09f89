//! What a project's findings were before a tool call, kept on disk until after it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use spec_lint_core::baseline::{Baseline, Covered};
use spec_lint_core::files::{CONFIG_FILE, Root};
use spec_lint_core::prose::code;
use spec_lint_core::workspace::Diagnostic;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::projects::Project;

#[derive(Serialize, Deserialize)]
pub struct Notes {
    folder: PathBuf,
    walked: String,
    /// A file that does not parse hides findings, also in others, and mending it does not make them
    /// new. So these are the latest, and the last from before each file broke.
    snapshots: Vec<Snapshot>,
    /// Why the project cannot be checked, once the agent has heard it.
    pub told_failure: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    broken_files: usize,
    baseline: String,
}

impl Notes {
    pub fn new(root: &Root) -> Self {
        let (folder, walked) = (root.folder.clone(), root.walked.to_string());
        Self { folder, walked, snapshots: Vec::new(), told_failure: None }
    }

    pub fn root(&self) -> Root {
        Root { folder: self.folder.clone(), walked: self.walked.as_str().into() }
    }

    pub fn record(&mut self, projects: &[Project]) {
        let (file, folder) = origin(projects);
        let (mut baseline, mut broken_files) = (Baseline::new(&file, &folder), 0);
        for Project { root, options, workspace, .. } in projects {
            let covered =
                Covered { folder: &root.folder, options, workspace, is_deleted: &|_| true };
            baseline.record(covered, &workspace.all_diagnostics());
            let specs = workspace.specs();
            let documents = specs.iter().filter_map(|(path, _)| workspace.document(path));
            broken_files += documents.filter(|it| it.is_broken()).count();
        }
        self.snapshots.retain(|it| it.broken_files < broken_files);
        self.snapshots.push(Snapshot { broken_files, baseline: baseline.to_json() });
        self.told_failure = None;
    }

    /// None, if there is nothing to compare with.
    pub fn new_findings<'p>(&self, projects: &'p [Project]) -> Vec<(&'p Project, Diagnostic)> {
        let (file, folder) = origin(projects);
        let parsed = self.snapshots.iter().map(|it| Baseline::parse(&it.baseline, &file, &folder));
        let baselines: Vec<Baseline> = parsed.flatten().collect();
        if baselines.is_empty() {
            return Vec::new();
        }
        let mut news = Vec::new();
        for project in projects {
            let mut findings = project.workspace.all_diagnostics();
            for baseline in &baselines {
                baseline.known(&project.root.folder).hide(&project.workspace, &mut findings);
            }
            news.extend(findings.into_iter().map(|it| (project, it)));
        }
        news
    }
}

/// A file and a folder that make a baseline's paths start at the outermost project.
fn origin(projects: &[Project]) -> (PathBuf, PathBuf) {
    let folder = projects.first().map(|it| it.root.folder.clone()).unwrap_or_default();
    (folder.join(CONFIG_FILE), folder)
}

/// Where the notes of one agent are. Subagents work at the same time, so each has its own.
pub struct Notebook {
    session: PathBuf,
    file: PathBuf,
}

impl Notebook {
    pub fn new(folder: &Path, session: &str, agent: Option<&str>) -> Self {
        let name = |kind: &str, id: &str| {
            format!("{kind}-{}", id.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
        };
        let session = folder.join(name("session", session));
        Self { file: session.join(name("agent", agent.unwrap_or("main"))), session }
    }

    pub fn read(&self) -> Option<Notes> {
        serde_json::from_slice(&fs::read(&self.file).ok()?).ok()?
    }

    /// Calls may run side by side, so the file is replaced whole.
    pub fn write(&self, notes: Option<&Notes>) -> Result<(), Failure> {
        let write = || {
            fs::create_dir_all(&self.session)?;
            let mut draft = NamedTempFile::new_in(&self.session)?;
            draft.write_all(&serde_json::to_vec(&notes)?)?;
            draft.persist(&self.file)?;
            Ok(())
        };
        write().map_err(|error| self.failure("write to", error))
    }

    pub fn discard(&self) -> Result<(), Failure> {
        match fs::remove_dir_all(&self.session) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(self.failure("remove", error))
            }
            _ => Ok(()),
        }
    }

    fn failure(&self, action: &str, error: io::Error) -> Failure {
        Failure::because(format!("cannot {action} {}", code(self.session.to_string_lossy())), error)
    }
}
