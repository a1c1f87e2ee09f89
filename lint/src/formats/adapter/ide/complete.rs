//! Completion of slugs, of a contract's keys and values, and of whole contracts.

use crate::engine::ide_prelude::*;
use crate::formats::adapter::index::{Adapters, Entry};
use crate::formats::adapter::model::{Adapter, BlockKind, slug, vocabulary};
use crate::schema::Key;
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
    let (word, line) =
        (Span::word_at(text, offset, slug::is_slug_character), Span::line_at(text, offset));
    let in_header = adapter.header.span.is_some_and(|it| it.contains(offset));
    let key = Cursor::in_yaml_line(text, offset).and_then(|mut it| it.keys.pop());
    let names_adapter =
        in_header && key.is_some_and(|key| is_any(key, &["chain_root", "inherits"]));
    if names_adapter || text[..word.start].ends_with(slug::URI_MIDDLE) {
        return slugs(adapters, word).collect();
    }
    if let Some(cursor) = contract_cursor(adapter, text, offset) {
        return in_contract(adapters, &cursor);
    }
    if word != line || in_header || adapter.blocks.iter().any(|it| it.span.touches(offset)) {
        return Vec::new();
    }
    let review = ("critic-review", REVIEW, "a subagent hop to a critic, and its verdict gate");
    let snippets = adapters.is_squadrules().then_some(review).into_iter();
    let snippets = snippets.chain([("shell-contract", SHELL, "a command that proves the step")]);
    snippets
        .map(|(label, text, about)| Completion::snippet(label, text, word).with_detail(about))
        .collect()
}

fn slugs(adapters: &Adapters<'_>, word: Span) -> impl Iterator<Item = Completion> {
    adapters.known_slugs().sorted().dedup().map(move |slug| {
        let title = adapters.with_slug(slug).first().and_then(|it| it.title.as_ref());
        let origin = if slug::is_bundled(slug) { "bundled" } else { "on the server" };
        let role = if adapters.critic(slug).is_some() { " (critic)" } else { "" };
        let detail = format!("{}{role}", title.map_or(origin, |it| it.as_str()));
        Completion::name(Icon::Module, slug, word).with_detail(detail)
    })
}

/// `None` outside the blocks that are, or may become, contracts.
pub(super) fn contract_cursor<'t>(
    adapter: &Adapter,
    text: &'t str,
    offset: usize,
) -> Option<Cursor<'t>> {
    let block = adapter.blocks.iter().find(|it| it.content.touches(offset))?;
    if block.kind == BlockKind::Code && block.info(text) != "json" {
        return None;
    }
    Cursor::in_json(text, block.content, offset)
}

fn in_contract(adapters: &Adapters<'_>, cursor: &Cursor<'_>) -> Vec<Completion> {
    if cursor.is_value_of(&["contract", "type"]) {
        let types = vocabulary::payloads().filter(|it| it.exists_in(adapters.dialect));
        return types
            .map(|it| cursor.value(&it.name).with_documentation(it.description()))
            .collect();
    }
    if cursor.is_value_of(&["contract", "forward", "target"]) {
        let uri = |it: Completion| {
            let uri = [adapters.dialect.scheme(), slug::URI_MIDDLE, &it.label].concat();
            Completion { detail: it.detail, ..cursor.name(Icon::Module, &uri) }
        };
        return slugs(adapters, cursor.word).map(uri).collect();
    }
    let fits_type = |key: &Key| {
        cursor.keys != ["contract"]
            || matches!(&*key.name, "type" | "required")
            || cursor.sibling_value("type").map_or(key.name != "cmd", |kind| kind == key.name)
    };
    cursor.schema_completions(vocabulary::block(), |key| {
        key.exists_in(adapters.dialect) && fits_type(key)
    })
}
