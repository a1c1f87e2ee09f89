//! What an editor gets for declared kinds.

mod complete;
mod hover;
mod mentions;
mod rename;
mod start;
#[cfg(test)]
mod tests;

pub(super) use start::skeleton;

use std::cmp::Reverse;
use std::sync::Arc;

use super::index::{File, Graph, Graphs, Target};
use super::model::{Declared, Name, Origin};
use crate::engine::ide_prelude::*;
use crate::schema::Key;
use crate::secret;
use crate::text::head;

const LONGEST_DETAIL: usize = 200;
const DEEPEST_OUTLINE: usize = 32;

/// What a cursor is on.
#[derive(Clone, Copy)]
enum Spot {
    Link(usize),
    Item(usize),
}

impl Assist for Graphs<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        mentions::all(self, search)
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        rename::add_to(self, rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::at(self, file.spec()?, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        file.spec().map_or_else(Vec::new, |spec| complete::at(self, spec, offset))
    }

    fn remedies(&self, file: &Document, rule: &AnyRule, finding: Span) -> Vec<Action> {
        let spec = file.spec().filter(|_| finding.start == 0);
        Vec::from_iter(spec.and_then(|spec| start::add_missing(spec, rule)))
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        let (Some(spec), Some(text)) = (file.spec::<Declared>(), self.text(file)) else {
            return Vec::new();
        };
        let items = spec
            .readings
            .iter()
            .flat_map(|reading| reading.items.iter().map(move |it| (reading, it)));
        let parts = items.unique_by(|(_, item)| item.name.span).map(|(reading, item)| {
            let Name { span, extent, .. } = item.name;
            let noun = &reading.member.pack.items[item.sort].finder.name;
            let end = extent.start + text.get(extent.range()).unwrap_or_default().trim_end().len();
            Outline::new(
                Icon::Section,
                &*item.name.text,
                Span::new(extent.start, end).join(span),
                span,
            )
            .with_detail(noun)
        });
        nested(parts.sorted_by_key(|it| (it.span.start, Reverse(it.span.end))))
    }
}

/// Puts each of `parts`, outer ones first, into the innermost that is around it.
fn nested(parts: impl Iterator<Item = Outline>) -> Vec<Outline> {
    let mut roots: Vec<Outline> = Vec::new();
    for part in parts {
        let mut siblings = &mut roots;
        for _ in 0..DEEPEST_OUTLINE {
            match siblings.last() {
                Some(last) if last.span != part.span && last.span.join(part.span) == last.span => {}
                _ => break,
            }
            siblings = &mut siblings.last_mut().expect("it was just seen").children;
        }
        siblings.push(part);
    }
    roots
}

/// A file's text, which its model does not keep.
struct WholeText(Arc<str>);

impl<'p> Graphs<'p> {
    fn text(&self, file: &Document) -> Option<Arc<str>> {
        if file.digest.is_none() {
            return Some(file.text().into());
        }
        Some(self.project.derive(&file.path, |text| WholeText(text.into()))?.0.clone())
    }

    /// The smallest name at the cursor. Where an item is also a link to another, it is that link.
    fn spot(&self, path: &str, offset: usize) -> Option<(&Graph<'p>, Spot, Span)> {
        let spots = self.reading(path).flat_map(|(graph, file)| {
            spots(graph, file).map(move |(spot, span)| (graph, spot, span))
        });
        spots.filter(|(_, _, span)| span.touches(offset)).min_by_key(|(graph, spot, span)| {
            let is_line_one = matches!(spot, Spot::Item(it) if matches!(graph.items[*it].found.name.origin, Origin::File(_)));
            (is_line_one, span.len())
        })
    }
}

fn spots(graph: &Graph<'_>, file: &File<'_>) -> impl Iterator<Item = (Spot, Span)> {
    let links = file
        .links
        .clone()
        .filter(|it| matches!(graph.targets[*it], Target::Item { .. } | Target::Path(_)));
    let links = links.map(|it| (Spot::Link(it), graph.links[it].found.name.span));
    links.chain(file.items.clone().map(|it| (Spot::Item(it), graph.items[it].found.name.span)))
}

fn schemas<'s>(spec: Spec<'s, Declared>) -> impl Iterator<Item = &'s Key> {
    let members = spec.model.readings.iter().map(|it| &it.member);
    let kinds = members.flat_map(|member| member.kinds.iter().map(|it| &member.pack.kinds[*it]));
    kinds.filter_map(|kind| Some(kind.schema.as_ref()?.root()))
}

/// An item's lines, from the first that says anything. `body` is where the frontmatter ends.
fn lines_of<'t>(
    text: &'t str,
    name: &Name,
    body: usize,
) -> impl Iterator<Item = &'t str> + use<'t> {
    let whole = text.get(name.extent.range()).unwrap_or_default();
    let prose = whole.get(body..).filter(|it| name.is_of_whole_file() && !it.trim().is_empty());
    prose.unwrap_or(whole).trim().lines()
}

fn shortened(line: &str) -> String {
    let line = &secret::masked(line);
    let kept = head(line, LONGEST_DETAIL);
    [kept, if kept.len() < line.len() { "…" } else { "" }].concat()
}
