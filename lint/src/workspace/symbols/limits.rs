//! What a rename may not touch, and what no edit can mend.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::paths::is_steering;
use crate::engine::{Change, Moves, located};
use crate::files::samples::may_be_sample;
use crate::files::{FilePath, path};
use crate::prose::{self, code};
use crate::syntax::paths;
use crate::workspace::Workspace;

impl Workspace {
    /// Takes out the edits to files that are not ours to change. A warning names those files, but
    /// for each that a runtime reads, a sentence is returned instead.
    pub(super) fn withhold(&self, change: &mut Change) -> Vec<String> {
        let files = change.edits.iter().map(|(path, _)| path).dedup();
        let locked: BTreeMap<FilePath, _> =
            files.filter_map(|it| Some((it.clone(), self.why_locked(it)?))).collect();
        change.edits.retain(|(path, _)| !locked.contains_key(path));
        let (mut breaches, mut left) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (file, cause) in &locked {
            if is_steering(self, file) && !may_be_sample(file) {
                breaches.push(format!("{} would need an edit, but it is {cause}.", code(file)));
            } else {
                left.entry(cause).or_default().push(file);
            }
        }
        for (cause, files) in left {
            let files = prose::all_of(files);
            change.warnings.push(format!("What is {cause} keeps the old name: {files}."));
        }
        breaches
    }

    /// Refuses to move what is not the project's own.
    pub(super) fn check_move(&self, old: &str) -> Result<(), String> {
        let real = self.tree().real(old);
        if let Some(cause) = self.why_foreign(old) {
            Err(format!("{} would have to move, but it is {cause}.", code(old)))
        } else if real != old {
            Err(link_advice(old, real))
        } else {
            Ok(())
        }
    }

    /// A sentence for each symbolic link that would lead nowhere. No editor can rewrite one.
    pub(super) fn broken_links(&self, moves: &Moves<'_>) -> impl Iterator<Item = String> {
        let tree = self.tree();
        tree.entries().filter_map(move |(link, entry)| {
            let real = entry.real.as_deref().filter(|it| **it != located(tree, link))?;
            let way = |link: &str, real: &str| paths::between(path::parent(link), real);
            let (new_link, new_real) = (moves.after(link), moves.after(real));
            let is_whole =
                located(tree, link) != **link || way(link, real) == way(&new_link, &new_real);
            (!is_whole).then(|| link_advice(link, real))
        })
    }

    fn why_locked(&self, file: &str) -> Option<&'static str> {
        let spellings = self.tree().spellings(file);
        if spellings.iter().any(|it| self.config().exclude.matches(it)) {
            return Some("excluded in `spec-lint.toml`");
        }
        let is_unreadable = || {
            self.source(file).is_none() || self.document(file).is_some_and(|it| it.is_unreadable())
        };
        self.why_foreign(file).or_else(|| is_unreadable().then_some("not UTF-8, or too large"))
    }

    fn why_foreign(&self, path: &str) -> Option<&'static str> {
        let tree = self.tree();
        if tree.entry(path).is_some_and(|it| it.outside) {
            return Some("outside the project");
        }
        let is_kept_apart = |folder: &str| {
            path::name(folder) == "node_modules"
                || tree.is_folder(folder) && tree.exists(&path::join(folder, ".git"))
        };
        path::prefixes(tree.real(path)).any(is_kept_apart).then_some("kept by another project")
    }
}

fn link_advice(link: &str, real: &str) -> String {
    let (link, real) = (code(link), code(real));
    format!(
        "{link} is a symbolic link to {real}, which an editor cannot change: remove it for the rename, and make it again after."
    )
}
