use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};

pub const NONE: [&str; 0] = [];
pub const SINCE: &[&str] = &["--since", "HEAD"];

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
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        git.args(["-c", "protocol.file.allow=always"]).args(args).current_dir(self.path(""));
        git.env("GIT_CONFIG_GLOBAL", self.path("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        Run::of(&mut git, b"")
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
