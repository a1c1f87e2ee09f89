//! From a citation to the passage that it cites.

use crate::engine::ide_prelude::*;
use crate::files::Place;
use crate::formats::persona::index::{Cited, Found, Personas};
use crate::formats::persona::model::{Match, Persona, Research};
use crate::prose::{markdown_code, markdown_excerpt, markdown_text};

const CONTEXT_BYTES: usize = 120;
const LONGEST_PASSAGE_BYTES: usize = 800;

/// The cited file nearest before `offset` in the trace there.
fn cited_at<'p>(
    personas: &Personas<'p>,
    persona: Spec<'p, Persona>,
    offset: usize,
) -> Option<Cited<'p>> {
    let trace = persona.model.traces.iter().find(|it| it.span.touches(offset))?;
    let here = trace
        .citations
        .iter()
        .rfind(|it| it.span.start <= offset)
        .or(trace.citations.first())?
        .span;
    let mut files = personas.follow(persona, trace).files;
    files.retain(|it| it.citation.span == here);
    let index =
        files.iter().rposition(|it| it.underlined(it.file.path.span).start <= offset).unwrap_or(0);
    files.into_iter().nth(index)
}

fn passage(cited: &Cited<'_>, research: &Research) -> Option<(Match, Option<Span>)> {
    let quote = cited.citation.quote.as_ref()?;
    Some((research.compare(quote), research.passage(quote, cited.file.section.as_deref())))
}

pub(super) fn mentions(personas: &Personas<'_>, search: Search<'_>) -> Vec<Mention<'static>> {
    match search {
        Search::At(path, offset) => mention_at(personas, path, offset).into_iter().collect(),
        _ if search.wants(&SymbolKind::FILE) => {
            let all = personas.traces().iter().flat_map(|followed| {
                followed.files.iter().filter_map(|it| mention(personas, followed.persona, it))
            });
            all.collect()
        }
        _ => Vec::new(),
    }
}

fn mention(
    personas: &Personas<'_>,
    from: Spec<'_, Persona>,
    cited: &Cited<'_>,
) -> Option<Mention<'static>> {
    let Found::File(path, _) = &cited.found else { return None };
    let at = from.file.at(cited.underlined(cited.file.path.span));
    Some(Mention::of_file(personas.project.tree(), path, at))
}

/// From anywhere in a trace, it leads to the quoted passage, or else to the section.
fn mention_at(personas: &Personas<'_>, path: &str, offset: usize) -> Option<Mention<'static>> {
    let persona = personas.adopted(personas.project.get::<Persona>(path)?.file)?;
    let cited = cited_at(personas, persona, offset)?;
    let Found::File(path, research) = &cited.found else { return None };
    let span = research.as_deref().and_then(|research| {
        let quoted = passage(&cited, research)
            .filter(|(found, _)| *found <= Match::Paraphrase)
            .and_then(|it| it.1);
        quoted.or_else(|| Some(research.sections.heading(cited.file.section.as_ref()?)?.span))
    });
    let target = span.map(|span| Place { path: path.clone(), span });
    Some(Mention {
        target,
        reach: Some(Span::empty(offset)),
        ..mention(personas, persona, &cited)?
    })
}

pub(super) fn hover<'p>(
    personas: &Personas<'p>,
    persona: Spec<'p, Persona>,
    offset: usize,
) -> Option<Hover> {
    let cited = cited_at(personas, persona, offset)?;
    let Found::File(path, research) = &cited.found else { return None };
    let file = markdown_code(path);
    let markdown = match research.as_deref().map(|it| (it, passage(&cited, it))) {
        None => format!("{file} exists. Only Markdown and text files are opened."),
        Some((research, None)) => {
            let heading = cited.file.section.as_ref().and_then(|it| research.sections.heading(it));
            let start = Span::new(heading.map_or(0, |it| it.span.end), research.text().len());
            let title =
                heading.map(|it| format!(", {}", markdown_text(&it.title))).unwrap_or_default();
            format!("{file}{title}\n\n> {}", shown(research.text()[start].trim_start()))
        }
        Some((research, Some((found, span)))) => {
            let verdict = match found {
                Match::Verbatim => "**Verbatim** in",
                Match::Paraphrase => "**Paraphrase** of",
                Match::Undecided => "**Not found** word for word in",
                Match::NotFound => "**Not found** in",
            };
            let nearest = if found <= Match::Paraphrase { "" } else { ". The nearest passage:" };
            let excerpt = span.map(|span| {
                format!("{nearest}\n\n> {}", shown(with_context(research.text(), span)))
            });
            format!("{verdict} {file}{}", excerpt.unwrap_or_default())
        }
    };
    Some(Hover { span: cited.citation.span, markdown })
}

/// `span` with a little of its first and last lines.
fn with_context(text: &str, span: Span) -> &str {
    let lines = span.whole_lines(text);
    let start = text.ceil_char_boundary(lines.start.max(span.start.saturating_sub(CONTEXT_BYTES)));
    &text[start..text.floor_char_boundary(lines.end.min(span.end + CONTEXT_BYTES))]
}

fn shown(passage: &str) -> String {
    markdown_excerpt(passage, LONGEST_PASSAGE_BYTES)
}
