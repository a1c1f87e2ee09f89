use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::model::Example;

pub static RULE: Rule = Rule {
    id: "adapter/example-is-live",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A contract that is commented out, quoted or a template still becomes a layer.",
    why: "The server finds contracts by their opening line alone and knows nothing of comments or \
          outer fences. Every run must then satisfy the example. The fix indents the block, which \
          makes it a sample; it is not offered where that would leave no contract.",
    silent: "The placeholder is only a part of its value, for the agent to fill in.",
    bad: adapter!(contract!(comment), concat!("<!--\n", contract!(shell "make old"), "\n-->")),
    good: adapter!(contract!(comment)),
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(adapter) = file.spec::<Adapter>() else { return };
    let text = file.text();
    let can_spare = !adapter.contracts.is_empty() || !adapter.must_be_complete();
    for (contract, example) in &adapter.examples {
        let sign = match example {
            Example::InComment => "is inside an HTML comment".to_owned(),
            Example::InFence => "is inside another fence".to_owned(),
            Example::Placeholder(value) => {
                format!("has the placeholder {}", code(text[*value].trim_matches('"')))
            }
        };
        let message = format!("this contract {sign}, yet the server makes a layer of it");
        let fix = || {
            Fix::new(
                Safety::Unsafe,
                "Indent the example",
                file,
                rewrite::indent(text, contract.block),
            )
        };
        report
            .add(file.at(Span::line_at(text, contract.block.start)), message)
            .subject(&text[contract.object.span])
            .help("indent the block by two spaces to make it a sample")
            .fix(can_spare.then(fix));
    }
}
