//! Completion: keys and values, missing sections, and whatever would be a link at the cursor.

use super::{lines_of, schemas, shortened};
use crate::engine::ide_prelude::*;
use crate::formats::declared::index::{File, Graph, Graphs};
use crate::formats::declared::model::{Body, Declared};
use crate::formats::declared::pack::{LinkSort, Pattern, Source};

/// Each name is tried in the line, so these bound the work of one keystroke.
const MOST_TRIED_BYTES: usize = 4 << 20;
const MOST_PATHS: usize = 2000;
const MOST_DESCRIBED: usize = 300;

/// A name, and the item that has it unless it is a path.
type Candidate = (String, Option<usize>);

pub(super) fn at(graphs: &Graphs<'_>, spec: Spec<'_, Declared>, offset: usize) -> Vec<Completion> {
    let text = spec.file.text();
    let cursor = Cursor::in_frontmatter(text, offset);
    let body = Body::read(text, spec.body.min(text.len()));
    let line = body.line_at(offset);
    let mut offered = match &cursor {
        Some(cursor) => {
            schemas(spec).flat_map(|it| cursor.schema_completions(it, |_| true)).collect()
        }
        None if !line.is_prose() || body.regions().in_comment(offset) => return Vec::new(),
        None => missing_sections(spec, offset),
    };
    for (graph, file) in graphs.reading(&spec.file.path) {
        let mut names = Vec::new();
        for link in graph.pack.links.iter().filter(|it| file.reading.member.has(&it.finder)) {
            match (&link.finder.source, &cursor) {
                (Source::Field(keys), Some(cursor))
                    if cursor.is_value_of(&keys.iter().map(String::as_str).collect_vec()) =>
                {
                    names.extend(in_field(graph, file, link, cursor));
                }
                (Source::Line { pattern, within }, None)
                    if body.confined(within)(line.span.start.min(text.len().saturating_sub(1))) =>
                {
                    names.extend(in_line(graph, file, link, pattern, text, offset));
                }
                _ => {}
            }
        }
        for (at, (completion, item)) in names.into_iter().enumerate() {
            let detail =
                item.filter(|_| at < MOST_DESCRIBED).and_then(|it| first_line(graphs, graph, it));
            offered.push(completion.with_detail(detail.unwrap_or_default()));
        }
    }
    // What fits only here is what the user is after.
    if offered.iter().any(|it| !it.is_on_request) {
        offered.retain(|it| !it.is_on_request);
    }
    offered
}

fn missing_sections(spec: Spec<'_, Declared>, offset: usize) -> Vec<Completion> {
    let text = spec.file.text();
    let line = Span::line_at(text, offset);
    let marks = &text[line][..line.len() - text[line].trim_start_matches('#').len()];
    if marks.is_empty() {
        return Vec::new();
    }
    let members = spec.readings.iter().map(|it| &it.member);
    let sections = members
        .flat_map(|member| member.kinds.iter().flat_map(|it| &member.pack.kinds[*it].sections));
    let missing = sections.filter(|section| !spec.headings.iter().any(|it| it.fits(text, section)));
    let completion =
        |heading: String| Completion::name(Icon::Section, heading, Span::new(line.start, offset));
    let headings = missing
        .map(|it| if it.level.is_some() { it.written() } else { format!("{marks} {}", it.words) });
    headings.map(|it| completion(it).with_detail("a missing section")).collect()
}

fn candidates<'p>(
    graph: &Graph<'p>,
    file: &File<'p>,
    link: &LinkSort,
    typed: &str,
) -> Vec<Candidate> {
    if !link.to.is_empty() {
        let items =
            graph.seen_from(file, &link.to).into_iter().flat_map(|it| &graph.scopes[it].members);
        return items
            .unique_by(|it| graph.name(**it))
            .map(|it| (graph.name(*it).to_owned(), Some(*it)))
            .collect();
    }
    let folder = &typed[..typed.len() - path::name(typed).len()];
    let mut paths = Vec::new();
    for base in [path::parent(&file.spec.file.path), ""] {
        let Some(real) = path::resolve(base, folder) else { continue };
        let below = graph.tree.files_below(&real).filter_map(|it| path::below(it, &real));
        let alike = below.filter(|it| starts_with(it, path::name(typed)));
        paths.extend(alike.take(MOST_PATHS).map(|it| ([folder, it].concat(), None)));
    }
    paths.into_iter().unique().collect()
}

