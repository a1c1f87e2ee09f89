//! Renaming an item. The edits are tried on a copy, and kept only if every name is still found.

use std::collections::BTreeMap;

use super::mentions::items_of;
use crate::engine::ide_prelude::*;
use crate::formats::declared::index::{File, Graph, Graphs, Incoming};
use crate::formats::declared::model::{Body, Membership, Name, Origin, Page, Reading};
use crate::syntax::{frontmatter, yaml};

/// What changes in one file.
#[derive(Default)]
struct Plan {
    edits: Vec<Edit>,
    moves_to: Option<String>,
    /// The new names of items and links, by their position in the graph.
    items: BTreeMap<usize, String>,
    links: BTreeMap<usize, String>,
}

pub(super) fn add_to(graphs: &Graphs<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    if let Some((graph, items)) = items_of(graphs, rename.symbol)
        && let Some(item) = items.first()
    {
        let plans = plans(graph, *item, rename.new.trim())?;
        for (file, plan) in plans {
            let file = &graph.files[file];
            try_out(graphs, file, &plan, rename.new)?;
            let path = &file.spec.file.path;
            plan.edits.into_iter().for_each(|edit| rename.edit(path, edit));
            rename.change.moves.extend(plan.moves_to.map(|new| (path.clone(), new.into())));
        }
    }
    Ok(())
}

fn plans(graph: &Graph<'_>, item: usize, asked: &str) -> Result<BTreeMap<usize, Plan>, String> {
    let home = graph.file_of(item);
    let (old, old_own) = (graph.name(item), home.reading.own_name(item - home.items.start));
    let prefix = &old[..old.len() - old_own.len()];
    let new_own = asked.strip_prefix(prefix).unwrap_or(asked);
    let new = [prefix, new_own].concat();
    refuse_ambiguity(graph, item, &new)?;

    let mut plans: BTreeMap<usize, Plan> = BTreeMap::new();
    let plan = plans.entry(graph.items[item].file).or_default();
    let name = &graph.items[item].found.name;
    if let Origin::File(span) = name.origin {
        let (folder, mut file) =
            (path::parent(&home.spec.file.path), path::name(&home.spec.file.path).to_owned());
        if new_own.contains(['/', '\\']) {
            return Err(format!("{} cannot be part of a file's name.", code(new_own)));
        }
        file.replace_range(span.range(), new_own);
        plan.moves_to = Some(path::join(folder, &file));
    } else {
        plan.edits.push(edit(home, name, old_own, new_own)?);
    }

    let incoming = Incoming::new(graph, |_| true);
    let children = home.items.clone().filter(|it| graph.parent(*it) == Some(item));
    for member in [item].into_iter().chain(children) {
        let renamed = [&new, &graph.name(member)[old.len()..]].concat();
        for link in incoming.naming(member) {
            let (file, name) = (graph.links[link].file, &graph.links[link].found.name);
            refuse_capture(graph, link, member, &renamed)?;
            let plan = plans.entry(file).or_default();
            plan.edits.push(edit(&graph.files[file], name, &name.text, &renamed)?);
            plan.links.insert(link, renamed.clone());
        }
        plans.entry(graph.items[item].file).or_default().items.insert(member, renamed);
    }
    Ok(plans)
}

fn refuse_ambiguity(graph: &Graph<'_>, item: usize, new: &str) -> Result<(), String> {
    let (noun, old) = (graph.noun(item), graph.name(item));
    for scope in graph.seen_from(graph.file_of(item), &[graph.items[item].found.sort]) {
        if graph.named(scope, old).len() > 1 {
            return Err(format!(
                "The {noun} {} is defined twice, so its links may mean either.",
                code(old)
            ));
        } else if graph.named(scope, new).iter().any(|it| *it != item) {
            return Err(format!("The {noun} {} exists already.", code(new)));
        }
    }
    Ok(())
}

