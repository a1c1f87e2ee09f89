//! A rule id or a group, as flags, settings and suppressions name them.

use std::str::FromStr;

use crate::engine::Rule;
use crate::near;
use crate::prose::code;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selector {
    Rule(&'static Rule),
    Group(&'static str),
}

impl Selector {
    pub fn matches(self, rule: &Rule) -> bool {
        match self {
            Self::Rule(named) => named == rule,
            Self::Group(group) => rule.group() == group,
        }
    }

    pub fn rules(self) -> impl Iterator<Item = &'static Rule> {
        super::all().filter(move |rule| self.matches(rule))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{} is not a rule or group; {}", code(.0), self.hint())]
pub struct UnknownRule(String);

impl UnknownRule {
    pub fn hint(&self) -> String {
        let without_group = super::all()
            .map(|rule| rule.id)
            .find(|id| id.rsplit('/').next() == self.0.rsplit('/').next());
        let names = super::all().flat_map(|rule| [rule.id, rule.group()]);
        let nearest = without_group.or_else(|| near::nearest(&self.0, names)).unwrap_or_default();
        format!("the nearest valid name is {}", code(nearest))
    }
}

impl FromStr for Selector {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        let name = name.trim();
        let named = super::all().find_map(|rule| {
            (name.eq_ignore_ascii_case(rule.id).then_some(Self::Rule(rule))).or_else(|| {
                name.eq_ignore_ascii_case(rule.group()).then(|| Self::Group(rule.group()))
            })
        });
        named.ok_or_else(|| UnknownRule(name.to_owned()))
    }
}
