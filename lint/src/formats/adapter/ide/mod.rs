//! Editor answers for adapters.

mod complete;
mod hover;
mod names;
mod start;
#[cfg(test)]
mod tests;

pub(super) use start::skeleton;

use crate::engine::ide_prelude::*;
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::{Adapter, Contract};

impl Assist for Adapters<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        names::mentions(self, search)
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        names::rename(self, rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::at(self, self.entry(file)?, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        self.entry(file).map(|entry| complete::at(self, entry, offset)).unwrap_or_default()
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        let Some(entry) = self.entry(file) else { return Vec::new() };
        let (adapter, text) = (&entry.adapter, file.text());
        let titles: Vec<_> = adapter.headings.iter().filter(|it| it.level == 1).collect();
        let ends = titles.iter().skip(1).map(|next| next.line.start).chain([text.len()]);
        let parts = titles.iter().zip(ends).filter(|(title, _)| !title.title.is_empty());
        let parts = parts.map(|(title, end)| {
            let span = Span::new(title.line.start, end).trimmed(text);
            Outline::new(Icon::Module, &text[title.title], span, title.title)
                .holding(layers(entry, span))
        });
        if titles.is_empty() { layers(entry, Span::new(0, text.len())) } else { parts.collect() }
    }
}

impl<'p> Adapters<'p> {
    fn entry(&self, file: &Document) -> Option<&Entry<'p>> {
        self.files.iter().find(|entry| entry.adapter.file.path == file.path)
    }
}

/// Every contract that the server makes a layer of, examples too, in file order.
fn layer_contracts(adapter: &Adapter) -> Vec<&Contract> {
    let examples = adapter.examples.iter().map(|(contract, _)| contract);
    let mut all: Vec<_> = adapter.contracts.iter().chain(examples).collect();
    all.sort_by_key(|contract| contract.block);
    all
}

/// The layers in `part`. Each runs from the end of the one before to the end of its contract.
fn layers(entry: &Entry<'_>, part: Span) -> Vec<Outline> {
    let (adapter, text) = (&entry.adapter, entry.adapter.file.text());
    let mut start = part.start;
    let contracts = layer_contracts(adapter).into_iter().enumerate();
    let layers =
        contracts.filter(|(_, it)| part.contains(it.block.start)).map(|(index, contract)| {
            let end = contract.block.end.min(part.end);
            let span = Span::new(std::mem::replace(&mut start, end).min(contract.block.start), end)
                .trimmed(text);
            let heading = adapter.section_at(text, contract.block.start).0.map(|it| it.title);
            let detail = match entry.hop_of(contract) {
                Some(hop) => format!("{}, to the critic {}", contract.kind(), hop.name.slug),
                None => contract.kind().to_owned(),
            };
            let name = format!("{}. {}", index + 1, heading.map_or("Layer", |it| &text[it]));
            let name_span = heading.filter(|it| span.contains(it.start)).unwrap_or(contract.key);
            Outline::new(Icon::Section, name, span, name_span).with_detail(detail)
        });
    layers.collect()
}
