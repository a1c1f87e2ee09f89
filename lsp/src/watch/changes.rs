//! What changed on disk, and what that means for a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::EventKind;
use notify::event::ModifyKind;
use spec_lint_core::files::{FilePath, ROOT_MARKERS, Tree, path};

use super::{Watched, absolute, inside};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    Written,
    /// Created, deleted or moved.
    Replaced,
}

#[derive(Default)]
pub struct DiskChanges {
    paths: BTreeMap<PathBuf, Touch>,
    /// The system dropped events, so anything may have changed.
    is_incomplete: bool,
}

pub enum Effect {
    None,
    /// The workspace must be told of these.
    Files(Vec<FilePath>),
    Reopen,
}

impl DiskChanges {
    pub(crate) fn add(&mut self, event: notify::Event) {
        self.is_incomplete |= event.need_rescan();
        let touch = match event.kind {
            EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)) => Touch::Written,
            _ => Touch::Replaced,
        };
        event.paths.into_iter().for_each(|path| self.note(path, touch));
    }

    pub(crate) fn note(&mut self, path: PathBuf, touch: Touch) {
        let known = self.paths.entry(path).or_insert(touch);
        *known = touch.max(*known);
    }

    /// Adds what no event has told of. A network disk sends none, and does not say so.
    pub(crate) fn look_again(&mut self, project: &mut impl Watched) {
        project.changing().recheck_unwalked();
        for file in project.settings_files().changed() {
            self.note(file.clone(), Touch::Written);
        }
        let mut stamps = std::mem::take(project.stamps());
        for (path, touch) in stamps.look(&project.root().folder, project.workspace()) {
            let file = absolute(project, &path);
            // These were stamped when they were read.
            if project.settings_files().paths().all(|it| *it != file) {
                self.note(file, touch);
            }
        }
        *project.stamps() = stamps;
    }

    /// The folders whose watches may no longer stand at their paths.
    pub(super) fn replaced(&self) -> impl Iterator<Item = &Path> {
        let replaced = self.paths.iter().filter(|(_, touch)| **touch == Touch::Replaced);
        replaced.map(|(path, _)| &**path).chain(self.is_incomplete.then_some(Path::new("")))
    }

    pub fn effect_on(&self, project: &impl Watched) -> Effect {
        if self.is_incomplete || self.changes_settings(project) {
            return Effect::Reopen;
        }
        let mut paths = Vec::new();
        for (file, touch) in &self.paths {
            let tree = project.workspace().tree();
            paths.extend(inside(project, file).filter(|path| matters(tree, path, *touch)));
        }
        if paths.is_empty() { Effect::None } else { Effect::Files(paths) }
    }

    /// Whether the configuration changed, or the project's own bounds or those of one inside it.
    fn changes_settings(&self, project: &impl Watched) -> bool {
        let (root, settings) = (project.root(), project.settings_files());
        let is_marker = |file: &Path| {
            let is_in_reach =
                |path: FilePath| !project.workspace().tree().is_out_of_reach(path::parent(&path));
            ROOT_MARKERS.iter().any(|it| file.ends_with(it))
                && inside(project, file).is_some_and(is_in_reach)
        };
        settings.has_other_config(root)
            || self.paths.iter().any(|(file, touch)| match touch {
                Touch::Written => settings.paths().any(|it| it == file),
                Touch::Replaced => {
                    is_marker(file)
                        || root.folder.starts_with(file)
                        || settings.paths().any(|it| it.starts_with(file))
                }
            })
    }
}

/// Everything in an ignored folder is dropped, and so are writes to an ignored file, such as a log.
fn matters(tree: &Tree, path: &str, touch: Touch) -> bool {
    let is_walked = |path: &str| tree.spellings(path).iter().any(|it| tree.entry(it).is_some());
    if is_walked(path) {
        return touch == Touch::Replaced || !tree.is_folder(path);
    }
    // A client may report a new file without the new folders that lead to it.
    let is_in_reach = is_walked(path::parent(path)) || !tree.is_out_of_reach(path);
    let is_shaping = touch == Touch::Replaced || path::name(path) == ".gitignore";
    is_in_reach && (is_shaping || !tree.is_out_of_reach(path))
}
