//! A project on disk.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{FilePath, Files, IsTracked, Kind, Target, git};
use crate::limits;

/// Holds most spec files whole, so that the buffer need not grow.
const USUAL_FILE_BYTES: usize = 32 << 10;

static FILES_READ: AtomicUsize = AtomicUsize::new(0);

pub struct Disk {
    root: PathBuf,
    /// As the system spells it. On Windows only a short path has another spelling, so a long path
    /// would seem to lie outside `root`.
    real_root: PathBuf,
    /// The root as files and folders are opened from it.
    start: PathBuf,
}

impl Disk {
    pub fn new(root: &Path) -> Self {
        let real_root = fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
        let root = dunce::simplified(&real_root).to_owned();
        Self { start: root.clone(), root, real_root }
    }

    /// Opens files from the current folder, which spares the system the way down to it each time.
    /// Not for a process that may outlive that folder.
    pub fn seen_from(self, current_folder: &Path) -> Self {
        match self.root.strip_prefix(current_folder) {
            Ok(way) => Self { start: Path::new(".").join(way), ..self },
            Err(_) => self,
        }
    }

    /// By this process so far, for showing progress.
    pub fn files_read() -> usize {
        FILES_READ.load(Ordering::Relaxed)
    }

    /// Reads a regular file, unless a link leads it out of the project.
    pub fn read_inside(&self, path: &str) -> io::Result<Vec<u8>> {
        super::read_inside(self, path)
    }

    fn way_to(&self, path: &str) -> PathBuf {
        let mut way = PathBuf::with_capacity(self.start.as_os_str().len() + 1 + path.len());
        way.extend([&*self.start, Path::new(path)]);
        way
    }
}

impl Files for Disk {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let entries = fs::read_dir(self.way_to(folder))?.flatten();
        let named = entries.filter_map(|entry| {
            let kind = kind_of(entry.file_type().ok()?);
            let name = entry.file_name().into_string();
            Some((name.unwrap_or_else(|it| it.to_string_lossy().into()), kind))
        });
        Ok(named.collect())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        FILES_READ.fetch_add(1, Ordering::Relaxed);
        let file = File::open(self.way_to(path))?;
        let mut bytes = Vec::with_capacity(USUAL_FILE_BYTES);
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn resolve(&self, path: &str) -> Option<Target> {
        let whole = self.root.join(path);
        let kind = kind_of(fs::metadata(&whole).ok()?.file_type());
        if path.is_empty() {
            return Some(Target { kind, path: Some(FilePath::default()) });
        }
        Some(Target {
            kind,
            path: FilePath::under(&self.real_root, &fs::canonicalize(whole).ok()?),
        })
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> Option<bool> {
        use std::os::unix::fs::PermissionsExt;
        Some(fs::metadata(self.root.join(path)).ok()?.permissions().mode() & 0o111 != 0)
    }

    fn tracked(&self, folder: &str) -> Option<IsTracked> {
        git::tracked(&self.root.join(folder))
    }
}

fn kind_of(file_type: FileType) -> Kind {
    if file_type.is_file() {
        Kind::File
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_symlink() {
        Kind::Link
    } else {
        Kind::Special
    }
}
