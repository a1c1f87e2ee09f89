//! Reading a git revision. No command here writes, fetches, or runs a hook, filter or monitor.

mod blobs;
mod revision;
mod snapshot;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use spec_lint_core::prose::code;

pub use revision::Revision;
pub use snapshot::Snapshot;

use crate::failure::Failure;

/// Git sets these for its hooks. They would tie every command to the repository of the hook.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// The top folder of the nearest work tree at or above `path`.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

struct Repository {
    top: PathBuf,
}

impl Repository {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--literal-pathspecs", "-c", "core.fsmonitor="]).args(args);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        // A git too old to know the first is left with no protocol to fetch by.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command.current_dir(&self.top).stdin(Stdio::null());
        command
    }

    /// The output of a command, or `None` if it exits with 1, which is how git says no.
    fn ask(&self, args: &[&str]) -> Result<Option<String>, Failure> {
        let Output { status, stdout, stderr } = self.command(args).output().map_err(no_git)?;
        match status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&stdout).into_owned())),
            Some(1) => Ok(None),
            _ => {
                let said = String::from_utf8_lossy(&stderr);
                Err(self.failed(args).help(said.split_whitespace().collect::<Vec<_>>().join(" ")))
            }
        }
    }

    fn run(&self, args: &[&str]) -> Result<String, Failure> {
        self.ask(args)?.ok_or_else(|| self.failed(args))
    }

    fn failed(&self, args: &[&str]) -> Failure {
        Failure::new(format!("`git {}` failed in {}", args[0], code(self.top.to_string_lossy())))
    }

    /// The tree that `name` stands for; `None` for `HEAD` before the first commit.
    fn tree(&self, name: &str) -> Result<Option<String>, Failure> {
        let find =
            |name: &str| self.ask(&["rev-parse", "--verify", "-q", "--end-of-options", name]);
        if let Some(tree) = find(&format!("{name}^{{tree}}"))? {
            return Ok(Some(tree.trim_end().to_owned()));
        }
        if name == "HEAD" && find(name)?.is_none() {
            return Ok(None);
        }
        let help = if name.contains("..") {
            "name one revision, not a range: for a branch, `--since $(git merge-base main HEAD)`"
        } else if self.run(&["rev-parse", "--is-shallow-repository"])?.trim_end() == "true" {
            "this clone is shallow: run `git fetch --unshallow`, or check out with \
             `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
        } else {
            "name a branch, tag or commit; one that is only on a remote needs `git fetch` first"
        };
        let top = code(self.top.to_string_lossy());
        Err(Failure::new(format!("the repository at {top} has no revision {}", code(name)))
            .help(help))
    }
}

fn no_git(error: io::Error) -> Failure {
    Failure::because("cannot run `git`, which --since needs", error)
        .help("install git, or use a baseline instead")
}
