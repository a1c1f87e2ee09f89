//! bassclef's model tiers, and the routing that turns a tier into a model.

mod embedding_tier;
mod ignored_session_state;
mod invalid_routing;
mod misplaced_tier;
mod pinned_model;
mod tier_model_conflict;
mod tier_not_applied;
mod tmp_marker;
mod unknown_provider;
mod unknown_tier;
mod unmapped_tier;

use crate::engine::{Fix, Safety, Spec};
use crate::formats::agent::model::AgentFile;
use crate::formats::tier::index::{Tiers, Written};
use crate::formats::tier::model::Typo;
use crate::near;
use crate::prose::code;
use crate::syntax::edit;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&embedding_tier::RULE, embedding_tier::check),
    Check::Index(&ignored_session_state::RULE, ignored_session_state::check),
    Check::Index(&invalid_routing::RULE, invalid_routing::check),
    Check::Index(&misplaced_tier::RULE, misplaced_tier::check),
    Check::Index(&pinned_model::RULE, pinned_model::check),
    Check::Index(&tier_model_conflict::RULE, tier_model_conflict::check),
    Check::Index(&tier_not_applied::RULE, tier_not_applied::check),
    Check::File(&tmp_marker::RULE, tmp_marker::check),
    Check::Index(&unknown_provider::RULE, unknown_provider::check),
    Check::Index(&unknown_tier::RULE, unknown_tier::check),
    Check::Index(&unmapped_tier::RULE, unmapped_tier::check),
];

/// No project has more tiers or providers, and thousands of misses must stay cheap.
const MOST_CANDIDATES: usize = 64;

/// The tiers or providers that an unknown name may be a typo for, each with its squashed form.
struct Candidates<'a>(Vec<(&'a str, String)>);

impl<'a> Candidates<'a> {
    fn new(known: impl Iterator<Item = &'a str>) -> Self {
        Self(known.take(MOST_CANDIDATES).map(|it| (it, near::squashed(it))).collect())
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|(name, _)| *name)
    }

    /// Safe if only case or separators differ.
    fn meant_by(&self, word: &str) -> Option<(&'a str, Safety)> {
        let squashed = near::squashed(word);
        let respelled = near::only(self.0.iter().filter(|it| it.1 == squashed).map(|it| it.0));
        let mistyped = || near::only_within(2, &word.to_lowercase(), self.names());
        let respelled = respelled.map(|it| (it, Safety::safe_if(near::is_respelling(word, it))));
        respelled.or_else(|| Some((mistyped()?, Safety::Unsafe)))
    }
}

/// Whether a key that resembles one of the four tiers is a tier of the project's own.
fn is_own_tier(tiers: &Tiers<'_>, typo: &Typo) -> bool {
    let name = typo.key.as_str();
    tiers.project.settings().model.tiers.iter().any(|it| Some(it.as_str()) == name)
        || tiers.tiers_in_use().contains(name.unwrap_or_default())
}

/// The unsafe fix that adds `entry`, a `key: value` line, after `key` in the frontmatter.
fn add_after(spec: Spec<'_, AgentFile>, key: &str, entry: &str) -> Option<Fix> {
    let edit = edit::add_entry_after(spec.file.text(), &spec.header.root, spec.entry(key)?, entry);
    Some(Fix::new(format!("Add `{entry}`"), spec.file, edit))
}

fn respell(safety: Safety, written: &Written<'_>, meant: &str) -> Option<Fix> {
    Some(
        Fix::new(format!("Change it to {}", code(meant)), written.file?, written.set(meant))
            .safety(safety),
    )
}
