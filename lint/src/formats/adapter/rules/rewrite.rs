//! The edits that several fixes share. None of them serialises a contract again.

use itertools::Itertools;

use crate::engine::{Document, Fix};
use crate::formats::adapter::model::slug::{self, Name};
use crate::formats::adapter::model::{Adapter, Block, Contract, Via};
use crate::span::Span;
use crate::syntax::edit::{self, Edit, double_quoted};
use crate::syntax::{Entry, Node};

/// JSON to be written.
pub enum Json {
    /// Already JSON. Its later lines are indented as if it started at the margin.
    Written(String),
    Object(Vec<(&'static str, Json)>),
    List(Box<Json>),
}

impl Json {
    pub fn string(value: &str) -> Self {
        Self::Written(double_quoted(value))
    }

    /// An item of `subagent.mcp` that starts the adapter.
    pub fn forward_call(name: &Name) -> Self {
        let arguments = Self::Object(vec![("uri", Self::string(&slug::current_uri(&name.slug)))]);
        Self::Object(vec![("tool_name", Self::string("forward")), ("arguments", arguments)])
    }

    /// The value of `entry` as it was written, but for the URI `name` in it.
    fn moved(text: &str, entry: &Entry, name: Option<&Name>) -> Self {
        let span = entry.value.span;
        let mut written = text[span].to_owned();
        if let Some(name) = name.filter(|name| span.contains(name.span.start)) {
            let within = name.span.start - span.start..name.span.end - span.start;
            written.replace_range(within, &slug::current_uri(&name.slug));
        }
        Self::Written(
            written.replace(&format!("\n{}", indent_at(text, entry.key.span.start)), "\n"),
        )
    }
}

/// How the author lays out the members of one object.
pub struct Layout<'t> {
    colon: &'static str,
    /// What stands inside the braces of an object on one line.
    padding: &'static str,
    /// With a member on each line: their indentation, and one step of it.
    lines: Option<(&'t str, &'t str)>,
}

impl<'t> Layout<'t> {
    pub fn of(text: &'t str, object: &Node) -> Self {
        let Some(Entry { key, value }) = object.entries().first() else {
            return Self { colon: ":", padding: "", lines: None };
        };
        let gap = &text[object.span.start + 1..key.span.start];
        let lines = gap.contains('\n').then(|| {
            let indent = indent_at(text, key.span.start);
            let step = indent.strip_prefix(indent_at(text, object.span.start));
            (indent, step.filter(|it| !it.is_empty()).unwrap_or("  "))
        });
        let colon = if text[..value.span.start].ends_with(':') { ":" } else { ": " };
        Self { colon, padding: if gap == " " { " " } else { "" }, lines }
    }

    /// A whole JSON text, starting at the margin.
    pub fn value(&self, value: &Json) -> String {
        let (open, inner, close, padding) = match value {
            Json::Written(written) => return written.clone(),
            Json::Object(members) => ('{', self.joined(members), '}', self.padding),
            Json::List(item) => ('[', self.value(item), ']', ""),
        };
        match self.lines {
            Some((_, step)) => {
                format!("{open}\n{step}{}\n{close}", inner.replace('\n', &format!("\n{step}")))
            }
            None => format!("{open}{padding}{inner}{padding}{close}"),
        }
    }

