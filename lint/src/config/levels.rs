//! Which rules are on, and how severe, once flags, settings and overrides have had their say.

use serde::Deserialize;

use super::{Config, RuleLevels};
use crate::engine::{AnyRule, Finding, Severity};
use crate::rules::Selector;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Off,
}

/// `--select` and `--ignore`.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub select: Vec<Selector>,
    pub ignore: Vec<Selector>,
}

impl Selection {
    fn names(&self, rule: &AnyRule) -> bool {
        self.select.iter().any(|it| it.names(rule))
    }

    /// An id overrules a group, and at equal precision `--ignore` wins.
    fn allows(&self, rule: &AnyRule) -> bool {
        let any = |selectors: &[Selector]| selectors.iter().any(|it| it.matches(rule));
        let is_selected = self.select.is_empty() || any(&self.select);
        !self.ignore.iter().any(|it| it.names(rule))
            && (self.names(rule) || is_selected && !any(&self.ignore))
    }
}

#[derive(Clone, Copy)]
pub struct Levels<'a> {
    pub config: &'a Config,
    pub selection: &'a Selection,
}

impl Levels<'_> {
    /// Whether the rule is on for any file.
    pub fn runs(self, rule: &AnyRule) -> bool {
        let by_override =
            |levels: &RuleLevels| level_in(levels, rule).is_some_and(|it| it != Level::Off);
        self.selection.allows(rule)
            && (self.for_project(rule) != Some(Level::Off)
                || self.config.overrides.levels.iter().any(by_override))
    }

    pub fn is_on(self, rule: &AnyRule, path: &str) -> bool {
        self.selection.allows(rule) && self.for_file(rule, path) != Some(Level::Off)
    }

    /// `None` where the finding's rule is off.
    pub fn severity(self, finding: &Finding) -> Option<Severity> {
        let severity = match self.for_file(&finding.rule, &finding.place.path) {
            _ if !self.selection.allows(&finding.rule) => None,
            None => Some(finding.own_severity()),
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Off) => None,
        };
        Some(severity?.min(finding.ceiling.unwrap_or(Severity::Error)))
    }

    /// `None` leaves the severity to the rule.
    fn for_file(self, rule: &AnyRule, path: &str) -> Option<Level> {
        let overridden = self.config.overrides.of(path).find_map(|it| level_in(it, rule));
        overridden.or_else(|| self.for_project(rule))
    }

    fn for_project(self, rule: &AnyRule) -> Option<Level> {
        let level =
            level_in(&self.config.rules, rule).or(rule.severity().is_none().then_some(Level::Off));
        level.filter(|level| *level != Level::Off || !self.selection.names(rule))
    }
}

/// A group's level does not turn on a rule that is off by default.
fn level_in(levels: &RuleLevels, rule: &AnyRule) -> Option<Level> {
    let applies = |(selector, level): &&(Selector, Level)| {
        selector.names(rule)
            || selector.matches(rule) && (rule.severity().is_some() || *level == Level::Off)
    };
    levels.iter().rev().find(applies).map(|(_, level)| *level)
}
