//! Fixed text on its way out: to disk, as a patch, or down a pipe.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use spec_lint_core::prose::{self, code};
use spec_lint_core::workspace::{Fixed, Rewrite};
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::output::inert;
use crate::projects::Project;

/// Writes each file whole or not at all. One that fails is dropped from `fixed`, and its
/// findings come back.
pub fn write(project: &mut Project, fixed: &mut Fixed) -> Vec<Failure> {
    let mut failures = Vec::new();
    fixed.files.retain(|path, rewrite| {
        let Err(error) = replace(&project.root.folder, path, rewrite) else { return true };
        failures
            .push(Failure::because(format!("{} was not fixed", code(project.shown(path))), error));
        project.workspace.undo([(path, &*rewrite)]);
        false
    });
    failures
}

fn replace(root: &Path, path: &str, rewrite: &Rewrite) -> io::Result<()> {
    let file = real_inside(&root.join(path), root)?;
    let draft = draft(&file, &rewrite.after)?;
    if fs::read(&file)? != rewrite.before.as_bytes() {
        return Err(io::Error::other("it changed on disk while it was being checked"));
    }
    draft.persist(&file)?;
    Ok(())
}

/// `file` with links resolved, unless they lead out of `root`.
pub fn real_inside(file: &Path, root: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(file)?;
    match real.starts_with(dunce::canonicalize(root)?) {
        true => Ok(real),
        false => Err(io::Error::other("it leads outside the project")),
    }
}

/// `text` in a temporary file that is ready to take the place of `file`, which need not exist.
pub fn draft(file: &Path, text: &str) -> io::Result<NamedTempFile> {
    let original = fs::metadata(file).ok();
    if original.as_ref().is_some_and(|it| it.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut draft = tempfile::Builder::new()
        .prefix(".spec-lint-")
        .make_in(file.with_file_name(""), |path| File::create_new(path))?;
    if let Some(original) = original {
        keep_owner(draft.as_file(), &original);
        draft.as_file().set_permissions(original.permissions())?;
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

/// Only a privileged user can give a file away, as when running in a container.
#[cfg(unix)]
fn keep_owner(draft: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(draft, Some(original.uid()), Some(original.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_draft: &File, _original: &fs::Metadata) {}

/// A unified diff that `git apply` and `patch -p1` take.
pub fn patch(name: &str, rewrite: &Rewrite) -> String {
    let label =
        |side: &str| match name.contains(|c: char| prose::is_control(c) || c == '"' || c == '\\') {
            true => format!("\"{side}/{}\"", name.bytes().map(quoted_byte).collect::<String>()),
            // The tab tells `patch` where a name with spaces ends.
            false => format!("{side}/{name}{}", if name.contains(' ') { "\t" } else { "" }),
        };
    let diff = similar::TextDiff::from_lines(&rewrite.before, &rewrite.after);
    diff.unified_diff().header(&label("a"), &label("b")).to_string()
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
    project
        .options
        .named
        .iter()
        .flat_map(|path| project.workspace.tree().read(path))
        .flatten()
        .collect()
}
