use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::model::headings::Structure;
use crate::formats::adapter::model::{Block, BlockKind, Lapse};

pub static RULE: Rule = Rule {
    id: "adapter/ignored-contract",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A block that was meant as a contract is not one to the server.",
    why: "A contract is a fence of exactly three backticks and `json`, at the margin, around strict \
          JSON with an object under `contract`. The server passes over anything else, so the step \
          needs no proof. The fix corrects the fence or the key, and frees contracts that were \
          copied from a guide together with their `Example` prefix.",
    silent: "The block is indented, in another language or a server's reply; or it is a prefixed \
             sample in a file that has live contracts, unless it is the only critic hop \
             and a gate reads its verdict.",
    bad: adapter!("```\n{\"contract\": {\"type\": \"comment\"}}\n```"),
    good: adapter!(contract!(comment)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in &adapters.files {
        blocks(entry.adapter.file, entry.adapter.model, report);
        lost_hop(entry, report);
    }
}

/// A gate that waits for a verdict shows that the prefixed hop before it was meant to run.
fn lost_hop(Entry { adapter, lost_hop, .. }: &Entry<'_>, report: &mut Report<'_>) {
    let Some(sample) = lost_hop else { return };
    let is_named =
        matches!(adapter.structure, Structure::Unbalanced { fence, .. } if fence == sample.opener);
    let is_awaited = adapter.contracts_after(sample.span.start).iter().any(|it| it.reads_verdict);
    if adapter.must_be_complete() && is_awaited && !is_named {
        let message =
            "text before the fence makes a sample of the only critic hop, so no review runs";
        report
            .add(adapter.file.at(sample.opener), message)
            .subject(&adapter.file.text()[sample.content])
            .help("start the fence on a line of its own")
            .fix(rewrite::free_sample(adapter.file, sample));
    }
}

fn blocks(file: &Document, adapter: &Adapter, report: &mut Report<'_>) {
    let text = file.text();
    if let Some(first) = adapter.stand_ins().next() {
        let message = format!(
            "text before the fence makes a sample of {}, so this adapter has no live one",
            prose::count(adapter.stand_ins().count(), "contract")
        );
        let edits = rewrite::free_stand_ins(text, adapter);
        report
            .add(file.at(first.opener), message)
            .parts(adapter.stand_ins().map(|it| &text[it.content]))
            .help("start each contract's fence on a line of its own")
            .fix(Fix::new("Move each prefix to a line of its own", file, edits));
    }
    for block in &adapter.blocks {
        let BlockKind::Ignored(lapse) = block.kind else { continue };
        let (cause, help) = lapse.explain();
        report
            .add(file.at(block.opener), format!("the server passes over this contract: {cause}"))
            .subject(&text[block.content])
            .help(help)
            .fix(make_live(file, block, lapse));
    }
}

fn make_live(file: &Document, block: &Block, lapse: Lapse) -> Option<Fix> {
    if lapse.has_backticks || lapse.is_flat || lapse.is_loose {
        return None;
    }
    let fences = [Edit::replace(block.opener, "```json"), Edit::replace(block.closer?, "```")];
    let fences = fences
        .into_iter()
        .filter(|edit| lapse.has_wrong_fence && file.text()[edit.span] != edit.text);
    let key = lapse.older_key.map(|span| Edit::replace(span, "\"contract\""));
    Some(Fix::new("Make it a live contract", file, fences.chain(key)))
}
