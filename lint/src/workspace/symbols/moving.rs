//! Mending a project for files and folders that the user moves.

use super::rename::{begin, leftovers};
use super::{Indexes, paths};
use crate::engine::{Change, Mention, Moves, Rename, Search, located};
use crate::files::{FilePath, path};
use crate::formats::agent::index::Agents;
use crate::prose::code;
use crate::workspace::Workspace;

impl Workspace {
    /// The edits that keep every reference right when each file or folder goes from its old path
    /// to its new one. Ask before anything moves: the edits are to the files where they are now,
    /// and `moves` of the answer is empty. What cannot be mended is told in its `warnings`.
    pub fn mend_moves(&self, moves: &[(FilePath, FilePath)]) -> Change {
        let project = self.project();
        let indexes = Indexes::new(self, &project);
        let moves = Moves::new(self.tree(), moves);
        let (mut change, mut said) = (Change::default(), Vec::new());
        for (old, new) in moves.iter().filter(|(old, new)| path::name(old) != path::name(new)) {
            said.extend(self.follow_name(&indexes, old, new, &mut change));
        }
        Agents::new(&project).follow_moves(&moves, &mut change);
        let breaches = paths::mend(self, &indexes, &moves, &mut change);
        self.settle(&mut change);
        for name in said {
            change.warnings.extend(leftovers(&project, &name, &change));
        }
        let withheld = self.withhold(&mut change);
        change.warnings.splice(..0, self.broken_links(&moves).chain(breaches).chain(withheld));
        change
    }

    /// Renames what takes its name from `old`: that whose own rename would make this very move.
    /// Returns its old name, if prose says such names.
    fn follow_name(
        &self,
        indexes: &Indexes<'_>,
        old: &str,
        new: &str,
        change: &mut Change,
    ) -> Option<String> {
        let tree = self.tree();
        let inside = tree.files_below(old).filter(|it| path::parent(it) == old).map(|it| &**it);
        let formats = indexes.concerning(inside.chain([old])).into_iter();
        let is_home = |it: &Mention<'_>| [&it.at.path, path::parent(&it.at.path)].contains(&old);
        let definitions = formats.flat_map(|it| it.mentions(Search::Listed));
        for Mention { symbol, at, .. } in definitions.filter(|it| it.can_rename && is_home(it)) {
            let Some((before, after)) = path::name(old).split_once(&symbol.name) else { continue };
            let name = path::name(new).strip_prefix(before).and_then(|it| it.strip_suffix(after));
            let Some(name) = name.filter(|it| !it.is_empty()) else { continue };
            let mut rename = begin(&symbol, &at.path, &symbol.name, name);
            let mentions = indexes.mentions_of(&symbol, &at.path);
            let outcome = self.rename_mentions(indexes, &mentions, &mut rename);
            let Rename { change: made, is_said_in_prose, .. } = rename;
            if let Err(reason) = outcome {
                change.warnings.push(format!("The name {} stays. {reason}", code(&symbol.name)));
            } else if made.moves.iter().any(|(from, _)| located(tree, from) == old) {
                change.edits.extend(made.edits);
                change.warnings.extend(made.warnings);
                return is_said_in_prose.then_some(symbol.name);
            }
        }
        None
    }
}
