//! `spec-lint rule`

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};
use spec_lint_core::config::Config;
use spec_lint_core::engine::AnyRule;
use spec_lint_core::files::Root;
use spec_lint_core::rules::{self, Catalog, Selector};

use crate::args::RuleArgs;
use crate::failure::Failure;
use crate::output::{TextOrJson, write_json};
use crate::paths::{current_folder, shown};
use crate::projects::given_config;
use crate::terminal::Terminal;

pub fn run(args: &RuleArgs, terminal: Terminal) -> Result<(), Failure> {
    let here = current_folder()?;
    let root = Root::of(&here, &here);
    let is_built_in = |it: &Selector| rules::all().any(|rule| rule.group() == it.group());
    let config = match &args.config {
        _ if args.selector.as_ref().is_some_and(is_built_in) => Config::default(),
        Some(file) => given_config(file, &here)?,
        None => {
            Config::of(&root).map_err(|bad| Failure::bad_config(&bad, &shown(&bad.file, &here)))?
        }
    };
    let catalog = Catalog::of(&config.settings);
    let Some(selector) = &args.selector else {
        let rules = catalog.in_use(|path| root.folder.join(path).exists());
        return terminal.print(|out| list(&rules, args.format, out));
    };
    catalog.selector(selector.name()).map_err(|unknown| Failure::new(unknown.to_string()))?;
    let rules = catalog.rules(selector).collect_vec();
    terminal.print(|out| match selector.is_group() {
        true => list(&rules, args.format, out),
        false => explain(&rules[0], args.format, out),
    })
}

fn explain(rule: &AnyRule, format: TextOrJson, out: &mut dyn Write) -> io::Result<()> {
    if matches!(format, TextOrJson::Text) {
        return write!(out, "# {}\n\n{}", rule.id(), rule.explanation());
    }
    let mut described = describe(rule);
    described["explanation"] = rule.explanation().into();
    write_json(&described, out)
}

fn list(rules: &[AnyRule], format: TextOrJson, out: &mut dyn Write) -> io::Result<()> {
    if matches!(format, TextOrJson::Json) {
        return write_json(&rules.iter().map(describe).collect_vec(), out);
    }
    let width = rules.iter().map(|rule| rule.id().len()).max().unwrap_or(0);
    writeln!(out, "{:width$}  default  fix     finds", "rule")?;
    for rule in rules {
        let (id, level, fixes) = (rule.id(), rule.default_level(), rule.fixes());
        writeln!(out, "{id:width$}  {level:7}  {fixes:6}  {}", rule.summary())?;
    }
    Ok(())
}

fn describe(rule: &AnyRule) -> Value {
    json!({"id": rule.id(), "severity": rule.default_level(), "fix": rule.fixes(), "summary": rule.summary()})
}
