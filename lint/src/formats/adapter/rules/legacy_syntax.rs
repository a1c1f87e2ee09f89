use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::model::{Dialect, Via, slug};

pub static RULE: Rule = Rule {
    id: "adapter/legacy-syntax",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A SquadRules contract uses a KAIROS type, URI or slug.",
    why: "SquadRules has no `mcp` or `tensor` contract, resolves no `kairos://` URI, and has renamed \
          three bundled adapters. The fix updates URIs, turns an `mcp` link into a `forward` \
          contract and has a subagent make any other tool call. There is none for `tensor`, for a \
          link whose arguments are not just a URI, or for a tool call in a critic.",
    silent: "The dialect is `kairos`, the old name is only in prose, or \
             `adapter/forward-hop-critic` covers the contract.",
    bad: adapter!(contract!(
        r#""type": "mcp", "mcp": {"tool_name": "forward", "arguments": {"uri": "squadrules://adapter/print"}}"#
    )),
    good: adapter!(contract!(forward "print")),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for (entry, contract) in adapters.contracts().filter(|_| adapters.is_squadrules()) {
        let Some(span) = contract.legacy().filter(|_| !entry.is_forward_hop(contract)) else {
            continue;
        };
        let (file, text) = (entry.adapter.file, entry.adapter.file.text());
        let (message, remedy, edits) = match (contract.kind(), contract.link(Via::Forward)) {
            ("tensor", _) => {
                (refused("tensor"), "Have a shell contract check the value".to_owned(), None)
            }
            ("mcp", Some(name)) => (
                refused("mcp"),
                "Use a `forward` contract".to_owned(),
                rewrite::link_forward(text, contract, name),
            ),
            ("mcp", None) => {
                let edits = delegate_call(text, contract).filter(|_| entry.critic.is_none());
                (refused("mcp"), "List the call in a `subagent` contract".to_owned(), edits)
            }
            _ => {
                let name = contract.links.iter().map(|link| &link.name).find(|it| it.span == span);
                let current =
                    name.map_or("squadrules://".to_owned(), |it| slug::current_uri(&it.slug));
                let message = format!(
                    "{} is a KAIROS name, which SquadRules does not resolve",
                    code(&text[span])
                );
                (message, format!("Use {}", code(current)), Some(update_names(contract)))
            }
        };
        let help = format!(
            "{}{}; or, on a KAIROS server, set `[adapter] dialect = \"kairos\"`",
            remedy[..1].to_lowercase(),
            &remedy[1..]
        );
        let fix = edits.map(|edits| Fix::new(remedy, file, edits));
        let outdated = update_names(contract).into_iter().map(|it| it.span).chain([span]);
        report.add(file.at(span), message).parts(outdated.map(|it| &text[it])).help(help).fix(fix);
    }
}

fn refused(kind: &str) -> String {
    format!("SquadRules has no {} contract, so `train` refuses this adapter", code(kind))
}

fn delegate_call(text: &str, contract: &Contract) -> Option<Vec<Edit>> {
    // A `forward` with no fixed target routes this agent onward, which a subagent cannot do for it.
    let tool = contract.field("mcp", "tool_name")?.as_str().filter(|it| *it != "forward")?;
    rewrite::delegate(
        text,
        contract,
        format!("Call the {tool} tool and return its result unedited."),
    )
}

fn update_names(contract: &Contract) -> Vec<Edit> {
    let schemes =
        contract.old_schemes.iter().map(|it| Edit::replace(*it, Dialect::Squadrules.scheme()));
    let retired = contract.links.iter().map(|link| &link.name).filter(|name| name.is_retired());
    schemes.chain(retired.map(|it| Edit::replace(it.slug_span, slug::current(&it.slug)))).collect()
}
