//! Where agents, skills and commands are named, and the files that they link to.

use super::{body, icon_of};
use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Fields, Origin, SpecKind, Word};
use crate::text::tail;

pub const AGENT: SymbolKind = SymbolKind::new("agent");
/// A command too.
pub const SKILL: SymbolKind = SymbolKind::new("skill");

impl Item<'_> {
    /// What any format's mentions of it have in common.
    pub fn symbol(self) -> Symbol {
        let kind = if self.kind == SpecKind::Agent { AGENT } else { SKILL };
        kind.symbol(&self.file.real, self.name().trim())
    }
}

pub(super) fn find<'p>(agents: &Agents<'p>, search: Search<'_>) -> Vec<Mention<'p>> {
    let mut found = Vec::new();
    for &item in agents.items.iter().filter(|it| search.covers(&it.file.path)) {
        match search {
            Search::Of(symbol) if symbol.owner != item.file.real => {}
            Search::Files(_) => {}
            _ => found.push(definition(item)),
        }
        let is_read = item.is_read_by_claude_code() || item.other_host().is_some();
        if is_read && (search.wants(&AGENT) || search.wants(&SKILL)) {
            for (written, target) in agents.named_in(item) {
                // No rename changes the prefix of a plugin or subfolder.
                let bare = written.text.rsplit(':').next().unwrap_or_default();
                let is_path =
                    target.other_host().is_some() && written.text.ends_with(target.name());
                let bare = if is_path { tail(written.text, target.name().len()) } else { bare };
                let mention = naming(target, item, written.part(item.file.text(), bare));
                found.push(Mention { reach: Some(written.span), ..mention });
            }
        }
        found.extend(body::mentions(agents, item, search));
    }
    if search.wants(&SymbolKind::FILE) {
        found.extend(agents.items.iter().flat_map(|it| body::page_mentions(agents, *it, search)));
    }
    found
}

fn definition(item: Item<'_>) -> Mention<'_> {
    let mut mention = match item.name_word() {
        Some(word) => naming(item, item, word),
        None => Mention::unwritten(item.symbol(), item.place_of("name")),
    };
    mention.can_rename = true;
    match item.origin {
        Origin::Undiscovered(_) => mention.defining(),
        _ => mention.listed_as(icon_of(item), &item.identity()),
    }
}

/// A skill can have two names, its folder's and its `name`.
fn naming<'p>(target: Item<'p>, from: Item<'p>, word: Word<'p>) -> Mention<'p> {
    Mention { name: word.text.into(), ..Mention::in_scalar(target.symbol(), &from.file.path, word) }
}

impl<'p> Agents<'p> {
    pub(crate) const SYMBOL_KINDS: [SymbolKind; 2] = [AGENT, SKILL];

    /// Each name in the frontmatter of `from`, with what it stands for.
    pub(super) fn named_in(&self, from: Item<'p>) -> Vec<(Word<'p>, Item<'p>)> {
        if from.other_host().is_some() {
            let names = from.fields().into_iter().flat_map(Fields::agents);
            return names.filter_map(|word| Some((word, self.agent(from, word.text)?))).collect();
        }
        let lists = from.kind.tool_keys().into_iter().filter_map(|key| from.list(key));
        let tools: Vec<Word<'p>> = lists.flat_map(|list| list.words).collect();
        let skills = tools.iter().filter_map(|tool| tool.skill(from.file.text()));
        let skills = skills.chain(self.preloaded(from));
        let skills = skills.map(|word| (word, self.skill(from, word.text)));
        let agents =
            tools.iter().flat_map(|tool| tool.agents(from.file.text())).chain(self.runner(from));
        let named = skills.chain(agents.map(|word| (word, self.agent(from, word.text))));
        named.filter_map(|(word, target)| Some((word, target?))).collect()
    }
}