    /// Members for the object that this is the layout of.
    pub fn members(&self, members: &[(&'static str, Json)]) -> String {
        self.indented(&self.joined(members))
    }

    fn indented(&self, written: &str) -> String {
        written.replace('\n', &format!("\n{}", self.lines.map_or("", |(indent, _)| indent)))
    }

    fn joined(&self, members: &[(&'static str, Json)]) -> String {
        let gap = if self.lines.is_some() { "\n" } else { &self.colon[1..] };
        let mut written =
            members.iter().map(|(key, it)| format!("\"{key}\"{}{}", self.colon, self.value(it)));
        written.join(&format!(",{gap}"))
    }
}

/// The white space that starts the line around `offset`.
fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[Span::line_at(text, offset)];
    &line[..line.len() - line.trim_start().len()]
}

pub fn add_member(text: &str, object: &Node, key: &'static str, value: Json) -> Option<Edit> {
    edit::append(text, object, &Layout::of(text, object).members(&[(key, value)]))
}

/// Adds `item` to `list`, which is a value of `object`.
pub fn add_item(text: &str, object: &Node, list: &Node, item: Json) -> Option<Edit> {
    let layout = Layout::of(text, object);
    let Some(last) = list.items().last() else {
        return Some(Edit::replace(
            list.span,
            layout.indented(&layout.value(&Json::List(item.into()))),
        ));
    };
    let written = Layout::of(text, last).value(&item);
    edit::append(
        text,
        list,
        &written.replace('\n', &format!("\n{}", indent_at(text, last.span.start))),
    )
}

/// Turns `entry` of `object` into a list of its value.
pub fn wrap_in_list(text: &str, object: &Node, entry: &Entry) -> Edit {
    let layout = Layout::of(text, object);
    let list = Json::List(Json::moved(text, entry, None).into());
    Edit::replace(entry.value.span, layout.indented(&layout.value(&list)))
}

/// Gives the contract another type, and puts `members` in the place of the payload's `old` keys.
fn retype(
    text: &str,
    contract: &Contract,
    kind: &str,
    old: &[&str],
    members: &[(&'static str, Json)],
) -> Option<Vec<Edit>> {
    let Entry { key, value: payload } = contract.payload()?;
    let is_old = |entry: &Entry| old.contains(&entry.name());
    let is_taken = |(key, _): &(&str, Json)| payload.get(key).is_some() && !old.contains(key);
    if contract.object.get(kind).is_some() || members.iter().any(is_taken) {
        return None;
    }
    let first = payload.entries().iter().position(is_old)?;
    let entries = &payload.entries()[first..];
    let mut edits = vec![
        edit::set_string(contract.object.get("type")?, kind)?,
        edit::set_string(key, kind)?,
        Edit::replace(entries[0].span(), Layout::of(text, payload).members(members)),
    ];
    let later = entries.iter().tuple_windows().filter(|(_, entry)| is_old(entry));
    edits.extend(
        later.map(|(before, it)| Edit::delete(Span::new(before.span().end, it.span().end))),
    );
    Some(edits)
}

/// Turns a `forward` or `mcp` contract into a `subagent` one that makes the same call.
pub fn delegate(text: &str, contract: &Contract, mut context: String) -> Option<Vec<Edit>> {
    let (payload, name) = (&contract.payload()?.value, contract.link(Via::Forward));
    let (call, mut old) = match contract.kind() {
        "forward" => (Json::forward_call(name?), vec!["target"]),
        _ => {
            let keys = ["tool_name", "arguments"];
            let moved = |key| Some((key, Json::moved(text, payload.entry(key)?, name)));
            (Json::Object(keys.into_iter().filter_map(moved).collect()), keys.to_vec())
        }
    };
    let mut members = vec![("mcp", Json::List(call.into()))];
    if payload.get("context").is_none() {
        if let Some(expected) = payload.get("expected_result") {
            let written = text[expected.span].lines().map(str::trim).join(" ");
            context += &format!(" Expected result: {written}");
            old.push("expected_result");
        }
        members.insert(0, ("context", Json::string(&context)));
    }
    retype(text, contract, "subagent", &old, &members)
}

/// Turns an `mcp` link into a `forward` contract, unless that would lose an argument.
pub fn link_forward(text: &str, contract: &Contract, name: &Name) -> Option<Vec<Edit>> {
    contract.field("mcp", "arguments").filter(|it| it.entries().len() == 1)?;
    let target = ("target", Json::string(&slug::current_uri(&name.slug)));
    retype(text, contract, "forward", &["tool_name", "arguments"], &[target])
}

/// Indents each line of `block` by two spaces, which makes it a sample to every reader.
pub fn indent(text: &str, block: Span) -> impl Iterator<Item = Edit> {
    let lines = text[block].lines().filter(|line| !line.is_empty());
    lines.map(|line| Edit::insert(Span::of(line, text).start, "  "))
}

/// The white space between a prefixed sample's prefix and its fence.
pub fn after_prefix(text: &str, sample: &Block) -> Span {
    Span::new(text[..sample.marker.start].trim_end().len(), sample.marker.start)
}

pub fn free_sample(file: &Document, sample: &Block) -> Fix {
    let edit = Edit::replace(after_prefix(file.text(), sample), "\n");
    Fix::new("Make it a live contract", file, [edit])
}

/// Makes every stand-in live. One alone would turn the others back into samples.
pub fn free_stand_ins(text: &str, adapter: &Adapter) -> Vec<Edit> {
    let edits = adapter.stand_ins().map(|block| Edit::replace(after_prefix(text, block), "\n"));
    edits.collect()
}
