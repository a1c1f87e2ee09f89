//! The rules. Each is one file that holds its explanation and its check, and one line in the
//! `mod.rs` of its group. A check reads models and indexes, and does no I/O.

/// Declares a group's rule modules, each of which has a `RULE`, and lists them.
macro_rules! rules {
    ($($module:ident),* $(,)?) => {
        $(pub(crate) mod $module;)*
        pub(super) static RULES: &[&$crate::rules::Rule] = &[$(&$module::RULE),*];
    };
}

mod adapter;
mod agent;
mod explain;
mod gate;
mod model;
mod persona;
mod selector;
mod skill;
pub(crate) mod syntax;
mod task;

use std::fmt;

pub use explain::{files_of, reference};
pub use selector::Selector;

use crate::config::Levels;
use crate::finding::{Finding, Report, Severity};
use crate::index::Index;
use crate::index::adapters::Adapters;
use crate::index::agents::Agents;
use crate::index::gates::Gates;
use crate::index::personas::Personas;
use crate::index::playbooks::Playbooks;
use crate::index::tiers::Tiers;
use crate::model::Document;

/// What nearly every rule file needs.
mod prelude {
    pub(crate) use super::{Check, Fixes, Rule};
    pub(crate) use crate::finding::{Fix, Report, Safety, Severity};
    pub(crate) use crate::model::Document;
    pub(crate) use crate::prose::{code, did_you_mean};
}

static GROUPS: [&[&Rule]; 8] = [
    task::RULES,
    agent::RULES,
    skill::RULES,
    model::RULES,
    persona::RULES,
    adapter::RULES,
    gate::RULES,
    syntax::RULES,
];

pub struct Rule {
    /// `group/name`
    pub id: &'static str,
    /// `None` for a rule that is off by default.
    pub severity: Option<Severity>,
    pub fixes: Fixes,
    /// What it finds: one sentence of Markdown.
    pub summary: &'static str,
    /// What goes wrong at run time, and what the fix does.
    pub why: &'static str,
    /// When it does not fire.
    pub(crate) silent: &'static str,
    /// A project in which it fires: files, each after a `-- path --` line.
    pub bad: &'static str,
    /// The files to replace or add so that it no longer does. A file with no text is deleted.
    pub good: &'static str,
    pub(crate) check: Check,
}

/// The fixes that a rule may offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fixes {
    None,
    Safe,
    Unsafe,
    /// Safe in some cases and unsafe in others.
    Mixed,
}

impl fmt::Display for Fixes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

/// What a check reads, which decides when it is run again.
pub(crate) enum Check {
    /// One file, when it is parsed. Its findings and fixes stay in that file.
    File(fn(&Document, &mut Report<'_>)),
    Playbooks(fn(&Playbooks<'_>, &mut Report<'_>)),
    Agents(fn(&Agents<'_>, &mut Report<'_>)),
    Tiers(fn(&Tiers<'_>, &mut Report<'_>)),
    Personas(fn(&Personas<'_>, &mut Report<'_>)),
    Adapters(fn(&Adapters<'_>, &mut Report<'_>)),
    Gates(fn(&Gates<'_>, &mut Report<'_>)),
    /// The other findings of a file, so it runs after them all.
    Findings,
}

impl Rule {
    pub fn group(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(group, _)| group)
    }

    /// `error`, `warning`, `info` or `off`
    pub fn default_level(&self) -> String {
        self.severity.map_or("off".to_owned(), |severity| severity.to_string())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id)
    }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().copied().flatten().copied()
}

pub(crate) fn check_file(file: &Document, levels: Levels<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in all() {
        if let Check::File(check) = rule.check
            && levels.runs(rule)
        {
            check(file, &mut Report::new(rule, &mut findings));
        }
    }
    findings
}

pub(crate) fn check_index(index: &Index<'_>, levels: Levels<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in all().filter(|rule| levels.runs(rule)) {
        let report = &mut Report::new(rule, &mut findings);
        match (&rule.check, index) {
            (Check::Playbooks(check), Index::Playbooks(index)) => check(index, report),
            (Check::Agents(check), Index::Agents(index)) => check(index, report),
            (Check::Tiers(check), Index::Tiers(index)) => check(index, report),
            (Check::Personas(check), Index::Personas(index)) => check(index, report),
            (Check::Adapters(check), Index::Adapters(index)) => check(index, report),
            (Check::Gates(check), Index::Gates(index)) => check(index, report),
            _ => {}
        }
    }
    findings
}
