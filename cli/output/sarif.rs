//! SARIF 2.1.0, for code scanning services and viewers.

use std::io::{self, Write};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use spec_lint_core::engine::{AnyRule, Severity};
use spec_lint_core::prose::printable;
use spec_lint_core::workspace::{Location, Patch, Range};

use super::{Found, OneByOne, Results, write_json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
struct Run<R> {
    #[serde(flatten)]
    about: Value,
    results: R,
}

pub fn write(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let rules = results.found.iter().map(|found| &found.diagnostic.rule);
    let rules = rules.unique_by(|rule| rule.id()).sorted_by_key(|rule| rule.id()).collect_vec();
    let described = results.found.iter().map(|found| {
        let index = rules.partition_point(|rule| rule.id() < found.diagnostic.rule.id());
        Placed { results, found }.result(index)
    });
    let about = json!({
        "tool": {"driver": {
            "name": "spec-lint",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": rules.iter().map(|rule| descriptor(rule)).collect_vec(),
        }},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
    });
    let runs = [Run { about, results: OneByOne(described) }];
    write_json(&Log { schema: SCHEMA, version: "2.1.0", runs }, out)
}

fn descriptor(rule: &AnyRule) -> Value {
    let explanation = rule.explanation();
    json!({
        "id": rule.id(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {
            "enabled": rule.severity().is_some(),
            "level": level(rule.severity().unwrap_or(Severity::Warning)),
        },
        "properties": {"tags": [rule.group()]},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// A finding, with what places its files in the repository.
struct Placed<'a> {
    results: &'a Results<'a>,
    found: &'a Found<'a>,
}

impl Placed<'_> {
    fn result(&self, rule_index: usize) -> Value {
        let it = &self.found.diagnostic;
        let related = it.related.iter().enumerate().map(|(at, related)| {
            json!({
                "id": at + 1,
                "physicalLocation": self.physical(&related.location),
                "message": {"text": text(&related.message)},
            })
        });
        json!({
            "ruleId": it.rule.id(),
            "ruleIndex": rule_index,
            "level": level(it.severity),
            "message": {"text": self.message()},
            "locations": [{"physicalLocation": self.physical(&it.location)}],
            "relatedLocations": related.collect_vec(),
            "partialFingerprints": {"specLint/v1": self.results.fingerprint(self.found).to_string()},
            "fixes": it.fixes.iter().map(|fix| self.fix(fix)).dedup().collect_vec(),
        })
    }

    /// GitHub shows a related place only if the message links to its id.
    fn message(&self) -> String {
        let it = &self.found.diagnostic;
        let has_links = !it.related.is_empty()
            || it.help.iter().chain([&it.message]).any(|part| part.contains("]("));
        let text = |part: &str| escaped(part, has_links);
        let related = it.related.iter().zip(1..).map(|(related, id)| {
            let Location { path, range, .. } = &related.location;
            let path = self.results.in_repository(self.found.project, path);
            format!("[{}:{}]({id}): {}", text(&path), range.start.line, text(&related.message))
        });
        let help = it.help.iter().map(|help| format!("help: {}", text(help)));
        [text(&it.message)].into_iter().chain(related).chain(help).join("\n")
    }

    fn fix(&self, fix: &Patch) -> Value {
        let replacements = fix.edits.iter().map(|edit| {
            json!({"deletedRegion": region(edit.location.range), "insertedContent": {"text": edit.text}})
        });
        json!({
            "description": {"text": text(&fix.title)},
            "artifactChanges": [{
                "artifactLocation": self.artifact(&fix.edits[0].location.path),
                "replacements": replacements.collect_vec(),
            }],
            "properties": {"safety": fix.safety},
        })
    }

    fn physical(&self, location: &Location) -> Value {
        json!({"artifactLocation": self.artifact(&location.path), "region": region(location.range)})
    }

    fn artifact(&self, path: &str) -> Value {
        let path = self.results.in_repository(self.found.project, path);
        json!({"uri": utf8_percent_encode(&path, ESCAPED_IN_URI).to_string(), "uriBaseId": "%SRCROOT%"})
    }
}

fn region(Range { start, end }: Range) -> Value {
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

fn text(message: &str) -> String {
    escaped(message, message.contains("]("))
}

/// Even in a plain message, `{0}` is a placeholder and `[a](b)` a link. Where nothing looks like a
/// link, brackets are left alone, since some viewers would show the backslashes.
fn escaped(part: &str, is_near_link: bool) -> String {
    let part = printable(part).replace('{', "{{").replace('}', "}}");
    match is_near_link {
        true => part.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"),
        false => part,
    }
}
