//! Which adapters audit the work of others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Spec;
use crate::formats::adapter::model::{Adapter, Link, slug};
use crate::prose::code;
use crate::settings::AdapterSettings;

/// Why an adapter is a critic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Critic<'p> {
    Bundled,
    Configured,
    Inherits(&'p str),
    /// It checks a `PASS|FAIL` verdict and calls on no other adapter.
    Inferred,
}

impl Critic<'_> {
    pub fn is_declared(self) -> bool {
        self != Self::Inferred
    }

    /// A clause that can follow "because".
    pub fn reason(self) -> String {
        match self {
            Self::Bundled => "the server ships it as one".to_owned(),
            Self::Configured => "`critics` in `spec-lint.toml` lists it".to_owned(),
            Self::Inherits(parent) => format!("it inherits from the critic {}", code(parent)),
            Self::Inferred => "it ends in a `PASS|FAIL` verdict and links to no adapter".to_owned(),
        }
    }
}

pub struct Critics<'p>(FxHashMap<String, Critic<'p>>);

impl<'p> Critics<'p> {
    pub fn new(settings: &AdapterSettings, adapters: &[Spec<'p, Adapter>]) -> Self {
        let refused: FxHashSet<String> =
            settings.not_critics.iter().map(|it| it.to_lowercase()).collect();
        let configured = settings.critics.iter().map(|it| (it.to_lowercase(), Critic::Configured));
        let named =
            configured.chain(slug::BUNDLED_CRITICS.map(|it| (it.to_owned(), Critic::Bundled)));
        let mut critics = Self(named.filter(|(slug, _)| !refused.contains(slug)).collect());
        critics.add_children(adapters);

        let links_on =
            |link: &Link| link.name.scheme.is_some() || critics.get(&link.name.slug).is_some();
        let inferred = adapters.iter().filter(|adapter| {
            adapter.contracts.iter().any(|it| it.issues_verdict)
                && !adapter.contracts.iter().flat_map(|it| &it.links).any(links_on)
        });
        for adapter in inferred.collect::<Vec<_>>() {
            critics.0.entry(adapter.slug.clone()).or_insert(Critic::Inferred);
        }
        // Adapters with no Latin letter in their titles share the empty slug, and nothing else.
        critics.0.retain(|slug, _| !slug.is_empty() && !refused.contains(slug));
        critics
    }

    pub fn get(&self, slug: &str) -> Option<Critic<'p>> {
        self.0.get(slug).copied()
    }

    fn add_children(&mut self, adapters: &[Spec<'p, Adapter>]) {
        let mut children: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for Spec { model, .. } in adapters {
            if let Some(parent) = &model.header.inherits {
                children.entry(&parent.slug).or_default().push(&model.slug);
            }
        }
        let mut pending: Vec<&str> =
            children.keys().copied().filter(|it| self.0.contains_key(*it)).collect();
        while let Some(parent) = pending.pop() {
            for child in children.remove(parent).unwrap_or_default() {
                self.0.entry(child.to_owned()).or_insert(Critic::Inherits(parent));
                pending.push(child);
            }
        }
    }
}
