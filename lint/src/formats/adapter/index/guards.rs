//! Whether a critic's `FAIL` stops the run before harm is done.

use rustc_hash::FxHashSet;

use super::Hop;
use crate::formats::adapter::model::{Adapter, Contract, Gate};
use crate::span::{Span, starting_in};

/// A hop with more contracts about a verdict than this after it is taken to be guarded.
const MOST_GATES_READ: usize = 64;

/// Why a review guards nothing.
pub enum Gap<'p> {
    NoGate,
    Weak(&'p Contract, Gate),
    /// Beside a sound gate, this one wants `FAIL` of the same file, so no verdict passes both.
    Contrary(&'p Contract),
    /// This contract writes `PASS` into the file that the gate then reads.
    Forged(&'p Contract),
    OtherFile {
        gate: &'p Contract,
        promised: String,
    },
    /// A change that cannot be taken back comes before the gate.
    Late {
        gate: &'p Contract,
        change: Span,
    },
}

pub struct Guards<'p> {
    adapter: &'p Adapter,
    gates: Vec<&'p Contract>,
    /// In steps and in commands, in file order.
    changes: Vec<Span>,
}

impl<'p> Guards<'p> {
    pub fn of(adapter: &'p Adapter) -> Self {
        let commands = adapter.contracts.iter().filter(|it| it.mutation.is_some());
        let mut changes: Vec<Span> = commands.filter_map(|it| Some(it.cmd()?.span)).collect();
        changes.extend(adapter.steps.mutations.iter().map(|(span, _)| *span));
        changes.sort_unstable();
        let gates = adapter.contracts.iter().filter(|it| it.gate.is_some()).collect();
        Self { adapter, gates, changes }
    }

    pub fn gaps_after(&self, hop: &Hop<'_>) -> Vec<Gap<'p>> {
        let gates = starting_in(&self.gates, hop.reach, |it| it.block.start);
        let is_unreadable =
            !starting_in(&self.adapter.broken_gates, hop.reach, |at| *at).is_empty();
        if is_unreadable || gates.len() > MOST_GATES_READ {
            return Vec::new();
        }
        // Other commands may speak of `PASS` too: the gate is the one that comes closest to working.
        let judged = gates.iter().enumerate().map(|(at, gate)| (at, self.unread_file(hop, gate)));
        let best = judged
            .min_by_key(|(at, unread)| (unread.is_some(), gates[*at].gate != Some(Gate::Sound)));
        let Some((at, unread)) = best else { return vec![Gap::NoGate] };
        let gate = gates[at];

        let mut gaps = Vec::new();
        if let Some(kind) = gate.gate.filter(|it| *it != Gate::Sound) {
            gaps.push(Gap::Weak(gate, kind));
        } else if let Some(contrary) = gates.iter().find(|it| contradicts(it, gate)) {
            gaps.push(Gap::Contrary(contrary));
        }
        if let Some(forger) = gates[..=at].iter().find(|it| forges_for(it, gate)) {
            gaps.push(Gap::Forged(forger));
        }
        if let Some(promised) = unread {
            gaps.push(Gap::OtherFile { gate, promised });
        }
        let unguarded = Span::new(hop.reach.start, gate.block.end);
        if let Some(&change) = starting_in(&self.changes, unguarded, |it| it.start).first() {
            gaps.push(Gap::Late { gate, change });
        }
        gaps
    }

    /// The file that the hop names for the verdict, if the gate surely reads another.
    fn unread_file(&self, hop: &Hop<'_>, gate: &Contract) -> Option<String> {
        let promised = hop.contract.promised_file()?;
        let named: FxHashSet<String> = hop.contract.named_files().collect();
        let may_be_it = |read: &String| {
            // A variable may hold the path that the hop spells out.
            (read.contains('$') && !promised.contains('$'))
                || named.contains(read)
                || self.adapter.verdict_aliases.contains(read)
        };
        let reads = &gate.access.reads;
        if reads.is_empty()
            || reads.iter().any(may_be_it)
            || gate.named_files().any(|it| it == promised)
        {
            return None;
        }
        Some(promised)
    }
}

fn contradicts(other: &Contract, gate: &Contract) -> bool {
    other.gate == Some(Gate::Inverted)
        && other.access.reads.iter().any(|file| gate.access.reads.contains(file))
}

fn forges_for(writer: &Contract, gate: &Contract) -> bool {
    let is_read = |file: &String| match gate.access.reads.is_empty() {
        true => file.to_lowercase().contains("verdict"),
        false => gate.access.reads.contains(file),
    };
    writer.access.forges.iter().take(MOST_GATES_READ).any(is_read)
}
