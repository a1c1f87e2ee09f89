use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::index::Hop;
use crate::formats::adapter::model::slug::{self, Name};

pub static RULE: Rule = Rule {
    id: "adapter/forward-hop-critic",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An adapter reaches its critic by `forward`, so the agent reviews its own work.",
    why: "A `forward` hop stays in one context. The agent that did the work reads the critic's \
          instructions, carries them out and writes the verdict that it is then gated on. \
          SquadRules 5.14 reaches a critic from a `subagent` contract, but `train` accepts both.\n\n\
          The fix rewrites the contract as a `subagent` hop and keeps its other keys. Not every \
          host has subagents, so the fix is unsafe.\n\n\
          Step text that says to `forward` to a critic is a warning. Under KAIROS, which has no \
          `subagent` contract, both are `info` and have no fix.",
    silent: "The target is no critic, so the link continues a chain; the block is a sample; or the \
             caller is itself a critic. Step text is left alone when it is negated, speaks of \
             delegating, or belongs to a hop.",
    bad: adapter!(contract!(forward "critic-loop"), contract!(gate)),
    good: adapter!(contract!(review), contract!(gate)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in adapters.files.iter().filter(|entry| entry.critic.is_none()) {
        let file = entry.adapter.file;
        let in_contracts = entry.hops.iter().filter(|hop| hop.is_forward());
        let in_contracts = in_contracts.map(|hop| (hop.name, Some(hop)));
        for (name, hop) in in_contracts.chain(in_prose(adapters, entry).map(|name| (name, None))) {
            let message = format!(
                "{} forwards to the critic {}, so the agent that did the work also reviews it",
                if hop.is_some() { "this contract" } else { "this step" },
                code(&name.slug)
            );
            let finding = report.add(file.at(name.span), message);
            let help =
                "reach it from a `subagent` contract whose `mcp` list makes this `forward` call";
            match hop {
                _ if !adapters.is_squadrules() => finding
                    .severity(Severity::Info)
                    .help("KAIROS has no other way; SquadRules runs a critic in a `subagent`"),
                None => finding.severity(Severity::Warning).help(help),
                Some(hop) if hop.critic.is_declared() => {
                    finding.help(help).fix(delegate(file, hop))
                }
                Some(hop) => finding.fix(delegate(file, hop)).help(format!(
                    "{help}. It counts as a critic because {}; if it is none, \
                     list it in `not-critics`",
                    hop.critic.reason()
                )),
            };
        }
    }
}

/// The critics that step text forwards to, and that no contract reaches.
fn in_prose<'a>(
    adapters: &'a Adapters<'_>,
    entry: &'a Entry<'_>,
) -> impl Iterator<Item = &'a Name> {
    let reached: rustc_hash::FxHashSet<&str> =
        entry.hops.iter().map(|hop| slug::current(&hop.name.slug)).collect();
    let is_hop = move |name: &Name| {
        let next = entry.adapter.contracts_after(name.span.start).first();
        adapters.critic(&name.slug).is_some_and(|critic| critic.is_declared())
            && !reached.contains(slug::current(&name.slug))
            && next.is_none_or(|it| it.kind() != "subagent")
    };
    entry.adapter.steps.forwards.iter().filter_map(move |names| names.iter().find(|it| is_hop(it)))
}

fn delegate(file: &Document, hop: &Hop<'_>) -> Option<Fix> {
    let context = format!(
        "Have {} review the work above. Start it with the forward tool, follow it to its end, \
         let it write $VERDICT_FILE, and return its report unedited.",
        slug::current_uri(&hop.name.slug)
    );
    let edits = rewrite::delegate(file.text(), hop.contract, context)?;
    Some(Fix::new("Run the critic in a subagent", file, edits))
}
