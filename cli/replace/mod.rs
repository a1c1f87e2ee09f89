//! Replacing a file whole or not at all, with a draft that has everything the file had.

mod signals;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod unnamed;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spec_lint_core::files::{Disk, Files};
use tempfile::{NamedTempFile, TempPath};

/// Where `path`, which starts at `root`, leads to, unless that is out of `root`.
pub fn real_inside(root: &Path, path: &str) -> io::Result<PathBuf> {
    let target = Disk::new(root).resolve(path).ok_or(io::ErrorKind::NotFound)?;
    let real = target.path.ok_or_else(|| io::Error::other("it leads outside the project"))?;
    Ok(root.join(&*real))
}

/// Puts `text` in `file`, which is no symbolic link and need not exist. With `expected`, the file
/// must still hold that text.
pub fn write(file: &Path, text: &str, expected: Option<&str>) -> io::Result<()> {
    let exists = file.try_exists()?;
    if exists {
        check_replaceable(file)?;
    }
    let fill = |mut draft: &File, name: Option<&Path>| {
        draft.write_all(text.as_bytes())?;
        if exists {
            system::copy_attributes(file, draft, name)?;
        }
        draft.sync_data()?;
        if let Some(expected) = expected
            && fs::read(file)? != expected.as_bytes()
        {
            return Err(io::Error::other("it changed on disk while it was being checked"));
        }
        Ok(())
    };
    // Until it has the file's permissions, a draft is for its owner alone.
    let mode = if exists { 0o600 } else { 0o666 };
    signals::held_during(|| {
        let draft = draft(&file.with_file_name(""), mode, fill)?;
        if exists { system::swap(draft, file) } else { Ok(draft.persist(file)?) }
    })
}

/// A rename asks only for the folder's permission, and knows nothing of a file's other names.
fn check_replaceable(file: &Path) -> io::Result<()> {
    if fs::metadata(file)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    if system::links(&File::options().write(true).open(file)?)? > 1 {
        return Err(io::Error::other(
            "it has other names (hard links), which replacing it would cut off",
        ));
    }
    Ok(())
}

/// A temporary file in `folder`, which `fill` has written. Where the system allows, it gets its name
/// only then, so that a run that is killed meanwhile leaves nothing.
fn draft(
    folder: &Path,
    mode: u16,
    fill: impl FnOnce(&File, Option<&Path>) -> io::Result<()>,
) -> io::Result<TempPath> {
    let mut names = tempfile::Builder::new();
    names.prefix(".spec-lint-");
    if let Some(draft) = unnamed::create(folder, mode) {
        fill(&draft, None)?;
        let named = names.make_in(folder, |path| unnamed::link(&draft, path));
        return named.map(NamedTempFile::into_temp_path);
    }
    let draft = names.make_in(folder, |path| system::create(path, mode))?;
    fill(draft.as_file(), Some(draft.path()))?;
    Ok(draft.into_temp_path())
}
