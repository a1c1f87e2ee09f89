//! Editing playbooks.

mod complete;
mod hover;
mod names;
mod outline;
mod rename;
#[cfg(test)]
mod tests;
mod uses;

use crate::engine::{Assist, Change, Completion, Document, Hover, Icon, Outline, Spec, Symbol};
use crate::files::path;
use crate::formats::task::index::{Playbook, Playbooks, Task};
use crate::formats::task::model::{
    Content, ConvergeFile, MANIFEST_SCHEMA, PARAMS_SCHEMA, TASK_SCHEMA, TaskKind,
};
use crate::schema::Shape;
use crate::schema::yaml_cursor::Cursor;

impl Assist for Playbooks<'_> {
    fn symbol_at(&self, file: &Document, offset: usize) -> Option<Symbol> {
        let site = Site::of(self, &file.path)?;
        let name = site.name_at(offset)?;
        Some(site.symbol(&name.value, name.span))
    }

    fn rename(&self, symbol: &Symbol, new_name: &str) -> Result<Change, String> {
        let site = Site::of(self, &symbol.at.path).ok_or("There is nothing here to rename.")?;
        let name = site.name_at(symbol.at.span.start).ok_or("There is nothing here to rename.")?;
        site.rename(&name, new_name)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        Site::of(self, &file.path)?.hover(offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        Site::of(self, &file.path).and_then(|site| site.complete(offset)).unwrap_or_default()
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        Site::of(self, &file.path).map(|site| site.outline()).unwrap_or_default()
    }

    fn declarations(&self) -> Vec<Symbol> {
        self.tasks().map(|task| Symbol::new(kind_of(task), task.name, task.place())).collect()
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
    fn cursor(&self, offset: usize) -> Option<(Cursor<'p>, Shape)> {
        let (cursor, schema) = match self.spec.content {
            Content::Task(_) => (Cursor::in_frontmatter(self.text(), offset), &TASK_SCHEMA),
            Content::Manifest(_) => (Cursor::in_document(self.text(), offset), &MANIFEST_SCHEMA),
            Content::Params(_) => (Cursor::in_document(self.text(), offset), &PARAMS_SCHEMA),
            Content::Goal(_) | Content::Skipped => return None,
        };
        Some((cursor?, schema.shape()))
    }

    fn is_in_playbook(&self) -> bool {
        self.spec.home.is_some()
    }
}

fn kind_of(task: &Task<'_>) -> Icon {
    if task.kind == TaskKind::Template { Icon::Interface } else { Icon::Function }
}
