use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::sandbox::{Run, Sandbox};

pub const NONE: [&str; 0] = [];
pub const SINCE: &[&str] = &["--since", "HEAD"];
pub const WRITE_IT: &[&str] = &["--write-baseline", "old.json"];
pub const USE_IT: &[&str] = &["--baseline", "old.json"];

/// Two tasks that hand on two files, and one old finding: the repeated `title`.
pub const PLAYBOOK: &str = "\
-- .converge/playbooks/guide/playbook.yml --
name: guide
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
title: Survey
title: Survey the trail
outputs:
  - work/route.md
  - work/hazards.md
checks:
  - id: written
    cmd: test -s work/route.md && test -s work/hazards.md
---
Walk the trail and take notes.
-- .converge/playbooks/guide/tasks/02-write/TASK.md --
---
title: Write
inputs:
  - work/route.md
  - work/hazards.md
outputs:
  - docs/guide.md
checks:
  - id: written
    cmd: test -s docs/guide.md
---
Turn the notes into a guide.
";
pub const SURVEY: &str = ".converge/playbooks/guide/tasks/01-survey/TASK.md";
pub const WRITE: &str = ".converge/playbooks/guide/tasks/02-write/TASK.md";

/// An agent whose only finding is a repeated key on line 5.
pub fn flawed(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Use when {name} is needed.\ncolor: red\ncolor: red\n---\n\
         You are {name}.\nReport as {name}.\n"
    )
}

pub fn agent_path(name: &str) -> String {
    format!(".claude/agents/{name}.md")
}

/// The finding of [`flawed`] in the file at `path`.
pub fn flaw(path: &str) -> String {
    format!("syntax/duplicate-key {path}:5")
}

impl Sandbox {
    /// A repository with `files` committed.
    pub fn committed(files: &str) -> Self {
        let sandbox = Self::new(files);
        sandbox.git(&["init", "--initial-branch=main"]);
        sandbox.commit();
        sandbox
    }

    /// A repository with a flawed agent of each name committed.
    pub fn with_agents(names: &[&str]) -> Self {
        let files =
            names.iter().map(|name| format!("-- {} --\n{}", agent_path(name), flawed(name)));
        Self::committed(&files.collect::<String>())
    }

    pub fn add_agent(&self, name: &str) {
        self.write(agent_path(name), flawed(name));
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        Run::of(&mut self.git_command(args), b"")
    }

    pub fn git_command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        git.args(["-c", "protocol.file.allow=always"]).args(args).current_dir(self.path(""));
        git.env("GIT_CONFIG_GLOBAL", self.path("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        git
    }

    pub fn git(&self, args: &[&str]) -> String {
        let run = self.try_git(args);
        assert_eq!(run.status, 0, "git {args:?}: {}", run.stderr);
        run.stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "change"]);
    }

    /// Commits all in the repository at `folder`, which is made if need be.
    pub fn commit_in(&self, folder: &str) {
        for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "change"]] {
            self.git(&[&["-C", folder], args].concat());
        }
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.path("").display())
    }

    pub fn add_submodule(&self, origin: &Self, folder: &str) {
        self.git(&["submodule", "add", &origin.url(), folder]);
        self.commit();
    }

    /// Makes a file look a day old.
    pub fn backdate(&self, path: &str) {
        let file = fs::File::options().write(true).open(self.path(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The value of `key` in each entry of the baseline `old.json` that has it.
    pub fn recorded(&self, key: &str) -> Vec<String> {
        let baseline: serde_json::Value = serde_json::from_str(&self.read("old.json")).unwrap();
        let entries = baseline["findings"].as_array().unwrap().iter();
        entries.filter_map(|entry| Some(entry[key].as_str()?.to_owned())).collect()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks {from:?}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn run_in(&self, folder: &str, args: &[&str]) -> Run {
        Run::of(self.command(args).current_dir(self.path(folder)), b"")
    }

    pub fn findings_in(&self, folder: &str, args: &[&str]) -> Vec<String> {
        self.run_in(folder, &[args, &["--format", "json"]].concat()).findings()
    }
}

impl Run {
    #[track_caller]
    pub fn ends(&self, status: i32, saying: &str) {
        assert!(self.stderr.contains(saying), "{saying:?} is not in {}", self.stderr);
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
    }
}
