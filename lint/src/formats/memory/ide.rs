//! Writing an import, and going from it to its file and back.

use super::index::Memory;
use super::model::Role;
use crate::engine::ide_prelude::*;

const RULE: &str = "\
---
paths:
  - \"«TODO a glob for its files»\"
---
«TODO the instructions»
";

pub(super) fn skeleton(role: Role) -> Option<Skeleton> {
    (role == Role::Rule).then(|| Skeleton::new("rule", RULE, ""))
}

impl Assist for Memory<'_> {
    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        let word = Span::word_at(file.text(), offset, |c| !c.is_whitespace());
        let typed = file.text()[word.start..offset].strip_prefix('@');
        let Some(typed) = typed.filter(|_| self.is_loaded(&file.path)) else { return Vec::new() };
        let paths = self.project.paths_from(path::parent(&file.real), typed).into_iter();
        let replaces = Span::new(word.start + 1, offset);
        paths
            .filter(|it| !it.contains(' '))
            .map(|it| Completion::name(Icon::File, it, replaces))
            .collect()
    }

    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        for &from in &self.loaded {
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
