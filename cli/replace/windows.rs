//! What a file has on Windows: links, an access list and named streams.

use std::fs::File;
use std::io;
use std::path::Path;

use spec_lint_core::prose::code;
use tempfile::TempPath;

pub fn links(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

pub fn create(path: &Path, _mode: u16) -> io::Result<File> {
    File::create_new(path)
}

/// [`swap`] carries them over.
pub fn copy_attributes(_file: &Path, _draft: &File, _name: Option<&Path>) -> io::Result<()> {
    Ok(())
}

/// Unlike a rename, `ReplaceFile` keeps the access list and the streams, or fails.
pub fn swap(draft: TempPath, file: &Path) -> io::Result<()> {
    let (old, new) = (file.to_string_lossy(), draft.to_string_lossy());
    let Err(error) = winsafe::ReplaceFile(&old, &new, None, Default::default()) else {
        return Ok(());
    };
    if file.exists() {
        return Err(io::Error::from_raw_os_error(error.raw() as i32));
    }
    // It failed half-way, and the draft is the only copy.
    let kept = draft.keep()?;
    std::fs::rename(&kept, file).map_err(|error| {
        io::Error::other(format!("its text is now in {}: {error}", code(kept.to_string_lossy())))
    })
}
