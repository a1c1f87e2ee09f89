//! Reading a configuration file.

use std::io;
use std::path::{Path, PathBuf};

use super::{Config, Mistake};
use crate::files::{Disk, FilePath, Files, Root, Source, absolute, read_inside};
use crate::span::Span;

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
        let Some(path) = root.config_in(files) else { return Ok(Self::default()) };
        let file = root.folder.join(&path);
        let config = Self::from_file(&file, read_inside(files, &path))?;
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
    pub fn from_file(file: &Path, content: io::Result<Vec<u8>>) -> Result<Self, Box<BadConfig>> {
        let bad = |source: Source, mistake: Mistake| {
            Box::new(BadConfig { file: file.to_owned(), source, mistake })
        };
        let text = content.and_then(|bytes| {
            String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8"))
        });
        let source = Source::new(text.map_err(|error| {
            let message = format!("it cannot be read: {error}");
            bad(Source::default(), Mistake { span: Span::default(), message, help: None })
        })?);
        let mut config = Self::parse(source.text()).map_err(|mistake| bad(source, mistake))?;
        config.baseline = config.baseline.map(|baseline| file.with_file_name("").join(baseline));
        Ok(config)
    }
}
