//! Narrowing a run to the findings that are new.

mod baselines;
mod since;

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use spec_lint_core::baseline::{Baseline, Covered, Known};
use spec_lint_core::workspace::{Diagnostic, Fingerprint, Workspace};

pub use baselines::write as write_baseline;

use crate::args::CheckArgs;
use crate::failure::Failure;
use crate::git::{Deletions, Revisions};
use crate::paths::current_folder;
use crate::projects::Project;
use crate::staged::Staged;

/// The findings of one project that are not news.
pub struct Old {
    baseline: Option<(Rc<Baseline>, Known)>,
    at_revision: Option<Known>,
    deletions: Rc<Deletions>,
}

#[derive(Default)]
pub struct Hidden {
    pub by_baseline: usize,
    pub by_revision: usize,
    /// Baseline entries that hide nothing.
    pub stale: usize,
    /// Why findings that may be old are not hidden.
    pub notes: Vec<String>,
}

impl Old {
    /// One for each of `projects`, which must be refreshed.
    pub fn of(
        projects: &[Project],
        args: &CheckArgs,
        staged: Option<&Staged>,
        hidden: &mut Hidden,
    ) -> Result<Vec<Self>, Failure> {
        let here = current_folder()?;
        let since =
            args.since.as_deref().map(|it| Revisions::new(Some(it), staged.is_some(), here));
        let deletions = Rc::new(Deletions::default());
        let baselines = baselines::of(projects, args, staged)?;
        let known = since.as_ref().map(|it| since::known(it, projects, args.fix || args.diff));
        let mut at_revision = known.transpose()?.into_iter().flatten();
        let mut all = Vec::new();
        for (project, baseline) in projects.iter().zip(baselines) {
            let baseline = baseline.map(|baseline| {
                let mut known = baseline.known(&project.root.folder);
                known.forget_absent(covered(project, &|file| deletions.has(file)));
                (baseline, known)
            });
            let at_revision = at_revision.next();
            all.push(Self { baseline, at_revision, deletions: deletions.clone() });
        }
        hidden.notes.extend(since.iter().flat_map(Revisions::take_notes));
        Ok(all)
    }

    /// The new findings of `workspace`.
    pub fn new_findings(&self, workspace: &Workspace) -> Vec<Diagnostic> {
        self.sift(workspace).0
    }

    /// The new findings of `project`. The others are counted in `hidden`.
    pub fn new_findings_counted(&self, project: &Project, hidden: &mut Hidden) -> Vec<Diagnostic> {
        let (new_findings, in_baseline, by_revision) = self.sift(&project.workspace);
        hidden.by_baseline += in_baseline.len();
        hidden.by_revision += by_revision;
        if let Some((baseline, _)) = &self.baseline {
            let is_deleted = |file: &Path| self.deletions.has(file);
            hidden.stale += baseline.stale(covered(project, &is_deleted), &in_baseline);
        }
        new_findings
    }

    /// The news, the baseline entries that were met, and how many more the revision had.
    fn sift(&self, workspace: &Workspace) -> (Vec<Diagnostic>, Vec<Fingerprint>, usize) {
        let mut new_findings = workspace.all_diagnostics();
        // Both need all of a file's findings to follow it through a rename.
        let since: Option<HashSet<Fingerprint>> = self.at_revision.as_ref().map(|known| {
            let mut since = new_findings.clone();
            known.hide(workspace, &mut since);
            since.iter().map(Diagnostic::fingerprint).collect()
        });
        let met = self.baseline.as_ref().map(|(_, known)| known.hide(workspace, &mut new_findings));
        let unrecorded = new_findings.len();
        new_findings
            .retain(|it| since.as_ref().is_none_or(|since| since.contains(&it.fingerprint())));
        let by_revision = unrecorded - new_findings.len();
        (new_findings, met.unwrap_or_default(), by_revision)
    }
}

fn covered<'a>(project: &'a Project, is_deleted: &'a dyn Fn(&Path) -> bool) -> Covered<'a> {
    let Project { root, options, workspace, .. } = project;
    Covered { folder: &root.folder, options, workspace, is_deleted }
}
