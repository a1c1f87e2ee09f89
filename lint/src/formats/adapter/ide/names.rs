//! Slugs as symbols: where each is declared and used, and renaming one.

use crate::engine::Project;
use crate::engine::ide_prelude::*;
use crate::files::Place;
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::slug::{self, Name};
use crate::formats::adapter::model::{Adapter, Link, Via};

const ADAPTER: SymbolKind = SymbolKind::new("adapter");

/// Every name of an adapter in the file. A URI in a contract comes twice.
pub fn used_in<'a>(
    adapters: &'a Adapters<'_>,
    adapter: &'a Adapter,
) -> impl Iterator<Item = &'a Name> {
    // In "run tests", `tests` is a word, even if some adapter has that slug.
    let is_name = |link: &&Link| {
        link.name.scheme.is_some()
            || matches!(link.via, Via::Forward | Via::Call)
            || adapters.critic(&link.name.slug).is_some()
    };
    let links = adapter.contracts.iter().flat_map(|it| &it.links).filter(is_name);
    links.map(|link| &link.name).chain(&adapter.uris).chain(adapter.header.names())
}

pub fn mentions(adapters: &Adapters<'_>, search: Search<'_>) -> Vec<Mention<'static>> {
    let mut found = Vec::new();
    for Entry { adapter, .. } in &adapters.files {
        if search.covers(&adapter.file.path) && search.wants(&ADAPTER) {
            found.extend(used_in(adapters, adapter).map(|it| reference(&adapter.file.path, it)));
        }
        found.push(definition(*adapter));
    }
    if matches!(search, Search::Of(symbol) if symbol.kind == ADAPTER) {
        found.extend(uris_elsewhere(adapters.project));
    }
    found.retain(|it| !it.name.is_empty());
    found
}

fn reference(path: &str, name: &Name) -> Mention<'static> {
    let at = Place { path: path.into(), span: name.slug_span };
    Mention { reach: Some(name.span), ..Mention::new(ADAPTER.symbol("", &name.slug), at) }
}

/// The declared slug, or the title that it is made from, which a rename leaves as it is.
fn definition(adapter: Spec<'_, Adapter>) -> Mention<'static> {
    let source = adapter.header.slug.as_ref().or(adapter.title.as_ref());
    let at = source.map_or_else(|| adapter.file.first_line(), |it| adapter.file.at(it.span));
    let mut mention =
        Mention { can_rename: true, ..Mention::new(ADAPTER.symbol("", &adapter.slug), at) };
    if adapter.header.slug.is_none() {
        mention.spelling = None;
    }
    mention.listed_as(Icon::Module, &adapter.slug)
}

/// The URIs in Markdown that is no adapter, such as a skill that starts one.
fn uris_elsewhere(project: &Project<'_>) -> impl Iterator<Item = Mention<'static>> {
    let tree = project.tree();
    let others = tree.files().filter(|file| path::is_markdown(file) && tree.real(file) == &***file);
    others.filter(|file| project.get::<Adapter>(file).is_none()).flat_map(|file| {
        let uris = project.derive(file, |text| slug::uris(text).collect_vec()).unwrap_or_default();
        uris.iter().map(|uri| reference(file, uri)).collect_vec()
    })
}

pub fn rename(adapters: &Adapters<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    let Rename { symbol, new, .. } = *rename;
    if symbol.kind != ADAPTER {
        return Ok(());
    }
    if !slug::is_valid(new) {
        return Err(format!("{} is not a slug: use `a-z`, `0-9` and single hyphens.", code(new)));
    }
    if !adapters.with_slug(new).is_empty() || slug::is_bundled(new) {
        return Err(format!("Another adapter has the slug {}.", code(new)));
    }
    for adapter in adapters.with_slug(&symbol.name).iter().filter(|it| it.header.slug.is_none()) {
        let edit = match adapter.header.span {
            Some(header) => Edit::insert(header.end, format!("slug: {new}\n")),
            None => Edit::insert(0, format!("---\nslug: {new}\n---\n\n")),
        };
        rename.edit(&adapter.file.path, edit);
    }
    let old = code(&symbol.name);
    rename.warn(format!("The server knows this adapter as {old} until it is trained again."));
    if adapters.is_configured(&symbol.name) {
        rename.warn("`spec-lint.toml` still has the old slug.".into());
    }
    Ok(())
}
