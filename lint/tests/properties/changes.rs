//! A change on disk costs what depends on it, and leaves the workspace as a fresh run would be.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use fastrand::Rng;
use spec_lint_core::files::{Disk, FilePath, Files, Kind, Overlay, Target, path};
use spec_lint_core::workspace::{Diagnostic, Options, Workspace};

use crate::exercise::{files_of, options};
use crate::{cases, damaged, lint};

/// A folder on disk, and a log of what was listed and read in it.
#[derive(Clone)]
pub struct Logged {
    folder: Arc<tempfile::TempDir>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Logged {
    pub fn with<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let disk = Self { folder: tempfile::tempdir().unwrap().into(), log: Arc::default() };
        files.into_iter().for_each(|(path, text)| disk.write(path, text));
        disk
    }

    pub fn open(&self, options: Options) -> Workspace {
        Workspace::new(Overlay::over(self.clone()), options)
    }

    /// It does nothing where a file is in the way.
    pub fn write(&self, path: &str, text: &str) {
        _ = fs::create_dir_all(self.root().join(path::parent(path)));
        _ = fs::write(self.root().join(path), text);
    }

    fn remove(&self, path: &str) {
        let path = self.root().join(path);
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

impl Files for Logged {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        self.log.lock().unwrap().push(format!("list {folder}"));
        Disk::new(self.root()).list(folder)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.log.lock().unwrap().push(format!("read {path}"));
        Disk::new(self.root()).read(path)
    }

    fn resolve(&self, path: &str) -> Option<Target> {
        Disk::new(self.root()).resolve(path)
    }

    /// Only the index of hooks asks this, so the log shows when that is built.
    fn is_executable(&self, path: &str) -> Option<bool> {
        self.log.lock().unwrap().push(format!("mode {path}"));
        Some(true)
    }
}

const SKILL: &str = ".claude/skills/plan/SKILL.md";
const PROJECT: &str = r#"
-- .gitignore --
private/
-- .claude/settings.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/bin/stop.sh"}]}]}}
-- bin/stop.sh --
#!/bin/sh
-- .claude/skills/plan/SKILL.md --
---
name: plan
description: Use when asked for a plan.
---
See [the steps](../../../docs/steps.md).
-- CLAUDE.md --
@private/notes.md
-- docs/other.txt --
-- src/a/one.rs --
-- src/b/two.rs --
"#;

fn rules(workspace: &mut Workspace) -> Vec<String> {
    lint(workspace).iter().map(|it| it.rule.id().to_owned()).collect()
}

#[test]
fn a_change_lists_and_reads_only_what_it_touches() {
    let disk = Logged::with(files_of(PROJECT));
    let mut workspace = disk.open(Options::default());
    assert_eq!(rules(&mut workspace), ["skill/broken-link"]);
    assert!(disk.take_log().contains(&"mode bin/stop.sh".into()));
    let mut after = |path: &str, text: Option<&str>| {
        text.map_or_else(|| disk.remove(path), |text| disk.write(path, text));
        workspace.files_changed([path.into()]);
        workspace.refresh();
        let log = disk.take_log();
        let found = workspace.all_diagnostics().len();
        disk.take_log();
        (log.join(", "), found)
    };
    assert_eq!(after("src/a/one.rs", Some("fn main() {}")), ("".into(), 1));
    assert_eq!(after("src/a/one.o", Some("")), ("list src/a".into(), 1));
    assert_eq!(after("src/a/one.o", None), ("list src/a".into(), 1));
    assert_eq!(after("src/c/new.json", Some("{}")), ("list src, list src/c".into(), 1));
    assert_eq!(after("src/c", None), ("list src".into(), 1));
    assert_eq!(after("private/x", Some("")), ("list ".into(), 1));
    assert_eq!(after("docs/steps.md", Some("Walk.")), ("list docs, read docs/steps.md".into(), 0));
}

#[test]
fn saving_an_open_file_walks_nothing_and_still_sees_into_ignored_folders() {
    let disk = Logged::with(files_of(PROJECT));
    disk.write("private/keep", "");
    let mut workspace = disk.open(Options::default());
    workspace.set_buffer(&SKILL.into(), Some(fs::read(disk.root().join(SKILL)).unwrap()));
    workspace.refresh();
    disk.take_log();
    let save = |workspace: &mut Workspace| {
        workspace.files_changed([SKILL.into()]);
        workspace.recheck_unwalked();
        workspace.refresh()
    };
    assert!(save(&mut workspace).is_empty());
    assert_eq!(disk.take_log(), ["mode bin/stop.sh"]);

    let script = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/private/stop.sh"}]}]}}"#;
    workspace.set_buffer(&".claude/settings.json".into(), Some(script.into()));
    let before = lint(&mut workspace);
    disk.write("private/stop.sh", "#!/bin/sh\r\n");
    save(&mut workspace);
    assert_ne!(lint(&mut workspace), before);
    disk.write("private/stop.sh", "#!/bin/sh\n");
    save(&mut workspace);
    assert!(!rules(&mut workspace).contains(&"hook/not-executable".into()));
    assert!(!disk.take_log().iter().any(|it| it.starts_with("list")));
}

#[test]
fn findings_about_names_follow_each_edit_of_another_file() {
    let agent = |fields: &str| format!("---\n{fields}\n---\nScout.\n");
    let disk = Logged::with([
        (".claude/agents/a.md", &*agent("name: archivist\ndescription: Files.")),
        (".claude/agents/b.md", &*agent("name: other\ndescription: Scouts.")),
        (".claude/commands/go.md", "Start an agent with `subagent_type: \"ranger\"`.\n"),
    ]);
    let mut workspace = disk.open(Options::default());
    let mut after = |fields: &str| {
        workspace.set_buffer(&".claude/agents/b.md".into(), Some(agent(fields).into()));
        rules(&mut workspace).join(" ")
    };
    for _ in 0..2 {
        assert_eq!(after("name: ranger\ndescription: Scouts."), "");
        assert_eq!(after("name: rangers\ndescription: Scouts."), "agent/unknown-agent");
        assert_eq!(after("name: rangers\ndescription: Roams."), "agent/unknown-agent");
        assert_eq!(after("name: archivist"), "agent/missing-field");
        let both = "agent/duplicate-name agent/duplicate-name";
        assert_eq!(after("name: archivist\ndescription: Scouts."), both);
    }
}

/// Makes one change to the files of a case, and returns the paths that a watch would report.
fn change(disk: &Logged, files: &[(&str, &str)], rng: &mut Rng) -> Vec<String> {
    let place = |rng: &mut Rng| {
        let prefixes: Vec<_> = path::prefixes(rng.choice(files).unwrap().0).collect();
        rng.choice(prefixes).unwrap()
    };
    // A watch reports where a change really is.
    let real = |path: &str| {
        let mut folders = path::ancestors(path);
        let found = folders.find_map(|it| Some((disk.resolve(it)?.path?, path::below(path, it)?)));
        found.map(|(folder, rest)| path::join(&folder, rest)).unwrap()
    };
    let ((file, text), other) = (*rng.choice(files).unwrap(), &*real(place(rng)));
    let beside = |name: &str| path::join(path::parent(other), name);
    let write = |path: &str, text: &str| {
        disk.write(path, text);
        let target = disk.resolve(path).and_then(|it| it.path);
        // The write may have failed, and made some of the folders.
        vec![target.map_or_else(|| real(path), |it| it.to_string())]
    };
    match rng.usize(..12) {
        0 | 1 => {
            disk.remove(other);
            vec![other.to_owned()]
        }
        2 => write(file, &damaged(text, rng)),
        3 => write(&beside(".gitignore"), path::name(place(rng))),
        4 => write(&beside(path::name(file)), text),
        5 => {
            let name = rng.choice([".claude-plugin/plugin.json", "spec-lint.toml", ".git/HEAD"]);
            write(&beside(name.unwrap()), "{}")
        }
        6 => {
            _ = fs::rename(disk.root().join(other), disk.root().join(beside("moved")));
            vec![other.to_owned(), beside("moved")]
        }
        #[cfg(unix)]
        7 | 8 => {
            let link = if rng.bool() { beside("link") } else { other.to_owned() };
            disk.remove(&link);
            let target = if rng.bool() { place(rng).to_owned() } else { beside("moved") };
            _ = std::os::unix::fs::symlink(disk.root().join(target), disk.root().join(&link));
            vec![link]
        }
        _ => write(file, text),
    }
}

#[test]
fn after_any_changes_on_disk_all_is_as_in_a_fresh_run() {
    for case in cases().iter().step_by(4) {
        let (rng, files) = (&mut Rng::with_seed(case.len() as u64), files_of(case));
        let disk = Logged::with(files.iter().copied());
        let mut workspace = disk.open(options(&files));
        // What a client would hold, had it asked again only about the files said to have changed.
        let mut shown: BTreeMap<FilePath, Vec<Diagnostic>> = BTreeMap::new();
        let mut history = Vec::new();
        for _ in 0..8 {
            for path in workspace.refresh() {
                shown.insert(path.clone(), workspace.diagnostics(&path));
            }
            let mut fresh = disk.open(options(&files));
            let found = lint(&mut fresh);
            let (ours, theirs) = (workspace.tree().entries(), fresh.tree().entries());
            assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs), "{history:?}\n{case}");
            assert_eq!(
                Vec::from_iter(shown.values().flatten().cloned()),
                found,
                "{history:?}\n{case}"
            );
            assert_eq!(workspace.specs(), fresh.specs(), "{history:?}\n{case}");
            assert_eq!(workspace.notes(), fresh.notes(), "{history:?}\n{case}");
            assert_eq!(workspace.passed_over(), fresh.passed_over(), "{history:?}\n{case}");

            let paths = change(&disk, &files, rng);
            workspace.files_changed(paths.iter().map(|it| it.as_str().into()));
            workspace.recheck_unwalked();
            history.push(paths);
        }
    }
}
