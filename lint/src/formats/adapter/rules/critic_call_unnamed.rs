use super::prelude::*;
use super::rewrite::{self, Json};
use crate::formats::adapter::index::Hop;
use crate::formats::adapter::model::vocabulary::Defect;
use crate::formats::adapter::model::{Via, is_like_forward, slug};

pub static RULE: Rule = Rule {
    id: "adapter/critic-call-unnamed",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A subagent is told to run a critic, but `subagent.mcp` does not name the call.",
    why: "The server checks only the calls listed in `mcp`. Without one, the subagent can \
          improvise a review of its own and still satisfy the contract. The fix adds the call, \
          or corrects one that has a typo. It is unsafe because it takes the call from prose.",
    silent: "The contract names no critic: it delegates some other judgment. Or another \
             rule names the typo in the call.",
    bad: adapter!(
        contract!(r#""type": "subagent", "subagent": {"context": "Run critic-loop."}"#),
        contract!(gate)
    ),
    good: adapter!(contract!(review), contract!(gate)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in adapters.files.iter().filter(|_| adapters.is_squadrules()) {
        let file = entry.adapter.file;
        for hop in entry.hops.iter().filter(|hop| matches!(hop.via, Via::Context | Via::Typo)) {
            let (critic, place) = (code(&hop.name.slug), file.at(hop.name.span));
            let Some((call, uri)) = attempt(hop) else {
                let message = format!(
                    "only `context` names the critic {critic}, so nothing checks that the subagent runs it"
                );
                let edit = add_call(file.text(), hop);
                report
                    .add(place, message)
                    .help("list a `forward` call with its URI in `subagent.mcp`")
                    .fix(Fix::new("Name the call in `mcp`", file, edit));
                continue;
            };
            if is_reported_otherwise(adapters, hop, call) {
                continue;
            }
            let message = format!(
                "the call to the critic {critic} has a typo, so nothing checks that the subagent runs it"
            );
            report
                .add(place, message)
                .related(file.at(call.span), "this is not a `forward` call with its URI")
                .help("write `\"tool_name\": \"forward\"`, and the critic's URI as `arguments.uri`")
                .fix(mend_call(hop, call, uri).map(|it| Fix::new("Correct the call", file, it)));
        }
    }
}

/// The item of `mcp` that was meant to start the critic, and the string in it that names it.
fn attempt<'p>(hop: &Hop<'p>) -> Option<(&'p Node, &'p Node)> {
    let names_critic = |node: &&Node| {
        let slug = node.as_str().and_then(|it| it.trim().rsplit('/').next());
        slug.is_some_and(|it| near::within_edits(&it.to_lowercase(), &hop.name.slug, 2))
    };
    let mut calls = hop.contract.calls().filter(|call| is_like_forward(call));
    calls.find_map(|call| Some((call, call.descendants().find(names_critic)?)))
}

/// Whether `adapter/unknown-slug`, `invalid-contract` or `misspelled-key` names the typo.
fn is_reported_otherwise<'p>(adapters: &Adapters<'p>, hop: &Hop<'p>, call: &Node) -> bool {
    let mut names = hop.contract.links.iter().map(|link| &link.name);
    let is_in_call = |span: Span| call.span.contains(span.start);
    let has_typo = |defect: &Defect<'_>| match defect {
        Defect::Missing { object: Some(node), .. } | Defect::WrongKind { value: node, .. } => {
            is_in_call(node.span)
        }
        Defect::Misspelled { entry, .. } => is_in_call(entry.key.span),
        _ => false,
    };
    names.any(|it| {
        is_in_call(it.span) && it.scheme.is_some() && adapters.slug_meant_by(&it.slug).is_some()
    }) || hop.contract.defects(adapters.dialect).iter().any(has_typo)
}

fn mend_call(hop: &Hop<'_>, call: &Node, uri: &Node) -> Option<Vec<Edit>> {
    let argument = call.get("arguments")?.entries().iter().find(|it| it.value.span == uri.span)?;
    if argument.name() != "uri" && call.get("arguments")?.get("uri").is_some() {
        return None;
    }
    Some(vec![
        edit::set_string(call.get("tool_name")?, "forward")?,
        edit::set_string(&argument.key, "uri")?,
        edit::set_string(uri, &slug::current_uri(&hop.name.slug))?,
    ])
}

fn add_call(text: &str, hop: &Hop<'_>) -> Option<Edit> {
    let (payload, call) = (&hop.contract.payload()?.value, Json::forward_call(hop.name));
    match payload.get("mcp") {
        None => rewrite::add_member(text, payload, "mcp", Json::List(call.into())),
        Some(calls) if calls.is_list() => rewrite::add_item(text, payload, calls, call),
        Some(_) => None,
    }
}
