//! Editor answers about personas and the evidence that they cite.

mod actions;
mod complete;

mod evidence;
#[cfg(test)]
mod tests;

use crate::engine::{
    Action, Assist, Change, Completion, Document, Hover, Icon, Outline, Spec, Symbol,
};
use crate::files::path;
use crate::formats::persona::index::{Personas, slug_of};
use crate::formats::persona::model::{Claim, Persona, SCHEMA};
use crate::prose::code;
use crate::schema::yaml_cursor::Cursor;
use crate::span::Span;
use crate::text::is_slug;

impl Assist for Personas<'_> {
    fn symbol_at(&self, file: &Document, offset: usize) -> Option<Symbol> {
        let persona = self.adopted(file)?;
        slug_symbol(persona)
            .filter(|it| it.at.span.touches(offset))
            .or_else(|| evidence::symbol(self, persona, offset))
    }

    /// A slug is its file's name, so the file moves with it.
    fn rename(&self, symbol: &Symbol, new_name: &str) -> Result<Change, String> {
        let persona =
            self.project.get::<Persona>(&symbol.at.path).filter(|_| symbol.kind == Icon::Class);
        let persona = persona.ok_or_else(|| symbol.cannot_be_renamed())?;
        if !is_slug(new_name) {
            return Err("A slug is lowercase letters and digits, joined by hyphens.".to_owned());
        }
        let edit = persona.fields.respell_slug(new_name);
        let moved = self.move_to(persona, new_name)?;
        Ok(Change {
            edits: vec![(
                persona.file.path.clone(),
                edit.ok_or("This slug is written in another place.")?,
            )],
            ..moved
        })
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        let persona = self.adopted(file)?;
        match Cursor::in_frontmatter(file.text(), offset) {
            Some(cursor) => cursor.schema_hover(file.text(), SCHEMA.shape()),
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

    fn declarations(&self) -> Vec<Symbol> {
        self.readable().filter_map(slug_symbol).collect()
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

fn slug_symbol(persona: Spec<'_, Persona>) -> Option<Symbol> {
    let at = persona.file.at(persona.fields.slug.as_ref()?.span);
    Some(Symbol {
        definitions: vec![at.clone()],
        can_rename: !persona.fields.has_url_for_slug(),
        ..Symbol::new(Icon::Class, slug_of(persona)?, at)
    })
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
