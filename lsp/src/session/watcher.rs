//! Watching the disk. The server does it itself, since many clients cannot.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use spec_lint_core::files::{Kind, path};

use super::project::Project;

/// Linux needs a watch for each folder, so ignored ones are left out. Elsewhere one watch serves
/// a tree, and on Windows a watch would keep the folders above it from being renamed.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub struct Watcher {
    system: notify::Result<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct Update {
    /// The outermost folders that are watched only now, so that changes in them may have been missed.
    pub added: Vec<PathBuf>,
    pub failure: Option<String>,
}

impl Watcher {
    pub fn new(report: impl Fn(notify::Event) + Send + 'static) -> Self {
        let handler =
            move |event: notify::Result<notify::Event>| event.into_iter().for_each(&report);
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Self { system: RecommendedWatcher::new(handler, config), watched: BTreeSet::new() }
    }

    /// A watch stays with the folder that was moved or deleted, not with its path.
    pub fn forget(&mut self, folder: &Path) {
        if let Ok(system) = &mut self.system {
            let from = self.watched.range(folder.to_owned()..);
            let below: Vec<_> = from.take_while(|it| it.starts_with(folder)).cloned().collect();
            for folder in below {
                _ = system.unwatch(&folder);
                self.watched.remove(&folder);
            }
        }
    }

    /// Watches what `projects` need, and nothing else.
    pub fn update<'p>(&mut self, projects: impl Iterator<Item = &'p Project>) -> Update {
        let system = match &mut self.system {
            Ok(system) => system,
            Err(error) => return Update { added: Vec::new(), failure: Some(error.to_string()) },
        };
        let wanted: BTreeSet<PathBuf> = projects.flat_map(folders_of).collect();
        for folder in self.watched.extract_if(.., |folder| !wanted.contains(folder)) {
            _ = system.unwatch(&folder);
        }
        let mode = if WATCHES_EACH_FOLDER {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        let mut update = Update::default();
        for folder in wanted {
            if self.watched.contains(&folder) {
                continue;
            }
            match system.watch(&folder, mode) {
                Ok(()) => {
                    if update.added.last().is_none_or(|outer| !folder.starts_with(outer)) {
                        update.added.push(folder.clone());
                    }
                    self.watched.insert(folder);
                }
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Update { failure: Some(error.to_string()), ..update };
                }
                // The folder is gone, cannot be read, or holds only an unsaved file.
                Err(_) => {}
            }
        }
        update
    }
}

fn folders_of(project: &Project) -> Vec<PathBuf> {
    if !WATCHES_EACH_FOLDER {
        return vec![project.absolute(&project.root.walked)];
    }
    let walked = project.workspace.tree().entries().filter_map(|(path, entry)| {
        match (entry.kind, &entry.real) {
            (Kind::Folder, real) => Some(&**real.as_ref().unwrap_or(path)),
            (_, real) => real.as_deref().map(path::parent),
        }
    });
    let settings = project.settings.files().filter_map(|file| Some(file.parent()?.to_owned()));
    // A root that is gone comes back in the nearest folder that is left.
    let nearest = project.root.folder.ancestors().find(|it| it.exists());
    let outside = nearest.filter(|it| **it != project.root.folder).map(Path::to_owned);
    walked.map(|folder| project.absolute(folder)).chain(settings).chain(outside).collect()
}