fn icon(item: Option<usize>) -> Icon {
    if item.is_some() { Icon::Section } else { Icon::File }
}

fn in_field<'p>(
    graph: &Graph<'p>,
    file: &File<'p>,
    link: &LinkSort,
    cursor: &Cursor<'_>,
) -> Vec<(Completion, Option<usize>)> {
    let is_link = |name: &str| {
        let whole = Span::new(0, name.len());
        link.finder.picked(name, vec![whole]) == [whole]
    };
    let names = candidates(graph, file, link, cursor.word_text())
        .into_iter()
        .filter(|(name, _)| is_link(name));
    names.map(|(name, item)| (cursor.name(icon(item), &name), item)).collect()
}

fn in_line<'p>(
    graph: &Graph<'p>,
    file: &File<'p>,
    link: &LinkSort,
    pattern: &Pattern,
    text: &str,
    offset: usize,
) -> Vec<(Completion, Option<usize>)> {
    let line = Span::line_at(text, offset);
    let word = word_at(text, offset);
    let is_link = |before: &str, name: &str, after: &str| {
        let tried = [before, name, after.trim_end()].concat();
        let names = link.finder.in_line(pattern, &tried, Span::new(0, tried.len()));
        names.contains(&Span::new(before.len(), before.len() + name.len()))
    };
    let mut offered = Vec::new();
    let all = candidates(graph, file, link, &text[word.start..offset]);
    for (name, item) in all.into_iter().take(MOST_TRIED_BYTES / (line.len() + 1)) {
        // A name may be several words, or the end of one, as the `1` of `US1` is.
        let earliest = text.ceil_char_boundary(offset.saturating_sub(name.len()).max(line.start));
        let begun = (earliest..offset)
            .find(|at| text.is_char_boundary(*at) && starts_with(&name, &text[*at..offset]));
        let encoded = if item.is_none() { name.replace(' ', "%20") } else { name.clone() };
        let starts = begun.into_iter().chain([word.start, offset]);
        let fits = |(start, name): &(usize, &String)| {
            is_link(&text[line.start..*start], name, &text[word.end..line.end])
        };
        let Some((start, written)) =
            starts.cartesian_product([&name, &encoded]).unique().find(fits)
        else {
            continue;
        };
        // Such a name would be a link anywhere, so it would pop up at each space typed in prose.
        let is_on_request = start == offset && is_link("", written, "");
        let completion = Completion::name(icon(item), written, Span::new(start, word.end));
        offered.push((Completion { is_on_request, ..completion }, item));
    }
    offered
}

/// Without the emphasis around it, or the full stop that ends its sentence.
fn word_at(text: &str, offset: usize) -> Span {
    let word = Span::word_at(text, offset, |c| c.is_alphanumeric() || "-_./%".contains(c));
    let start = offset - text[word.start..offset].trim_start_matches('_').len();
    Span::new(start, offset + text[offset..word.end].trim_end_matches(['-', '_', '.']).len())
}

fn starts_with(name: &str, typed: &str) -> bool {
    name.get(..typed.len()).is_some_and(|start| near::same_but_for_case(start, typed))
}

fn first_line(graphs: &Graphs<'_>, graph: &Graph<'_>, item: usize) -> Option<String> {
    let spec = graph.file_of(item).spec;
    let text = graphs.text(spec.file)?;
    lines_of(&text, &graph.items[item].found.name, spec.body).next().map(shortened)
}
