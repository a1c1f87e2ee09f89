//! Edits that need a person: none of them clears a finding without one.

use crate::engine::ide_prelude::*;
use crate::formats::persona::index::Personas;
use crate::formats::persona::model::{Persona, paragraph_after};
use crate::text::is_slug;

pub(super) fn at(
    personas: &Personas<'_>,
    persona: Spec<'_, Persona>,
    selection: Span,
) -> Vec<Action> {
    let (text, fields) = (persona.file.text(), &persona.fields);
    let is_selected = |span: Span| span.start <= selection.end && selection.start <= span.end;
    let editing = |title: String, edit: Edit| Action::editing(title, &persona.file.path, edit);
    let title = fields.title.unwrap_or(Span::line_at(text, 0));
    let mut actions = Vec::new();

    let mut untraced = persona.claims.iter().filter(|it| !it.is_traced && it.unfilled.is_none());
    if let Some(claim) = untraced.rfind(|it| is_selected(it.span.trimmed(text))) {
        actions.push(editing(
            "Add a source trace to fill in".to_owned(),
            claim.add_trace(text, &persona.traces, "TODO"),
        ));
    }
    if let Some(job) =
        fields.inferable_goal().filter(|it| is_selected(it.heading) || is_selected(title))
    {
        let goal = format!("**Goal:** {}", job.goal);
        let above_jobs =
            || Edit::insert(Span::line_at(text, job.heading.start).start, format!("\n{goal}\n\n"));
        let edit =
            fields.title.map_or_else(above_jobs, |title| paragraph_after(text, title.end, &goal));
        actions.push(editing(format!("Add the goal {}", code(&job.goal)), edit));
    }
    let absent = fields.missing.iter().filter(|it| !fields.unfilled.contains(it));
    let headings =
        absent.map(|field| format!("## {}{}", field[..1].to_uppercase(), &field[1..])).join("\n\n");
    if !headings.is_empty() && is_selected(title) {
        let edit = paragraph_after(text, text.trim_end().len(), &headings);
        actions.push(editing("Add headings for the missing fields".to_owned(), edit));
    }
    if let Some(slug) = fields.slug.as_ref().filter(|it| is_selected(it.span) && is_slug(it)) {
        let change = personas.move_to(persona, slug).ok().filter(|it| !it.moves.is_empty());
        actions.extend(change.map(|change| Action {
            title: format!("Rename the file to `{}.md`", slug.value),
            change,
        }));
    }
    actions
}
