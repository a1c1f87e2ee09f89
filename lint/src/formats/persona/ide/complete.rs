//! Fields, the slug, research files and their sections.

use crate::engine::ide_prelude::*;
use crate::formats::persona::index::{Personas, cited_as};
use crate::formats::persona::model::{Persona, SCHEMA, Trace};
use crate::text::is_slug;

const PAIN: &str =
    "### P${1:NUMBER} — ${2:label}\n\n${3:What hurts.}\n\n> *Source trace: ${4:TODO}*";

pub(super) fn at<'p>(
    personas: &Personas<'p>,
    persona: Spec<'p, Persona>,
    offset: usize,
) -> Vec<Completion> {
    let text = persona.file.text();
    let line = Span::line_at(text, offset);
    let slug = |replaces| {
        let stem = Some(path::stem(&persona.file.path)).filter(|it| is_slug(it));
        Vec::from_iter(stem.map(|it| Completion::name(Icon::Class, it, replaces)))
    };
    if let Some(cursor) = Cursor::in_frontmatter(text, offset) {
        return if cursor.is_value_of(&["slug"]) {
            slug(cursor.word)
        } else {
            cursor.schema_completions(SCHEMA.root(), |_| true)
        };
    }
    let word = word_at(text, offset);
    let before = &text[line.start..word.start];
    let is_in = |trace: &&Trace| {
        let is_in_label = text.get(offset..trace.value.start).is_some_and(|rest| !is_padding(rest));
        !is_in_label && text.get(trace.span.end..offset).is_none_or(is_padding)
    };
    if let Some(trace) =
        persona.model.traces.iter().rfind(|it| it.span.start <= offset).filter(is_in)
    {
        return in_trace(personas, persona, trace, word, offset);
    }
    if before.contains(':')
        && !before.ends_with(':')
        && before.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case("slug")
    {
        return slug(word);
    }
    let number = persona.claims.iter().filter(|it| it.is_numbered).count() + 1;
    let pain = Completion::snippet("pain", &PAIN.replace("NUMBER", &number.to_string()), word);
    let starts_block = before.is_empty() && word.end == line.end && "pain".starts_with(&text[word]);
    Vec::from_iter(
        (starts_block && personas.base_of(&persona).is_some())
            .then(|| pain.with_detail("a numbered pain with its source trace")),
    )
}

/// What may stand between the last word of a trace and a cursor that is still in it.
fn is_padding(text: &str) -> bool {
    text.chars().all(|c| matches!(c, ' ' | '*' | '_'))
}

fn word_at(text: &str, offset: usize) -> Span {
    let word = Span::word_at(text, offset, |c| c.is_alphanumeric() || "/.-_".contains(c));
    Span::new(word.start, offset + text[offset..word.end].trim_end_matches('_').len())
}

fn in_trace<'p>(
    personas: &Personas<'p>,
    persona: Spec<'p, Persona>,
    trace: &'p Trace,
    word: Span,
    offset: usize,
) -> Vec<Completion> {
    let text = persona.file.text();
    let typed = text.get(trace.span.start..word.start).unwrap_or_default();
    if typed.matches(['"', '“', '”']).count() % 2 == 1 {
        return Vec::new();
    }
    let files = personas.follow(persona, trace).files;
    let named = files
        .iter()
        .rfind(|it| it.citation.span.start <= offset && it.file.path.span.end < word.start);
    let named = named.filter(|it| {
        text.get(it.citation.span.start..word.start).is_some_and(|since| !since.contains(';'))
    });
    let Some(cited) = named else {
        let paths = personas
            .library
            .research_files()
            .map(|file| cited_as(persona, file, typed.ends_with("](")));
        return paths.map(|path| Completion::name(Icon::File, path, word)).collect();
    };
    let headings = cited.found.research().into_iter().flat_map(|it| &it.sections.headings);
    let sections = headings.filter_map(|heading| {
        let label = match typed.trim_end().chars().next_back()? {
            '#' => heading.anchor.clone(),
            '§' => heading.number.clone()?,
            _ if cited.file.section.is_none() => format!("§{}", heading.number.as_ref()?),
            _ => return None,
        };
        Some(Completion::name(Icon::Section, label, word).with_detail(&heading.title))
    });
    sections.collect()
}
