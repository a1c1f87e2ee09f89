//! Definition, references, workspace symbols and rename, over the mentions of every format.

mod indexes;
mod limits;
mod moving;
mod paths;
mod rename;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::Workspace;
use crate::engine::{Icon, Mention, MentionRole, Search, Symbol};
use crate::files::{Kind, Place};
use indexes::Indexes;

/// What the project says of the name at a cursor.
#[derive(Debug)]
pub struct Usage {
    pub symbol: Symbol,
    pub name: String,
    pub at: Place,
    /// Where going to the definition leads, if not to `definitions`.
    pub target: Option<Place>,
    pub definitions: Vec<Place>,
    pub references: Vec<Place>,
    pub can_rename: bool,
}

impl Workspace {
    pub fn usage(&self, path: &str, offset: usize) -> Option<Usage> {
        let project = self.project();
        let indexes = Indexes::new(self, &project);
        let here = indexes.mentions_at(path, offset);
        let all = here.iter().flat_map(|it| indexes.mentions_of(&it.symbol, path)).collect_vec();
        let can_rename = here.len() == 1 && all.iter().any(|it| it.can_rename);
        let places = |role| {
            let mentions = all.iter().filter(|it| it.role == role);
            mentions.map(|it| it.at.clone()).sorted().dedup().collect_vec()
        };
        let Mention { symbol, name, at, target, .. } = here.into_iter().next()?;
        let (mut definitions, references) =
            (places(MentionRole::Definition), places(MentionRole::Reference));
        if definitions.is_empty() && self.tree().kind(&symbol.owner) == Some(Kind::File) {
            definitions.push(Place::top_of(&symbol.owner));
        }
        Some(Usage { symbol, name, at, target, definitions, references, can_rename })
    }

    /// Everything that the project declares by name.
    pub fn declarations(&self) -> Vec<(Icon, String, Place)> {
        let project = self.project();
        let indexes = Indexes::new(self, &project);
        let listed = indexes.all().flat_map(|it| it.mentions(Search::Listed));
        listed.filter_map(|it| it.listed.map(|(icon, label)| (icon, label, it.at))).collect()
    }
}
