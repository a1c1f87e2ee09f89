//! The adapters of a project together: their dialect, their slugs, and which of them are critics.

mod critics;
mod guards;
mod hops;
mod slugs;

pub(crate) use critics::Critic;
pub(crate) use guards::{Gap, Guards};
pub(crate) use hops::Hop;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::engine::{Project, Spec};
use crate::formats::adapter::model::{Adapter, Block, Contract, Dialect, slug};
use crate::near;
use crate::settings::AdapterSettings;
use critics::Critics;
use slugs::NearSlugs;

pub struct Adapters<'p> {
    pub(crate) project: &'p Project<'p>,
    pub(crate) settings: &'p AdapterSettings,
    pub(crate) dialect: Dialect,
    pub(crate) files: Vec<Entry<'p>>,
    by_slug: FxHashMap<&'p str, Vec<Spec<'p, Adapter>>>,
    critics: Critics<'p>,
    near: OnceLock<NearSlugs<'p>>,
}

/// An adapter, and what the rest of the project makes of it.
pub(crate) struct Entry<'p> {
    pub adapter: Spec<'p, Adapter>,
    pub critic: Option<Critic<'p>>,
    /// None in a critic.
    pub hops: Vec<Hop<'p>>,
    /// In an adapter without a hop, the prefixed sample that would be one.
    pub lost_hop: Option<&'p Block>,
}

impl Entry<'_> {
    pub fn hop_of(&self, contract: &Contract) -> Option<&Hop<'_>> {
        let at = self.hops.binary_search_by_key(&contract.block, |hop| hop.contract.block);
        at.ok().map(|at| &self.hops[at])
    }

    pub fn is_forward_hop(&self, contract: &Contract) -> bool {
        self.hop_of(contract).is_some_and(Hop::is_forward)
    }
}

impl<'p> Adapters<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let (settings, adapters) = (&project.settings().adapter, project.all::<Adapter>());
        let is_named = |dialect: &Dialect| adapters.iter().any(|it| it.dialect == Some(*dialect));
        let named = || Dialect::ALL.into_iter().find(is_named);
        let dialect = settings.dialect.or_else(named).unwrap_or(Dialect::Squadrules);

        let mut by_slug: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for adapter in adapters.iter().filter(|it| !it.slug.is_empty()) {
            by_slug.entry(adapter.model.slug.as_str()).or_default().push(*adapter);
        }
        let critics = Critics::new(settings, &adapters);
        let files = adapters.into_iter().map(|adapter| {
            let critic = critics.get(&adapter.slug);
            let hops =
                if critic.is_some() { Vec::new() } else { hops::of(adapter.model, &critics) };
            let mut samples = adapter.model.samples.iter();
            let sample = samples.find(|(_, it)| hops::critic_of(it, &critics, false).is_some());
            let lost_hop = match sample {
                Some((at, _)) if hops.is_empty() && critic.is_none() => {
                    Some(&adapter.model.blocks[*at])
                }
                _ => None,
            };
            Entry { adapter, critic, hops, lost_hop }
        });
        Self {
            project,
            settings,
            dialect,
            files: files.collect(),
            by_slug,
            critics,
            near: OnceLock::new(),
        }
    }

    pub(crate) fn is_squadrules(&self) -> bool {
        self.dialect == Dialect::Squadrules
    }

    /// Every contract of the project, with its adapter.
    pub(crate) fn contracts(&self) -> impl Iterator<Item = (&Entry<'p>, &'p Contract)> {
        self.files
            .iter()
            .flat_map(|entry| entry.adapter.model.contracts.iter().map(move |it| (entry, it)))
    }

    /// The project's adapters that have this slug.
    pub(crate) fn with_slug(&self, slug: &str) -> &[Spec<'p, Adapter>] {
        self.by_slug.get(slug).map_or(&[], Vec::as_slice)
    }

    /// Each group of adapters that share a slug.
    pub(crate) fn namesakes(&self) -> impl Iterator<Item = &[Spec<'p, Adapter>]> {
        self.by_slug.values().map(Vec::as_slice).filter(|group| group.len() > 1)
    }

    pub(crate) fn critic(&self, slug: &str) -> Option<Critic<'p>> {
        self.critics.get(slug)
    }

    fn configured_slugs(&self) -> impl Iterator<Item = &'p str> {
        let AdapterSettings { critics, not_critics, known_slugs, .. } = self.settings;
        critics.iter().chain(not_critics).chain(known_slugs).map(String::as_str)
    }

    pub(crate) fn is_configured(&self, slug: &str) -> bool {
        self.configured_slugs().any(|it| it.eq_ignore_ascii_case(slug))
    }

    /// The slugs that the server is known to hold, in no order and with repeats.
    pub(crate) fn known_slugs(&self) -> impl Iterator<Item = &'p str> {
        let bundled = self.dialect.bundled().map(|slug| -> &'p str { slug });
        let all = self.by_slug.keys().copied().chain(self.configured_slugs()).chain(bundled);
        all.filter(|it| slug::is_valid(it))
    }

    /// The known slug that an unknown one is a typo for.
    pub(crate) fn slug_meant_by(&self, written: &'p str) -> Option<&'p str> {
        if written.len() > slug::LONGEST || self.is_known(written) {
            return None;
        }
        let known = || self.known_slugs().chain(slug::RENAMED.map(|(retired, _)| retired));
        let by_word = self.near.get_or_init(|| NearSlugs::new(known())).of(written);
        // The names that the server ships are known so well that a typo in a short word shows too.
        by_word.or_else(|| {
            near::near_miss(written, self.dialect.bundled().map(|it| -> &'p str { it }))
        })
    }

    pub(crate) fn is_known(&self, slug: &str) -> bool {
        self.by_slug.contains_key(slug) || slug::is_bundled(slug) || self.is_configured(slug)
    }
}
