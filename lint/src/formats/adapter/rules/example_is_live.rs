use super::prelude::*;
use super::rewrite;
use crate::formats::adapter::model::{Example, Via};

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
        // A real call beside a placeholder shows a contract that is unfinished, not an example.
        let is_unfinished =
            matches!(example, Example::Placeholder(_)) && contract.link(Via::Call).is_some();
        let help = match is_unfinished {
            true => "fill in the placeholder",
            false => "indent the block by two spaces to make it a sample",
        };
        let fix = || Fix::new("Indent the example", file, rewrite::indent(text, contract.block));
        report
            .add(file.at(Span::line_at(text, contract.block.start)), message)
            .subject(&text[contract.object.span])
            .help(help)
            .fix((can_spare && !is_unfinished).then(fix));
    }
}
