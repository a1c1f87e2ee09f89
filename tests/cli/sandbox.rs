//! A scratch folder to run the binary in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use spec_lint_core::rules;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_spec-lint");

pub struct Sandbox(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// `files` are written as in a case: each follows a `-- path --` line.
    pub fn new(files: &str) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (path, text) in rules::files_of(files) {
            sandbox.write(path, text);
        }
        sandbox
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.0.path());
        for inherited in ["NO_COLOR", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "CI_PROJECT_DIR"] {
            command.env_remove(inherited);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args), b"")
    }

    /// Each finding as `rule path:line`.
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        self.run(&[args, &["--format", "json"]].concat()).findings()
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        let stderr = text(output.stderr);
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
        Self { status, stdout: text(output.stdout), stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    pub fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let json = self.json();
        let diagnostics = json["diagnostics"].as_array().unwrap().iter();
        diagnostics
            .map(|it| {
                format!(
                    "{} {}:{}",
                    text(&it["rule"]),
                    text(&it["path"]),
                    it["range"]["start"]["line"]
                )
            })
            .collect()
    }
}
