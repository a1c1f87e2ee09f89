//! Editing agents, skills and commands.

mod complete;
mod hover;
mod mentions;
mod rename;
mod tasks;
#[cfg(test)]
mod tests;

use crate::engine::{Assist, Change, Completion, Document, Hover, Icon, Outline, Symbol};
use crate::files::Place;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Host, SpecKind};
use crate::span::Span;

impl Assist for Agents<'_> {
    fn symbol_at(&self, file: &Document, offset: usize) -> Option<Symbol> {
        let item = self.item(file)?;
        if let Some(link) = item.links.iter().find(|link| link.span.touches(offset)) {
            let path = self.link_target(item, &link.target)?;
            let definitions = vec![Place::top_of(&path)];
            return Some(Symbol {
                definitions,
                ..Symbol::new(Icon::File, &*link.target, file.at(link.span))
            });
        }
        let mention = self.mention_at(item, offset)?;
        let references = self.mentions_of(mention.target).map(|it| it.place());
        Some(Symbol {
            definitions: vec![mention.target.place_of("name")],
            references: references.chain(tasks::references(self, mention.target)).collect(),
            can_rename: true,
            ..Symbol::new(symbol_kind(mention.target), mention.word.text, mention.place())
        })
    }

    fn rename(&self, symbol: &Symbol, new_name: &str) -> Result<Change, String> {
        let item = self.project.get(&symbol.at.path);
        let mention = item.and_then(|item| self.mention_at(item, symbol.at.span.start));
        rename::rename(
            self,
            &mention.ok_or("There is no agent or skill here to rename.")?,
            new_name,
        )
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::hover(self, self.item(file)?, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        self.item(file).and_then(|item| complete::complete(self, item, offset)).unwrap_or_default()
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        let Some((item, block)) = self.item(file).and_then(|it| Some((it, it.header.block?)))
        else {
            return Vec::new();
        };
        let entries =
            item.header.root.entries().iter().filter(|entry| !entry.name().trim().is_empty());
        let fields = entries.map(|it| Outline::new(Icon::Field, it.name(), it.span(), it.key.span));
        let span = Span::new(0, block.end.max(item.header.body));
        let whole =
            Outline::new(symbol_kind(item), item.identity(), span, item.place_of("name").span);
        vec![whole.with_detail(item.kind.noun()).holding(fields.collect())]
    }

    fn declarations(&self) -> Vec<Symbol> {
        let declared = self.items.iter().filter(|it| !matches!(it.host, Host::Undiscovered(_)));
        declared
            .map(|it| Symbol::new(symbol_kind(*it), it.identity(), it.place_of("name")))
            .collect()
    }
}

impl<'p> Agents<'p> {
    fn item(&self, file: &Document) -> Option<Item<'p>> {
        self.project.get(&file.path)
    }

    fn link_target(&self, from: Item<'p>, target: &str) -> Option<String> {
        self.link_targets(from, target).find(|path| self.project.tree().exists(path))
    }
}

fn symbol_kind(item: Item<'_>) -> Icon {
    if item.kind == SpecKind::Agent { Icon::Class } else { Icon::Function }
}
