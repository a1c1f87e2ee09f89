use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-toml",
    severity: Some(Severity::Error),
    fixes: Fixes::Safe,
    summary: "TOML that its runtime cannot parse.",
    why: "Codex drops such an agent, and Gemini CLI such a command. Gemini CLI also refuses a \
          byte order mark, which the fix removes.",
    silent: "The TOML is a setting of the host, such as `.codex/config.toml`.",
    bad: r#"-- .gemini/commands/count.toml --
prompt = "Count the lines that match \d+."
"#,
    good: r"-- .gemini/commands/count.toml --
prompt = 'Count the lines that match \d+.'
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in &file.faults {
        let (help, edit) = match fault.kind {
            FaultKind::ByteOrderMark if !file.path.ends_with(".json") => {
                ("save the file as UTF-8 without one", Some(Edit::delete_byte_order_mark()))
            }
            FaultKind::InvalidToml if fault.cause.contains("escape") => (
                "write `\\\\` for a backslash, or put the text between `'''`, which has no escapes",
                None,
            ),
            FaultKind::InvalidToml => {
                ("write each field as `key = \"value\"`, and long text between `'''`", None)
            }
            _ => continue,
        };
        report
            .add(file.at(fault.span), format!("invalid TOML: {}", fault.explanation()))
            .help(help)
            .fix(Fix::new("Remove the byte order mark", file, edit).safety(Safety::Safe));
    }
}
