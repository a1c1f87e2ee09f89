//! What a run says on standard error, so that silence is never taken for a pass.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use spec_lint_core::engine::{Document, Safety, Severity};
use spec_lint_core::files::FilePath;
use spec_lint_core::prose::{all_of, code, count, series};
use spec_lint_core::workspace::{Diagnostic, Fixed};

use crate::new_findings::Hidden;
use crate::projects::Project;

#[derive(Default)]
pub struct Summary {
    pub old: Hidden,
    /// What `--write-baseline` did, as a sentence.
    pub recorded: Option<String>,
    /// What `--verbose` adds.
    pub listing: Vec<String>,
    kinds: BTreeMap<String, usize>,
    notes: Vec<String>,
    /// The named files that were not linted, by the reason.
    named_in_vain: BTreeMap<&'static str, Vec<String>>,
    /// The path that would check all of a project, if only a part was named.
    whole: Option<String>,
    shown: BTreeMap<Severity, usize>,
    hidden: BTreeMap<Severity, usize>,
    is_failed_by_hidden: bool,
    safe_fixes: usize,
    unsafe_fixes: usize,
    fixed_findings: usize,
    fixed_files: usize,
}

impl Summary {
    /// `news` are the project's findings, shown or not.
    pub fn add_project(&mut self, project: &Project, new_findings: &[Diagnostic], verbose: bool) {
        let Project { workspace, options, skipped_worktrees, .. } = project;
        let with_findings: HashSet<&FilePath> =
            new_findings.iter().map(|it| &it.location.path).collect();
        let mut unparsed = 0;
        for (path, kinds) in workspace.specs() {
            *self.kinds.entry(kinds[0].to_owned()).or_default() += 1;
            if verbose {
                self.listing.push(format!("read {} as {}", project.shown(path), kinds.join(", ")));
            }
            if workspace.document(path).is_some_and(Document::is_broken)
                && !with_findings.contains(path)
            {
                unparsed += 1;
            }
        }
        if verbose {
            for (path, reason) in workspace.passed_over() {
                self.listing.push(format!("passed over {}: {reason}", project.shown(path)));
            }
        }
        for (path, reason) in workspace.named_but_passed_over() {
            self.named_in_vain.entry(reason).or_default().push(project.shown(path));
        }
        self.notes.extend(workspace.notes());
        if unparsed > 0 {
            self.notes.push(format!(
                "most rules skipped {} that cannot be parsed, whose `syntax/` finding is off or hidden",
                count(unparsed, "file")
            ));
        }
        self.notes.extend(skipped_worktrees.iter().map(|folder| {
            format!("{} is another git worktree: name it to check it", code(project.shown(folder)))
        }));
        if !options.named.contains(&options.walked) {
            self.whole = Some(project.shown(&options.walked));
        }
    }

    pub fn add_shown(&mut self, diagnostic: &Diagnostic) {
        *self.shown.entry(diagnostic.severity).or_default() += 1;
        if diagnostic.fix(Safety::Safe).is_some() {
            self.safe_fixes += 1;
        } else if diagnostic.fix(Safety::Unsafe).is_some() {
            self.unsafe_fixes += 1;
        }
    }

    pub fn add_hidden(&mut self, severity: Severity, fails: bool) {
        *self.hidden.entry(severity).or_default() += 1;
        self.is_failed_by_hidden |= fails;
    }

    pub fn add_fixed(&mut self, fixed: &Fixed) {
        self.fixed_files += fixed.files.len();
        self.fixed_findings += fixed.files.values().map(|rewrite| rewrite.fixes).sum::<usize>();
    }

    pub fn file_count(&self) -> usize {
        self.kinds.values().sum()
    }

    /// With `is_preview`, the counts are those that would remain after fixing.
    pub fn lines(&self, is_preview: bool) -> Vec<String> {
        let mut lines = Vec::from_iter(self.recorded.clone());
        if self.fixed_files > 0 {
            let verb = if is_preview { "Would fix" } else { "Fixed" };
            lines.push(format!(
                "{verb} {} in {}.",
                count(self.fixed_findings, "finding"),
                count(self.fixed_files, "file")
            ));
        }
        lines.push(self.outcome(is_preview));
        lines.extend(self.fixable());
        if let Some((lowest, _)) = self.hidden.first_key_value() {
            let failing = if self.is_failed_by_hidden { ", yet failing the run" } else { "" };
            let hidden = by_severity(&self.hidden);
            lines.push(format!("{hidden} hidden{failing}: use `--show {lowest}`."));
        }
        lines.extend(self.old_findings());
        for (reason, paths) in &self.named_in_vain {
            lines.push(format!("note: not checked ({reason}): {}", all_of(paths)));
        }
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines
    }

    fn outcome(&self, is_preview: bool) -> String {
        if self.kinds.is_empty() {
            return self.nothing_recognised();
        }
        let kinds = self.kinds.iter().sorted_by_key(|(_, number)| std::cmp::Reverse(**number));
        let kinds = kinds.map(|(kind, number)| count(*number, kind)).join(", ");
        let new = if self.old.by_baseline + self.old.by_revision > 0 { "new " } else { "" };
        let findings = match (self.shown.is_empty(), self.hidden.keys().max()) {
            (false, _) => by_severity(&self.shown),
            (true, None) => format!("no {new}findings"),
            (true, Some(Severity::Info)) => format!("no {new}errors or warnings"),
            (true, Some(_)) => format!("no {new}errors"),
        };
        let remain = if is_preview { " would remain" } else { "" };
        format!("Checked {} ({kinds}): {findings}{remain}.", count(self.file_count(), "file"))
    }

    fn nothing_recognised(&self) -> String {
        let whole = self.whole.iter().map(|path| {
            let path = if path.is_empty() { "." } else { path };
            format!(" To check the whole project, name {}.", code(path))
        });
        format!(
            "No spec files were recognised. spec-lint reads playbooks, agents, skills, commands, \
             settings, plugins, personas, adapters and gates; `--verbose` lists what it passed \
             over, and why. For a standard of your own, declare a `[kind.NAME]` in \
             spec-lint.toml.{}",
            whole.format("")
        )
    }

    fn old_findings(&self) -> Vec<String> {
        let Hidden { by_baseline, by_revision, stale, notes } = &self.old;
        let mut lines = Vec::new();
        for (number, cause) in
            [(*by_revision, "`--since`"), (*by_baseline, "the baseline: use `--no-baseline`")]
        {
            if number > 0 && self.recorded.is_none() {
                lines.push(format!("{} hidden by {cause}.", count(number, "old finding")));
            }
        }
        match stale {
            0 => {}
            1 => lines
                .push("1 baseline entry no longer applies: `--write-baseline` drops it.".into()),
            _ => lines.push(format!(
                "{stale} baseline entries no longer apply: `--write-baseline` drops them."
            )),
        }
        lines.extend_from_slice(notes);
        lines
    }

    fn fixable(&self) -> Option<String> {
        match (self.safe_fixes, self.unsafe_fixes) {
            (0, 0) => None,
            (safe, 0) => Some(format!("`--fix` would mend {safe}.")),
            (0, other) => Some(format!("`--fix --unsafe-fixes` would mend {other}.")),
            (safe, other) => {
                Some(format!("`--fix` would mend {safe}, and `--unsafe-fixes` {other} more."))
            }
        }
    }
}

fn by_severity(counts: &BTreeMap<Severity, usize>) -> String {
    let parts = counts.iter().rev().map(|(severity, number)| match severity {
        Severity::Info => count(*number, "info finding"),
        _ => count(*number, &severity.to_string()),
    });
    series(parts, "and")
}
