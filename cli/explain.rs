//! `spec-lint rule`

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};
use spec_lint_core::engine::Rule;
use spec_lint_core::rules::{self, Selector};

use crate::args::RuleArgs;
use crate::output::TextOrJson;
use crate::output::write_json;

pub fn write(args: &RuleArgs, out: &mut dyn Write) -> io::Result<()> {
    let listed =
        rules::all().filter(|rule| args.selector.is_none_or(|it| it.matches(rule))).collect_vec();
    match (args.selector, args.format) {
        (Some(Selector::Rule(rule)), TextOrJson::Text) => {
            write!(out, "# {}\n\n{}", rule.id, rule.explanation())
        }
        (Some(Selector::Rule(rule)), TextOrJson::Json) => {
            let mut described = describe(rule);
            described["explanation"] = rule.explanation().into();
            write_json(&described, out)
        }
        (_, TextOrJson::Json) => write_json(&listed.into_iter().map(describe).collect_vec(), out),
        (_, TextOrJson::Text) => {
            let width = listed.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
            writeln!(out, "{:width$}  default  fix     finds", "rule")?;
            listed.iter().try_for_each(|rule| {
                writeln!(
                    out,
                    "{:width$}  {:7}  {:6}  {}",
                    rule.id,
                    rule.default_level(),
                    rule.fixes,
                    rule.summary
                )
            })
        }
    }
}

fn describe(rule: &Rule) -> Value {
    json!({"id": rule.id, "severity": rule.default_level(), "fix": rule.fixes, "summary": rule.summary})
}
