//! Listing a project, through [`Files`] so that buffers and git revisions are walked like the disk.

use std::sync::Arc;

use super::ignores::{Ignores, Tracked, gitignore};
use super::root::{ROOT_MARKERS, can_be_root};
use super::zone::{PLUGIN_MARKER, Zone};
use super::{Entry, FilePath, Files, Kind, Source, path};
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
    pending: Vec<Folder>,
}

#[derive(Clone)]
struct Folder {
    path: FilePath,
    entry: Entry,
    /// See [`Zone::needs`].
    is_needed: bool,
    links_followed: u8,
    ignores: Option<Arc<Ignores>>,
    tracked: Arc<Tracked>,
}

impl Walk {
    /// Walks `start`, whose own entry is `entry`, level by level.
    pub fn from(files: &dyn Files, start: FilePath, entry: Entry) -> Self {
        let mut walk = Self::default();
        walk.pending.push(Folder {
            is_needed: Zone::of(path::parent(&start)).needs(path::name(&start)),
            tracked: Tracked::below(start.clone()),
            path: start,
            entry,
            links_followed: 0,
            ignores: None,
        });
        let mut may_be_nested = false;
        while !walk.pending.is_empty() {
            let level = std::mem::take(&mut walk.pending);
            for part in parallel::map(&level, |folder| Self::list(files, folder, may_be_nested)) {
                walk.entries.extend(part.entries);
                walk.ignores.extend(part.ignores);
                walk.skipped.extend(part.skipped);
                walk.pending.extend(part.pending);
            }
            may_be_nested = true;
        }
        walk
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
        let mut entry = match folder.child(files, &path, kind) {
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
        let links_followed = folder.links_followed + u8::from(kind == Kind::Link);
        if links_followed > MOST_LINKED_FOLDERS_IN_A_PATH {
            let cause = "a path is followed through only two linked folders, unless you name it";
            let why = if zone.needs(name) { Skip::Unlisted(cause.into()) } else { Skip::IdleLink };
            return self.skipped.push((path, why));
        }
        entry.zone = zone.inner(name, is_ignored);
        self.pending.push(Folder {
            path,
            entry,
            is_needed: zone.needs(name),
            links_followed,
            ignores: folder.ignores.clone(),
            tracked: folder.tracked.clone(),
        });
    }
}

impl Folder {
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
        let has_patterns = kind_of(".gitignore") == Some(Kind::File);
        if has_patterns || is_repository && self.ignores.is_some() {
            let file = path::join(self.real(), ".gitignore");
            let bytes = if has_patterns { files.read(&file).unwrap_or_default() } else { vec![] };
            folder.ignores = Some(Arc::new(Ignores {
                folder: self.path.clone(),
                patterns: gitignore(Source::new(String::from_utf8_lossy(&bytes).into()).text()),
                outer: if is_repository { None } else { self.ignores.clone() },
            }));
        }
        folder
    }

    fn child(&self, files: &dyn Files, path: &str, kind: Kind) -> Result<Entry, Skip> {
        let zone = Zone::Ordinary;
        if kind != Kind::Link {
            let real = self.entry.real.as_ref().map(|it| path::join(it, path::name(path)).into());
            return Ok(Entry { kind, real, outside: self.entry.outside, zone });
        }
        let if_needed =
            |why| if self.entry.zone.needs(path::name(path)) { why } else { Skip::IdleLink };
        let Some(target) = files.resolve(path) else {
            return Err(if_needed(Skip::Unreadable("it is a link that leads nowhere".into())));
        };
        let Some(real) = target.path else {
            let cause = "a link out of the project is read only if you name it";
            return Err(if_needed(Skip::Unlisted(cause.into())));
        };
        if path::is_within(path, &real) || path::is_within(self.real(), &real) {
            return Err(Skip::IdleLink);
        }
        Ok(Entry { kind: target.kind, real: Some(real), outside: false, zone })
    }
}
