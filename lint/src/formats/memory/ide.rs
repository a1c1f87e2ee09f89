//! Going from an import to its file, and back.

use super::index::Memory;
use crate::engine::{Assist, Mention, Search, SymbolKind};

impl Assist for Memory<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        for &(from, _) in &self.loaded {
            if !search.wants(&SymbolKind::FILE) || !search.covers(&from.file.path) {
                continue;
            }
            for import in &from.imports {
                let Some(target) = self.target(from, import) else { continue };
                found.push(Mention::of_file(
                    self.project.tree(),
                    &target,
                    from.file.at(import.span),
                ));
            }
        }
        found
    }
}
