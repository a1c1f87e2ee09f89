//! `config/model-routing.yaml`. Only its two top-level keys are documented, so a provider's block
//! is read in each shape that it plausibly has.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::formats::agent::model::tiers::{Tier, standard_tiers};
use crate::near;
use crate::span::Span;
use crate::syntax::{Entry, Fault, Node, Style, frontmatter, yaml};

pub const PROVIDERS: &str = "providers";
pub const DEFAULT_PROVIDER: &str = "default_provider";

#[derive(Clone)]
pub enum RoutingFile {
    Read(Arc<Routing>),
    /// It does not parse, but is bassclef's. With whatever looks like a key in it.
    Broken(Arc<FxHashSet<String>>),
    /// Some other tool's file of the same name.
    Foreign,
}

pub struct Routing {
    pub default_provider: Option<Node>,
    pub providers: BTreeMap<String, Provider>,
    /// The tiers beside the four that some readable block maps, sorted.
    pub own_tiers: Vec<String>,
    /// Among the two top-level keys. A misspelled `providers` is read all the same.
    pub typos: Vec<Typo>,
}

/// A key that stands where a known one is missing.
pub struct Typo {
    pub key: Node,
    pub meant: &'static str,
}

pub struct Provider {
    pub key: Span,
    pub span: Span,
    /// Only the tiers that it maps.
    pub routes: BTreeMap<String, Route>,
    /// Its block names one of the four tiers, so its shape is understood.
    pub is_readable: bool,
    /// Among its tiers.
    pub typos: Vec<Typo>,
    /// It has an address of its own, behind which models may have any name.
    pub has_address: bool,
}

pub struct Route {
    pub key: Span,
    /// `None` where the tier has a value in a shape that is not understood.
    pub model: Option<String>,
    /// An alias repeats it, so `key` is the alias.
    pub is_borrowed: bool,
    /// Where `model` is written.
    pub value: Node,
}

impl RoutingFile {
    pub(super) fn read(text: &str, faults: &mut Vec<Fault>) -> Self {
        match yaml::parse(text, 0) {
            Ok(root) => Routing::read(&root).map_or(Self::Foreign, |routing| {
                faults.extend(root.duplicate_keys());
                Self::Read(routing.into())
            }),
            Err(fault) if text.contains("cheap-fast") => {
                faults.push(fault.with_consequence("no tier can be resolved to a model"));
                let keys = frontmatter::key_lines(text).map(|(key, _)| key.trim().to_owned());
                Self::Broken(Arc::new(keys.collect()))
            }
            Err(_) => Self::Foreign,
        }
    }
}

impl Routing {
    fn read(root: &Node) -> Option<Self> {
        let top = merged(root);
        let typos = Typo::among(&top, [PROVIDERS, DEFAULT_PROVIDER]);
        let meant = |key| top.get(typos.iter().find(|it| it.meant == key)?.key.as_str()?);
        let blocks = merged(&top.get(PROVIDERS).or_else(|| meant(PROVIDERS))?.value);
        let providers: BTreeMap<String, Provider> = blocks
            .into_iter()
            .map(|(name, entry)| (name.to_owned(), Provider::read(entry)))
            .collect();
        let default_provider = top.get(DEFAULT_PROVIDER).map(|entry| &entry.value);
        // Another tool may well write `defaultProvider`, but none means `dfeault_provider`.
        let is_typo = |key: &&Entry| !near::is_respelling(key.name(), DEFAULT_PROVIDER);
        let has_default =
            default_provider.is_some() || meant(DEFAULT_PROVIDER).is_some_and(is_typo);
        let is_bassclefs = |Provider { routes, .. }: &Provider| {
            let has_chat_tiers = routes.contains_key("balanced") && routes.contains_key("capable");
            let has_only_tiers =
                !routes.is_empty() && routes.keys().all(|it| Tier::named(it).is_some());
            routes.contains_key("cheap-fast") || (has_default && (has_chat_tiers || has_only_tiers))
        };
        let mapped = providers.values().filter(|it| it.is_readable).flat_map(|it| &it.routes);
        // A block may hold settings, such as an address or a timeout, beside its tiers.
        let own = mapped.filter(|(name, route)| {
            let is_id = |id: &String| id.contains(char::is_alphabetic) && !id.contains("://");
            Tier::named(name).is_none()
                && !is_setting(name)
                && route.model.as_ref().is_some_and(is_id)
        });
        providers.values().any(is_bassclefs).then_some(())?;
        Some(Self {
            default_provider: default_provider
                .filter(|it| it.as_text().is_some_and(|it| !it.is_empty()))
                .cloned(),
            own_tiers: own.map(|(name, _)| name.clone()).sorted().dedup().collect(),
            providers,
            typos,
        })
    }

