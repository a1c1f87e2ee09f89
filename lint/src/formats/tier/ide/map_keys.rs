//! The keys of the tier map, as references to agents.

use std::collections::HashMap;

use crate::engine::ide_prelude::*;
use crate::formats::tier::index::Tiers;
use crate::near::squashed;
use crate::syntax::edit::double_quoted;

impl Tiers<'_> {
    /// A key may spell a name another way, and stands for every agent that has it.
    pub(super) fn keys(&self) -> Vec<Mention<'_>> {
        let Some(map) = &self.tier_map else { return Vec::new() };
        let (agents, mut found) = (self.agents_by_key(), Vec::new());
        for key in map.value.entries.iter().filter_map(|it| Excerpt::whole(&it.key)) {
            let Some(namesakes) = agents.get(&squashed(key.text)) else { continue };
            for symbol in namesakes {
                let mut mention = Mention::in_scalar(symbol.clone(), map.path, key);
                if namesakes.len() > 1 {
                    mention.spelling = None;
                }
                found.push(mention);
            }
        }
        found
    }

    /// Keeps an agent's tier when its name changes.
    pub(super) fn rename_keys(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        let Rename { symbol, new, .. } = *rename;
        let (old, agents) = (squashed(&symbol.name), self.agents_by_key());
        let namesakes = agents.get(&old).filter(|it| it.contains(symbol) && self.assists());
        let (Some(map), Some(namesakes)) = (&self.tier_map, namesakes) else { return Ok(()) };
        if map.value.is_lost {
            let file = code(map.path);
            rename.warn(format!("{file} does not parse, so its tier map is not changed."));
        }
        let entry = map.value.entry_for(&symbol.name);
        let Some(entry) = entry.filter(|_| old != squashed(new)) else { return Ok(()) };
        if let Some(taken) = map.value.entry_for(new) {
            return Err(format!("The tier map has the key {} already.", code(taken.name())));
        }
        // A namesake still needs the entry, so this agent gets a copy.
        if namesakes.len() > 1
            && let Some(tier) = entry.value.as_text()
        {
            let copy = format!("{}: {}, ", double_quoted(new), double_quoted(tier));
            rename.edit(map.path, Edit::insert(entry.key.span.start, copy));
        }
        Ok(())
    }

    fn agents_by_key(&self) -> HashMap<String, Vec<Symbol>> {
        self.agents().map(|it| it.symbol()).unique().into_group_map_by(|it| squashed(&it.name))
    }
}
