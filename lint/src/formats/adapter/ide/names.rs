//! Slugs as symbols: where each is declared and used, and renaming one.

use itertools::Itertools;

use crate::engine::{Change, Icon, Project, Spec, Symbol, rewrite};
use crate::files::{Place, path};
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::slug::{self, Name};
use crate::formats::adapter::model::{Adapter, Link, Via};
use crate::prose::code;
use crate::syntax::edit::Edit;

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

/// The declared slug, or the title that it is made from.
pub fn definition(adapter: Spec<'_, Adapter>) -> Place {
    let source = adapter.header.slug.as_ref().or(adapter.title.as_ref());
    source.map_or_else(|| adapter.file.first_line(), |it| adapter.file.at(it.span))
}

pub fn symbol_at(adapters: &Adapters<'_>, entry: &Entry<'_>, offset: usize) -> Option<Symbol> {
    let adapter = entry.adapter;
    let used = used_in(adapters, &adapter).find(|name| name.span.touches(offset));
    let (slug, at) = match used {
        Some(name) => (&name.slug, adapter.file.at(name.slug_span)),
        None => (&adapter.slug, Some(definition(adapter)).filter(|it| it.span.touches(offset))?),
    };
    let mut symbol = Symbol::new(Icon::Module, slug, at);
    symbol.definitions = adapters.with_slug(slug).iter().map(|it| definition(*it)).collect();
    for Entry { adapter, .. } in adapters.files.iter().unique_by(|it| &it.adapter.file.real) {
        let spans = used_in(adapters, adapter).filter(|it| it.slug == *slug).map(|it| it.slug_span);
        symbol.references.extend(spans.sorted().dedup().map(|span| adapter.file.at(span)));
    }
    symbol.references.extend(uris_elsewhere(adapters.project, slug));
    symbol.can_rename = !symbol.definitions.is_empty();
    (!slug.is_empty()).then_some(symbol)
}

/// The URIs with this slug in Markdown that is no adapter, such as a skill that starts one.
fn uris_elsewhere(project: &Project<'_>, wanted: &str) -> Vec<Place> {
    let tree = project.tree();
    let others = tree.files().filter(|file| path::is_markdown(file) && tree.real(file) == &***file);
    let places = others.filter(|file| project.get::<Adapter>(file).is_none()).flat_map(|file| {
        let uris = project.derive(file, |text| slug::uris(text).collect_vec()).unwrap_or_default();
        let named = uris.iter().filter(|uri| uri.slug == wanted);
        named.map(|uri| Place { path: file.clone(), span: uri.slug_span }).collect_vec()
    });
    places.collect()
}

pub fn rename(adapters: &Adapters<'_>, symbol: &Symbol, new: &str) -> Result<Change, String> {
    let (old, owners) = (code(&symbol.name), adapters.with_slug(&symbol.name));
    if owners.is_empty() {
        return Err(format!("No adapter in this project has the slug {old}."));
    }
    if !slug::is_valid(new) {
        return Err(format!("{} is not a slug: use `a-z`, `0-9` and single hyphens.", code(new)));
    }
    if new != symbol.name && (!adapters.with_slug(new).is_empty() || slug::is_bundled(new)) {
        return Err(format!("Another adapter has the slug {}.", code(new)));
    }
    let declarations = owners.iter().unique_by(|it| &it.file.real).map(|adapter| {
        let edit = match (&adapter.header.slug, adapter.header.span) {
            (Some(declared), _) => Edit::replace(declared.span, new),
            (None, Some(header)) => Edit::insert(header.end, format!("slug: {new}\n")),
            (None, None) => Edit::insert(0, format!("---\nslug: {new}\n---\n\n")),
        };
        (adapter.file.path.clone(), edit)
    });
    let uses = symbol.references.iter().map(|it| rewrite(it, new));
    let mut warning = format!("The server knows this adapter as {old} until it is trained again.");
    if adapters.is_configured(&symbol.name) {
        warning += " `spec-lint.toml` still has the old slug.";
    }
    Ok(Change {
        edits: declarations.chain(uses).collect(),
        warning: Some(warning),
        ..Change::default()
    })
}
