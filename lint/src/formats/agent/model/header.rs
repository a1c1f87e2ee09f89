//! Frontmatter, read the way its host reads it.

use rustc_hash::FxHashSet;

use super::fences::{self, Fences, Misplaced};
use super::repair::{self, Repair};
use crate::formats::agent::hosts::{Cost, Owner, Reader};
use crate::span::Span;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Entry, Fault, FaultKind, Node, Value, toml, yaml};

/// How far down fields without fences are looked for.
const UNFENCED_LINES: usize = 10;

pub struct Header {
    /// Null unless there is frontmatter that could be read.
    pub root: Node,
    /// The lines between the fences; of an unclosed block, those up to the first blank one.
    pub block: Option<Span>,
    /// Where the Markdown starts.
    pub body: usize,
    /// Empty unless only the second parse succeeded. In file order.
    pub repairs: Vec<Repair>,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    /// The file has a [`Fault`] at which its host stops.
    Unparsed,
    /// `parses` tells whether it could be read in its right place.
    Misplaced { at: Box<Misplaced>, parses: bool },
    /// No `---` line opens the fields, of which this `name` line is one.
    Unfenced(Span),
    /// Claude Code stops at this `---`. The fields after it are read all the same, as meant.
    EarlyFence(Span),
}

impl Header {
    pub(crate) fn read(text: &str, reader: Reader) -> (Self, Option<Fault>) {
        let fences = match reader {
            Reader::Toml => return Self::of_toml(text),
            Reader::Claude => fences::find_as_claude_code(text),
            _ => fences::find(text),
        };
        match fences {
            Fences::None => (Self::unread(None, 0, None), None),
            Fences::Misplaced(it) => {
                let flaw = Flaw::Misplaced {
                    at: it.into(),
                    parses: Self::parse(text, it.block, reader).is_ok(),
                };
                (Self::unread(Some(it.block.inner), it.block.body, Some(flaw)), None)
            }
            Fences::Unclosed(fault) => {
                let end = text.find("\n\n").unwrap_or(text.trim_end_matches('\n').len());
                (
                    Self::unread(Some(Span::new(fault.span.end, end)), end, Some(Flaw::Unparsed)),
                    Some(fault),
                )
            }
            Fences::Closed(block) => match Self::closed(text, block, reader) {
                Ok(header) => (header, None),
                Err(fault) => {
                    (Self::unread(Some(block.inner), block.body, Some(Flaw::Unparsed)), Some(fault))
                }
            },
        }
    }

    pub(super) fn unread(block: Option<Span>, body: usize, flaw: Option<Flaw>) -> Self {
        Self { root: Node::null(0), block, body, repairs: Vec::new(), flaw }
    }

    /// All of a TOML file is fields.
    fn of_toml(text: &str) -> (Self, Option<Fault>) {
        let empty = Self::unread(Some(Span::new(0, text.len())), text.len(), None);
        match toml::parse(text) {
            Ok(root) => (Self { root, ..empty }, None),
            Err(fault) => (Self { block: None, flaw: Some(Flaw::Unparsed), ..empty }, Some(fault)),
        }
    }

