//! Reading a configuration file.

use std::io;
use std::path::{Path, PathBuf};

use super::packs::Declaring;
use super::{Config, Mistake};
use crate::files::{Disk, FilePath, Files, Root, Source, absolute, read_inside};
use crate::span::Span;

/// Reads a pack or schema, by its absolute path.
pub type Read<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

#[derive(Debug)]
pub struct BadConfig {
    pub file: PathBuf,
    /// Empty if the file could not be read.
    pub source: Source,
    pub mistake: Mistake,
}

impl Config {
    /// The project's own configuration, or the defaults if it has none.
    pub fn of(root: &Root) -> Result<Self, Box<BadConfig>> {
        Self::in_files(root, &Disk::new(&root.folder))
    }

    /// The same for a project whose files are not those on disk.
    pub fn in_files(root: &Root, files: &dyn Files) -> Result<Self, Box<BadConfig>> {
        Self::in_files_reading(root, files, &|file| read_near(root, files, file))
    }

    pub fn in_files_reading(
        root: &Root,
        files: &dyn Files,
        read: Read<'_>,
    ) -> Result<Self, Box<BadConfig>> {
        let Some(path) = root.config_in(files) else { return Ok(Self::default()) };
        let file = root.folder.join(&path);
        let config = Self::from_file(&file, read_inside(files, &path), read)?;
        let baseline = config.baseline.as_ref().map(|it| absolute(it, &root.folder));
        let target = baseline.and_then(|it| files.resolve(&FilePath::under(&root.folder, &it)?));
        if target.is_some_and(|it| it.path.is_none()) {
            let message = "its `baseline` is a link that leads outside the project".to_owned();
            let mistake = Mistake { span: Span::default(), message, help: None };
            return Err(Box::new(BadConfig { file, source: Source::default(), mistake }));
        }
        Ok(config)
    }

    /// The configuration that `content`, read from `file`, holds.
    pub fn from_file(
        file: &Path,
        content: io::Result<Vec<u8>>,
        read: Read<'_>,
    ) -> Result<Self, Box<BadConfig>> {
        let source = &text_of(content).map_err(|error| {
            let mistake = Mistake::new(Span::default(), format!("it cannot be read: {error}"));
            Box::new(BadConfig { file: file.to_owned(), source: Source::default(), mistake })
        })?;
        Self::read(&Declaring { file, source, read })
    }
}

/// Reads one of `files`, which are the project's, or a file of the repository around it.
pub fn read_near(root: &Root, files: &dyn Files, file: &Path) -> io::Result<Vec<u8>> {
    let inside = FilePath::under(&root.folder, file);
    if let Some(path) = inside.filter(|it| files.resolve(it).is_none_or(|it| it.path.is_some())) {
        return read_inside(files, &path);
    }
    let repository = root.folder.ancestors().find(|it| it.join(".git").exists());
    match repository.and_then(|top| Some((top, FilePath::under(top, file)?))) {
        Some((top, path)) => read_inside(&Disk::new(top), &path),
        None => Err(io::Error::other("it lies outside the project and the repository around it")),
    }
}

pub(super) fn text_of(content: io::Result<Vec<u8>>) -> io::Result<Source> {
    String::from_utf8(content?).map(Source::new).map_err(|_| io::Error::other("it is not UTF-8"))
}
