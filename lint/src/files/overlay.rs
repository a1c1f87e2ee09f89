//! Unsaved text laid over other files.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;

use super::{FilePath, Files, IsTracked, Kind, Target, path};

type Watcher = Box<dyn Fn(&str, &[u8]) + Send + Sync>;

/// With no base, this is a project that lives in memory.
#[derive(Default)]
pub struct Overlay {
    base: Option<Box<dyn Files>>,
    buffers: BTreeMap<FilePath, Vec<u8>>,
    watcher: Option<Watcher>,
}

impl Overlay {
    pub fn over(base: impl Files + 'static) -> Self {
        Self { base: Some(Box::new(base)), ..Self::default() }
    }

    /// Shows `watcher` the path and the bytes of each file that is read from the base.
    pub fn watched_by(self, watcher: impl Fn(&str, &[u8]) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    /// Replaces a file's content or, with `None`, uncovers the base. Returns the buffer it had.
    pub fn set(&mut self, path: FilePath, content: Option<Vec<u8>>) -> Option<Vec<u8>> {
        match content {
            Some(content) => self.buffers.insert(path, content),
            None => self.buffers.remove(&path),
        }
    }

    pub(crate) fn has_buffer(&self, path: &str) -> bool {
        self.buffers.contains_key(path)
    }

    fn buffers_below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let from = self.buffers.range::<str, _>((Bound::Excluded(folder), Bound::Unbounded));
        from.take_while(move |(path, _)| path.starts_with(folder))
            .filter_map(move |(path, _)| path::below(path, folder))
    }

    fn base(&self) -> io::Result<&dyn Files> {
        self.base.as_deref().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files for Overlay {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let listed = self.base().and_then(|base| base.list(folder));
        let mut buffered = self.buffers_below(folder).peekable();
        if buffered.peek().is_none() {
            return listed;
        }
        let mut names: BTreeMap<String, Kind> = listed.into_iter().flatten().collect();
        for rest in buffered {
            let (name, kind) =
                rest.split_once('/').map_or((rest, Kind::File), |(name, _)| (name, Kind::Folder));
            names.entry(name.to_owned()).or_insert(kind);
        }
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(buffer) = self.buffers.get(path) {
            return Ok(buffer.clone());
        }
        let bytes = self.base()?.read(path)?;
        if let Some(watcher) = &self.watcher {
            watcher(path, &bytes);
        }
        Ok(bytes)
    }

    fn resolve(&self, path: &str) -> Option<Target> {
        let here = |kind: Kind| Target { kind, path: Some(path.into()) };
        (self.base().ok().and_then(|base| base.resolve(path)))
            .or_else(|| self.has_buffer(path).then(|| here(Kind::File)))
            .or_else(|| self.buffers_below(path).next().map(|_| here(Kind::Folder)))
    }

    fn is_executable(&self, path: &str) -> Option<bool> {
        self.base.as_ref().map_or(Some(false), |base| base.is_executable(path))
    }

    fn tracked(&self, folder: &str) -> Option<IsTracked> {
        self.base.as_ref()?.tracked(folder)
    }
}

impl<P: Into<FilePath>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Overlay {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let buffers = files.into_iter().map(|(path, content)| (path.into(), content.into()));
        Self { buffers: buffers.collect(), ..Self::default() }
    }
}
