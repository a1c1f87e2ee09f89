//! Reading a git revision or index. No command here writes, fetches, or runs a hook, filter or
//! monitor.

mod blobs;
mod checkout;
mod entries;
mod index;
mod revision;
mod revisions;
mod snapshot;
mod untracked;
mod versions;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;

use gix_hash::ObjectId;
use spec_lint_core::files::FilePath;
use spec_lint_core::prose::code;

pub use checkout::Deletions;
pub use revision::Revision;
pub use revisions::Revisions;
pub use snapshot::Snapshot;
pub use versions::Versions;

use crate::failure::Failure;
use entries::Entry;

/// Git sets these for its hooks. They would tie every command to the repository of the hook.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// The top folder of the nearest work tree at or above `path`.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

struct Repository {
    top: PathBuf,
    /// The index file, if it is not the usual one.
    index: Option<OsString>,
}

impl Repository {
    fn at(top: &Path) -> Self {
        Self { top: top.to_owned(), index: None }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--no-literal-pathspecs", "-c", "core.fsmonitor="]).args(args);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.envs(self.index.iter().map(|file| ("GIT_INDEX_FILE", file)));
        // A git too old to know the first is left with no protocol to fetch by.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command.current_dir(&self.top).stdin(Stdio::null());
        command
    }

    /// The output of a command, or `None` if it exits with 1, which is how git says no.
    fn ask(&self, args: &[&str]) -> Result<Option<String>, Failure> {
        self.answer(args, self.command(args).output())
    }

    /// The output of a command that reads `input`.
    fn feed(&self, args: &[&str], input: &str) -> Result<String, Failure> {
        let mut command = self.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(no_git)?;
        let pipe = process.stdin.take();
        let output = thread::scope(|scope| {
            scope.spawn(|| pipe.map(|mut it| it.write_all(input.as_bytes())));
            process.wait_with_output()
        });
        self.answer(args, output)?.ok_or_else(|| self.failed(args))
    }

    fn answer(&self, args: &[&str], output: io::Result<Output>) -> Result<Option<String>, Failure> {
        let Output { status, stdout, stderr } = output.map_err(no_git)?;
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

    fn is_sparse(&self) -> Result<bool, Failure> {
        let setting = self.ask(&["config", "--bool", "core.sparseCheckout"])?;
        Ok(setting.is_some_and(|it| it.trim_end() == "true"))
    }

    /// Whether the index has a submodule at `folder`.
    fn has_submodule(&self, folder: &Path) -> Result<bool, Failure> {
        let path = FilePath::under(&self.top, folder).unwrap_or_default();
        let listing =
            self.run(&["ls-files", "-z", "--stage", "--", &format!(":(literal){path}")])?;
        Ok(listing.starts_with("160000 ") && listing.contains(&format!("\t{path}\0")))
    }

    fn has_commit(&self, id: &str) -> Result<bool, Failure> {
        Ok(self.ask(&["rev-parse", "--verify", "-q", &format!("{id}^{{commit}}")])?.is_some())
    }

    /// The id of the commit that `name` stands for, and when it was made, as a Unix time. Of a
    /// range, it gives the newest.
    fn commit(&self, name: &str) -> Option<(String, u64)> {
        let one = format!("{name}^{{commit}}");
        let line =
            self.run(&["rev-list", "-1", "--timestamp", "--end-of-options", &one, "--"]).ok()?;
        let (date, id) = line.trim_end().split_once(' ')?;
        Some((id.to_owned(), date.parse().unwrap_or(0)))
    }

    /// The last commit that the current branch had before this Unix time.
    fn commit_before(&self, date: u64) -> Result<Option<String>, Failure> {
        let age = format!("--min-age={}", date.saturating_sub(1));
        let list = ["rev-list", "-1", "--first-parent", "--ignore-missing", &age, "HEAD", "--"];
        Ok(self.run(&list)?.lines().next().map(str::to_owned))
    }

    /// The files of a tree, at any depth.
    fn files_in(&self, tree: &str) -> Result<Vec<(String, Entry)>, Failure> {
        let listing = self.run(&["ls-tree", "-r", "-z", tree])?;
        let files = listing.split('\0').filter_map(|line| {
            // `MODE TYPE ID`, then the path.
            let (fields, path) = line.split_once('\t')?;
            let mode = u32::from_str_radix(fields.get(..6)?, 8).ok()?;
            let id = ObjectId::from_hex(fields.as_bytes().rsplit(|it| *it == b' ').next()?).ok()?;
            Some((path.to_owned(), Entry::new(mode, id)))
        });
        Ok(files.collect())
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
    Failure::because("cannot run `git`, which --since and --staged need", error)
        .help("install git; a baseline can stand in for --since")
}
