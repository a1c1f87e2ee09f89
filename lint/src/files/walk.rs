//! Listing a project, through [`Files`] so that buffers and git revisions are walked like the disk.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ignores::{GITIGNORE, Ignores, Tracked, gitignore};
use super::root::{ROOT_MARKERS, can_be_root};
use super::zone::{PLUGIN_MARKER, Zone};
use super::{Entry, FilePath, Files, Kind, Reach, Source, Target, path};
use crate::parallel;

/// Never the project's own specs, whether or not a `.gitignore` says so.
pub(super) const NEVER_WALKED: [&str; 2] = [".git", "node_modules"];
/// Links to folders that link on could multiply the walk without end.
const MOST_LINKED_FOLDERS_IN_A_PATH: u8 = 2;

/// Why the walk met a path and left it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skip {
    Ignored,
    Packages,
    /// A narrow walk has had no need of this folder.
    Deferred,
    /// It is a project of its own.
    Nested,
    /// A link that leads nowhere, in a circle or out of the project, where no runtime looks.
    IdleLink,
    /// It may hold specs, for the reason given.
    Unlisted(String),
    /// A runtime loads specs from it, and it cannot be opened.
    Unreadable(String),
}

#[derive(Default)]
pub(super) struct Walk {
    pub entries: Vec<(FilePath, Entry)>,
    pub ignores: Vec<(FilePath, Arc<Ignores>)>,
    pub skipped: Vec<(FilePath, Skip)>,
    pub links: Vec<(FilePath, Option<Target>)>,
    pending: Vec<Folder>,
}

#[derive(Clone)]
struct Folder {
    path: FilePath,
    entry: Entry,
    /// See [`Zone::needs`].
    is_needed: bool,
    ignores: Option<Arc<Ignores>>,
    tracked: Arc<Tracked>,
    reach: Option<Arc<Reach>>,
}

impl Walk {
    /// Walks `start`, whose own entry is `entry`.
    pub fn from(
        files: &dyn Files,
        start: FilePath,
        entry: Entry,
        reach: Option<Arc<Reach>>,
    ) -> Self {
        Self::list(files, &Folder::at(start, entry, None, reach), false).descend(files)
    }

    /// Walks only `names` of a folder that was walked before, under the `ignores` in force there.
    pub fn among(
        files: &dyn Files,
        folder: FilePath,
        entry: Entry,
        ignores: Option<Arc<Ignores>>,
        reach: Option<Arc<Reach>>,
        names: &BTreeSet<&str>,
    ) -> Self {
        let (mut walk, folder) = (Self::default(), Folder::at(folder, entry, ignores, reach));
        for (name, kind) in files.list(folder.real()).into_iter().flatten() {
            if names.contains(&*name) {
                walk.visit(files, &folder, &name, kind);
            }
        }
        walk.descend(files)
    }

    /// Walks the pending folders, level by level.
    fn descend(mut self, files: &dyn Files) -> Self {
        while !self.pending.is_empty() {
            let level = std::mem::take(&mut self.pending);
            for part in parallel::map(&level, |folder| Self::list(files, folder, true)) {
                self.entries.extend(part.entries);
                self.ignores.extend(part.ignores);
                self.skipped.extend(part.skipped);
                self.links.extend(part.links);
                self.pending.extend(part.pending);
            }
        }
        self
    }

    fn list(files: &dyn Files, folder: &Folder, may_be_nested: bool) -> Self {
        let skipping = |why| Self { skipped: vec![(folder.path.clone(), why)], ..Self::default() };
        let names = match files.list(folder.real()) {
            Ok(names) => names,
            Err(error) if folder.is_needed => return skipping(Skip::Unreadable(error.to_string())),
            Err(error) => return skipping(Skip::Unlisted(error.to_string())),
        };
        let is_marked = names.iter().any(|(name, _)| ROOT_MARKERS.contains(&name.as_str()));
        if may_be_nested && is_marked && can_be_root(&folder.path) {
            // A linked project is found at its real path.
            return skipping(if folder.entry.real.is_some() {
                Skip::IdleLink
            } else {
                Skip::Nested
            });
        }
        let mut walk = Self::default();
        let folder = folder.holding(files, &names);
        walk.entries.push((folder.path.clone(), folder.entry.clone()));
        if let Some(own) = folder.ignores.as_ref().filter(|it| it.folder == folder.path) {
            walk.ignores.push((folder.path.clone(), own.clone()));
        }
        for (name, kind) in names {
            walk.visit(files, &folder, &name, kind);
        }
        walk
    }

