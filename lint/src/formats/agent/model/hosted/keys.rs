//! Top-level keys that a host does not know.

use super::Fields;
use crate::formats::agent::hosts::{Host, Owner, SpecKind};
use crate::formats::agent::model::tiers;
use crate::near;
use crate::schema::{self, Key, Threshold};
use crate::syntax::Entry;

/// Authors add these to any host's files.
const BOOKKEEPING: [&str; 4] = ["version", "author", "tags", tiers::KEY];
/// With these, other hosts keep an agent from doing something.
const RESTRICTING: [&str; 4] = ["disallowedtools", "allowedtools", "readonly", "permission"];
/// These may do so too, which is reason enough for no fix to delete them.
const GUARDING: [&str; 3] = ["permissionmode", "sandboxmode", "hooks"];

#[derive(Clone, Copy)]
pub(crate) enum KeyDoubt {
    Misspelled {
        meant: &'static Key,
        is_counterpart: bool,
    },
    /// Another host's, which gets the file dropped, or was to restrict the agent.
    Foreign {
        restricts: bool,
    },
    /// It gets the file dropped today, but may be new.
    Unknown,
}

impl<'a> Fields<'a> {
    pub fn doubtful_keys(self) -> impl Iterator<Item = (&'a Entry, KeyDoubt)> {
        let wrapper = self.wrapper().map(|it| it.key.span);
        let unknown = self.unknown().filter(move |it| Some(it.key.span) != wrapper);
        unknown.filter_map(move |entry| Some((entry, self.doubt(entry)?)))
    }

    fn unknown(self) -> impl Iterator<Item = &'a Entry> {
        self.root.entries().iter().filter(move |it| self.key_of(it).is_none())
    }

    fn doubt(self, entry: &Entry) -> Option<KeyDoubt> {
        let is_refused = self.owner.costs().unknown_key.is_some();
        let squashed = near::squashed(entry.name());
        let known = self.owner.schema().keys.iter().filter(|it| it.name != entry.name());
        let counterpart = known.clone().find(|it| it.strings("x-aliases").any(|it| it == squashed));
        let similar = || {
            let known = known.clone().filter(|it| !it.has("x-else-unknown"));
            self.owner.schema().get(schema::meant_key(
                entry.name(),
                known,
                Threshold::TypoInLongKey,
            )?)
        };
        if let Some(meant) = counterpart.or_else(similar) {
            let matters = !entry.value.is_null()
                && self.root.entry(&meant.name).is_none()
                && !meant.is_default(&entry.value);
            let is_counterpart = counterpart.is_some();
            return (is_refused || matters)
                .then_some(KeyDoubt::Misspelled { meant, is_counterpart });
        }
        let value = &entry.value;
        let is_set = value.as_bool() != Some(false)
            && (value.as_text().is_some_and(|it| !it.trim().is_empty())
                || !value.items().is_empty()
                || !value.entries().is_empty());
        let restricts = is_set && RESTRICTING.contains(&&*squashed);
        if !is_refused {
            let own = &self.owner.restricting_keys;
            let is_unrestricted =
                !own.is_empty() && own.iter().all(|it| self.root.entry(it).is_none());
            return (restricts && is_unrestricted).then_some(KeyDoubt::Foreign { restricts });
        }
        if restricts || BOOKKEEPING.contains(&entry.name()) || self.owner_of(entry.name()).is_some()
        {
            let guards = is_set && GUARDING.contains(&&*squashed);
            return Some(KeyDoubt::Foreign { restricts: restricts || guards });
        }
        (!self.owner.has_unlisted_keys).then_some(KeyDoubt::Unknown)
    }

    /// Another host that reads `key`, in an agent if there is one.
    pub fn owner_of(self, key: &str) -> Option<Owner> {
        let mut owners: Vec<_> = self.owner.host.others().flat_map(Host::owners).collect();
        owners.sort_by_key(|it| it.kind != SpecKind::Agent);
        let owner = owners.into_iter().find(|it| it.schema().get(key).is_some())?;
        (!matches!(key, tiers::KEY | "tier")).then_some(owner)
    }

    /// The unknown key, such as `[agent]`, under which a required key was written by mistake.
    pub fn wrapper(self) -> Option<&'a Entry> {
        let required = self.owner.schema().keys.iter().filter(|it| it.is_required);
        let lacking = required.filter(|it| self.root.entry(&it.name).is_none());
        self.unknown().find(|entry| lacking.clone().any(|key| entry.value.get(&key.name).is_some()))
    }

    /// Whether a misspelled key would be `key`.
    pub fn misspells(self, key: &str) -> bool {
        let is_it =
            |doubt| matches!(doubt, KeyDoubt::Misspelled { meant, .. } if meant.name == key);
        self.doubtful_keys().any(|(_, doubt)| is_it(doubt))
    }
}
