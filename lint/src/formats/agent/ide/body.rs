//! The agents and files that a body names.

use crate::engine::ide_prelude::*;
use crate::files::Tree;
use crate::formats::agent::index::{Agents, Item, Lookup};
use crate::formats::agent::model::Link;

pub(super) fn mentions<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    search: Search<'_>,
) -> Vec<Mention<'p>> {
    let mut found = Vec::new();
    if search.wants(&super::AGENT) {
        for name in &item.body.dispatches {
            let Lookup::Found(agent) = agents.look_up_subagent(item, name) else { continue };
            // No rename changes the prefix of a plugin or subfolder.
            let bare =
                Span::new(name.span.start + name.rfind(':').map_or(0, |it| it + 1), name.span.end);
            let mention = Mention::new(agent.symbol(), item.file.at(bare));
            found.push(Mention { reach: Some(name.span), ..mention });
        }
    }
    if search.wants(&SymbolKind::FILE) {
        found.extend(files(agents, item));
    }
    found
}

/// The links in the pages of `skill`.
pub(super) fn page_mentions<'p>(
    agents: &Agents<'p>,
    skill: Item<'p>,
    search: Search<'_>,
) -> Vec<Mention<'p>> {
    let mut found = Vec::new();
    for page in agents.pages_of(skill).into_iter().filter(|it| search.covers(&it.file.path)) {
        found.extend(page.links.iter().filter_map(|link| {
            let targets = agents.page_link_targets(skill, &page.file.path, &link.target);
            linking(agents.project.tree(), page.file, link, targets)
        }));
    }
    found
}

fn files<'p>(agents: &Agents<'p>, item: Item<'p>) -> Vec<Mention<'p>> {
    let (tree, body, mut found) = (agents.project.tree(), &item.model.body, Vec::new());
    for link in &item.links {
        found.extend(linking(tree, item.file, link, agents.link_targets(item, &link.target)));
    }
    let mut add = |span: Span, file: Option<String>| {
        let file = file.filter(|it| tree.exists(it));
        found.extend(file.map(|it| Mention::of_file(tree, &it, item.file.at(span))));
    };
    for bundled in &body.paths {
        add(bundled.path.span, item.bundled_file(bundled));
    }
    for resource in &body.resources {
        add(resource.span, agents.link_targets(item, resource).find(|it| tree.exists(it)));
    }
    let scripts = body.injections.iter().flat_map(|it| &it.programs).flat_map(|it| &it.script);
    for written in body.imports.iter().chain(scripts) {
        add(written.span, item.working_folder().and_then(|it| path::resolve(it, written)));
    }
    found
}

fn linking<'p>(
    tree: &Tree,
    from: &Document,
    link: &Link,
    targets: impl IntoIterator<Item = String>,
) -> Option<Mention<'p>> {
    let file = targets.into_iter().find(|it| tree.exists(it))?;
    let path = Span::new(0, link.target.len()).shifted(link.span.start);
    let at = from.at(if link.is_literal { path } else { link.span });
    Some(Mention { reach: Some(link.span), ..Mention::of_file(tree, &file, at) })
}
