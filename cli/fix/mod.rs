//! Fixed text on its way out: to disk, as a patch, or down a pipe.

mod vendored;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use spec_lint_core::files::FilePath;
use spec_lint_core::prose::{self, code};
use spec_lint_core::secret;
use spec_lint_core::workspace::{Fixed, Rewrite};

pub use vendored::Vendored;

use crate::failure::Failure;
use crate::projects::Project;
use crate::replace;
use crate::text::inert;

const CONTEXT_LINES: usize = 3;

/// What a run has fixed so far. Through a link, a nested project's file is also the outer one's.
#[derive(Default)]
pub struct Mended {
    pub patch: String,
    /// The files whose part of the patch hides a credential, and so does not apply.
    masked: Vec<String>,
    files: BTreeSet<PathBuf>,
}

impl Mended {
    /// Has `project` read again those of its files that an outer project has fixed.
    pub fn catch_up(&self, project: &mut Project) {
        let root = &project.root.folder;
        let own = self.files.range(root.clone()..).map_while(|file| FilePath::under(root, file));
        project.workspace.files_changed(own);
    }

    /// Adds to the patch, which would not apply if it held a file twice.
    pub fn preview(&mut self, project: &Project, fixed: &mut Fixed) {
        fixed.files.retain(|path, _| self.files.insert(project.root.folder.join(&**path)));
        for (path, rewrite) in &fixed.files {
            self.add_patch(project.shown(path), rewrite);
        }
    }

    /// Less context keeps a credential out of the patch, unless it is on or beside a changed line.
    fn add_patch(&mut self, name: String, Rewrite { before, after, .. }: &Rewrite) {
        let shown = [before, after].map(|it| secret::masked(it));
        let has_none = [&*shown[0], &*shown[1]] == [before, after];
        for context in (1..=CONTEXT_LINES).rev() {
            let masked = patch(&name, &shown[0], &shown[1], context);
            if has_none || masked == patch(&name, before, after, context) {
                return self.patch += &masked;
            }
        }
        self.patch += &patch(&name, &shown[0], &shown[1], CONTEXT_LINES);
        self.masked.push(name);
    }

    /// What the reader of the patch must know.
    pub fn caveat(&self) -> Option<String> {
        let files = prose::all_of(&self.masked);
        let caveat = format!(
            "the patch hides a credential in {files}, so it does not apply there: use --fix"
        );
        (!self.masked.is_empty()).then_some(caveat)
    }

    /// Writes each file whole or not at all. One that fails is dropped from `fixed`, and its
    /// findings come back.
    pub fn write(&mut self, project: &mut Project, fixed: &mut Fixed) -> Vec<Failure> {
        let mut failures = Vec::new();
        fixed.files.retain(|path, rewrite| {
            let Err(error) = save(&project.root.folder, path, rewrite) else { return true };
            let message = format!("{} was not fixed", code(project.shown(path)));
            failures.push(Failure::because(message, error));
            project.workspace.undo([(path, &*rewrite)]);
            false
        });
        self.files.extend(fixed.files.keys().map(|path| project.root.folder.join(&**path)));
        failures
    }
}

fn save(root: &Path, path: &str, rewrite: &Rewrite) -> io::Result<()> {
    replace::write(&replace::real_inside(root, path)?, &rewrite.after, Some(&rewrite.before))
}

/// A unified diff that `git apply` and `patch -p1` take.
fn patch(name: &str, before: &str, after: &str, context: usize) -> String {
    let label =
        |side: &str| match name.contains(|c: char| prose::is_control(c) || c == '"' || c == '\\') {
            true => format!("\"{side}/{}\"", name.bytes().map(quoted_byte).collect::<String>()),
            // The tab tells `patch` where a name with spaces ends.
            false => format!("{side}/{name}{}", if name.contains(' ') { "\t" } else { "" }),
        };
    let diff = similar::TextDiff::from_lines(before, after);
    diff.unified_diff().context_radius(context).header(&label("a"), &label("b")).to_string()
}

fn quoted_byte(byte: u8) -> String {
    let is_plain = byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
    if is_plain { char::from(byte).into() } else { format!("\\{byte:03o}") }
}

/// A patch must be exact to apply, but a terminal would act on what the specs hold.
pub fn write_patch(patch: &str, out: &mut dyn Write) -> io::Result<()> {
    match io::stdout().is_terminal() {
        true => out.write_all(inert(&patch.replace("\r\n", "\n")).as_bytes()),
        false => out.write_all(patch.as_bytes()),
    }
}

/// The file that came from standard input, as it now stands.
pub fn piped_file(project: &Project) -> Vec<u8> {
    let path = project.options.named.first();
    path.and_then(|it| project.workspace.tree().read(it).ok()).unwrap_or_default()
}