    fn visit(&mut self, files: &dyn Files, folder: &Folder, name: &str, kind: Kind) {
        let path = FilePath::from(path::join(&folder.path, name));
        let zone = folder.entry.zone;
        if NEVER_WALKED.contains(&name) {
            return self.skipped.push((path, Skip::Packages));
        }
        let child = if kind == Kind::Link {
            let target = files.resolve(&path);
            self.links.push((path.clone(), target.clone()));
            folder.linked_child(&path, target)
        } else {
            Ok(folder.child(name, kind))
        };
        let mut entry = match child {
            Ok(entry) => entry,
            Err(why) => return self.skipped.push((path, why)),
        };
        let is_folder = entry.kind == Kind::Folder;
        let is_ignored = zone.is_ignored()
            || folder.ignores.as_ref().is_some_and(|it| it.matches(&path, is_folder));
        if is_ignored && !zone.loads(name) && !folder.tracked.has(files, &path) {
            return self.skipped.push((path, Skip::Ignored));
        }
        if !is_folder {
            return self.entries.push((path, entry));
        }
        entry.links_followed = folder.entry.links_followed + u8::from(kind == Kind::Link);
        if entry.links_followed > MOST_LINKED_FOLDERS_IN_A_PATH {
            let cause = "a path is followed through only two linked folders, unless you name it";
            let why = if zone.needs(name) { Skip::Unlisted(cause.into()) } else { Skip::IdleLink };
            return self.skipped.push((path, why));
        }
        if folder.reach.as_ref().is_some_and(|it| !it.enters(&path, entry.real.as_deref(), zone)) {
            return self.skipped.push((path, Skip::Deferred));
        }
        entry.zone = zone.inner(name, is_ignored);
        self.pending.push(Folder {
            path,
            entry,
            is_needed: zone.needs(name),
            ignores: folder.ignores.clone(),
            tracked: folder.tracked.clone(),
            reach: folder.reach.clone(),
        });
    }
}

impl Folder {
    /// One at which a walk starts.
    fn at(
        path: FilePath,
        entry: Entry,
        ignores: Option<Arc<Ignores>>,
        reach: Option<Arc<Reach>>,
    ) -> Self {
        let is_needed = Zone::of(path::parent(&path)).needs(path::name(&path));
        Self { tracked: Tracked::below(path.clone()), path, entry, is_needed, ignores, reach }
    }

    fn real(&self) -> &str {
        self.entry.real.as_ref().unwrap_or(&self.path)
    }

    /// The folder, with what `names` in it mean for the rest of it.
    fn holding(&self, files: &dyn Files, names: &[(String, Kind)]) -> Self {
        let mut folder = self.clone();
        let kind_of = |known: &str| names.iter().find(|(name, _)| name == known).map(|it| it.1);
        if kind_of(PLUGIN_MARKER).is_some() {
            folder.entry.zone = folder.entry.zone.as_plugin();
        }
        let is_repository = kind_of(".git").is_some();
        if is_repository {
            folder.entry.zone = folder.entry.zone.as_repository();
            folder.tracked = Tracked::below(self.path.clone());
        }
        let has_patterns = kind_of(GITIGNORE) == Some(Kind::File);
        if has_patterns || is_repository && self.ignores.is_some() {
            let file = path::join(self.real(), GITIGNORE);
            let bytes = if has_patterns { files.read(&file).unwrap_or_default() } else { vec![] };
            folder.ignores = Some(Arc::new(Ignores {
                folder: self.path.clone(),
                patterns: gitignore(Source::new(String::from_utf8_lossy(&bytes).into()).text()),
                outer: if is_repository { None } else { self.ignores.clone() },
            }));
        }
        folder
    }

    fn child(&self, name: &str, kind: Kind) -> Entry {
        let real = self.entry.real.as_ref().map(|it| path::join(it, name).into());
        Entry { kind, real, outside: self.entry.outside, zone: Zone::Ordinary, links_followed: 0 }
    }

    fn linked_child(&self, path: &str, target: Option<Target>) -> Result<Entry, Skip> {
        let if_needed =
            |why| if self.entry.zone.needs(path::name(path)) { why } else { Skip::IdleLink };
        let Some(target) = target else {
            return Err(if_needed(Skip::Unreadable("it is a link that leads nowhere".into())));
        };
        let Some(real) = target.path else {
            let cause = "a link out of the project is read only if you name it";
            return Err(if_needed(Skip::Unlisted(cause.into())));
        };
        if path::is_within(path, &real) || path::is_within(self.real(), &real) {
            return Err(Skip::IdleLink);
        }
        Ok(Entry { real: Some(real), outside: false, ..self.child(path::name(path), target.kind) })
    }
}
