//! What a file has on Unix: links, an owner, a mode, an access list and extended attributes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;
use spec_lint_core::prose::code;
use tempfile::TempPath;
use xattr::FileExt;

/// Linux keeps a file's access list in this attribute, and gives a new file its folder's default.
const ACCESS_LIST: &str = "system.posix_acl_access";
/// These describe the old content or its writer, and the system keeps them itself.
const KEPT_BY_THE_SYSTEM: [&str; 5] =
    ["security.ima", "security.evm", "com.apple.decmpfs", "com.apple.macl", "com.apple.provenance"];

pub fn links(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.nlink())
}

pub fn create(path: &Path, mode: u16) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode.into()).open(path)
}

pub fn swap(draft: TempPath, file: &Path) -> io::Result<()> {
    Ok(draft.persist(file)?)
}

/// Fails unless `draft`, whose path is `name` if it has one, ends up with all that `file` has.
pub fn copy_attributes(file: &Path, draft: &File, name: Option<&Path>) -> io::Result<()> {
    let original = File::open(file)?;
    let (old, new) = (original.metadata()?, draft.metadata()?);
    if old.uid() != new.uid() {
        fchown(draft, Some(old.uid()), None)
            .map_err(|_| io::Error::other("it belongs to another user, and would become yours"))?;
    }
    if old.gid() != new.gid() {
        fchown(draft, None, Some(old.gid()))
            .map_err(|_| io::Error::other("it would lose its group, which you are not in"))?;
    }
    let (wanted, given) = (attributes(&original)?, attributes(draft)?);
    if given.contains_key(OsStr::new(ACCESS_LIST)) && !wanted.contains_key(OsStr::new(ACCESS_LIST))
    {
        draft.remove_xattr(ACCESS_LIST)?;
    }
    for (key, value) in &wanted {
        if given.get(key) != Some(value) {
            draft.set_xattr(key, value).map_err(|error| {
                let key = code(key.to_string_lossy());
                io::Error::other(format!("it would lose its attribute {key}: {error}"))
            })?;
        }
    }
    // An access list has set the mode already, and on NFS setting it again would rewrite the list.
    if draft.metadata()?.mode() != old.mode() {
        draft.set_permissions(old.permissions())?;
    }
    name.map_or(Ok(()), |name| copy_access_list(file, name))
}

fn attributes(file: &File) -> io::Result<BTreeMap<OsString, Vec<u8>>> {
    let mut attributes = BTreeMap::new();
    let keys = match file.list_xattr() {
        Err(error) if is_unsupported(&error) => return Ok(attributes),
        keys => keys?,
    };
    for key in keys.filter(|key| !KEPT_BY_THE_SYSTEM.iter().any(|it| key == it)) {
        if let Some(value) = file.get_xattr(&key)? {
            attributes.insert(key, value);
        }
    }
    Ok(attributes)
}

fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported || Errno::from_io_error(error) == Some(Errno::NOTSUP)
}

#[cfg(target_os = "macos")]
fn copy_access_list(file: &Path, draft: &Path) -> io::Result<()> {
    // A volume without access lists has none to lose.
    let Ok(given) = exacl::getfacl(draft, None) else { return Ok(()) };
    let wanted = exacl::getfacl(file, None)?;
    if wanted == given { Ok(()) } else { exacl::setfacl(&[draft], &wanted, None) }
}

/// It came with the extended attributes.
#[cfg(not(target_os = "macos"))]
fn copy_access_list(_file: &Path, _draft: &Path) -> io::Result<()> {
    Ok(())
}