/// A link may see more than its item does: other scopes, and other sorts.
fn refuse_capture(graph: &Graph<'_>, link: usize, item: usize, new: &str) -> Result<(), String> {
    let (file, sort) = (&graph.files[graph.links[link].file], graph.links[link].found.sort);
    let path = code(&file.spec.file.path);
    if graph.reached_by(link).len() > 1 {
        return Err(format!("In {path}, {} may also mean another item.", code(graph.name(item))));
    }
    for scope in graph.seen_from(file, &graph.pack.links[sort].to) {
        let is_other = |it: &usize| graph.item_place(*it) != graph.item_place(item);
        if graph.named(scope, new).iter().any(is_other) {
            return Err(format!("In {path}, {} already means something else.", code(new)));
        }
    }
    Ok(())
}

fn edit(file: &File<'_>, name: &Name, old: &str, new: &str) -> Result<Edit, String> {
    name.edit(file.spec.file.text(), old, new).ok_or_else(|| {
        let path = code(&file.spec.file.path);
        format!(
            "{path} has the name behind a comment, a YAML alias or an escape; write it out first."
        )
    })
}

fn try_out(graphs: &Graphs<'_>, file: &File<'_>, plan: &Plan, new: &str) -> Result<(), String> {
    let document = file.spec.file;
    let lost =
        || format!("The pack's patterns would not find {} in {}.", code(new), code(&document.path));
    let old = graphs.text(document).ok_or_else(lost)?;
    let (mut text, mut copied) = (String::new(), 0);
    for edit in plan.edits.iter().sorted_by_key(|it| it.span).dedup() {
        text += old.get(copied..edit.span.start).ok_or_else(lost)?;
        text += &edit.text;
        copied = edit.span.end;
    }
    text += old.get(copied..).ok_or_else(lost)?;

    let path = plan.moves_to.as_deref().unwrap_or(&document.path);
    let member = Membership::of(&file.reading.member.pack, path)
        .filter(|it| it.kinds == file.reading.member.kinds);
    let (mut root, mut start) = (file.spec.frontmatter.clone(), file.spec.body);
    if plan.edits.iter().any(|it| it.span.start < start) {
        let block = frontmatter::find(&text).ok().flatten().ok_or_else(lost)?;
        root = Some(
            yaml::parse(&text[..block.inner.end][block.inner.start..], block.inner.start)
                .map_err(|_| lost())?,
        );
        start = block.body;
    }
    let body = &Body::read(&text, start);
    let after = Reading::new(
        member.ok_or_else(lost)?,
        Page { path, text: &text, body, frontmatter: root.as_ref() },
    );

    // Another sort may be written at a renamed place too, so only the planned names are compared.
    let items = plan.items.iter().map(|(item, name)| (item - file.items.start, name));
    let links = plan.links.iter().map(|(link, name)| (link - file.links.start, name));
    let before = file.reading;
    let has_items = are_found(
        items,
        before.items.iter().map(|it| it.sort),
        after.items.iter().map(|it| (it.sort, &it.name)),
    );
    let has_links = are_found(
        links,
        before.links.iter().map(|it| it.sort),
        after.links.iter().map(|it| (it.sort, &it.name)),
    );
    if has_items && has_links { Ok(()) } else { Err(lost()) }
}

/// Whether each of `planned`, a position among `sorts` and a name, is as often in `after`.
fn are_found<'a>(
    planned: impl Iterator<Item = (usize, &'a String)>,
    sorts: impl Iterator<Item = usize>,
    after: impl Iterator<Item = (usize, &'a Name)>,
) -> bool {
    let (sorts, found) =
        (sorts.collect_vec(), after.map(|(sort, name)| (sort, &*name.text)).counts());
    let wanted = planned.map(|(at, name)| (sorts[at], name.as_str())).counts();
    wanted.iter().all(|(name, times)| found.get(name).is_some_and(|it| it >= times))
}
