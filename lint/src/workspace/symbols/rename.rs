//! Giving a symbol a new name.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Indexes, paths};
use crate::engine::{Change, Mention, Moves, Project, Rename, Symbol, located};
use crate::files::{Place, path};
use crate::prose::{self, code};
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::paths::names;
use crate::workspace::Workspace;

impl Workspace {
    /// `None` if there is no name at `offset`. An error is a sentence for the user.
    pub fn rename(&self, path: &str, offset: usize, new: &str) -> Option<Result<Change, String>> {
        let project = self.project();
        let indexes = Indexes::new(self, &project);
        let here = indexes.mentions_at(path, offset);
        let Mention { symbol, name: old, .. } = here.first()?;
        let mentions = indexes.mentions_of(symbol, path);
        Some(if here.len() > 1 || !mentions.iter().any(|it| it.can_rename) {
            Err(format!("{} cannot be renamed.", code(old)))
        } else if old == new {
            Ok(Change::default())
        } else {
            self.rename_all(&indexes, &mentions, begin(symbol, path, old, new))
        })
    }

    fn rename_all(
        &self,
        indexes: &Indexes<'_>,
        mentions: &[Mention<'_>],
        mut rename: Rename<'_>,
    ) -> Result<Change, String> {
        self.rename_mentions(indexes, mentions, &mut rename)?;
        let Rename { old, mut change, is_said_in_prose, .. } = rename;
        let tree = self.tree();
        for (old, new) in &mut change.moves {
            (*old, *new) = (located(tree, old).into(), located(tree, new).into());
            if tree.exists(new) {
                return Err(format!("{} exists already.", code(&**new)));
            }
            self.check_move(old)?;
        }
        let moves = Moves::new(tree, &change.moves);
        let breaches = paths::mend(self, indexes, &moves, &mut change);
        if let Some(breach) = self.broken_links(&moves).chain(breaches).next() {
            return Err(breach);
        }
        self.settle(&mut change);
        if is_said_in_prose {
            change.warnings.extend(leftovers(indexes.project, old, &change));
        }
        self.withhold(&mut change).into_iter().next().map_or(Ok(change), Err)
    }

    /// Adds all that the formats make of `rename`, but not the paths through what it moves.
    pub(super) fn rename_mentions(
        &self,
        indexes: &Indexes<'_>,
        mentions: &[Mention<'_>],
        rename: &mut Rename<'_>,
    ) -> Result<(), String> {
        // If one format refuses, the others' edits would leave its references broken.
        for index in indexes.knowing(rename.symbol, rename.asked_in) {
            index.rename(rename)?;
        }
        let mut edits = Vec::new();
        for mention in mentions.iter().filter(|it| it.name == rename.old) {
            let Some(spelling) = mention.spelling else { continue };
            edits.push((mention.at.path.clone(), self.respell(mention, spelling(rename.new))?));
        }
        // Of two edits to one place the first is kept, and these know where quotes are needed.
        rename.change.edits.splice(..0, edits);
        Ok(())
    }

    /// Orders the edits, and keeps one for each place: a name can be seen by two formats, as a part
    /// of a path, or through a link to its file.
    pub(super) fn settle(&self, change: &mut Change) {
        let real = |path| self.tree().real(path);
        let edits = change.edits.iter();
        let sorted = edits.sorted_by_key(|(path, it)| {
            (real(path), it.span.start, !it.span.is_empty(), Reverse(it.span.end))
        });
        let distinct = sorted.dedup_by(|(a, first), (b, next)| {
            real(a) == real(b) && (first == next || next.span.start < first.span.end)
        });
        change.edits = distinct.cloned().collect();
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
}

pub(super) fn begin<'a>(
    symbol: &'a Symbol,
    asked_in: &'a str,
    old: &'a str,
    new: &'a str,
) -> Rename<'a> {
    Rename { symbol, asked_in, old, new, change: Change::default(), is_said_in_prose: false }
}

/// Names the files that have `old` where the settled `change` leaves it.
pub(super) fn leftovers(project: &Project<'_>, old: &str, change: &Change) -> Option<String> {
    let tree = project.tree();
    let edited = change.edits.iter().map(|(path, it)| (tree.real(path), it.span)).into_group_map();
    let mut files = project.texts_with(&[old]);
    files.retain(|file| {
        let edited = edited.get(&*file.path).map_or(&[][..], Vec::as_slice);
        let words = names(file.text(), old.is_ascii()).flat_map(|it| it.split(':'));
        let mut places = words.filter(|it| *it == old).map(|it| Span::of(it, file.text()));
        places.any(|it| !crate::span::any_contains(edited, it.end - 1))
    });
    // Those beside the renamed files are the likeliest to mean them.
    let is_edited = |path: &str| edited.contains_key(path);
    let paths = files.iter().map(|it| &it.path);
    let paths = paths.sorted_by_key(|it| (!is_edited(it), !path::is_markdown(it)));
    (!files.is_empty()).then(|| {
        format!(
            "{} is left in {}, where it may mean something else.",
            code(old),
            prose::all_of(paths)
        )
    })
}
