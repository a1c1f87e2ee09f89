//! Watching the disk. The server does it too, since many clients cannot.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use notify::{
    Config, ErrorKind, EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, WatchPathConfig,
    Watcher as _,
};
use spec_lint_core::files::{Kind, path};

use super::{DiskChanges, Watched, absolute, inside};

/// Linux needs a watch for each folder, so ignored ones are left out. Elsewhere one watch serves
/// a tree, and on Windows a watch would keep the folders above it from being renamed.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub struct Watcher {
    system: notify::Result<RecommendedWatcher>,
    /// As strings, which compare many times faster than paths.
    watched: BTreeSet<OsString>,
    /// Those of the trees that `watched` is known to cover.
    stamps: Vec<u64>,
}

#[derive(Default)]
pub struct Update {
    /// The outermost folders that are watched only now, so that changes in them may have been missed.
    pub added: Vec<PathBuf>,
    pub failure: Option<String>,
}

impl Update {
    /// Looks again at what may have changed in `project` before the watches stood.
    pub fn catch_up(&self, project: &mut impl Watched) {
        if self.added.iter().any(|it| project.root().folder.starts_with(it)) {
            project.changing().rescan();
        }
        // The files of a project that was just opened are yet to be read.
        let added = self.added.iter().filter_map(|it| inside(project, it));
        let added = added.filter(|it| !it.is_empty()).collect_vec();
        if !added.is_empty() {
            project.changing().files_changed(added);
        }
    }
}

impl Watcher {
    pub fn new(report: impl Fn(notify::Event) + Send + 'static) -> Self {
        let handler =
            move |event: notify::Result<notify::Event>| event.into_iter().for_each(&report);
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let (watched, stamps) = Default::default();
        Self { system: RecommendedWatcher::new(handler, config), watched, stamps }
    }

    /// A watch stays with the folder that was moved or deleted, not with its path.
    pub fn forget_replaced(&mut self, changes: &DiskChanges) {
        changes.replaced().for_each(|folder| self.forget(folder));
    }

    fn forget(&mut self, folder: &Path) {
        let Ok(system) = &mut self.system else { return };
        let start = folder.as_os_str();
        let from = self.watched.range(start.to_owned()..);
        let alike =
            from.take_while(|it| it.as_encoded_bytes().starts_with(start.as_encoded_bytes()));
        for folder in alike.filter(|it| Path::new(it).starts_with(folder)).cloned().collect_vec() {
            _ = system.unwatch(folder.as_ref());
            self.watched.remove(&folder);
            self.stamps.clear();
        }
    }

    /// Watches what `projects` need, and nothing else.
    pub fn update<'p, P: Watched + 'p>(
        &mut self,
        projects: impl Iterator<Item = &'p P> + Clone,
    ) -> Update {
        let system = match &mut self.system {
            Ok(system) => system,
            Err(error) => return Update { added: Vec::new(), failure: Some(error.to_string()) },
        };
        let stamps = projects.clone().map(|it| it.workspace().tree().folders_stamp()).collect_vec();
        if !stamps.is_empty() && stamps == self.stamps {
            return Update::default();
        }
        let wanted: BTreeSet<OsString> = projects.flat_map(folders_of).map(Into::into).collect();
        for folder in self.watched.extract_if(.., |folder| !wanted.contains(folder)) {
            _ = system.unwatch(folder.as_ref());
        }
        let mode = if WATCHES_EACH_FOLDER {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        let new = wanted.difference(&self.watched).cloned().collect_vec();
        let config = WatchPathConfig::new(mode);
        let mut pending =
            new.iter().map(|it| PathOp::Watch(it.into(), config.clone())).collect_vec();
        let (mut update, mut missed) = (Update::default(), HashSet::new());
        while let Err(error) = system.update_paths(std::mem::take(&mut pending)) {
            // Short of the limit, a folder is gone, cannot be read, or holds only an unsaved file.
            missed.extend(error.origin.map(PathOp::into_path));
            pending = error.remaining;
            if matches!(error.source.kind, ErrorKind::MaxFilesWatch) {
                update.failure = Some(error.source.to_string());
                missed.extend(pending.drain(..).map(PathOp::into_path));
            }
        }
        for folder in new.into_iter().filter(|it| !missed.contains(Path::new(it))) {
            if update.added.last().is_none_or(|outer| !Path::new(&folder).starts_with(outer)) {
                update.added.push(folder.clone().into());
            }
            self.watched.insert(folder);
        }
        self.stamps = if missed.is_empty() { stamps } else { Vec::new() };
        update
    }
}

fn folders_of(project: &impl Watched) -> Vec<PathBuf> {
    if !WATCHES_EACH_FOLDER {
        return vec![absolute(project, &project.root().walked)];
    }
    let walked = project.workspace().tree().entries().filter_map(|(path, entry)| {
        match (entry.kind, &entry.real) {
            (Kind::Folder, real) => Some(&**real.as_ref().unwrap_or(path)),
            (_, real) => real.as_deref().map(path::parent),
        }
    });
    let settings =
        project.settings_files().paths().filter_map(|file| Some(file.parent()?.to_owned()));
    // A root that is gone comes back in the nearest folder that is left.
    let nearest = project.root().folder.ancestors().find(|it| it.exists());
    let outside = nearest.filter(|it| **it != project.root().folder).map(Path::to_owned);
    walked.map(|folder| absolute(project, folder)).chain(settings).chain(outside).collect()
}
