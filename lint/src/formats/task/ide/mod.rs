//! Editing playbooks.

mod complete;
mod hover;
mod names;
mod outline;
mod rename;
mod start;
#[cfg(test)]
mod tests;
mod uses;

pub(super) use start::skeleton;

use crate::engine::ide_prelude::*;
use crate::formats::task::index::{Playbook, Playbooks, Port, Task};
use crate::formats::task::model::{
    Content, ConvergeFile, MANIFEST_SCHEMA, PARAMS_SCHEMA, TASK_SCHEMA, TaskKind,
};
use crate::formats::task::rules::missing_checks;
use crate::schema::Key;

/// A template too.
const TASK: SymbolKind = SymbolKind::new("task");
const TAG: SymbolKind = SymbolKind::new("tag");
const VAR: SymbolKind = SymbolKind::new("var");
const PATH: SymbolKind = SymbolKind::new("path");

impl Assist for Playbooks<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        let names = self.with_lone().flat_map(|it| names::in_playbook(self, it, search));
        let mut mentions: Vec<_> = names.collect();
        if let Search::Of(symbol) = search {
            mentions.extend(self.overlapping(symbol).into_iter().flatten());
            mentions.extend(self.inherited(symbol));
        }
        mentions
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        rename::rename(self, rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        Site::of(self, &file.path)?.hover(offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        Site::of(self, &file.path).and_then(|site| site.complete(offset)).unwrap_or_default()
    }

    fn remedies(&self, file: &Document, rule: &AnyRule, finding: Span) -> Vec<Action> {
        if *rule != &missing_checks::RULE {
            return Vec::new();
        }
        Vec::from_iter(Site::of(self, &file.path).and_then(|site| site.add_check(finding)))
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        Site::of(self, &file.path).map(|site| site.outline()).unwrap_or_default()
    }
}

/// The file that an editor asks about, in its playbook.
struct Site<'s, 'p> {
    index: &'s Playbooks<'p>,
    playbook: &'s Playbook<'p>,
    spec: Spec<'p, ConvergeFile>,
    /// That of a TASK.md, or of the PARAMS.yml beside it.
    task: Option<&'s Task<'p>>,
}

impl<'s, 'p> Site<'s, 'p> {
    fn of(index: &'s Playbooks<'p>, file: &str) -> Option<Self> {
        index.with_lone().find_map(|playbook| {
            let spec = *playbook.files.iter().find(|it| *it.file.path == *file)?;
            let has_task = matches!(spec.content, Content::Task(_) | Content::Params(_));
            let task = playbook.task_in(path::parent(file)).filter(|_| has_task);
            Some(Self { index, playbook, spec, task })
        })
    }

    fn text(&self) -> &'p str {
        self.spec.file.text()
    }

    /// The cursor in the file's YAML, with the schema of that.
    fn cursor(&self, offset: usize) -> Option<(Cursor<'p>, &'static Key)> {
        let (cursor, schema) = match self.spec.content {
            Content::Task(_) => (Cursor::in_frontmatter(self.text(), offset), &TASK_SCHEMA),
            Content::Manifest(_) => (Cursor::in_yaml(self.text(), offset), &MANIFEST_SCHEMA),
            Content::Params(_) => (Cursor::in_yaml(self.text(), offset), &PARAMS_SCHEMA),
            Content::Goal(_) | Content::Skipped => return None,
        };
        Some((cursor?, schema.root()))
    }

    fn is_in_playbook(&self) -> bool {
        self.spec.home.is_some()
    }
}

fn symbol_of(task: &Task<'_>) -> Symbol {
    TASK.symbol(task.folder(), task.name)
}

fn var_symbol(owner: &Task<'_>, name: &str) -> Symbol {
    VAR.symbol(&path::join(owner.folder(), owner.name), name)
}

fn path_symbol(playbook: &Playbook<'_>, port: Port<'_>) -> Symbol {
    let is_lone = port.file.spec::<ConvergeFile>().is_some_and(|it| it.home.is_none());
    let scope = if is_lone { path::parent(&port.file.path) } else { &playbook.home.root };
    PATH.symbol(scope, port.path().text())
}

fn icon_of(task: &Task<'_>) -> Icon {
    if task.kind == TaskKind::Template { Icon::Interface } else { Icon::Function }
}
