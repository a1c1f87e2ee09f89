//! Which files a format took for its own, and which it passed over.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::Document;
use crate::files::FilePath;

#[derive(Default, PartialEq)]
pub struct Coverage {
    pub claims: Vec<(FilePath, Cow<'static, str>)>,
    /// Claimed files that another format has a model of, and may not claim. The claim then shows
    /// only declared rules and, if this is true, those that every format shares.
    pub apart: BTreeMap<FilePath, bool>,
    pub notes: Vec<Note>,
    /// Notes about the project as a whole, which a run on a part of it leaves out.
    pub remarks: Vec<String>,
    /// Files in which rules are silent only until another file parses again, so that their
    /// suppressions are not called unused meanwhile.
    pub unsure: BTreeSet<FilePath>,
}

#[derive(PartialEq)]
pub struct Note {
    pub files: Vec<FilePath>,
    pub noun: &'static str,
    pub remark: String,
}

impl Coverage {
    /// Counts `file` as linted. `kind` is a singular noun whose plural adds `s`. A file's
    /// findings, `syntax/` included, are shown only if some format claims it.
    pub fn claim(&mut self, file: &Document, kind: impl Into<Cow<'static, str>>) {
        self.claims.push((file.path.clone(), kind.into()));
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.claims.binary_search_by(|(claimed, _)| (**claimed).cmp(path)).is_ok()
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
