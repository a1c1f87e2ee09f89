//! Editing agents, skills and commands.

mod body;
mod complete;
mod hosted;
mod hover;
mod mentions;
mod missing_keys;
mod rename;
#[cfg(test)]
mod tests;

pub use hover::summary;
pub use mentions::{AGENT, SKILL};

use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::SpecKind;
use crate::formats::agent::rules::{invalid_description, missing_field};

impl Assist for Agents<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        mentions::find(self, search)
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        rename::rename(self, rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::hover(self, self.item(file)?, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        self.item(file).and_then(|item| complete::complete(self, item, offset)).unwrap_or_default()
    }

    fn remedies(&self, file: &Document, rule: &AnyRule, _finding: Span) -> Vec<Action> {
        let is_about_keys = *rule == &missing_field::RULE || *rule == &invalid_description::RULE;
        self.item(file).filter(|_| is_about_keys).map(missing_keys::add).unwrap_or_default()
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
        let whole = Outline::new(icon_of(item), item.identity(), span, item.place_of("name").span);
        vec![whole.with_detail(item.kind.noun()).holding(fields.collect())]
    }
}

impl<'p> Agents<'p> {
    fn item(&self, file: &Document) -> Option<Item<'p>> {
        self.project.get(&file.path)
    }
}

fn icon_of(item: Item<'_>) -> Icon {
    if item.kind == SpecKind::Agent { Icon::Class } else { Icon::Function }
}
