use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapter/unproven-mutation",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A step makes a remote change, and no later contract checks the result.",
    why: "A push, release or deployment cannot be taken back. A `comment` or `user_input` contract \
          accepts any words, so the run is rewarded whether or not the change took effect. A critic's \
          review and its verdict gate are no such proof either.",
    silent: "Any other contract follows, the sentence forbids the command or puts it off, or the \
             command has `--dry-run`.",
    bad: adapter!("Run `git push origin report`.", contract!(comment)),
    good: adapter!(
        "Run `git push origin report`.",
        contract!(shell "git ls-remote --exit-code origin report")
    ),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in &adapters.files {
        check_adapter(entry, report);
    }
}

fn check_adapter(entry: &Entry<'_>, report: &mut Report<'_>) {
    let (file, adapter) = (entry.adapter.file, entry.adapter.model);
    let is_review = |it: &Contract| {
        let reads = &it.access.reads;
        entry.hop_of(it).is_some()
            || (it.reads_verdict && reads.len() == 1 && !entry.hops.is_empty())
    };
    let proofs = adapter.contracts.iter();
    let proofs =
        proofs.filter(|it| !matches!(it.kind(), "comment" | "user_input") && !is_review(it));
    // A dropped contract has its own finding, and may be the proof.
    let dropped = adapter.blocks.iter().filter(|it| it.kind.is_dropped()).map(|it| it.span.start);
    let last_proof = proofs.map(|it| it.block.start).chain(dropped).max().unwrap_or(0);
    for (span, command) in adapter.steps.mutations.iter().filter(|(it, _)| it.start > last_proof) {
        let message = format!("no later contract checks that {} took effect", code(command));
        report
            .add(file.at(*span), message)
            .help("follow it with a shell contract that reads the remote state");
    }
}
