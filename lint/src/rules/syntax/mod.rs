//! Files of any format that their runtime cannot read, or reads differently than they look.

mod duplicate_key;
mod invalid_json;
mod invalid_yaml;
mod unclosed_frontmatter;
pub(crate) mod unreadable_file;
pub(crate) mod unused_suppression;

use crate::engine::{FileCheck, Rule};

pub(super) static CHECKS: &[(&Rule, FileCheck)] = &[
    (&duplicate_key::RULE, duplicate_key::check),
    (&invalid_json::RULE, invalid_json::check),
    (&invalid_yaml::RULE, invalid_yaml::check),
    (&unclosed_frontmatter::RULE, unclosed_frontmatter::check),
    (&unreadable_file::RULE, unreadable_file::check),
];
