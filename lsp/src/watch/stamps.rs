//! Finding what changed where no event tells of it, without a walk.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use spec_lint_core::files::{FilePath, Kind, Tree, path};
use spec_lint_core::workspace::Workspace;

use super::Touch;

/// How far below a runtime's folder its files lie, as in `.claude/skills/NAME/scripts`.
const RUNTIME_DEPTH: usize = 3;
/// Some file systems give two writes within this time the same stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// When a file or folder was written, and its size. `None` if it is missing.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(file: &Path) -> Stamp {
    let details = file.metadata().ok()?;
    Some((details.modified().ok()?, details.len()))
}

/// How a project's files and folders were at the last look.
pub struct Stamps {
    made: SystemTime,
    known: FxHashMap<FilePath, Stamp>,
    /// With the [`Tree::folders_stamp`] for which they hold.
    of_runtimes: Option<(u64, Arc<[FilePath]>)>,
}

impl Default for Stamps {
    fn default() -> Self {
        Self { made: SystemTime::now(), known: FxHashMap::default(), of_runtimes: None }
    }
}

impl Stamps {
    /// What `workspace`, which is at `root`, has yet to be told of. In the folders that hold specs
    /// or belong to a runtime, that is any change. One level below a spec, it is what came or went.
    pub(super) fn look(&mut self, root: &Path, workspace: &Workspace) -> Vec<(FilePath, Touch)> {
        let tree = workspace.tree();
        let specs: FxHashSet<&str> = workspace.specs().into_iter().map(|(it, _)| &**it).collect();
        let homes: FxHashSet<&str> = specs.iter().map(|it| path::parent(it)).collect();
        let of_runtimes = self.folders_of_runtimes(tree);
        let above = specs.iter().flat_map(|it| path::ancestors(it));
        let near: FxHashSet<&str> =
            above.chain(of_runtimes.iter().map(|it| &**it)).chain([""]).collect();

        let (mut changes, mut folders) = (Vec::new(), near.clone());
        for (file, entry) in near.iter().flat_map(|it| tree.entries_in(it)) {
            if entry.kind == Kind::Folder {
                folders.extend(homes.contains(path::parent(file)).then_some(&**file));
                continue;
            }
            let has_text = || workspace.document(file).is_some_and(|it| !it.is_unreadable());
            let is_written = match specs.contains(&**file) && has_text() {
                true => self.needs_checking(root, file) && has_other_text(workspace, file),
                false => self.is_newer(root, file),
            };
            if is_written {
                changes.push((file.clone(), Touch::Written));
            }
        }
        let nested: FxHashSet<&FilePath> = workspace.nested_projects().collect();
        for folder in folders {
            if tree.entry(folder).is_some() && self.needs_checking(root, folder) {
                let paths = came_or_went(tree, folder).into_iter();
                changes.extend(
                    paths.filter(|it| !nested.contains(it)).map(|it| (it, Touch::Replaced)),
                );
            }
        }
        changes
    }

    fn folders_of_runtimes(&mut self, tree: &Tree) -> Arc<[FilePath]> {
        self.of_runtimes.take_if(|(stamp, _)| *stamp != tree.folders_stamp());
        let (_, folders) = self.of_runtimes.get_or_insert_with(|| {
            let folders = tree.entries().filter(|(_, it)| it.kind == Kind::Folder).map(|it| it.0);
            (
                tree.folders_stamp(),
                folders.filter(|it| is_in_runtimes_folder(it)).cloned().collect(),
            )
        });
        folders.clone()
    }

    /// Whether it may have changed, for a caller that then finds out.
    fn needs_checking(&mut self, root: &Path, path: &str) -> bool {
        let now = stamp(&root.join(path));
        let then = self.known.remove(path);
        if now.is_some_and(|(time, _)| time.elapsed().is_ok_and(|age| age > COARSEST_CLOCK)) {
            self.known.insert(path.into(), now);
        }
        then != Some(now)
    }

