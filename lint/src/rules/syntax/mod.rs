//! Files of any format that their runtime cannot read, or reads differently than they look.

pub(crate) mod duplicate_key;
mod invalid_json;
mod invalid_toml;
mod invalid_yaml;
mod unclosed_frontmatter;
pub(crate) mod unfilled_placeholder;
pub(crate) mod unreadable_file;
pub(crate) mod unused_suppression;

use crate::engine::{AnyRule, Document, FileCheck, Rule, Severity};
use crate::formats::agent::model::AgentFile;

pub(super) static CHECKS: &[(&Rule, FileCheck)] = &[
    (&duplicate_key::RULE, duplicate_key::check),
    (&invalid_json::RULE, invalid_json::check),
    (&invalid_toml::RULE, invalid_toml::check),
    (&invalid_yaml::RULE, invalid_yaml::check),
    (&unclosed_frontmatter::RULE, unclosed_frontmatter::check),
    (&unfilled_placeholder::RULE, unfilled_placeholder::check),
    (&unreadable_file::RULE, unreadable_file::check),
];

/// An error, unless the file's host loads it all the same and says so in its data.
fn severity_of_loss(file: &Document) -> Severity {
    file.spec::<AgentFile>().map_or(Severity::Error, |it| it.loss(file.text()).0)
}

pub(crate) fn is_shared(rule: &AnyRule) -> bool {
    CHECKS.iter().any(|(shared, _)| rule == shared)
}
