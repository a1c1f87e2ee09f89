//! Other ways to write a file that mean the same to its runtime.

use itertools::Itertools;
use spec_lint_core::files::path;
use spec_lint_core::syntax::edit::{double_quoted, single_quoted, yaml_string};
use spec_lint_core::syntax::{Node, Style, Value};

use crate::project::{File, unmask};

/// `None` where the rewrite does not apply to the file.
type Rewrite = fn(&File) -> Option<String>;

pub const REWRITES: [(&str, Rewrite); 10] = [
    ("block YAML", |file| yaml(file, Writer::BLOCK)),
    ("flow YAML", |file| yaml(file, Writer { is_flow: true, ..Writer::BLOCK })),
    ("double quotes", |file| {
        yaml(file, Writer { string: |text, _| double_quoted(text), ..Writer::BLOCK })
    }),
    ("single quotes", |file| yaml(file, Writer { string: single_quoted_line, ..Writer::BLOCK })),
    ("keys in reverse order", |file| {
        // In OpenCode the last permission that matches wins.
        yaml(file, Writer { is_reversed: true, ..Writer::BLOCK })
            .filter(|_| !is_of("OpenCode", file))
    }),
    ("comments", |file| yaml(file, Writer { comment: " # заметка 📝", ..Writer::BLOCK })),
    ("pretty JSON", |file| json(file, |it| format!("{it:#}"))),
    ("compact JSON", |file| json(file, |it| it.to_string())),
    ("CRLF and a byte order mark", |file| {
        // Gemini CLI refuses TOML that has the mark, and Claude Code a plugin's hooks and servers.
        let is_refused = is_of("Gemini", file) && path::extension(&file.path) == "toml"
            || is_of("hooks file", file)
            || is_of("MCP server file", file);
        (!is_refused).then(|| format!("\u{feff}{}", file.text.replace('\n', "\r\n")))
    }),
    ("non-Latin text", non_latin),
];

#[derive(Clone, Copy)]
struct Writer {
    is_flow: bool,
    is_reversed: bool,
    comment: &'static str,
    string: fn(&str, bool) -> String,
}

fn is_of(host: &str, file: &File) -> bool {
    file.kinds.iter().any(|kind| kind.starts_with(host))
}

fn single_quoted_line(text: &str, _in_flow: bool) -> String {
    if text.contains(char::is_control) { double_quoted(text) } else { single_quoted(text) }
}

fn yaml(file: &File, writer: Writer) -> Option<String> {
    let (span, root) = file.yaml()?;
    // Some comments have a meaning: suppressions, a task commented out, a description cut short.
    let hashes = |text: &str| text.matches('#').count();
    let in_values: usize = root.descendants().filter_map(Node::as_text).map(hashes).sum();
    let has_comments = hashes(&file.text[span.range()]) != in_values;
    // The tree keeps no `!tag`, so writing it out would drop one.
    let has_tag = file.text[span.range()].contains(": !");
    if has_comments
        || has_tag
        || root.entries().is_empty()
        || root.descendants().any(|it| it.style == Style::Borrowed)
    {
        return None;
    }
    let written = unmask(&writer.members(&root, ""));
    Some([&file.text[..span.start], &written, &file.text[span.end..]].concat())
}

impl Writer {
    const BLOCK: Self =
        Self { is_flow: false, is_reversed: false, comment: "", string: yaml_string };

    fn members(self, collection: &Node, indent: &str) -> String {
        let items = collection.items().iter().map(|item| ("-".to_owned(), item));
        let mut entries = collection
            .entries()
            .iter()
            .map(|it| (yaml_string(it.name(), false) + ":", &it.value))
            .collect_vec();
        if self.is_reversed {
            entries.reverse();
        }
        let lines = items.chain(entries).map(|(label, value)| {
            let has_members = !value.items().is_empty() || !value.entries().is_empty();
            match has_members && !self.is_flow {
                true => format!("{indent}{label}\n{}", self.members(value, &format!("{indent}  "))),
                false => format!("{indent}{label} {}{}\n", self.inline(value, false), self.comment),
            }
        });
        lines.collect()
    }

    fn inline(self, node: &Node, in_flow: bool) -> String {
        match &node.value {
            Value::List(items) => {
                format!("[{}]", items.iter().map(|it| self.inline(it, true)).join(", "))
            }
            Value::Map(entries) => {
                let mut entries = entries.iter().map(|it| {
                    format!("{}: {}", yaml_string(it.name(), true), self.inline(&it.value, true))
                });
                format!("{{{}}}", entries.join(", "))
            }
            Value::Scalar(..) => node.as_str().map_or_else(
                || node.as_text().unwrap_or("null").to_owned(),
                |it| (self.string)(it, in_flow),
            ),
        }
    }
}

fn json(file: &File, write: fn(&serde_json::Value) -> String) -> Option<String> {
    let mut text = file.text.clone();
    file.contracts()
        .iter()
        .rev()
        .for_each(|root| text.replace_range(root.span.range(), &write(&root.to_json())));
    (text != file.text).then_some(text)
}

/// Adds a few words to each line of plain prose that ends a sentence.
fn non_latin(file: &File) -> Option<String> {
    let body = spec_lint_core::syntax::frontmatter::body_start(&file.text);
    let is_prose = |line: &str| {
        line.starts_with(char::is_uppercase)
            && line.ends_with(".\n")
            && !line.contains([':', '"', '`'])
    };
    let lines = file.text[body..].split_inclusive('\n');
    let lines = lines.map(|line| {
        if is_prose(line) {
            line.replace('\n', " 山道を歩く 🥾 тропа.\n")
        } else {
            line.to_owned()
        }
    });
    let text = file.text[..body].to_owned() + &lines.collect::<String>();
    (path::is_markdown(&file.path) && text != file.text).then_some(text)
}
