//! Editor answers for Shards instruction files.

mod complete;
mod hover;
mod symbols;
#[cfg(test)]
mod tests;

use crate::engine::ide_prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::Gate;

impl Assist for Gates<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        self.roots
            .iter()
            .flat_map(|root| symbols::mentions(self.project.tree(), root, search))
            .collect()
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        self.roots.iter().try_for_each(|root| symbols::rename(root, rename))
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        let (root, file) = self.find(&file.path)?;
        hover::at(root, file, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        let Some((root, file)) = self.find(&file.path) else { return Vec::new() };
        complete::at(self.project.tree(), root, file, offset)
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        self.find(&file.path).into_iter().flat_map(|(_, file)| &file.gates).map(outline).collect()
    }
}

fn outline(gate: &Gate) -> Outline {
    let (kind, id) = (&gate.kind().name, gate.id().map(|id| &id.value));
    let detail = match gate.attributes.literal("phase") {
        Some(phase) => format!("{kind} gate, phase {}", phase.value),
        None => format!("{kind} gate"),
    };
    let span = gate.closer().map_or(gate.head(), |closer| gate.head().join(closer.span));
    let (name, name_span) = id.map_or(("gate without an id", gate.opener.span), |id| (id, id.span));
    Outline::new(Icon::Event, name, span, name_span).with_detail(detail)
}
