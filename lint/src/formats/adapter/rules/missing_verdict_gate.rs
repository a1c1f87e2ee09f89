use super::prelude::*;
use super::rewrite::{self, Json, Layout};
use crate::formats::adapter::index::Hop;
use crate::formats::adapter::model::Gate;

pub static RULE: Rule = Rule {
    id: "adapter/missing-verdict-gate",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "No contract stops the run when a critic says `FAIL`.",
    why: "A review is done once the critic has answered, whatever the answer. Only a later shell \
          contract that fails on anything but `PASS` keeps the agent from going on. One that is \
          optional, only looks for the file, accepts `PASS|FAIL` or finds `PASS` anywhere in the \
          report does not.\n\n\
          The fix adds a step that tests line 1 of `$VERDICT_FILE`. A weak gate, and the \
          limit on rounds, are left to the author.",
    silent: "A gate comes before the next hop to the same critic, with or without other contracts \
             between; or the adapter `inherits`, and its parent may hold the gate.",
    bad: adapter!(contract!(review)),
    good: adapter!(contract!(review), contract!(gate)),
};

const GATE: &str = r#"test "$(head -n 1 "$VERDICT_FILE")" = PASS"#;

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, hops, .. } in adapters.files.iter().filter(|it| !it.hops.is_empty()) {
        if adapter.header.inherits.is_some() {
            continue;
        }
        let file = adapter.file;
        let gates = adapter.contracts.iter().filter_map(|it| Some((it.cmd()?.span, it.gate?)));
        let (sound, weak): (Vec<_>, Vec<_>) = gates.partition(|(_, gate)| *gate == Gate::Sound);
        // Only the first fix may carry the edits that free the stand-ins, which must go with it.
        let mut freeing = Some(rewrite::free_stand_ins(file.text(), adapter));
        for hop in hops {
            if first_in(hop.reach, &sound, |(cmd, _)| cmd.start).is_some()
                || first_in(hop.reach, &adapter.broken_gates, |start| *start).is_some()
            {
                continue;
            }
            let critic = code(&hop.name.slug);
            let message = format!("the run goes on even if the critic {critic} says `FAIL`");
            let finding = report.add(file.at(hop.name.span), message);
            if let Some((cmd, gate)) = first_in(hop.reach, &weak, |(cmd, _)| cmd.start) {
                finding.related(file.at(*cmd), weakness(*gate));
                finding.help(format!("make the gate a required {}", code(GATE)));
                continue;
            }
            finding.help(format!("follow the review with a shell contract: {}", code(GATE)));
            if let Some(mut edits) = freeing.take() {
                freeing = edits.is_empty().then(Vec::new);
                edits.push(add_gate(file.text(), adapter, hop));
                finding.fix(Fix::new(Safety::Unsafe, "Add a verdict gate", file, edits));
            }
        }
    }
}

fn first_in<T>(reach: Span, sorted: &[T], start: impl Fn(&T) -> usize) -> Option<&T> {
    let next = sorted.get(sorted.partition_point(|it| start(it) < reach.start));
    next.filter(|it| reach.contains(start(it)))
}

fn weakness(gate: Gate) -> &'static str {
    match gate {
        Gate::Optional => "this gate has `required: false`, so it blocks nothing",
        Gate::TakesEither => "this gate accepts `FAIL` too",
        Gate::Unanchored => "this gate finds `PASS` anywhere, also in a report that fails",
        Gate::Blind | Gate::Sound => "this gate never tests what the verdict is",
    }
}

fn add_gate(text: &str, adapter: &Adapter, hop: &Hop<'_>) -> Edit {
    let shell = vec![
        ("cmd", Json::string(GATE)),
        ("interpreter", Json::string("bash")),
        ("timeout_seconds", Json::Written("5".into())),
    ];
    let contract = Json::Object(vec![
        ("type", Json::string("shell")),
        ("shell", Json::Object(shell)),
        ("required", Json::Written("true".into())),
    ]);
    let json =
        Layout::of(text, &hop.contract.object).value(&Json::Object(vec![("contract", contract)]));

    // The rest of the hop's section stays with it, unless that holds a contract, or a comment
    // that may be about what follows.
    let block = hop.contract.block;
    let (section, end) = adapter.section_at(text, block.start);
    let rest = text[block.end..end.max(block.end)].trim_end();
    let at = block.end + if rest.contains("```") || rest.contains("<!--") { 0 } else { rest.len() };
    // No H2 may follow the closing section, or come before the opening one.
    let is_step = section.is_some_and(|it| it.level == 2 && it.fixed.is_none());
    let heading = if is_step { "## Check the verdict\n\n" } else { "" };
    Edit::insert(
        at,
        format!(
            "\n\n{heading}Go on only if line 1 of `$VERDICT_FILE` is `PASS`. Otherwise address the \
             findings and\nrepeat the review.\n\n```json\n{json}\n```"
        ),
    )
}
