//! Definition, references, workspace symbols and rename, over the mentions of every format.

use itertools::Itertools;

use super::Workspace;
use crate::engine::{
    Assist, Change, Icon, Mention, MentionRole, Project, Rename, Search, Symbol, SymbolKind,
};
use crate::files::{Kind, Place, path};
use crate::formats;
use crate::prose::code;
use crate::span::Span;
use crate::syntax::edit::Edit;

type Indexes<'p> = [Box<dyn Assist + 'p>];

/// What the project says of the name at a cursor.
#[derive(Debug)]
pub struct Usage {
    pub symbol: Symbol,
    pub name: String,
    pub at: Place,
    /// Where going to the definition leads, if not to `definitions`.
    pub target: Option<Place>,
    pub definitions: Vec<Place>,
    pub references: Vec<Place>,
    pub can_rename: bool,
}

impl Workspace {
    pub fn usage(&self, path: &str, offset: usize) -> Option<Usage> {
        let project = self.project();
        let indexes = indexes(&project);
        let here = mentions_at(&indexes, path, offset);
        let all = here.iter().flat_map(|it| mentions_of(&indexes, &it.symbol)).collect_vec();
        let can_rename = here.len() == 1 && all.iter().any(|it| it.can_rename);
        let places = |role| {
            let mentions = all.iter().filter(|it| it.role == role);
            mentions.map(|it| it.at.clone()).sorted().dedup().collect_vec()
        };
        let Mention { symbol, name, at, target, .. } = here.into_iter().next()?;
        let (mut definitions, references) =
            (places(MentionRole::Definition), places(MentionRole::Reference));
        if definitions.is_empty() && self.tree().kind(&symbol.owner) == Some(Kind::File) {
            definitions.push(Place::top_of(&symbol.owner));
        }
        Some(Usage { symbol, name, at, target, definitions, references, can_rename })
    }

    /// Everything that the project declares by name.
    pub fn declarations(&self) -> Vec<(Icon, String, Place)> {
        let project = self.project();
        let indexes = indexes(&project);
        let listed = mentions(&indexes, Search::Listed);
        listed.filter_map(|it| it.listed.map(|(icon, label)| (icon, label, it.at))).collect()
    }

    /// `None` if there is no name at `offset`. An error is a sentence for the user.
    pub fn rename(&self, path: &str, offset: usize, new: &str) -> Option<Result<Change, String>> {
        let project = self.project();
        let indexes = indexes(&project);
        let here = mentions_at(&indexes, path, offset);
        let from = here.first()?;
        Some(if here.len() > 1 || !mentions_of(&indexes, &from.symbol).any(|it| it.can_rename) {
            Err(format!("{} cannot be renamed.", code(&from.name)))
        } else if from.name == new {
            Ok(Change::default())
        } else {
            self.renaming(&indexes, from, new)
        })
    }

    fn renaming(
        &self,
        indexes: &Indexes<'_>,
        from: &Mention<'_>,
        new: &str,
    ) -> Result<Change, String> {
        let Mention { symbol, name: old, at, .. } = from;
        let mut rename = Rename { symbol, asked_in: &at.path, old, new, change: Change::default() };
        // If one format refuses, the others' edits would leave its references broken.
        for index in indexes {
            index.rename(&mut rename)?;
        }
        let mut change = rename.change;
        for mention in mentions_of(indexes, symbol).filter(|it| it.name == *old) {
            let Some(spelling) = mention.spelling else { continue };
            change.edits.push((mention.at.path.clone(), self.respell(&mention, spelling(new))?));
        }
        for (old, new) in &change.moves {
            if self.tree().exists(new) {
                return Err(format!("{} exists already.", code(new)));
            }
            for link in mentions(indexes, Search::Files) {
                let Some(step) = self.step_through(&link, old) else { continue };
                change.edits.push((link.at.path, Edit::replace(step, path::name(new))));
            }
        }
        // One name can be seen by two formats, or through a link to its file.
        let real = |path| self.tree().real(path);
        let edits = change.edits.iter().sorted_by_key(|(path, edit)| (real(path), edit.span));
        let distinct = edits.dedup_by(|(a, first), (b, next)| {
            real(a) == real(b) && (first == next || next.span.start < first.span.end)
        });
        Ok(Change { edits: distinct.cloned().collect(), ..change })
    }

    fn respell(&self, mention: &Mention<'_>, new: &str) -> Result<Edit, String> {
        let Place { path, span } = &mention.at;
        let Some(excerpt) = mention.excerpt else { return Ok(Edit::replace(*span, new)) };
        let source =
            self.source(path).ok_or_else(|| format!("{} cannot be edited.", code(path)))?;
        excerpt.replace(source.text(), new).ok_or_else(|| {
            let file = code(path);
            format!("{file} has the name behind a YAML alias or escape; write it out first.")
        })
    }

    /// Where `link` names `moved` on the way to its file. A path from inside it does not.
    fn step_through(&self, link: &Mention<'_>, moved: &str) -> Option<Span> {
        if link.symbol.kind != SymbolKind::FILE || !path::is_within(&link.name, moved) {
            return None;
        }
        let (source, step) = (self.source(&link.at.path)?, path::name(moved));
        let written = source.text().get(link.at.span.range())?;
        let before = written.strip_suffix(&link.name[moved.len() - step.len()..])?;
        let span = Span::new(0, step.len()).shifted(link.at.span.start + before.len());
        (before.is_empty() || before.ends_with('/')).then_some(span)
    }
}

fn indexes<'p>(project: &'p Project<'p>) -> Vec<Box<dyn Assist + 'p>> {
    formats::ALL.iter().map(|format| (format.assist)(project)).collect()
}

fn mentions<'a>(indexes: &'a Indexes<'_>, search: Search<'_>) -> impl Iterator<Item = Mention<'a>> {
    indexes.iter().flat_map(move |index| index.mentions(search))
}

/// One for each symbol that the name at `offset` may stand for.
fn mentions_at<'a>(indexes: &'a Indexes<'_>, path: &str, offset: usize) -> Vec<Mention<'a>> {
    let here = Mention::innermost(mentions(indexes, Search::At(path, offset)), path, offset);
    here.into_iter().unique_by(|it| it.symbol.clone()).collect()
}

fn mentions_of<'a>(indexes: &'a Indexes<'_>, symbol: &Symbol) -> impl Iterator<Item = Mention<'a>> {
    mentions(indexes, Search::Of(symbol)).filter(move |it| it.symbol == *symbol)
}
