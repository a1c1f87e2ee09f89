//! Checks that look at a file which nothing writes, one typo from a declared path.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::disk::FilesOnDisk;
use super::misspelled_paths::{Slots, before_globs, could_be_typo, is_extension};
use super::{Flow, Playbook, Playbooks, Port, Task, automation};
use crate::engine::Document;
use crate::formats::task::model::paths::{PathPattern, ProsePath};
use crate::formats::task::model::{CheckCommand, path_words};
use crate::text::{around, tail};

pub(crate) struct MisspelledCheck<'p> {
    pub file: &'p Document,
    pub check: &'p CheckCommand,
    /// Without `./`. Like `word`, the misspelled part, it is a slice of the command.
    pub path: &'p str,
    pub word: &'p str,
    pub meant: &'p str,
    /// The input or output that has the right word.
    pub evidence: Port<'p>,
    pattern: PathPattern,
}

impl MisspelledCheck<'_> {
    pub fn meant_path(&self) -> String {
        let (before, after) = around(self.path, self.word);
        [before, self.meant, after].concat()
    }

    /// Whether an output such as `docs/*.md` could stand for the file. Beside the same task's
    /// `docs/digest.md`, that does not excuse `docs/digets.md`.
    fn may_be_produced(&self, flow: &Flow<'_>) -> bool {
        let is_plural = self.word.trim_end_matches('s') == self.meant.trim_end_matches('s');
        let is_beside_own = self.evidence.file.path == self.file.path && !is_plural;
        let is_literal = self.pattern.is_literal();
        flow.producers(&self.pattern).any(|output| match is_beside_own {
            true => is_literal && output.path().is_literal_file(),
            false => !output.path().has_variable,
        })
    }
}

impl<'p> Playbooks<'p> {
    pub(crate) fn misspelled_checks(&self) -> Vec<MisspelledCheck<'p>> {
        let mut found = Vec::new();
        for (root, flow) in &self.flows {
            let playbooks = || self.sharing(flow);
            let tasks = || playbooks().flat_map(|it| &it.tasks);
            let is_new = |word: &&str| !flow.word_uses().contains_key(word);
            let declared = LazyCell::new(|| {
                let texts = |it: Port<'p>| [it.path().text(), before_globs(it.path().text())];
                Slots::new(flow.ports().flat_map(|port| texts(port).map(|text| (text, port))))
            });
            let prompted: LazyCell<FxHashSet<&str>, _> = LazyCell::new(|| {
                let mentions = tasks().flat_map(Task::body_mentions);
                mentions.map(|it| trimmed(&it.word)).collect()
            });
            let disk = FilesOnDisk::new(self.project.tree(), root);
            for playbook in playbooks().filter(|it| it.is_complete()) {
                let mut typos = Vec::new();
                for (file, check, path) in
                    checked_paths(playbook, |it| path_words(it).any(|it| is_new(&it)))
                {
                    let typo = path_words(path).filter(is_new).find_map(|word| {
                        let (meant, evidence) = declared.near(path, word)?;
                        let is_own = evidence.file.path == file.path;
                        let is_typo = could_be_typo(path, word, meant)
                            || (is_own && is_other_form(path, word, meant));
                        is_typo.then_some((word, meant, evidence))
                    });
                    let Some((word, meant, evidence)) = typo else { continue };
                    let pattern = PathPattern::parse(path);
                    typos.push(MisspelledCheck {
                        file,
                        check,
                        path,
                        word,
                        meant,
                        evidence,
                        pattern,
                    });
                }
                typos.retain(|it| {
                    !it.pattern.is_outside
                        && !prompted.contains(it.path)
                        && !it.may_be_produced(flow)
                        && !disk.has(&it.pattern)
                        && !self.is_in_doubt(it.evidence)
                });
                found.extend(typos.into_iter().map(|it| (playbook, it)));
            }
        }
        let found = self.not_written_outside(found, |(playbook, it)| (*playbook, &it.pattern));
        found.into_iter().map(|(_, it)| it).collect()
    }

    /// Whether another finding holds `port` to be the one that is misspelled.
    fn is_in_doubt(&self, port: Port<'p>) -> bool {
        let unproduced = self.unproduced_inputs();
        self.misspelled_paths().contains_key(&port.key())
            || unproduced.binary_search_by_key(&port.key(), |it| it.input.key()).is_ok()
    }
}

/// The wanted ones of the paths that the playbook's checks need to find.
fn checked_paths<'p>(
    playbook: &Playbook<'p>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(&'p Document, &'p CheckCommand, &'p str)> {
    let mut paths = Vec::new();
    for spec in &playbook.files {
        for check in spec.model.checks().flat_map(|it| &it.commands).filter(|it| !it.changes_folder)
        {
            let needed = check
                .mentions
                .iter()
                .filter(|it| it.has_path_sign() && is_wanted(&it.word) && is_needed(check, it));
            let needed = needed.map(|it| trimmed(&check.cmd[it.span.range()])).unique();
            paths.extend(needed.map(|path| (spec.file, check, path)));
        }
    }
    paths
}

fn is_needed(check: &CheckCommand, mention: &ProsePath) -> bool {
    let before = tail(&check.cmd[..mention.span.start], 24).trim_end_matches([' ', '"', '\'']);
    // A file that was renamed may be required to be gone.
    let is_negated = ["!", "! test", "! ["].iter().any(|start| {
        before.rsplit_once(" -").is_some_and(|(it, flag)| flag.len() == 1 && it.ends_with(start))
    });
    !is_negated
        && !check.scripts.iter().any(|it| *it.path == *mention.word)
        && !automation::writes(&check.cmd, mention.span)
}

/// Whether `word` is the extension, in a shorter or longer form as `yml` is of `yaml`. A check
/// may well look at the `css` or `js` that was built from an output.
fn is_other_form(path: &str, word: &str, meant: &str) -> bool {
    is_extension(path, word) && word.len() != meant.len() && !matches!(word, "css" | "js")
}

fn trimmed(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}
