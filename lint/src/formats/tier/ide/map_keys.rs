//! The keys of the tier map, as references to agents.

use itertools::Itertools;

use crate::engine::{Change, Icon, Spec, Symbol};
use crate::files::Place;
use crate::formats::agent::model::AgentFile;
use crate::formats::tier::index::Tiers;
use crate::near::squashed;
use crate::prose::code;
use crate::syntax::Entry;
use crate::syntax::edit::{Edit, double_quoted};

impl<'p> Tiers<'p> {
    /// `name` is an agent's own, or a key that may spell it another way.
    pub(super) fn agent_symbol(&self, name: &str, at: Place) -> Symbol {
        let mut agents = self.agents_called(name);
        let own = agents.iter().copied().find(|it| it.file.path == at.path);
        agents = own.map_or(agents, |own| vec![own]);
        // Under the agent's own spelling, the other formats add what they know of it.
        let only = agents.iter().exactly_one().ok().and_then(|it| it.name_word());
        let keys = self
            .tier_map
            .iter()
            .flat_map(|map| self.entries_for(name).map(|entry| map.at(entry.key.span)));
        Symbol {
            definitions: agents.iter().copied().map(place_of_name).collect(),
            references: keys.collect(),
            can_rename: only.is_some(),
            ..Symbol::new(Icon::Class, only.map_or(name, |it| it.text), at)
        }
    }

    /// Keeps an agent's tier when its name changes.
    pub(super) fn rename_keys(&self, old: &str, new: &str) -> Result<Change, String> {
        let Some(map) = self.tier_map.as_ref().filter(|_| old != new) else {
            return Ok(Change::default());
        };
        let is_respelled = squashed(old) == squashed(new);
        let taken = map.value.entry_for(old).and(map.value.entry_for(new));
        if let Some(taken) = taken.filter(|_| !is_respelled) {
            return Err(format!("The tier map has the key {} already.", code(taken.name())));
        }
        let is_shared = self.agents_called(old).len() > 1;

        let edits = self.entries_for(old).filter_map(|Entry { key, value, .. }| {
            if !is_shared {
                return Some(Edit::replace(key.span, double_quoted(new)));
            }
            // The namesake still needs the entry, so this agent gets a copy.
            let tier = value.as_text().filter(|_| !is_respelled)?;
            Some(Edit::insert(
                key.span.start,
                format!("{}: {}, ", double_quoted(new), double_quoted(tier)),
            ))
        });
        let warning = map
            .value
            .is_lost
            .then(|| format!("{} does not parse, so its tier map is not changed.", code(map.path)));
        let edits = edits.map(|edit| (map.path.into(), edit)).collect();
        Ok(Change { edits, warning, ..Change::default() })
    }

    fn agents_called(&self, name: &str) -> Vec<Spec<'p, AgentFile>> {
        let name = squashed(name);
        let agents = self.agents().filter(|it| squashed(it.name()) == name);
        agents.unique_by(|it| &it.file.real).collect()
    }

    fn entries_for(&self, name: &str) -> impl Iterator<Item = &Entry> {
        let name = squashed(name);
        let entries = self.tier_map.iter().flat_map(|map| &map.value.entries);
        entries.filter(move |entry| squashed(entry.name()) == name)
    }
}

fn place_of_name(agent: Spec<'_, AgentFile>) -> Place {
    agent.name_word().map_or_else(|| agent.place_of("name"), |it| agent.file.at(it.span))
}
