//! The places where frontmatter names an agent, skill or command.

use crate::files::Place;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::Word;

pub(super) struct Mention<'p> {
    pub from: Item<'p>,
    /// The name without a plugin's or subfolder's prefix, which no rename changes.
    pub word: Word<'p>,
    /// With the prefix.
    pub written: Word<'p>,
    pub target: Item<'p>,
}

impl<'p> Mention<'p> {
    fn new(from: Item<'p>, written: Word<'p>, target: Item<'p>) -> Self {
        let bare = written.text.rsplit(':').next().unwrap_or_default();
        Self { from, word: written.part(from.file.text(), bare), written, target }
    }

    pub fn place(&self) -> Place {
        self.from.file.at(self.word.span)
    }
}

impl<'p> Agents<'p> {
    /// The reference, or the file's own `name`, at `offset`.
    pub(super) fn mention_at(&self, item: Item<'p>, offset: usize) -> Option<Mention<'p>> {
        let own =
            item.name_word().map(|word| Mention { from: item, word, written: word, target: item });
        own.into_iter().chain(self.mentions_in(item)).find(|it| it.written.span.touches(offset))
    }

    pub(super) fn mentions_of(&self, target: Item<'p>) -> impl Iterator<Item = Mention<'p>> {
        let all = self.read_by_claude_code().flat_map(|item| self.mentions_in(item));
        all.filter(move |it| it.target.file.real == target.file.real)
    }

    fn mentions_in(&self, from: Item<'p>) -> Vec<Mention<'p>> {
        let skills =
            self.preloaded(from).into_iter().map(|word| (word, self.skill(from, word.text)));
        let tools = from
            .kind
            .tool_keys()
            .into_iter()
            .filter_map(|key| from.list(key))
            .flat_map(|list| list.words);
        let agents = tools.flat_map(|tool| tool.agents(from.file.text())).chain(self.runner(from));
        let named = skills.chain(agents.map(|word| (word, self.agent(from, word.text))));
        named.filter_map(|(word, target)| Some(Mention::new(from, word, target?))).collect()
    }
}
