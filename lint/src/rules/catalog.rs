//! The rules that one project knows.

use itertools::Itertools;

use super::Selector;
use crate::engine::AnyRule;
use crate::formats::declared::pack::{Packs, SHIPPED, Shipped};
use crate::near;
use crate::prose::code;
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    packs: &'a Packs,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{} is not a rule or group; {}", code(name), self.hint())]
pub struct UnknownRule {
    name: String,
    nearest: String,
}

impl UnknownRule {
    pub fn hint(&self) -> String {
        format!("the nearest valid name is {}", code(&self.nearest))
    }
}

impl<'a> Catalog<'a> {
    pub fn of(settings: &'a Settings) -> Self {
        Self { packs: Packs::of(settings) }
    }

    /// The built-in rules, and those of the packs that are on. `exists` tells whether the project
    /// has a path.
    pub fn in_use(self, exists: impl Fn(&str) -> bool) -> Vec<AnyRule> {
        let packs = self.packs.in_use(exists);
        super::all()
            .map(AnyRule::from)
            .chain(packs.iter().flat_map(|it| it.rules()).cloned())
            .collect()
    }

    /// The rules of a shipped pack are known also while it is off.
    fn all(self) -> Vec<AnyRule> {
        let names =
            self.packs.named.iter().map(|it| &*it.name).chain(SHIPPED.iter().map(|it| it.name));
        let declared = names.unique().filter_map(|it| self.packs.get(it)).flat_map(|it| it.rules());
        super::all().map(AnyRule::from).chain(declared.cloned()).collect()
    }

    pub fn rules(self, selector: &Selector) -> impl Iterator<Item = AnyRule> {
        let declared =
            self.packs.get(selector.group()).into_iter().flat_map(|it| it.rules()).cloned();
        super::all().map(AnyRule::from).chain(declared).filter(|rule| selector.matches(rule))
    }

    pub fn knows(self, selector: &Selector) -> bool {
        let name = selector.name();
        Shipped::named(name).is_some()
            || self.packs.is_named(name)
            || self.rules(selector).next().is_some()
    }

    /// The selector that `name` is, if it names any rule.
    pub fn selector(self, name: &str) -> Result<Selector, UnknownRule> {
        let selector = Selector::from(name);
        if self.knows(&selector) {
            return Ok(selector);
        }
        let (name, all) = (name.trim(), self.all());
        let without_group =
            all.iter().map(AnyRule::id).find(|id| id.rsplit('/').next() == name.rsplit('/').next());
        let nearest = without_group.or_else(|| near::nearest(name, names(&all)));
        Err(UnknownRule { name: name.to_owned(), nearest: nearest.unwrap_or_default().to_owned() })
    }

    /// The one id or group that `name` is a typo for.
    pub(crate) fn near_miss(self, name: &str) -> Option<Selector> {
        near::near_miss(name, names(&self.all())).map(Selector::from)
    }
}

fn names(rules: &[AnyRule]) -> impl Iterator<Item = &str> {
    rules.iter().flat_map(|rule| [rule.id(), rule.group()])
}