    fn is_newer(&mut self, root: &Path, path: &FilePath) -> bool {
        let now = stamp(&root.join(&**path));
        match self.known.insert(path.clone(), now) {
            Some(then) => then != now,
            None => now.is_some_and(|(time, _)| time > self.made),
        }
    }
}

fn is_in_runtimes_folder(folder: &str) -> bool {
    folder.rsplit('/').take(RUNTIME_DEPTH + 1).any(|name| name.starts_with('.'))
}

fn has_other_text(workspace: &Workspace, file: &str) -> bool {
    let (analysed, now) = (workspace.source(file), workspace.tree().read(file).ok());
    analysed.zip(now).is_none_or(|(analysed, now)| analysed.stored().as_bytes() != now)
}

fn came_or_went(tree: &Tree, folder: &str) -> Vec<FilePath> {
    let mut known: FxHashSet<&str> =
        tree.entries_in(folder).into_iter().map(|(it, _)| path::name(it)).collect();
    let mut paths = Vec::new();
    for name in tree.names_in(folder) {
        let path = path::join(folder, &name);
        if !known.remove(&*name) && !tree.is_out_of_reach(&path) {
            paths.push(path.into());
        }
    }
    paths.extend(known.into_iter().map(|name| path::join(folder, name).into()));
    paths
}

#[cfg(test)]
mod tests {
    use std::fs;

    use spec_lint_core::files::{Disk, Overlay};
    use spec_lint_core::rules::files_of;
    use spec_lint_core::workspace::Options;

    use super::*;

    const PROJECT: &str = "\
-- CLAUDE.md --
Follow @docs/brief.md here.
-- .gitignore --
*.log
-- build.log --
-- .claude/agents/scout.md --
---
name: scout
description: Surveys a trail. Use for a survey.
---
Walk.
-- .claude/skills/draft/notes.txt --
-- docs/other.txt --
-- inner/spec-lint.toml --
-- kit/CLAUDE.md --
Follow @missing/page.md here.
-- src/deep/main.c --
";
    const BAD_AGENT: &str = "---\nname: scout\ndescription: Walks.\nmodel: sonet\n---\nGo.\n";

    fn write(root: &Path, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }

    fn linted(root: &Path) -> Workspace {
        let mut workspace = Workspace::new(Overlay::over(Disk::new(root)), Options::default());
        workspace.refresh();
        workspace
    }

    #[test]
    fn each_change_near_a_spec_is_found_and_the_rest_is_not_looked_at() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        files_of(PROJECT).into_iter().for_each(|(path, text)| write(root, path, text));
        let (mut stamps, mut workspace) = (Stamps::default(), linted(root));
        write(root, "src/deep/new.c", "");
        assert!(stamps.look(root, &workspace).is_empty());

        let changes: [&dyn Fn(); 9] = [
            &|| write(root, ".claude/agents/scout.md", BAD_AGENT),
            &|| write(root, ".claude/agents/twin.md", BAD_AGENT),
            &|| write(root, ".claude/agents/twin.md", b"\xff\xfe-\0"),
            &|| fs::remove_file(root.join(".claude/agents/twin.md")).unwrap(),
            &|| write(root, ".claude/skills/draft/SKILL.md", "---\n[\n---\n"),
            &|| write(root, "docs/brief.md", "Be brief.\n"),
            &|| write(root, "new/deep/.claude/agents/scout.md", BAD_AGENT),
            &|| fs::remove_dir_all(root.join("docs")).unwrap(),
            &|| write(root, ".gitignore", "*.log\nkit/\n"),
        ];
        for (number, change) in changes.into_iter().enumerate() {
            let before = workspace.all_diagnostics();
            change();
            let found = stamps.look(root, &workspace);
            workspace.files_changed(found.into_iter().map(|it| it.0));
            workspace.refresh();
            let expected = linted(root).all_diagnostics();
            assert_ne!(expected, before, "change {number} alters nothing");
            assert_eq!(workspace.all_diagnostics(), expected, "after change {number}");
            // An unreadable file has no text to compare, and is read once more.
            stamps.look(root, &workspace);
            assert!(stamps.look(root, &workspace).is_empty(), "after change {number}");
        }
    }
}
