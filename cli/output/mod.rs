//! The formats that findings are printed in.

mod concise;
mod json;
mod pretty;

use std::borrow::Cow;
use std::io::{self, Write};

use clap::ValueEnum;
use codespan_reporting::term::termcolor::WriteColor;
use serde::Serialize;
use spec_lint_core::prose;
use spec_lint_core::workspace::{Diagnostic, Fingerprint};

use crate::projects::Project;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each finding underlined in its file
    Pretty,
    /// One line for each finding
    Concise,
    /// For scripts, with fixes and fingerprints
    Json,
}

impl Format {
    pub fn write(self, results: &Results<'_>, out: &mut dyn WriteColor) -> io::Result<()> {
        match self {
            Self::Pretty => pretty::write(results, out),
            Self::Concise => concise::write(results, out),
            Self::Json => json::write(results, out),
        }
    }
}

pub struct Results<'p> {
    /// By path, position and rule.
    pub found: Vec<Found<'p>>,
    /// How many spec files were linted.
    pub files: usize,
}

impl<'p> Results<'p> {
    pub fn new(mut found: Vec<Found<'p>>, files: usize) -> Self {
        found.sort_by(|a, b| a.path.cmp(&b.path));
        Self { found, files }
    }
}

pub struct Found<'p> {
    pub project: &'p Project,
    pub diagnostic: Diagnostic,
    /// From the current folder.
    pub path: String,
}

impl<'p> Found<'p> {
    pub fn new(project: &'p Project, diagnostic: Diagnostic) -> Self {
        Self { project, path: project.shown(&diagnostic.location.path), diagnostic }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.diagnostic.fingerprint()
    }
}

pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// `text` with each character that a terminal would act on swapped for a visible one of the same
/// length in bytes, so that spans still hold.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| prose::is_control(c) && c != '\n' && c != '\t';
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_active(c) { ['?', '¿', '\u{fffd}'][c.len_utf8() - 1] } else { c })
        .collect()
}
