//! SquadRules and KAIROS adapters: reviews that review nothing, and proofs that prove nothing.

/// An example file, from the lines of its one step.
macro_rules! adapter {
    ($($step:expr),* $(,)?) => {
        concat!(
            "-- adapters/report.md --\n# Report\n\n## Activation Patterns\n\n## Steps\n\n",
            $($step, "\n\n",)*
            "## Reward Signal\n"
        )
    };
}

/// A live contract in an example, from the members of its object.
macro_rules! contract {
    (comment) => { contract!(r#""type": "comment""#) };
    (review) => {
        contract!(r#""type": "subagent", "subagent": {"mcp": [{"tool_name": "forward", "arguments": {"uri": "squadrules://adapter/critic-loop"}}]}"#)
    };
    (gate) => { contract!(shell "head -n 1 $VERDICT_FILE | grep -qx PASS") };
    (shell $cmd:literal) => {
        contract!(concat!(r#""type": "shell", "shell": {"cmd": ""#, $cmd, r#"", "interpreter": "bash"}"#))
    };
    (forward $slug:literal) => {
        contract!(concat!(r#""type": "forward", "forward": {"target": "squadrules://adapter/"#, $slug, r#""}"#))
    };
    ($members:expr) => { concat!("```json\n{\"contract\": {", $members, "}}\n```") };
}

mod critic_call_unnamed;
mod critic_every_layer;
mod critic_redelegates;
mod duplicate_slug;
mod example_is_live;
mod forward_hop_critic;
mod gate_cannot_fail;
mod gate_masks_failure;
mod human_gate_on_mutation;
mod ignored_contract;
mod impossible_gate;
mod invalid_contract;
mod invalid_slug;
mod legacy_syntax;
mod missing_section;
mod missing_verdict_gate;
mod misspelled_key;
mod no_contract;
mod rewrite;
mod too_large;
mod unbalanced_fence;
mod unbounded_critic_loop;
mod unknown_slug;
mod unproven_mutation;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&critic_call_unnamed::RULE, critic_call_unnamed::check),
    Check::Index(&critic_every_layer::RULE, critic_every_layer::check),
    Check::Index(&critic_redelegates::RULE, critic_redelegates::check),
    Check::Index(&duplicate_slug::RULE, duplicate_slug::check),
    Check::File(&example_is_live::RULE, example_is_live::check),
    Check::Index(&forward_hop_critic::RULE, forward_hop_critic::check),
    Check::File(&gate_cannot_fail::RULE, gate_cannot_fail::check),
    Check::File(&gate_masks_failure::RULE, gate_masks_failure::check),
    Check::Index(&human_gate_on_mutation::RULE, human_gate_on_mutation::check),
    Check::Index(&ignored_contract::RULE, ignored_contract::check),
    Check::File(&impossible_gate::RULE, impossible_gate::check),
    Check::Index(&invalid_contract::RULE, invalid_contract::check),
    Check::Index(&invalid_slug::RULE, invalid_slug::check),
    Check::Index(&legacy_syntax::RULE, legacy_syntax::check),
    Check::File(&missing_section::RULE, missing_section::check),
    Check::Index(&missing_verdict_gate::RULE, missing_verdict_gate::check),
    Check::Index(&misspelled_key::RULE, misspelled_key::check),
    Check::File(&no_contract::RULE, no_contract::check),
    Check::File(&too_large::RULE, too_large::check),
    Check::Index(&unbalanced_fence::RULE, unbalanced_fence::check),
    Check::Index(&unbounded_critic_loop::RULE, unbounded_critic_loop::check),
    Check::Index(&unknown_slug::RULE, unknown_slug::check),
    Check::Index(&unproven_mutation::RULE, unproven_mutation::check),
];

mod prelude {
    pub(super) use crate::engine::prelude::*;
    pub(super) use crate::formats::adapter::index::{Adapters, Entry};
    pub(super) use crate::formats::adapter::model::{Adapter, Contract};
}
