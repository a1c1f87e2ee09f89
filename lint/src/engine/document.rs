//! A parsed file: its text, its syntax faults and its models.

use std::any::Any;
use std::io;
use std::ops::Deref;
use std::sync::Arc;

use super::format::Roles;
use super::{FormatId, Store};
use crate::files::{FilePath, Place, Source, path};
use crate::limits;
use crate::settings::Settings;
use crate::span::Span;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::suppression::{Commented, Reading, Suppression};
use crate::syntax::{Fault, FaultKind, Node, yaml};

/// Enough of a file that is too large to tell by its text what it was meant to be.
const GLIMPSE_BYTES: usize = 64 << 10;

/// What a format keeps of one file.
pub trait Model: Any + Send + Sync {
    /// How many bytes of the file must stay in memory for the rules that read many files.
    fn text_needed(&self) -> usize {
        usize::MAX
    }

    /// The frontmatter as the file's runtime reads it, where that is more than strict YAML.
    fn frontmatter(&self, _path: &str) -> Option<&Node> {
        None
    }
}

pub struct Document {
    pub path: FilePath,
    /// The same as `path`, unless a link leads here.
    pub real: FilePath,
    pub settings: Arc<Settings>,
    pub faults: Vec<Fault>,
    pub(crate) suppressions: Vec<Suppression>,
    pub(crate) reading: Reading,
    pub(crate) source: Arc<Source>,
    /// Set when only the head of the text is kept: tells whether a second read gives the same.
    pub(crate) digest: Option<u64>,
    is_unreadable: bool,
    models: Vec<Box<dyn Model>>,
}

/// What a format's `parse` is given.
pub struct Input<'a> {
    pub path: &'a FilePath,
    pub text: &'a str,
    pub settings: &'a Settings,
    /// The text is empty or damaged. Give it a model if the file was meant as a spec: the file's
    /// only finding will be `syntax/unreadable-file`.
    pub is_unreadable: bool,
    /// It is no part of `text`, and matters only to a runtime that refuses it.
    pub has_byte_order_mark: bool,
    /// What the `syntax/` rules report. Add to it only when returning a model.
    pub faults: Vec<Fault>,
    pub reading: Reading,
    /// Those of the formats before this one.
    pub models: Vec<Box<dyn Model>>,
    source: &'a Source,
    store: &'a Store,
}

impl Input<'_> {
    /// What `parse` makes of the text, which a layout may have had [`super::Project::derive`] make.
    pub fn derive<T: Send + Sync + 'static>(&self, parse: impl FnOnce(&str) -> T) -> Arc<T> {
        self.store.derived.known(self.path, self.source).unwrap_or_else(|| parse(self.text).into())
    }

    /// Whether no finding is wanted in the file, nor beside or below it. Its model may then leave
    /// out what only the rules about itself read.
    pub fn is_background(&self) -> bool {
        !self.store.reports_within(path::parent(self.path))
    }

    /// Records the fault or the repeated keys of a parse, and returns its tree.
    pub fn record(
        &mut self,
        parsed: Result<Node, Fault>,
        consequence: &'static str,
    ) -> Option<Node> {
        match parsed {
            Ok(node) => {
                self.faults.extend(node.duplicate_keys());
                Some(node)
            }
            Err(fault) => {
                self.faults.push(fault.with_consequence(consequence));
                None
            }
        }
    }

    /// Parses ordinary YAML frontmatter. `Ok(None)` if there is none; a fault is not recorded.
    pub fn frontmatter(&self) -> Result<Option<(Frontmatter, Node)>, Fault> {
        let Some(block) = frontmatter::find(self.text)? else { return Ok(None) };
        Ok(Some((block, yaml::parse(&self.text[block.inner], block.inner.start)?)))
    }
}

