use super::prelude::*;
use super::rewrite::{self, Json, Layout};
use crate::engine::Finding;
use crate::formats::adapter::index::{Gap, Guards, Hop};
use crate::formats::adapter::model::Gate;

pub static RULE: Rule = Rule {
    id: "adapter/missing-verdict-gate",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "No contract stops the run when a critic says `FAIL`.",
    why: "A review is done once the critic has answered, whatever the answer. Only a later shell \
          contract that fails on anything but `PASS` keeps the agent from going on. One that is \
          optional, only looks for the file, accepts `PASS|FAIL`, finds `PASS` anywhere in the \
          report or passes only on `FAIL` does not. Nor does one that comes after a push or \
          deployment, reads a `PASS` that the adapter wrote itself, reads another file than \
          the hop names, or follows a review that is not required. A gate that wants `FAIL` \
          beside a sound one lets no run through.\n\n\
          The fix adds a step that tests line 1 of `$VERDICT_FILE`, or makes the review \
          required. A faulty gate, and the limit on rounds, are left to the author.",
    silent: "A gate comes before the next hop to the same critic, with or without other contracts \
             between; or the adapter `inherits`, and its parent may hold the gate.",
    bad: adapter!(contract!(review)),
    good: adapter!(contract!(review), contract!(gate)),
};

const GATE: &str = r#"test "$(head -n 1 "$VERDICT_FILE")" = PASS"#;

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, hops, .. } in adapters.files.iter().filter(|it| !it.hops.is_empty()) {
        let (file, guards) = (adapter.file, Guards::of(adapter.model));
        // Only the first fix may carry the edits that free the stand-ins, which must go with it.
        let mut freeing = Some(rewrite::free_stand_ins(file.text(), adapter));
        for hop in hops {
            optional_review(file, hop, report);
            if adapter.header.inherits.is_some() {
                continue;
            }
            for gap in guards.gaps_after(hop) {
                let message = message(&gap, &code(&hop.name.slug));
                let finding = report.add(file.at(hop.name.span), message);
                explain(&gap, file, finding);
                if let Some(cause) = own_cause(&gap) {
                    finding.subject(format!("{} {cause}", hop.name.slug));
                }
                if matches!(gap, Gap::NoGate)
                    && let Some(mut edits) = freeing.take()
                {
                    freeing = edits.is_empty().then(Vec::new);
                    edits.push(add_gate(file.text(), adapter, hop));
                    finding.fix(Fix::new("Add a verdict gate", file, edits));
                }
            }
        }
    }
}

fn optional_review(file: &Document, hop: &Hop<'_>, report: &mut Report<'_>) {
    let (Some(required), false) = (hop.contract.object.get("required"), hop.contract.is_required())
    else {
        return;
    };
    let message =
        format!("the run goes on even if the critic {} is never asked", code(&hop.name.slug));
    let edit = Edit::replace(required.span, "true");
    report
        .add(file.at(required.span), message)
        .subject(format!("{} optional", hop.name.slug))
        .help("require the review: a gate cannot tell who wrote the verdict, or when")
        .fix(Fix::new("Require the review", file, [edit]));
}

fn message(gap: &Gap<'_>, critic: &str) -> String {
    match gap {
        Gap::NoGate | Gap::Weak(..) => {
            format!("the run goes on even if the critic {critic} says `FAIL`")
        }
        Gap::Contrary(_) => format!("the run stops even if the critic {critic} says `PASS`"),
        Gap::Forged(_) => {
            format!("the adapter writes `PASS` itself, whatever the critic {critic} says")
        }
        Gap::OtherFile { .. } => {
            format!("the gate does not read the verdict of the critic {critic}")
        }
        Gap::Late { .. } => {
            format!("a remote change is made even if the critic {critic} says `FAIL`")
        }
    }
}

/// What tells a gap from the others of its hop, so that a baseline which holds one hides no other.
fn own_cause(gap: &Gap<'_>) -> Option<&'static str> {
    match gap {
        Gap::Weak(_, Gate::Inverted) | Gap::Contrary(_) => Some("inverted"),
        Gap::NoGate | Gap::Weak(..) => None,
        Gap::Forged(_) => Some("forged"),
        Gap::OtherFile { .. } => Some("other file"),
        Gap::Late { .. } => Some("late"),
    }
}

fn explain(gap: &Gap<'_>, file: &Document, finding: &mut Finding) {
    let command = |contract: &Contract| file.at(contract.cmd().map_or(contract.key, |it| it.span));
    match gap {
        Gap::NoGate => {
            finding.help(format!("follow the review with a shell contract: {}", code(GATE)))
        }
        Gap::Weak(gate, kind) => finding
            .related(command(gate), weakness(*kind))
            .help(format!("make the gate a required {}", code(GATE))),
        Gap::Contrary(gate) => finding
            .related(command(gate), weakness(Gate::Inverted))
            .help("remove that gate: another one already tests for `PASS`"),
        Gap::Forged(writer) => finding
            .related(command(writer), "this writes the `PASS` that the gate then finds")
            .help("let only the critic write the verdict"),
        Gap::OtherFile { gate, promised } => finding
            .related(
                command(gate),
                format!("this gate reads {}", prose::all_of(&gate.access.reads)),
            )
            .help(format!(
                "make the gate read {}, which the critic is told to write",
                code(promised)
            )),
        Gap::Late { gate, change } => finding
            .related(file.at(*change), "this cannot be taken back")
            .related(command(gate), "the verdict is read only here")
            .help("move the gate before the remote change"),
    };
}

fn weakness(gate: Gate) -> &'static str {
    match gate {
        Gate::Optional => "this gate has `required: false`, so it blocks nothing",
        Gate::TakesEither => "this gate accepts `FAIL` too",
        Gate::Unanchored => "this gate finds `PASS` anywhere, also in a report that fails",
        Gate::Inverted => "this gate passes on `FAIL`, and fails on `PASS`",
        Gate::Blind | Gate::Sound => "this gate never tests what the verdict is",
    }
}

fn add_gate(text: &str, adapter: &Adapter, hop: &Hop<'_>) -> Edit {
    let promised = hop.contract.promised_file().filter(|it| it.starts_with('$'));
    let verdict = promised.as_deref().unwrap_or("$VERDICT_FILE");
    let shell = vec![
        ("cmd", Json::string(&GATE.replace("$VERDICT_FILE", verdict))),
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
            "\n\n{heading}Go on only if line 1 of `{verdict}` is `PASS`. Otherwise address the \
             findings and\nrepeat the review.\n\n```json\n{json}\n```"
        ),
    )
}
