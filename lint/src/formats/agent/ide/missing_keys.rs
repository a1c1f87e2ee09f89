//! The keys that a file lacks, for its author to fill in.

use crate::engine::ide_prelude::*;
use crate::formats::agent::hosts::Reader;
use crate::formats::agent::index::Item;
use crate::syntax::Style;

/// Adds each key that `item` needs and lacks. The value is left empty, so the finding stays.
pub(super) fn add(item: Item<'_>) -> Vec<Action> {
    let required = item.schema().keys.iter().filter(|it| it.is_required).map(|it| &*it.name);
    let described = (item.other_host().is_none()).then_some("description");
    // A name has a fix of its own.
    let missing = described.into_iter().chain(required).filter(|key| {
        *key != "name" && item.entry(key).is_none() && item.advice_on_missing(key).is_none()
    });
    let actions = missing.filter_map(|key| {
        let title = format!("Add {} to fill in", code(key));
        Some(Action::editing(title, &item.file.path, add_key(item, key)?))
    });
    actions.collect()
}

fn add_key(item: Item<'_>, key: &str) -> Option<Edit> {
    let (text, root) = (item.file.text(), &item.header.root);
    let block = item.header.block.filter(|_| !item.is_silenced())?;
    let name = item.entry("name");
    if item.owner().is_some_and(|it| it.reader == Reader::Toml) {
        // Below a `[table]` it would belong to that.
        return Some(match name.map(|it| Span::line_at(text, it.span().end)) {
            Some(line) => Edit::insert(line.end, format!("\n{key} = \"\"")),
            None => Edit::insert(block.start, format!("{key} = \"\"\n")),
        });
    }
    let written = format!("{key}: {}", if root.style == Style::Flow { "\"\"" } else { "" });
    match name {
        Some(name) => edit::add_entry_after(text, root, name, &written),
        None => edit::add_entry(text, root, &written),
    }
}
