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

mod rewrite;

rules! {
    critic_call_unnamed,
    critic_every_layer,
    critic_redelegates,
    duplicate_slug,
    example_is_live,
    forward_hop_critic,
    gate_cannot_fail,
    gate_masks_failure,
    human_gate_on_mutation,
    ignored_contract,
    invalid_contract,
    invalid_slug,
    legacy_syntax,
    missing_section,
    missing_verdict_gate,
    misspelled_key,
    no_contract,
    too_large,
    unbalanced_fence,
    unbounded_critic_loop,
    unknown_slug,
    unproven_mutation,
}

mod prelude {
    pub(super) use crate::index::adapters::{Adapters, Entry};
    pub(super) use crate::model::adapter::{Adapter, Contract};
    pub(super) use crate::rules::prelude::*;
    pub(super) use crate::span::Span;
    pub(super) use crate::syntax::edit::Edit;
}
