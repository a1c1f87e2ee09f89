use super::prelude::*;
use crate::formats::adapter::model::BlockKind;

pub static RULE: Rule = Rule {
    id: "adapter/no-contract",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "An adapter has no live contract.",
    why: "Layers end at contracts, so without one there is nothing to run, and `train` refuses the file.",
    silent: "The adapter `inherits` or has a bundled slug, or another finding says why a block that \
             was meant as a contract is not one.",
    bad: adapter!("Write `report.md`."),
    good: adapter!("Write `report.md`.", contract!(shell "test -s report.md")),
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>().filter(|it| it.must_be_complete()) else { return };
    let has_live = !adapter.contracts.is_empty() || !adapter.examples.is_empty();
    if has_live || adapter.blocks.iter().any(|it| it.kind.is_dropped()) {
        return;
    }
    let finding = report
        .add(file.first_line(), "this adapter has no contract, so `train` refuses it")
        .subject("contracts")
        .help("end a step with a `json` fence, at the margin, that holds `{\"contract\": {…}}`");
    if let Some(sample) = adapter.blocks.iter().find(|it| it.kind == BlockKind::Sample) {
        finding.related(file.at(sample.opener), "the server takes this block for a sample");
    }
}
