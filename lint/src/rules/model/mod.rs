//! bassclef's model tiers, and the routing that turns a tier into a model.

rules! {
    embedding_tier,
    misplaced_tier,
    pinned_model,
    tier_model_conflict,
    tier_not_applied,
    unknown_provider,
    unknown_tier,
    unmapped_tier,
}

use crate::finding::{Fix, Safety};
use crate::index::tiers::Written;
use crate::model::Spec;
use crate::model::agent::Definition;
use crate::near;
use crate::prose::code;
use crate::syntax::edit;

/// No project has more tiers or providers, and thousands of misses must stay cheap.
const MOST_CANDIDATES: usize = 64;

/// The tiers or providers that an unknown name may be a slip for, each with its squashed form.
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

/// The unsafe fix that adds `entry`, a `key: value` line, after `key` in the frontmatter.
fn add_after(spec: Spec<'_, Definition>, key: &str, entry: &str) -> Option<Fix> {
    let edit = edit::add_entry_after(spec.file.text(), &spec.header.root, spec.entry(key)?, entry);
    Some(Fix::new(Safety::Unsafe, format!("Add `{entry}`"), spec.file, edit))
}

fn respell(safety: Safety, written: &Written<'_>, meant: &str) -> Option<Fix> {
    Some(Fix::new(
        safety,
        format!("Change it to {}", code(meant)),
        written.file?,
        written.set(meant),
    ))
}
