//! Plants one defect at a time, and counts those that a new finding points to.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use fastrand::Rng;
use spec_lint_core::engine::Severity;
use spec_lint_core::workspace::Diagnostic;

use crate::plant::{self, Defect};
use crate::playbook::Playbooks;
use crate::project::{File, Project};

#[derive(Default)]
pub struct Tally {
    /// For each kind, the severity that each defect got.
    kinds: BTreeMap<&'static str, Vec<Option<Severity>>>,
    pub misses: Vec<String>,
}

impl Tally {
    pub fn measure(&mut self, project: &mut Project, seed: u64) {
        let old: HashSet<_> =
            project.lint().iter().map(|it| (it.fingerprint(), it.severity)).collect();
        let files = project.files();
        let playbooks = Playbooks::of(&files);
        for file in &files {
            let rng = &mut Rng::with_seed(seed ^ file.text.len() as u64);
            for defect in plant::defects(file, &playbooks, rng) {
                let mut text = file.text.clone();
                text.replace_range(defect.edit.span.range(), &defect.edit.text);
                let start = defect.edit.span.start;
                let changed_line = text[start..].lines().next().map(|rest| {
                    text[..start].rsplit('\n').take(1).chain([rest]).collect::<String>()
                });
                let found = project.lint_with(&[(&file.path, text)]);
                let new = found.iter().filter(|it| !old.contains(&(it.fingerprint(), it.severity)));
                let severity =
                    new.filter(|it| points_to(it, file, &defect)).map(|it| it.severity).max();
                if !is_caught(severity) {
                    let (line, verdict) = (
                        file.text[..start].matches('\n').count() + 1,
                        severity.map_or("missed", |_| "info only"),
                    );
                    let shown = if defect.edit.text.is_empty() {
                        Some(defect.subject)
                    } else {
                        changed_line
                    };
                    let shown = spec_lint_core::prose::code(shown.unwrap_or_default().trim());
                    self.misses.push(format!(
                        "{}, {verdict}: {}/{}:{line} {shown}",
                        defect.kind, project.name, file.path
                    ));
                }
                self.kinds.entry(defect.kind).or_default().push(severity);
            }
        }
    }

    pub fn percent_caught(&self) -> usize {
        percent(&self.kinds.values().flatten().copied().collect::<Vec<_>>())
    }
}

/// It is in the defect's file, relates to a place there, or names what was changed.
fn points_to(found: &Diagnostic, file: &File, defect: &Defect) -> bool {
    let mut places = found.related.iter().map(|it| &it.location).chain([&found.location]);
    places.any(|it| it.path == file.path)
        || (!defect.subject.is_empty() && found.message.contains(&defect.subject))
}

fn is_caught(severity: Option<Severity>) -> bool {
    severity >= Some(Severity::Warning)
}

fn percent(outcomes: &[Option<Severity>]) -> usize {
    outcomes.iter().filter(|it| is_caught(**it)).count() * 100 / outcomes.len().max(1)
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "| Defect | Planted | Error or warning | Info only | Missed |\n|---|---|---|---|---|"
        )?;
        for (kind, outcomes) in &self.kinds {
            let count =
                |severity: Option<Severity>| outcomes.iter().filter(|it| **it == severity).count();
            let (planted, info, missed) =
                (outcomes.len(), count(Some(Severity::Info)), count(None));
            let (kind, caught) = (kind.replace('|', "\\|"), planted - info - missed);
            writeln!(
                formatter,
                "| {kind} | {planted} | {caught} ({}%) | {info} | {missed} |",
                percent(outcomes)
            )?;
        }
        Ok(())
    }
}
