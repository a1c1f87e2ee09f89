use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::model::headings::Structure;
use crate::formats::adapter::model::{Block, Placement};

pub static RULE: Rule = Rule {
    id: "adapter/unbalanced-fence",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A fence makes `train` misjudge which lines are headings.",
    why: "`train` flips between code and prose at every line that starts with three backticks. A \
          sample whose fence follows other text, or a fence left open, puts it out of step: it \
          misses a section that is there and refuses the file. The fix puts a sample's prefix on its \
          own line and indents the sample, which keeps it from becoming a contract. If the sample \
          is the adapter's only critic hop, an unsafe fix makes it live instead.",
    silent: "The fences pair up, or the adapter `inherits` or has a bundled slug.",
    bad: adapter!(contract!(comment), concat!("Example ", contract!(comment))),
    good: adapter!(
        contract!(comment),
        "Example\n  ```json\n  {\"contract\": {\"type\": \"comment\"}}\n  ```"
    ),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for entry in adapters.files.iter().filter(|it| it.adapter.must_be_complete()) {
        check_adapter(entry, report);
    }
}

fn check_adapter(Entry { adapter, lost_hop, .. }: &Entry<'_>, report: &mut Report<'_>) {
    let file = adapter.file;
    let Structure::Unbalanced { fence, hidden } = adapter.structure else { return };
    let text = file.text();
    let effect = match hidden {
        Some(heading) => format!("take {} for code", code(&text[heading.line])),
        None => "take a line of code for a heading".to_owned(),
    };
    let message = format!("this fence makes `train` {effect}, so it refuses the file");
    let finding = report.add(file.at(fence.trimmed(text)), message);
    if let Some(heading) = hidden {
        finding.related(file.at(heading.line), "`train` does not see this heading");
    }
    match adapter.blocks.iter().find(|it| it.opener == fence && it.placement == Placement::Prefixed)
    {
        Some(sample) if lost_hop.is_some_and(|it| it.span == sample.span) => finding
            .help("start the fence on a line of its own: as a sample, this leaves the adapter with no review")
            .fix(rewrite::free_sample(file, sample)),
        Some(sample) => finding
            .help("put the prefix on a line of its own, and indent the sample so that it stays one")
            .fix(indent_sample(file, sample)),
        None => finding.help(
            "open and close each block with three backticks that start a line, and nest none",
        ),
    };
}

fn indent_sample(file: &Document, sample: &Block) -> Fix {
    let text = file.text();
    let opener = Edit::replace(rewrite::after_prefix(text, sample), "\n  ");
    let rest = rewrite::indent(text, Span::new(sample.content.start, sample.span.end));
    Fix::new("Indent the sample below its prefix", file, rest.chain([opener])).safety(Safety::Safe)
}
