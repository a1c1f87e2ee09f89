use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, COLON_ADVICE};
use crate::schema::Key;
use crate::syntax::FaultKind;
use crate::text::enclosed;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-yaml",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "YAML that its runtime cannot parse.",
    why: "Every field of the file is lost. The message says what its runtime does then. Where \
          the `description` of an agent, skill or command runs over several lines, the fix makes \
          it a block scalar. In a Copilot prompt or instruction file it is a warning.",
    silent: "The runtime repairs the YAML by itself. The host is Cursor.",
    bad: "\
-- .converge/playbooks/default/tasks/01-index/TASK.md --
---
title: Index: first pass
---
",
    good: "\
-- .converge/playbooks/default/tasks/01-index/TASK.md --
---
title: \"Index: first pass\"
---
",
};

const QUOTE_ADVICE: &str = "check the indentation, and put a value in single quotes if it holds `: `, ends with `:`, or starts with `*`, a quote or a bracket";

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::InvalidYaml) {
        let finding =
            report.add(file.at(fault.span), format!("invalid YAML: {}", fault.explanation()));
        finding.severity(super::severity_of_loss(file));
        let Some(spec) = file.spec::<AgentFile>().filter(|it| it.is_silenced()) else {
            finding.help(QUOTE_ADVICE);
            continue;
        };
        match spec.description_as_block(file.text()) {
            Some(edits) => finding
                .help("write `description: |-` and indent every line of the text below it")
                .fix(Fix::new("Make the description a block scalar", file, edits)),
            None => finding.help(advice(spec.schema(), file.text(), fault.span.start)),
        };
    }
}

/// The likeliest mend, from the look of the line at fault.
fn advice(schema: &Key, text: &str, offset: usize) -> &'static str {
    let line = Span::line_at(text, offset);
    let known_key =
        text[line].split_once([':', '：']).filter(|(key, _)| schema.get(key.trim()).is_some());
    let value = text[line].split_once(": ").map_or("", |(_, value)| value.trim());
    let is_wrapped = |quote| enclosed(value, quote, quote).is_some();
    match known_key {
        Some((key, _)) if key.starts_with(' ') => "line this key up with the others",
        Some(_) if !text[line].contains(": ") && !text[line].ends_with(':') => COLON_ADVICE,
        None if text[..line.start].ends_with("\n\n") && !text[line].starts_with(' ') => {
            "if the body starts here, close the frontmatter with a `---` line above it"
        }
        _ if is_wrapped('\'') => "within single quotes, write each `'` twice",
        _ if is_wrapped('"') => "within double quotes, put a `\\` before each `\"` and `\\`",
        _ => QUOTE_ADVICE,
    }
}
