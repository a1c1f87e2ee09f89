//! A TASK.md: its frontmatter, then its prompt.

use super::{Body, Contract, FieldFlaw, TASK_FILE, TaskKind, body, fields, validation};
use crate::engine::Input;
use crate::files::path;
use crate::span::{self, Span, Spanned};
use crate::syntax::{Fault, Node, Value, frontmatter, yaml};

/// Unassigned characters of two bytes each, so that masking `{{` and `}}` moves no span.
const MASKS: [(&str, &str); 2] = [("{{", "\u{7fb}"), ("}}", "\u{7fc}")];

pub struct TaskFile {
    pub kind: TaskKind,
    pub contract: Contract,
    pub body: Body,
    /// Of a template, in file order.
    pub placeholders: Vec<Spanned<String>>,
    pub lacks_frontmatter: bool,
    /// False if the frontmatter is missing or broken, so that the contract is empty.
    pub is_read: bool,
}

impl TaskFile {
    pub(super) fn parse(input: &mut Input<'_>, kind: TaskKind, flaws: &mut Vec<FieldFlaw>) -> Self {
        let (text, is_template) = (input.text, kind == TaskKind::Template);
        let block = frontmatter::find(text);
        let lacks_frontmatter = block == Ok(None) && !input.is_unreadable;
        let body = block.as_ref().ok().copied().flatten().map_or(0, |it| it.body);
        let parsed = block.transpose().map(|block| header(text, block?.inner, is_template));
        let map = parsed.and_then(|it| input.record(it, "the task cannot be loaded"));
        let is_read =
            map.as_ref().is_some_and(|it| it.is_map() || it.is_null()) && !input.is_unreadable;
        let placeholders = match (&map, is_template) {
            (Some(map), true) => placeholders(text, map, body),
            _ => Vec::new(),
        };
        let (map, body) = (map.unwrap_or(Node::null(0)), Body::parse(text, body));
        flaws.extend(validation::of_task(text, &map, body.has_work, is_template));
        let misspellings = fields::misspellings(&map, text);
        let contract = Contract::new(map, text, misspellings);
        Self { kind, contract, body, placeholders, lacks_frontmatter, is_read }
    }
}

/// A `task.md` in other letter case may be a note, unless it looks or stands like a task.
pub(super) fn is_meant_as_task(input: &Input<'_>) -> bool {
    path::name(input.path) == TASK_FILE
        || has_contract_keys(input.text)
        || path::name(path::parent(path::parent(input.path))) == "tasks"
}

pub(super) fn has_contract_keys(text: &str) -> bool {
    let block = frontmatter::find(text).map_or(text, |it| it.map_or("", |it| &text[it.inner]));
    let is_contract_key = |key: &str| {
        matches!(key.trim_matches(['"', '\'']), "inputs" | "outputs" | "checks" | "depends_on")
    };
    frontmatter::key_lines(block).any(|(key, _)| is_contract_key(key))
}

/// A template is filled in before it is parsed, so its `{{word}}` is text and not a mapping.
fn header(text: &str, inner: Span, is_template: bool) -> Result<Node, Fault> {
    let header = &text[inner];
    if !is_template || !header.contains("{{") {
        return yaml::parse(header, inner.start);
    }
    let [(open, open_mask), (close, close_mask)] = MASKS;
    let mut masked = header.to_owned();
    for variable in super::paths::variables(header) {
        let written = header[variable.clone()].trim_start_matches('$');
        if written.starts_with(open) && !written.contains(':') {
            let start = variable.end - written.len();
            masked.replace_range(start..start + open.len(), open_mask);
            masked.replace_range(variable.end - close.len()..variable.end, close_mask);
        }
    }
    let mut root = yaml::parse(&masked, inner.start)?;
    root.visit_mut(&mut |node| {
        if let Value::Scalar(_, value) = &mut node.value
            && value.contains(open_mask)
        {
            *value = value.replace(open_mask, open).replace(close_mask, close).into();
        }
    });
    Ok(root)
}

/// Those in YAML comments fill in nothing that matters.
fn placeholders(text: &str, map: &Node, body: usize) -> Vec<Spanned<String>> {
    let scalars = map.scalar_spans();
    let counts = |at: usize| at >= body || span::any_contains(&scalars, at);
    body::placeholders(text).filter(|it| counts(it.span.start)).collect()
}
