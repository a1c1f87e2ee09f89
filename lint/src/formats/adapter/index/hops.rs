//! The contracts that send work to a critic.

use rustc_hash::FxHashMap;

use super::critics::{Critic, Critics};
use crate::formats::adapter::model::slug::{self, Name};
use crate::formats::adapter::model::{Adapter, Contract, Link, Via};
use crate::span::Span;

pub struct Hop<'p> {
    pub contract: &'p Contract,
    /// The critic's name.
    pub name: &'p Name,
    pub via: Via,
    pub critic: Critic<'p>,
    /// Where its verdict must be read: up to the next hop to the same critic, or the end.
    pub reach: Span,
}

impl Hop<'_> {
    pub fn is_forward(&self) -> bool {
        self.via == Via::Forward
    }
}

/// The link by which `contract` reaches a critic.
pub fn critic_of<'p>(
    contract: &'p Contract,
    critics: &Critics<'p>,
    is_verdict_read: bool,
) -> Option<(&'p Link, Critic<'p>)> {
    [Via::Forward, Via::Call, Via::Context, Via::Typo].into_iter().find_map(|via| {
        contract.links.iter().filter(|link| link.via == via).find_map(|link| {
            let critic = critics.get(&link.name.slug)?;
            // Without a verdict coming back, a link to a likely critic only continues a chain.
            (via != Via::Forward || critic.is_declared() || is_verdict_read)
                .then_some((link, critic))
        })
    })
}

pub fn of<'p>(adapter: &'p Adapter, critics: &Critics<'p>) -> Vec<Hop<'p>> {
    let mut hops = Vec::new();
    let mut next_hop: FxHashMap<&str, usize> = FxHashMap::default();
    let mut is_verdict_read = false;
    for contract in adapter.contracts.iter().rev() {
        let named = critic_of(contract, critics, is_verdict_read);
        if let Some((Link { name, via }, critic)) = named {
            let end = next_hop.insert(slug::current(&name.slug), contract.block.start);
            let reach = Span::new(contract.block.end, end.unwrap_or(usize::MAX));
            hops.push(Hop { contract, name, via: *via, critic, reach });
        }
        is_verdict_read |= contract.reads_verdict;
    }
    hops.reverse();
    hops
}