impl Document {
    /// `None` if the text shows that the file is no spec.
    pub(super) fn parse(
        path: &FilePath,
        real: FilePath,
        content: io::Result<Vec<u8>>,
        roles: &Roles,
        store: &Store,
    ) -> Option<Self> {
        let settings = &store.settings;
        let (source, unreadable) = decode(path, content);
        let (text, is_unreadable) = (source.text(), unreadable.is_some());
        let (faults, reading, models) = Default::default();
        let has_byte_order_mark = source.has_byte_order_mark();
        let mut input = Input {
            path,
            text,
            settings,
            is_unreadable,
            has_byte_order_mark,
            faults,
            reading,
            models,
            source: &source,
            store,
        };
        input.models.reserve_exact(roles.len());
        for role in roles {
            let model = role.parse(&mut input);
            input.models.extend(model);
        }
        let Input { mut faults, reading, models, .. } = input;
        // Only a place that cannot be opened is read without a role.
        if models.is_empty() && !roles.is_empty() {
            return None;
        }
        faults.sort_by_key(|fault| fault.span);
        faults.dedup_by_key(|fault| (fault.kind, fault.span));
        let faults = unreadable.map_or(faults, |fault| vec![fault]);
        let suppressions = Commented::new(path, text, &reading).suppressions();
        let (path, settings, source) = (path.clone(), settings.clone(), Arc::new(source));
        Some(Self {
            path,
            real,
            settings,
            faults,
            suppressions,
            reading,
            source,
            digest: None,
            is_unreadable,
            models,
        })
    }

    /// Frees the text that no model needs, so that memory does not grow with the prose of a project.
    pub(crate) fn release_text(&mut self) {
        let needed = self.models.iter().map(|it| it.text_needed()).max().unwrap_or(0);
        if needed < self.text().len() && !self.is_unreadable {
            self.digest = Some(self.source.digest());
            // With its line break, which shows a fix how the file ends its lines.
            let needed = self.text().len().min(Span::line_at(self.text(), needed).end + 1);
            self.source = Arc::new(self.source.head(needed));
        }
    }

    /// Whole while a file's own rules run and while it is open in an editor. Otherwise it may end
    /// at [`Model::text_needed`].
    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn at(&self, span: Span) -> Place {
        Place { path: self.path.clone(), span }
    }

    /// Where a finding about the whole file sits.
    pub(crate) fn first_line(&self) -> Place {
        self.at(Span::line_at(self.text(), 0))
    }

    pub fn spec<M: Model>(&self) -> Option<Spec<'_, M>> {
        let model = self.models.iter().find_map(|it| (&**it as &dyn Any).downcast_ref())?;
        Some(Spec { file: self, model })
    }

    pub(crate) fn formats(&self) -> impl Iterator<Item = FormatId> {
        self.models.iter().map(|it| (&**it as &dyn Any).type_id())
    }

    /// Whether some part of the file could not be parsed.
    pub fn is_broken(&self) -> bool {
        self.faults.iter().any(Fault::is_fatal)
    }

    /// Whether its bytes could not be had as text.
    pub fn is_unreadable(&self) -> bool {
        self.is_unreadable
    }
}

/// A model with the file it came from.
pub struct Spec<'a, M> {
    pub file: &'a Document,
    pub model: &'a M,
}

impl<M> Clone for Spec<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Spec<'_, M> {}

impl<M> Deref for Spec<'_, M> {
    type Target = M;

    fn deref(&self) -> &M {
        self.model
    }
}

/// The text, or as much of it as can be had and the reason why that is not all.
pub(super) fn decode(path: &str, content: io::Result<Vec<u8>>) -> (Source, Option<Fault>) {
    let unreadable = |bytes: &[u8], cause: String| {
        let glimpse = String::from_utf8_lossy(&bytes[..bytes.len().min(GLIMPSE_BYTES)]);
        (
            Source::new(glimpse.into()),
            Some(Fault::new(FaultKind::Unreadable, Span::empty(0), cause)),
        )
    };
    let bytes = match content {
        Ok(bytes) => bytes,
        Err(_) if path.contains(char::REPLACEMENT_CHARACTER) => {
            return unreadable(&[], "its path is not UTF-8".into());
        }
        Err(error) => return unreadable(&[], error.to_string()),
    };
    if bytes.len() > limits::FILE_BYTES {
        return unreadable(
            &bytes,
            format!("it is past the limit of {} MiB", limits::FILE_BYTES >> 20),
        );
    }
    // UTF-16 without a byte order mark is valid UTF-8 with a NUL beside each letter.
    if bytes.iter().take(4).any(|byte| *byte == 0)
        || matches!(*bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
    {
        return unreadable(&[], "it is UTF-16 or binary, not UTF-8".into());
    }
    match simdutf8::compat::from_utf8(&bytes) {
        Ok(text) => (Source::new(text.to_owned()), None),
        Err(error) => {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let line = bytecount::count(good, b'\n') + 1;
            let cause = format!("it is not UTF-8 (byte 0x{:02X} on line {line})", bad[0]);
            unreadable(&bytes, cause)
        }
    }
}
