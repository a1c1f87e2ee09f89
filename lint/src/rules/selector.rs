//! A rule id or a group, as flags, settings and suppressions name them.

use crate::engine::AnyRule;

/// Only a project's [`super::Catalog`] can tell whether it names anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector(String);

impl Selector {
    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn group(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(group, _)| group)
    }

    pub fn is_group(&self) -> bool {
        !self.0.contains('/')
    }

    /// Whether it is the rule's very id.
    pub fn names(&self, rule: &AnyRule) -> bool {
        self.0 == rule.id()
    }

    pub fn matches(&self, rule: &AnyRule) -> bool {
        rule.id().strip_prefix(&self.0).is_some_and(|it| it.is_empty() || it.starts_with('/'))
    }
}

impl From<&str> for Selector {
    fn from(name: &str) -> Self {
        Self(name.trim().to_ascii_lowercase())
    }
}