    /// What it costs with `owner` that the fields are lost.
    pub(crate) fn cost(&self, text: &str, owner: Owner) -> Option<&'static Cost> {
        let is_closed = |block: &Span| self.body > block.end;
        let is_passed_over = match (&self.flaw, self.block.filter(is_closed)) {
            // OpenCode parses again only what its repair has changed.
            (Some(Flaw::Unparsed), Some(block)) => {
                owner.reader == Reader::OpenCode
                    && repair::repairs_in(text, block, owner.reader).is_empty()
            }
            _ => true,
        };
        let costs = owner.costs();
        costs.fieldless.as_ref().filter(|_| is_passed_over).or(costs.unreadable.as_ref())
    }

    /// The header of a file without frontmatter, if its first lines describe an agent `name`.
    pub(super) fn unfenced(text: &str, name: &str) -> Option<Self> {
        let line_of = |wanted: &dyn Fn(&str, &str) -> bool| {
            let is_wanted = |line: &&str| {
                repair::key_and_value(line.trim_start()).is_some_and(|(key, it)| wanted(key, it))
            };
            text.lines().take(UNFENCED_LINES).find(is_wanted).map(|line| Span::of(line, text))
        };
        let named = line_of(&|key, it| key == "name" && it.trim_matches(['"', '\'']) == name)?;
        let block = named.join(line_of(&|key, _| key == "description")?);
        let flaw = Flaw::Unfenced(named.trimmed(text));
        Some(Self::unread(Some(block), block.whole_lines(text).end, Some(flaw)))
    }

    fn closed(text: &str, block: Frontmatter, reader: Reader) -> Result<Self, Fault> {
        let whole = Self::parse(text, block, reader);
        let dashes = fences::first_dashes(text, block.inner).filter(|_| reader == Reader::Claude);
        let Some(dashes) = dashes else { return whole };
        let line = Span::line_at(text, dashes.start);
        let goes_on = whole.as_ref().is_ok_and(|it| it.root.span.end > line.end);
        if fences::is_dashes(&text[line]) && !goes_on {
            return Self::parse(text, fences::closed_at(text, line.start), reader);
        }
        // Where the dashes were meant to close the block, what follows them is not YAML.
        let up_to_dashes =
            |fault| Self::parse(text, fences::closed_at(text, dashes.start), reader).or(Err(fault));
        Ok(Self { flaw: Some(Flaw::EarlyFence(dashes)), ..whole.or_else(up_to_dashes)? })
    }

    fn parse(text: &str, block: Frontmatter, reader: Reader) -> Result<Self, Fault> {
        let Frontmatter { inner, body } = block;
        // Claude Code's parser lets an escape character through. Its stand-in is as long.
        let has_escape = reader == Reader::Claude && text[inner].contains('\x1b');
        let text = if has_escape { &text[..inner.end].replace('\x1b', "^") } else { text };
        let is_strict = matches!(reader, Reader::Strict | Reader::OpenCode);
        let (mut root, repairs) = match yaml::parse(&text[inner], inner.start) {
            Ok(root) => (root, Vec::new()),
            Err(fault) if fault.kind != FaultKind::InvalidYaml => return Err(fault),
            Err(fault) => repair::retry(text, inner, reader, fault)?,
        };
        if is_strict && let Some(fault) = root.duplicate_keys().into_iter().next() {
            return Err(fault);
        }
        if reader == Reader::Claude && text[inner].contains("<<") {
            root.visit_mut(&mut merge_keys);
        }
        Ok(Self { root, block: Some(inner), body, repairs, flaw: None })
    }

    /// The block, if it is read as it is written.
    pub fn frontmatter(&self) -> Option<Frontmatter> {
        let inner = self.block.filter(|_| self.flaw.is_none())?;
        Some(Frontmatter { inner, body: self.body })
    }

    /// Whether there is frontmatter, but no field of it could be read.
    pub fn is_lost(&self) -> bool {
        matches!(self.flaw, Some(Flaw::Unparsed | Flaw::Misplaced { .. } | Flaw::Unfenced(_)))
    }

    /// Each top-level key with its value as written. Of frontmatter that is lost, each line that
    /// looks like a key, with all up to the next one.
    pub fn raw_entries<'t>(&'t self, text: &'t str) -> Vec<(&'t str, &'t str)> {
        let Some(block) = self.block.filter(|_| self.is_lost()) else {
            return self
                .root
                .entries()
                .iter()
                .map(|it| (it.name(), &text[it.value.span]))
                .collect();
        };
        let mut entries: Vec<(&str, Span)> = Vec::new();
        for line in text[block].lines() {
            match (repair::key_and_value(line), entries.last_mut()) {
                (Some((key, value)), _) => entries.push((key, Span::of(value, text))),
                (None, Some((_, value))) => value.end = Span::of(line, text).end,
                (None, None) => {}
            }
        }
        entries.into_iter().map(|(key, value)| (key, text[value].trim())).collect()
    }
}

/// Gives a mapping the entries that its `<<` names, unless it has their keys already.
fn merge_keys(map: &mut Node) {
    let Value::Map(entries) = &mut map.value else { return };
    let Some(at) = entries.iter().position(|it| it.name() == "<<") else { return };
    let mut sources = entries[at].value.one_or_many().to_vec();
    sources.iter_mut().for_each(merge_keys);
    let mut known: FxHashSet<&str> = entries.iter().map(Entry::name).collect();
    let offered = sources.iter().flat_map(Node::entries);
    let merged: Vec<Entry> = offered.filter(|it| known.insert(it.name())).cloned().collect();
    entries.splice(at + 1..at + 1, merged);
}
