use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-json",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "JSON that its runtime cannot parse.",
    why: "The runtime drops what it cannot parse, usually without a word. An adapter then runs \
          without that contract, and its step needs no proof. Claude Code also refuses a byte order \
          mark in a plugin's file of hooks or servers. The fix removes it, which wakes them.",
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
    for fault in &file.faults {
        let is_mark = fault.kind == FaultKind::ByteOrderMark && file.path.ends_with(".json");
        if !is_mark && fault.kind != FaultKind::InvalidJson {
            continue;
        }
        let message = format!("invalid JSON: {}", fault.explanation());
        let finding = report.add(file.at(fault.span), message);
        if is_mark {
            let edit = Edit::delete_byte_order_mark();
            let fix = Fix::new("Remove the byte order mark", file, [edit]);
            finding.help("save the file as UTF-8 without one").fix(fix);
        }
    }
}