    pub fn has_typo_for(&self, key: &str) -> bool {
        self.typos.iter().any(|it| it.meant == key)
    }
}

impl Typo {
    fn among(
        entries: &BTreeMap<&str, &Entry>,
        known: impl IntoIterator<Item = &'static str>,
    ) -> Vec<Self> {
        let missing = known.into_iter().filter(|key| !entries.contains_key(key));
        let typos = missing.filter_map(|meant| {
            let entry = entries.values().find(|entry| is_typo_for(entry.name(), meant))?;
            Some(Self { key: entry.key.clone(), meant })
        });
        typos.collect()
    }
}

/// Whether `written` is `key` but for its case, its separators and one edit. A mark before it turns
/// a key off.
pub(super) fn is_typo_for(written: &str, key: &str) -> bool {
    written.starts_with(char::is_alphabetic)
        && near::within_edits(&near::squashed(written), &near::squashed(key), 1)
}

impl Provider {
    fn read(entry: &Entry) -> Self {
        let block = merged(&entry.value);
        let nested = ["tiers", "models"]
            .into_iter()
            .filter_map(|key| block.get(key))
            .map(|it| merged(&it.value));
        let names_a_tier =
            |map: &BTreeMap<&str, &Entry>| standard_tiers().any(|it| map.contains_key(it));
        let tiers = nested.into_iter().find(names_a_tier).unwrap_or_else(|| block.clone());
        let routes = tiers
            .iter()
            .filter_map(|(name, entry)| Some(((*name).to_owned(), Route::read(entry)?)));
        Self {
            key: entry.key.span,
            span: entry.span(),
            routes: routes.collect(),
            is_readable: names_a_tier(&tiers),
            typos: Typo::among(&tiers, standard_tiers()),
            has_address: block.keys().any(|key| key.ends_with("url") || key.ends_with("endpoint")),
        }
    }
}

impl Route {
    fn read(entry: &Entry) -> Option<Self> {
        let fields = merged(&entry.value);
        let value = ["model", "id"]
            .into_iter()
            .find_map(|key| fields.get(key))
            .map_or(&entry.value, |it| &it.value);
        let model = value.as_text().map(str::trim).filter(|it| !it.is_empty());
        let is_mapped = model.is_some() || !value.items().is_empty() || !value.entries().is_empty();
        is_mapped.then(|| Self {
            key: entry.key.span,
            model: model.map(str::to_owned),
            is_borrowed: entry.key.style == Style::Borrowed,
            value: value.clone(),
        })
    }
}

fn is_setting(key: &str) -> bool {
    let last_word = key.rsplit(['_', '-']).next().unwrap_or(key);
    ["name", "description", "env", "key", "url", "endpoint", "region", "version"]
        .contains(&last_word)
}

/// A mapping's entries by key, with `<<` merges resolved.
fn merged(map: &Node) -> BTreeMap<&str, &Entry> {
    let (mut entries, mut pending) = (BTreeMap::new(), vec![map]);
    while let Some(map) = pending.pop() {
        for entry in map.entries().iter().rev() {
            match entry.name() {
                "<<" => pending.extend(entry.value.one_or_many().iter().rev()),
                name => _ = entries.entry(name).or_insert(entry),
            }
        }
    }
    entries
}
