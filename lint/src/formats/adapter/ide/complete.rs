//! Completion of slugs, of a contract's keys and values, and of whole contracts.

use itertools::Itertools;

use super::json_cursor::{Cursor, bare_word};
use crate::engine::{Completion, CompletionKind, Icon};
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::slug;
use crate::formats::adapter::model::vocabulary::{self, Key};
use crate::span::Span;
use crate::text::is_any;

const REVIEW: &str = r#"## ${1:Review}

```json
{"contract":{"type":"subagent","subagent":{"context":"Have squadrules://adapter/${2:critic-loop} review ${3:the work above}. Let it write \$VERDICT_FILE, and return its report unedited.","mcp":[{"tool_name":"forward","arguments":{"uri":"squadrules://adapter/${2:critic-loop}"}}]},"required":true}}
```

## Check the verdict

On `FAIL`, address the findings and repeat the review, for at most ${4:three} rounds.

```json
{"contract":{"type":"shell","shell":{"cmd":"head -n 1 \"\$VERDICT_FILE\" | grep -qx PASS","interpreter":"bash","timeout_seconds":5},"required":true}}
```
"#;

const SHELL: &str = r#"```json
{"contract":{"type":"shell","shell":{"cmd":"${1:make check}","interpreter":"bash","timeout_seconds":${2:30}},"required":true}}
```
"#;

pub fn at(adapters: &Adapters<'_>, entry: &Entry<'_>, offset: usize) -> Vec<Completion> {
    let (adapter, text) = (&entry.adapter, entry.adapter.file.text());
    let (word, line) = (bare_word(text, offset), Span::line_at(text, offset));
    let before = &text[line.start..word.start];
    let in_header = adapter.header.span.is_some_and(|it| it.contains(offset));
    let key = before.trim_end_matches(['"', '\'']).strip_suffix(' ').filter(|_| in_header);
    let key = key.and_then(|it| it.trim_end().strip_suffix(':'));
    if before.ends_with(slug::URI_MIDDLE)
        || key.is_some_and(|key| is_any(key.trim(), &["chain_root", "inherits"]))
    {
        return slugs(adapters, word).collect();
    }
    if let Some(cursor) = Cursor::at(adapter, text, offset) {
        return in_contract(adapters, &cursor, text, offset);
    }
    if word != line || in_header || adapter.blocks.iter().any(|it| it.span.touches(offset)) {
        return Vec::new();
    }
    let review = ("critic-review", REVIEW, "a subagent hop to a critic, and its verdict gate");
    let snippets = adapters.is_squadrules().then_some(review).into_iter();
    let snippets = snippets.chain([("shell-contract", SHELL, "a command that proves the step")]);
    let offer = |(label, text, detail)| {
        Completion::new(CompletionKind::Snippet, label, word).writing(text).with_detail(detail)
    };
    snippets.map(offer).collect()
}

fn slugs(adapters: &Adapters<'_>, word: Span) -> impl Iterator<Item = Completion> {
    adapters.known_slugs().sorted().dedup().map(move |slug| {
        let title = adapters.with_slug(slug).first().and_then(|it| it.title.as_ref());
        let origin = if slug::is_bundled(slug) { "bundled" } else { "on the server" };
        let role = if adapters.critic(slug).is_some() { " (critic)" } else { "" };
        let detail = format!("{}{role}", title.map_or(origin, |it| it.as_str()));
        Completion::new(CompletionKind::Name(Icon::Module), slug, word).with_detail(detail)
    })
}

fn in_contract(
    adapters: &Adapters<'_>,
    cursor: &Cursor<'_>,
    text: &str,
    offset: usize,
) -> Vec<Completion> {
    let Cursor { parent, is_quoted, .. } = *cursor;
    // In a string that is not closed yet, what follows the cursor is not part of it.
    let is_closed = is_quoted && !text[offset..cursor.word.end].contains([',', '}', ']']);
    let is_closed = is_closed && text[cursor.word.end..].starts_with('"');
    let word = Span::new(
        cursor.word.start,
        if is_closed { cursor.word.end } else { bare_word(text, offset).end },
    );
    let string = |kind, value: &str, key: Option<&Key>| {
        let (open, close) = (if is_quoted { "" } else { "\"" }, if is_closed { "" } else { "\"" });
        let completion =
            Completion::new(kind, value, word).writing(format!("{open}{value}{close}"));
        Completion { documentation: key.map(|it| it.description.to_owned()), ..completion }
    };
    let exists = |key: &&Key| key.exists_in(adapters.dialect);
    if cursor.is_key {
        let earlier = |name: &str| cursor.earlier.iter().find(|(key, _)| *key == name);
        let fits_type = |key: &Key| {
            parent.name != "contract"
                || matches!(key.name, "type" | "required")
                || earlier("type").map_or(key.name != "cmd", |(_, kind)| *kind == key.name)
        };
        let keys = parent
            .keys
            .iter()
            .filter(exists)
            .filter(|it| earlier(it.name).is_none() && fits_type(it));
        return keys.map(|key| string(CompletionKind::Key, key.name, Some(key))).collect();
    }
    match parent.name {
        "type" if !parent.allowed.is_empty() => vocabulary::payloads()
            .filter(exists)
            .map(|it| string(CompletionKind::Value, it.name, Some(it)))
            .collect(),
        "target" => {
            let start = [adapters.dialect.scheme(), slug::URI_MIDDLE].concat();
            let uri = |it: Completion| Completion {
                detail: it.detail,
                ..string(it.kind, &format!("{start}{}", it.label), None)
            };
            slugs(adapters, word).map(uri).collect()
        }
        _ if parent.kind == Some("boolean") && !is_quoted => {
            ["true", "false"].map(|it| Completion::new(CompletionKind::Value, it, word)).into()
        }
        _ => parent.allowed.iter().map(|it| string(CompletionKind::Value, it, None)).collect(),
    }
}
