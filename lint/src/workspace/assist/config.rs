//! `spec-lint.toml` and the packs that it names, from their schema.

use crate::engine::{Completion, CompletionKind, Hover, Icon};
use crate::files::{CONFIG_FILE, path};
use crate::formats::declared::pack::{SHIPPED, TABLES};
use crate::schema::{CONFIG, Key};
use crate::span::Span;
use crate::syntax::cursor::{Cursor, Slot};
use crate::workspace::Workspace;

pub(super) fn in_config(
    workspace: &Workspace,
    text: &str,
    offset: usize,
) -> Option<Vec<Completion>> {
    let cursor = Cursor::in_toml(text, offset)?;
    let mut offered = from_schema(&cursor, text, |_| true);
    match (cursor.slot, &cursor.keys[..]) {
        (Slot::Key, ["rules"] | ["overrides", "rules"]) => {
            let rules = workspace.rule_completions(cursor.word).into_iter();
            let unset = rules.filter(|it| !cursor.siblings.contains(&&*it.label));
            offered.extend(unset.map(|it| Completion {
                kind: CompletionKind::Key,
                text: cursor.written_key(&it.label),
                ..it
            }));
        }
        (Slot::Value, ["packs"]) => {
            offered.extend(SHIPPED.iter().map(|it| cursor.name(Icon::Module, it.name)));
        }
        _ => {}
    }
    Some(offered)
}

pub(super) fn in_pack(text: &str, offset: usize) -> Option<Vec<Completion>> {
    let cursor = Cursor::in_toml(text, offset)?;
    Some(from_schema(&cursor, text, |key| !cursor.keys.is_empty() || TABLES.contains(&&*key.name)))
}

/// A table is offered as its header, and in a header only tables are.
fn from_schema(
    cursor: &Cursor<'_>,
    text: &str,
    is_wanted: impl Fn(&Key) -> bool,
) -> Vec<Completion> {
    let root = CONFIG.root();
    let line = text[Span::line_at(text, cursor.word.start)].trim();
    let is_header = cursor.slot == Slot::Key && line.starts_with('[');
    let mut offered =
        cursor.schema_completions(root, |key| is_wanted(key) && (!is_header || is_table(key)));
    if cursor.keys.is_empty() && line == cursor.word_text() {
        for completion in &mut offered {
            match root.get(&completion.label) {
                Some(key) if TABLES.contains(&&*key.name) => {
                    completion.kind = CompletionKind::Snippet;
                    completion.text = format!("[{}.${{1:name}}]", key.name);
                }
                Some(key) if key.takes("object") => completion.text = format!("[{}]", key.name),
                Some(key) if is_table(key) => completion.text = format!("[[{}]]", key.name),
                _ => {}
            }
        }
    }
    offered
}

fn is_table(key: &Key) -> bool {
    key.takes("object") || !key.keys.is_empty()
}

impl Workspace {
    /// What a key or a rule in `spec-lint.toml` means.
    pub fn config_hover(&self, path: &str, offset: usize) -> Option<Hover> {
        if path::name(path) != CONFIG_FILE {
            return None;
        }
        let source = self.source(path)?;
        let cursor = Cursor::in_toml(source.text(), offset)?;
        if cursor.slot != Slot::Key || cursor.keys.last() != Some(&"rules") {
            return cursor.schema_hover(CONFIG.root());
        }
        let mut rules = self.rule_completions(cursor.word).into_iter();
        let markdown = rules.find(|it| it.label == cursor.word_text())?.documentation?;
        Some(Hover { span: cursor.word, markdown })
    }
}
