//! Editor answers about personas and the evidence that they cite.

mod actions;
mod complete;
mod evidence;
mod start;
#[cfg(test)]
mod tests;

pub(super) use start::skeleton;

use crate::engine::ide_prelude::*;
use crate::formats::persona::index::{Personas, slug_of};
use crate::formats::persona::model::{Claim, Persona, SCHEMA};
use crate::text::is_slug;

const PERSONA: SymbolKind = SymbolKind::new("persona");

impl Assist for Personas<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        let personas =
            self.project.all::<Persona>().into_iter().filter(|it| self.base_of(it).is_some());
        personas.filter_map(definition).chain(evidence::mentions(self, search)).collect()
    }

    /// A slug is its file's name, so the file moves with it.
    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        let persona = self.project.get::<Persona>(rename.asked_in);
        let Some(persona) = persona.filter(|_| rename.symbol.kind == PERSONA) else {
            return Ok(());
        };
        if !is_slug(rename.new) {
            return Err("A slug is lowercase letters and digits, joined by hyphens.".to_owned());
        }
        rename.change.moves.extend(self.move_to(persona, rename.new)?.moves);
        Ok(())
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        let persona = self.adopted(file)?;
        match Cursor::in_frontmatter(file.text(), offset) {
            Some(cursor) => cursor.schema_hover(SCHEMA.root()),
            None => evidence::hover(self, persona, offset),
        }
    }

    /// Also before the schema is adopted: a project's first persona starts as an empty file.
    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        let persona = self
            .project
            .get::<Persona>(&file.path)
            .filter(|_| self.project.settings().persona.enabled != Some(false));
        persona.map(|persona| complete::at(self, persona, offset)).unwrap_or_default()
    }

    fn actions(&self, file: &Document, selection: Span) -> Vec<Action> {
        let persona = self.adopted(file).filter(|_| !file.is_broken());
        persona.map(|persona| actions::at(self, persona, selection)).unwrap_or_default()
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        let claims = self.adopted(file).into_iter().flat_map(|persona| &persona.model.claims);
        claims.map(|claim| claim_outline(file.text(), claim)).collect()
    }
}

impl<'p> Personas<'p> {
    fn adopted(&self, file: &Document) -> Option<Spec<'p, Persona>> {
        self.project.get::<Persona>(&file.path).filter(|it| self.base_of(it).is_some())
    }

    /// Gives the file of `persona` the name `slug`, unless that is taken.
    fn move_to(&self, persona: Spec<'_, Persona>, slug: &str) -> Result<Change, String> {
        let from = &persona.file.path;
        let to = path::join(path::parent(from), &format!("{slug}.md"));
        let mut others = self
            .base_of(&persona)
            .into_iter()
            .flat_map(|base| &base.personas)
            .filter(|it| it.file.real != persona.file.real);
        if let Some(other) = others.find(|it| slug_of(**it) == Some(slug)) {
            return Err(format!("{} already has that slug.", code(&other.file.path)));
        }
        if to == **from {
            return Ok(Change::default());
        }
        if self.project.tree().exists(&to) {
            return Err(format!("{} already exists.", code(&to)));
        }
        Ok(Change { moves: vec![(from.clone(), to.into())], ..Change::default() })
    }
}

fn definition(persona: Spec<'_, Persona>) -> Option<Mention<'_>> {
    let (fields, slug) = (&persona.model.fields, slug_of(persona)?);
    let at = persona.file.at(fields.slug.as_ref()?.span);
    let mention = Mention {
        can_rename: !fields.has_url_for_slug(),
        excerpt: fields.slug_node.as_ref().and_then(Excerpt::whole),
        ..Mention::new(PERSONA.symbol(&persona.file.real, slug), at)
    };
    Some(mention.listed_as(Icon::Class, slug))
}

fn claim_outline(text: &str, claim: &Claim) -> Outline {
    let detail = match (claim.is_traced, claim.unfilled) {
        (true, _) => "traced",
        (false, Some(_)) => "unfilled trace",
        (false, None) => "no trace",
    };
    Outline::new(Icon::Section, &claim.label, claim.span.trimmed(text), claim.at)
        .with_detail(detail)
}
