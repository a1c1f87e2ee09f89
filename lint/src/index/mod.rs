//! What the files of a format mean together: who produces, reads, names or depends on what.
//!
//! An index borrows from the parsed files and is built afresh whenever something it looked at
//! changes, so building one must be cheap: work that needs only one file belongs in its model.

pub(crate) mod adapters;
pub mod agents;
pub(crate) mod gates;
pub(crate) mod personas;
pub mod playbooks;
mod project;
mod store;
pub mod tiers;

pub use project::Project;
pub(crate) use project::Reads;
pub(crate) use store::Store;

use std::collections::BTreeSet;

use crate::files::FilePath;
use crate::model::{Document, Format};

#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub(crate) enum Index<'p> {
    Playbooks(playbooks::Playbooks<'p>),
    Agents(agents::Agents<'p>),
    Tiers(tiers::Tiers<'p>),
    Personas(personas::Personas<'p>),
    Adapters(adapters::Adapters<'p>),
    Gates(gates::Gates<'p>),
}

impl<'p> Index<'p> {
    pub fn build(format: Format, project: &'p Project<'p>) -> Self {
        match format {
            Format::Converge => Self::Playbooks(playbooks::Playbooks::new(project)),
            Format::Agent => Self::Agents(agents::Agents::new(project)),
            Format::Tier => Self::Tiers(tiers::Tiers::new(project)),
            Format::Persona => Self::Personas(personas::Personas::new(project)),
            Format::Adapter => Self::Adapters(adapters::Adapters::new(project)),
            Format::Gate => Self::Gates(gates::Gates::new(project)),
        }
    }

    /// Whether the index of `format` can have anything to say about `file`.
    pub(crate) fn concerns(format: Format, file: &Document) -> bool {
        file.has(format) || (format == Format::Tier && file.has(Format::Agent))
    }

    pub(crate) fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        match self {
            Self::Playbooks(index) => index.cover(&mut coverage),
            Self::Agents(index) => index.cover(&mut coverage),
            Self::Tiers(index) => index.cover(&mut coverage),
            Self::Personas(index) => index.cover(&mut coverage),
            Self::Adapters(index) => index.cover(&mut coverage),
            Self::Gates(index) => index.cover(&mut coverage),
        }
        coverage.claims.sort();
        coverage
    }
}

/// Which files a format took for its own, and which it passed over.
#[derive(Default, PartialEq)]
pub(crate) struct Coverage {
    pub claims: Vec<(FilePath, &'static str)>,
    pub notes: Vec<Note>,
    /// Files in which rules are silent only until another file parses again, so that their
    /// suppressions are not called unused meanwhile.
    pub unsure: BTreeSet<FilePath>,
}

#[derive(PartialEq)]
pub(crate) struct Note {
    pub files: Vec<FilePath>,
    pub noun: &'static str,
    pub remark: String,
}

impl Coverage {
    /// Counts `file` as linted. `kind` is a singular noun whose plural adds `s`. A file's
    /// findings, `syntax/` included, are shown only if some format claims it.
    pub fn claim(&mut self, file: &Document, kind: &'static str) {
        self.claims.push((file.path.clone(), kind));
    }

    /// Tells the user, in the summary, that rules stayed off for `files`, and the remedy.
    /// It is printed as "3 {noun}s: {remark}", and not at all without files.
    pub fn note<'f>(
        &mut self,
        files: impl IntoIterator<Item = &'f FilePath>,
        noun: &'static str,
        remark: impl Into<String>,
    ) {
        self.notes.push(Note {
            files: files.into_iter().cloned().collect(),
            noun,
            remark: remark.into(),
        });
    }
}
