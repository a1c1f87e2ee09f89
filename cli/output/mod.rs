//! The formats that findings are printed in.

mod concise;
mod github;
mod gitlab;
mod json;
mod pretty;
mod repository;
mod sarif;
mod stream;

use std::cell::OnceCell;
use std::env;
use std::io;
use std::path::Path;

use clap::ValueEnum;
use codespan_reporting::term::termcolor::WriteColor;
use spec_lint_core::workspace::{Diagnostic, Fingerprint, Omitted};

pub use stream::write_json;

use crate::projects::Project;
use repository::Repository;
use stream::OneByOne;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each finding underlined in its file
    Pretty,
    /// One line for each finding
    Concise,
    /// For scripts, with fixes and fingerprints
    Json,
    /// Annotations, log and job summary for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A GitLab Code Quality report
    Gitlab,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

impl Format {
    pub fn write(self, results: &Results<'_>, out: &mut dyn WriteColor) -> io::Result<()> {
        match self {
            Self::Pretty => pretty::write(results, out),
            Self::Concise => concise::write(results, out),
            Self::Json => json::write(results, out),
            Self::Github => github::write(results, out),
            Self::Sarif => sarif::write(results, out),
            Self::Gitlab => gitlab::write(results, out),
        }
    }

    /// Writes the job summary, where the format has one and the build server asks for it.
    pub fn summarise(self, results: &Results<'_>, summary: &[String]) -> io::Result<()> {
        match env::var_os("GITHUB_STEP_SUMMARY") {
            Some(file) if self == Self::Github && !file.is_empty() => {
                github::append_summary(Path::new(&file), results, summary)
            }
            _ => Ok(()),
        }
    }
}

pub struct Results<'p> {
    /// By path, position and rule.
    pub found: Vec<Found<'p>>,
    /// With the path from the current folder.
    pub omitted: Vec<(String, Omitted)>,
    /// How many spec files were linted.
    pub files: usize,
    projects: &'p [Project],
    repository: OnceCell<Repository>,
}

impl<'p> Results<'p> {
    pub fn new(projects: &'p [Project]) -> Self {
        let (found, omitted, files, repository) = Default::default();
        Self { found, omitted, files, projects, repository }
    }

    pub fn add(&mut self, project: &'p Project, findings: Vec<Diagnostic>) {
        self.found.extend(findings.into_iter().map(|diagnostic| Found {
            project,
            path: project.shown(&diagnostic.location.path),
            diagnostic,
        }));
    }

    pub fn omit(&mut self, project: &Project, omitted: Vec<Omitted>) {
        self.omitted.extend(omitted.into_iter().map(|it| (project.shown(&it.path), it)));
    }

    pub fn finish(&mut self, files: usize) {
        self.found.sort_by(|a, b| a.path.cmp(&b.path));
        self.files = files;
    }

    fn repository(&self) -> &Repository {
        self.repository.get_or_init(|| Repository::of(self.projects))
    }

    /// A project's path as code hosts want it.
    fn in_repository(&self, project: &Project, path: &str) -> String {
        self.repository().real(project, path)
    }

    /// Tells a finding from every other in the run, from whichever folder that is made.
    fn fingerprint(&self, found: &Found<'_>) -> Fingerprint {
        let Found { project, diagnostic, .. } = found;
        diagnostic.identity.in_file(&self.repository().spelled(project, &diagnostic.location.path))
    }
}

pub struct Found<'p> {
    pub project: &'p Project,
    pub diagnostic: Diagnostic,
    /// From the current folder.
    pub path: String,
}
