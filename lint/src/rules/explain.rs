//! A rule's explanation as Markdown, for `spec-lint rule`, the reference pages, SARIF and hovers.

use itertools::Itertools;

use crate::engine::{AnyRule, Fixes};
use crate::files::path;
use crate::span::Span;

/// The files of an example or a test case: each follows a `-- path --` line.
pub fn files_of(example: &str) -> Vec<(&str, &str)> {
    let headers = example.lines().filter_map(|line| {
        let path = line.strip_prefix("-- ")?.strip_suffix(" --")?;
        Some((path, Span::of(line, example).whole_lines(example)))
    });
    let bounded = headers.chain([("", Span::empty(example.len()))]).tuple_windows();
    bounded.map(|((path, header), (_, next))| (path, &example[header.end..next.start])).collect()
}

impl AnyRule {
    /// Everything but the title.
    pub fn explanation(&self) -> String {
        let fix = match self.fixes() {
            Fixes::None => "none",
            Fixes::Safe => "safe",
            Fixes::Unsafe => "unsafe",
            Fixes::Mixed => "safe or unsafe",
        };
        let details = match self {
            Self::BuiltIn(rule) => format!(
                "**Why.** {}\n\n**Silent when.** {}\n\n**Bad**\n\n{}\n**Good**\n\n{}",
                rule.why,
                rule.silent,
                listing(rule.bad),
                listing(rule.good),
            ),
            Self::Declared(rule) => rule.declaration.clone(),
        };
        format!("{}\n\nDefault: {}. Fix: {fix}.\n\n{details}", self.summary(), self.default_level())
    }
}

fn listing(example: &str) -> String {
    let files = files_of(example).into_iter().map(|(name, text)| {
        if text.is_empty() {
            return format!("Without `{name}`.\n");
        }
        let fence = if text.contains("````") {
            "`````"
        } else if text.contains("```") {
            "````"
        } else {
            "```"
        };
        format!(
            "`{name}`\n\n{fence}{}\n{}\n{fence}\n",
            path::extension(name),
            text.trim_end_matches('\n')
        )
    });
    files.collect_vec().join("\n")
}

/// The pages of the rule reference, by file name.
pub fn reference() -> Vec<(String, String)> {
    const GENERATED: &str = "<!-- Generated from the rules' source; see docs/architecture.md. -->";
    let mut pages = Vec::new();
    let mut overview =
        format!("{GENERATED}\n\n# Rules\n\n`spec-lint rule ID` prints the same explanations.\n");
    for (group, rules) in &super::all().chunk_by(|rule| rule.group()) {
        let mut page = format!("{GENERATED}\n\n# `{group}` rules\n");
        overview +=
            &format!("\n## {group}\n\n| Rule | Default | Fix | Finds |\n|---|---|---|---|\n");
        for rule in rules.map(AnyRule::from) {
            let (id, anchor, summary) =
                (rule.id(), rule.id().replace('/', ""), rule.summary().replace('|', "\\|"));
            let (level, fixes) = (rule.default_level(), rule.fixes());
            overview +=
                &format!("| [`{id}`]({group}.md#{anchor}) | {level} | {fixes} | {summary} |\n");
            page += &format!("\n## {id}\n\n{}", rule.explanation());
        }
        pages.push((format!("{group}.md"), page));
    }
    pages.push(("README.md".to_owned(), overview));
    pages
}
