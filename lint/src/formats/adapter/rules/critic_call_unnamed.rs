use super::prelude::*;
use super::rewrite::{self, Json};
use crate::formats::adapter::index::Hop;
use crate::formats::adapter::model::Via;

pub static RULE: Rule = Rule {
    id: "adapter/critic-call-unnamed",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A subagent is told to run a critic, but `subagent.mcp` does not name the call.",
    why: "The server checks only the calls listed in `mcp`. Without one, the subagent can \
          improvise a review of its own and still satisfy the contract. The fix adds the call, \
          and is unsafe because it takes it from prose.",
    silent: "The contract names no critic: it delegates some other judgment.",
    bad: adapter!(
        contract!(r#""type": "subagent", "subagent": {"context": "Run critic-loop."}"#),
        contract!(gate)
    ),
    good: adapter!(contract!(review), contract!(gate)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in adapters.files.iter().filter(|_| adapters.is_squadrules()) {
        let file = entry.adapter.file;
        for hop in entry.hops.iter().filter(|hop| hop.via == Via::Context) {
            let message = format!(
                "only `context` names the critic {}, so nothing checks that the subagent runs it",
                code(&hop.name.slug)
            );
            let edit = add_call(file.text(), hop);
            report
                .add(file.at(hop.name.span), message)
                .help("list a `forward` call with its URI in `subagent.mcp`")
                .fix(Fix::new(Safety::Unsafe, "Name the call in `mcp`", file, edit));
        }
    }
}

fn add_call(text: &str, hop: &Hop<'_>) -> Option<Edit> {
    let (payload, call) = (&hop.contract.payload()?.value, Json::forward_call(hop.name));
    match payload.get("mcp") {
        None => rewrite::add_member(text, payload, "mcp", Json::List(call.into())),
        Some(calls) if calls.is_list() => rewrite::add_item(text, payload, calls, call),
        Some(_) => None,
    }
}
