//! Narrowing a run to the findings that are new.

mod baselines;
mod since;

use std::collections::HashSet;
use std::rc::Rc;

use spec_lint_core::baseline::{Baseline, Known};
use spec_lint_core::workspace::{Diagnostic, Fingerprint, Workspace};

pub use baselines::write as write_baseline;

use crate::args::CheckArgs;
use crate::failure::Failure;
use crate::projects::Project;
use since::Since;

/// The findings of one project that are not news.
pub struct Old {
    baseline: Option<(Rc<Baseline>, Known)>,
    at_revision: Option<Known>,
}

#[derive(Default)]
pub struct Hidden {
    pub by_baseline: usize,
    pub by_revision: usize,
    /// Baseline entries that hide nothing.
    pub stale: usize,
}

impl Old {
    /// One for each of `projects`.
    pub fn of(projects: &[Project], args: &CheckArgs) -> Result<Vec<Self>, Failure> {
        let mut since = args.since.as_deref().map(Since::new);
        let each =
            projects.iter().zip(baselines::of(projects, args)?).map(|(project, baseline)| {
                Ok(Self {
                    baseline: baseline.map(|it| (it.clone(), it.known(&project.root.folder))),
                    at_revision: since.as_mut().map(|since| since.known(project)).transpose()?,
                })
            });
        each.collect()
    }

    /// The new findings of `workspace`.
    pub fn news(&self, workspace: &Workspace) -> Vec<Diagnostic> {
        self.sift(workspace).0
    }

    /// The new findings of `project`. The others are counted in `hidden`.
    pub fn news_counted(&self, project: &Project, hidden: &mut Hidden) -> Vec<Diagnostic> {
        let (news, in_baseline, by_revision) = self.sift(&project.workspace);
        hidden.by_baseline += in_baseline.len();
        hidden.by_revision += by_revision;
        if let Some((baseline, _)) = &self.baseline {
            hidden.stale += baseline.stale(project.covered(), &in_baseline);
        }
        news
    }

    /// The news, the baseline entries that were met, and how many more the revision had.
    fn sift(&self, workspace: &Workspace) -> (Vec<Diagnostic>, Vec<Fingerprint>, usize) {
        let mut news = workspace.all_diagnostics();
        // Both need all of a file's findings to follow it through a rename.
        let since: Option<HashSet<Fingerprint>> = self.at_revision.as_ref().map(|known| {
            let mut since = news.clone();
            known.hide(workspace, &mut since);
            since.iter().map(Diagnostic::fingerprint).collect()
        });
        let met = self.baseline.as_ref().map(|(_, known)| known.hide(workspace, &mut news));
        let unrecorded = news.len();
        news.retain(|it| since.as_ref().is_none_or(|since| since.contains(&it.fingerprint())));
        let by_revision = unrecorded - news.len();
        (news, met.unwrap_or_default(), by_revision)
    }
}
