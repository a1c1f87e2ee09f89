//! Rewrites all files of a project in one way at a time, and requires the same findings.

use std::collections::BTreeMap;
use std::fmt;

use itertools::{EitherOrBoth, Itertools};
use spec_lint_core::workspace::Diagnostic;

use crate::project::Project;
use crate::rewrite::REWRITES;

#[derive(Default)]
pub struct Tally {
    /// For each rewrite, the files that it changed and the findings that came or went.
    rewrites: BTreeMap<&'static str, (usize, usize)>,
    pub upsets: Vec<String>,
}

impl Tally {
    pub fn measure(&mut self, project: &mut Project) {
        let (files, before) = (project.files(), outline(&project.lint()));
        for (name, rewrite) in REWRITES {
            let texts =
                files.iter().filter_map(|file| Some((&file.path, rewrite(file)?))).collect_vec();
            let after = outline(&project.lint_with(&texts));
            let differences =
                before.iter().merge_join_by(&after, Ord::cmp).filter_map(|pair| match pair {
                    EitherOrBoth::Both(..) => None,
                    EitherOrBoth::Left(lost) => {
                        Some(format!("{name}: lost {}/{lost}", project.name))
                    }
                    EitherOrBoth::Right(gained) => {
                        Some(format!("{name}: gained {}/{gained}", project.name))
                    }
                });
            let differences = differences.collect_vec();
            let (changed, upset) = self.rewrites.entry(name).or_default();
            (*changed, *upset) = (*changed + texts.len(), *upset + differences.len());
            self.upsets.extend(differences);
        }
    }
}

/// The findings without their positions, sorted.
fn outline(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|it| format!("{} {} {}", it.location.path, it.rule.id(), it.severity))
        .sorted()
        .collect()
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "| Rewrite | Files | Findings gained or lost |\n|---|---|---|")?;
        self.rewrites.iter().try_for_each(|(name, (files, upsets))| {
            writeln!(formatter, "| {name} | {files} | {upsets} |")
        })
    }
}
