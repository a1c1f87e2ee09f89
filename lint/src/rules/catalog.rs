//! The rules that one project knows.

use super::Selector;
use crate::engine::AnyRule;
use crate::near;
use crate::prose::code;
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    _settings: &'a Settings,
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
        Self { _settings: settings }
    }

    pub fn all(self) -> Vec<AnyRule> {
        super::all().map(AnyRule::from).collect()
    }

    pub fn rules(self, selector: &Selector) -> impl Iterator<Item = AnyRule> {
        super::all().map(AnyRule::from).filter(|rule| selector.matches(rule))
    }

    pub fn knows(self, selector: &Selector) -> bool {
        self.rules(selector).next().is_some()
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

    /// The one id or group that `name` is a slip for.
    pub(crate) fn near_miss(self, name: &str) -> Option<Selector> {
        near::near_miss(name, names(&self.all())).map(Selector::from)
    }
}

fn names(rules: &[AnyRule]) -> impl Iterator<Item = &str> {
    rules.iter().flat_map(|rule| [rule.id(), rule.group()])
}
