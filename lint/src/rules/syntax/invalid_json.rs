use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-json",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "JSON that its runtime cannot parse.",
    why: "The runtime drops what it cannot parse, usually without a word. An adapter then runs \
          without that contract, and its step needs no proof.",
    silent: "The block is not a contract: other JSON in a document is often pseudo-code.",
    bad: r#"-- adapters/backup.md --
# Backup

## Activation Patterns

Back up the database.

## Dump

```json
{"contract": {"type": "comment", "comment": {"min_length": 40},}}
```

## Reward Signal

The dump exists.
"#,
    good: r#"-- adapters/backup.md --
# Backup

## Activation Patterns

Back up the database.

## Dump

```json
{"contract": {"type": "comment", "comment": {"min_length": 40}}}
```

## Reward Signal

The dump exists.
"#,
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::InvalidJson) {
        report.add(file.at(fault.span), format!("invalid JSON: {}", fault.explanation()));
    }
}
