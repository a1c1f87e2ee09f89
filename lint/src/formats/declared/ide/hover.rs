//! Hover: a link's target, the links to an item, and the meaning of a key.

use super::{Spot, lines_of, schemas, shortened};
use crate::engine::ide_prelude::*;
use crate::files::Kind;
use crate::formats::declared::index::{Graph, Graphs, Incoming, Target};
use crate::formats::declared::model::Declared;
use crate::prose::{count, markdown_block, markdown_code, markdown_text};
use crate::secret;
use crate::text::head;

const MOST_LINES: usize = 20;
const MOST_TARGETS: usize = 3;
const LONGEST_LINE: usize = 1000;

/// The first lines of a Markdown file.
struct Opening(String);

pub(super) fn at(graphs: &Graphs<'_>, spec: Spec<'_, Declared>, offset: usize) -> Option<Hover> {
    let Some((graph, spot, span)) = graphs.spot(&spec.file.path, offset) else {
        let cursor = Cursor::in_frontmatter(spec.file.text(), offset)?;
        return schemas(spec).find_map(|schema| cursor.schema_hover(schema));
    };
    let markdown = match spot {
        Spot::Item(item) => links_to(graphs, graph, item),
        Spot::Link(link) => match &graph.targets[link] {
            Target::Path(path) => file(graphs, path),
            _ => {
                let items = graph.reached_by(link).iter().take(MOST_TARGETS);
                items.filter_map(|it| target(graphs, graph, *it)).join("\n\n")
            }
        },
    };
    Some(Hover { span, markdown })
}

fn title(graph: &Graph<'_>, item: usize) -> String {
    format!("**{}** {}", graph.noun(item), markdown_code(graph.name(item)))
}

fn target(graphs: &Graphs<'_>, graph: &Graph<'_>, item: usize) -> Option<String> {
    let (spec, name) = (graph.file_of(item).spec, &graph.items[item].found.name);
    let text = graphs.text(spec.file)?;
    let place = place(&spec.file.path, &text, name.span.start);
    Some(format!(
        "{} in {place}\n\n{}",
        title(graph, item),
        excerpt(lines_of(&text, name, spec.body))
    ))
}

fn file(graphs: &Graphs<'_>, path: &str) -> String {
    let mut markdown = markdown_code(path);
    // Any other file may hold secrets, or be no text.
    if path::is_markdown(path)
        && graphs.project.tree().kind(path) == Some(Kind::File)
        && let Some(opening) = graphs.project.derive(path, |text| Opening(excerpt(text.lines())))
    {
        markdown += &format!("\n\n{}", opening.0);
    }
    markdown
}

fn links_to(graphs: &Graphs<'_>, graph: &Graph<'_>, item: usize) -> String {
    let places = Incoming::new(graph, |_| true).places(graph, item);
    let mut markdown = format!("{}: {}\n", title(graph, item), count(places.len(), "link"));
    let lines = places.iter().take(MOST_LINES).filter_map(|at| {
        let text = graphs.text(graph.file_at(&at.path)?.spec.file)?;
        text.get(at.span.range())?;
        let line = shortened(text[Span::line_at(&text, at.span.start)].trim());
        Some(format!("\n- {} {}", place(&at.path, &text, at.span.start), markdown_text(&line)))
    });
    markdown.extend(lines.dedup());
    if places.len() > MOST_LINES {
        markdown += &format!("\n- and {} more", places.len() - MOST_LINES);
    }
    markdown
}

fn place(path: &str, text: &str, offset: usize) -> String {
    let line = bytecount::count(head(text, offset).as_bytes(), b'\n') + 1;
    markdown_code(&format!("{path}:{line}"))
}

fn excerpt<'t>(mut lines: impl Iterator<Item = &'t str>) -> String {
    let first = lines.by_ref().take(MOST_LINES).join("\n");
    let first = secret::masked(&first);
    let mut shown = first.lines().map(|it| head(it, LONGEST_LINE)).collect_vec();
    shown.extend(lines.next().map(|_| "…"));
    markdown_block(&shown.join("\n"), "markdown")
}
