//! Listing a project, through [`Files`] so that buffers and git revisions are walked like the disk.

use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::root::{ROOT_MARKERS, can_be_root};
use super::{Entry, FilePath, Files, Kind, Source, path};
use crate::parallel;

/// Never the project's own specs, whether or not a `.gitignore` says so.
pub(super) const NEVER_WALKED: [&str; 2] = [".git", "node_modules"];
/// Links to folders that link on could multiply the walk without end.
const MOST_LINKED_FOLDERS_IN_A_PATH: u8 = 2;

/// The `.gitignore` files in force in a folder, innermost first.
pub(super) struct Ignores {
    folder: FilePath,
    patterns: Gitignore,
    outer: Option<Arc<Ignores>>,
}

impl Ignores {
    pub(super) fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let chain = std::iter::successors(Some(self), |it| it.outer.as_deref());
        let mut verdicts = chain.filter_map(|it| {
            let verdict = it.patterns.matched(path::below(path, &it.folder)?, is_folder);
            (!matches!(verdict, Match::None)).then(|| verdict.is_ignore())
        });
        verdicts.next().unwrap_or(false)
    }
}

/// The patterns of one `.gitignore`. Git skips a line that is no valid pattern, and so do we.
pub fn gitignore(text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines() {
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

#[derive(Default)]
pub(super) struct Walk {
    pub entries: Vec<(FilePath, Entry)>,
    pub ignores: Vec<(FilePath, Arc<Ignores>)>,
    /// Projects inside this one.
    pub nested: Vec<FilePath>,
    pub unlisted: Vec<(FilePath, String)>,
    /// What may exist without an entry, besides what is ignored.
    pub passed: Vec<FilePath>,
    pending: Vec<Folder>,
}

#[derive(Clone)]
struct Folder {
    path: FilePath,
    entry: Entry,
    links_followed: u8,
    ignores: Option<Arc<Ignores>>,
}

impl Walk {
    /// Walks `start`, whose own entry is `entry`, level by level.
    pub fn from(files: &dyn Files, start: FilePath, entry: Entry) -> Self {
        let mut walk = Self::default();
        walk.pending.push(Folder { path: start, entry, links_followed: 0, ignores: None });
        let mut may_be_nested = false;
        while !walk.pending.is_empty() {
            let level = std::mem::take(&mut walk.pending);
            for part in parallel::map(&level, |folder| Self::list(files, folder, may_be_nested)) {
                walk.entries.extend(part.entries);
                walk.ignores.extend(part.ignores);
                walk.nested.extend(part.nested);
                walk.unlisted.extend(part.unlisted);
                walk.passed.extend(part.passed);
                walk.pending.extend(part.pending);
            }
            may_be_nested = true;
        }
        walk
    }

    fn list(files: &dyn Files, folder: &Folder, may_be_nested: bool) -> Self {
        let mut walk = Self::default();
        let real = folder.entry.real.as_ref().unwrap_or(&folder.path);
        let names = match files.list(real) {
            Ok(names) => names,
            Err(error) => {
                walk.passed.push(folder.path.clone());
                walk.unlisted.push((folder.path.clone(), error.to_string()));
                return walk;
            }
        };
        let is_marked = names.iter().any(|(name, _)| ROOT_MARKERS.contains(&name.as_str()));
        if may_be_nested && is_marked && can_be_root(&folder.path) {
            walk.passed.push(folder.path.clone());
            walk.nested.extend(folder.entry.real.is_none().then(|| folder.path.clone()));
            return walk;
        }
        walk.entries.push((folder.path.clone(), folder.entry.clone()));

        let mut ignores = folder.ignores.clone();
        if names.iter().any(|(name, kind)| name == ".gitignore" && *kind == Kind::File) {
            let bytes = files.read(&path::join(real, ".gitignore")).unwrap_or_default();
            let patterns = gitignore(Source::new(String::from_utf8_lossy(&bytes).into()).text());
            let own = Arc::new(Ignores { folder: folder.path.clone(), patterns, outer: ignores });
            walk.ignores.push((folder.path.clone(), own.clone()));
            ignores = Some(own);
        }
        for (name, kind) in names {
            let path = FilePath::from(path::join(&folder.path, &name));
            walk.passed.extend((kind == Kind::Link).then(|| path.clone()));
            let Some(entry) = child(files, folder, &path, kind) else {
                let holds_specs = !can_be_root(&path);
                if holds_specs && files.resolve(&path).is_some_and(|it| it.path.is_none()) {
                    let cause = "a link out of the project is read only if you name it";
                    walk.unlisted.push((path, cause.to_owned()));
                }
                continue;
            };
            let is_folder = entry.kind == Kind::Folder;
            if NEVER_WALKED.contains(&name.as_str())
                || ignores.as_ref().is_some_and(|it| it.ignore(&path, is_folder))
            {
                continue;
            }
            let links_followed = folder.links_followed + u8::from(kind == Kind::Link);
            if !is_folder {
                walk.entries.push((path, entry));
            } else if links_followed <= MOST_LINKED_FOLDERS_IN_A_PATH {
                walk.pending.push(Folder { path, entry, links_followed, ignores: ignores.clone() });
            }
        }
        walk
    }
}

/// `None` for a link that is broken, leaves the project, or leads back to a folder above it.
fn child(files: &dyn Files, folder: &Folder, path: &str, kind: Kind) -> Option<Entry> {
    if kind != Kind::Link {
        let real = folder.entry.real.as_ref().map(|real| path::join(real, path::name(path)).into());
        return Some(Entry { kind, real, outside: folder.entry.outside });
    }
    let target = files.resolve(path)?;
    let real = target.path?;
    let loops = path::is_within(path, &real)
        || folder.entry.real.as_ref().is_some_and(|here| path::is_within(here, &real));
    (!loops).then_some(Entry { kind: target.kind, real: Some(real), outside: false })
}
