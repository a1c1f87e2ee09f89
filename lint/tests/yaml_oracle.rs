//! Our YAML tree against serde_yaml, which is well tried but gives no spans.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use spec_lint_core::syntax::{FaultKind, Node, Style, Value, edit, json, yaml};

const STRINGS: [&str; 24] = [
    "a",
    "two words",
    "",
    " padded ",
    "a: b",
    "# no comment",
    "it's",
    "\"q\"",
    "[x]",
    "{y}",
    "a,b",
    "true",
    "null",
    "12",
    "1.5",
    "-",
    "é😀",
    "путь/файл.md",
    "line\nbreak",
    "tab\there",
    "*star",
    "a #b",
    "ends:",
    "back\\slash",
];

fn value(rng: &mut Rng, depth: usize) -> Json {
    match rng.usize(..if depth == 0 { 6 } else { 10 }) {
        0 => Json::Null,
        1 => rng.bool().into(),
        2 => rng.i64(-500..500).into(),
        3..6 => rng.choice(STRINGS).into(),
        6 | 7 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => mapping(rng, depth),
    }
}

fn mapping(rng: &mut Rng, depth: usize) -> Json {
    (0..rng.usize(..4)).map(|_| (rng.choice(STRINGS).unwrap(), value(rng, depth - 1))).collect()
}

/// One of the many ways to write `value` after a `:` or `-`, at `indent`.
fn write(rng: &mut Rng, value: &Json, indent: usize) -> String {
    let pad = " ".repeat(indent);
    let comment = if rng.usize(..5) == 0 { " # note: é" } else { "" };
    let step = rng.usize(1..4);
    match value {
        Json::Null if rng.bool() => format!("{comment}\n"),
        Json::String(text) if rng.usize(..4) == 0 && !text.is_empty() && text.trim() == text => {
            format!(
                " |-{comment}\n{}",
                text.lines().map(|line| format!("{pad}{line}\n")).collect::<String>()
            )
        }
        Json::Array(items) if !items.is_empty() && rng.usize(..3) > 0 => {
            let items =
                items.iter().map(|item| format!("{pad}-{}", write(rng, item, indent + step)));
            format!("{comment}\n{}", items.collect::<String>())
        }
        Json::Object(entries) if !entries.is_empty() && rng.usize(..3) > 0 => {
            let entries = entries.iter().map(|(key, it)| {
                format!("{pad}{}:{}", string(rng, key, false), write(rng, it, indent + step))
            });
            format!("{comment}\n{}", entries.collect::<String>())
        }
        _ => format!(" {}{comment}\n", inline(rng, value, false)),
    }
}

fn inline(rng: &mut Rng, value: &Json, in_flow: bool) -> String {
    match value {
        Json::String(text) => string(rng, text, in_flow),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(|it| inline(rng, it, true)).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, it)| format!("{}: {}", string(rng, key, true), inline(rng, it, true)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn string(rng: &mut Rng, text: &str, in_flow: bool) -> String {
    match rng.usize(..3) {
        0 => edit::double_quoted(text),
        1 if !text.contains('\n') => edit::single_quoted(text),
        _ => edit::yaml_string(text, in_flow),
    }
}

fn documents() -> impl Iterator<Item = (Json, String)> {
    (0..1500).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let value = json!({"first": value(rng, 3), "second": value(rng, 3)});
        let text =
            ["first", "second"].map(|key| format!("{key}:{}", write(rng, &value[key], 2))).concat();
        (value, text)
    })
}

#[test]
fn values_are_those_of_the_oracle() {
    for (value, text) in documents() {
        assert_eq!(serde_yaml::from_str::<Json>(&text).unwrap(), value, "{text}");
        assert_eq!(yaml::parse(&text, 0).unwrap().to_json(), value, "{text}");
    }
}

#[test]
fn a_span_holds_its_node_and_nothing_else() {
    for (_, text) in documents() {
        let file = format!("é\n{text}");
        for node in yaml::parse(&text, "é\n".len()).unwrap().descendants() {
            let mut children =
                node.entries().iter().flat_map(|it| [&it.key, &it.value]).chain(node.items());
            assert!(children.all(|it| node.span.join(it.span) == node.span), "{text}");
            let written = &file[node.span.range()];
            assert_eq!(written, written.trim(), "{text}");
            if node.style != Style::Block {
                assert_eq!(
                    serde_yaml::from_str::<Json>(written).unwrap(),
                    node.to_json(),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn an_edit_changes_its_value_and_no_other() {
    let applied = |text: &str, edit: edit::Edit| {
        let edited = [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat();
        (serde_yaml::from_str::<Json>(&edited).ok(), edited)
    };
    for (seed, (value, text)) in documents().enumerate() {
        let new = Rng::with_seed(seed as u64).choice(STRINGS).unwrap();
        let root: Node = yaml::parse(&text, 0).unwrap();
        let first = root.get("first").unwrap();
        if let Some(edit) = edit::set_string(first, new) {
            let (found, edited) = applied(&text, edit);
            assert_eq!(found, Some(json!({"first": new, "second": value["second"]})), "{edited}");
        }
        if let Some(edit) = edit::add_to_list(&text, &root, "first", new) {
            let mut items: Vec<Json> = first.one_or_many().iter().map(Node::to_json).collect();
            items.push(new.into());
            let (found, edited) = applied(&text, edit);
            assert_eq!(found, Some(json!({"first": items, "second": value["second"]})), "{edited}");
        }
        let (found, edited) = applied(&text, edit::add_entry(&text, &root, "third: 3").unwrap());
        assert_eq!(
            found,
            Some(json!({"first": value["first"], "second": value["second"], "third": 3})),
            "{edited}"
        );
    }
}

#[test]
fn json_is_read_as_serde_json_reads_it() {
    for (value, _) in documents() {
        for text in [value.to_string(), format!("{value:#}")] {
            assert_eq!(json::parse(&text, 0).unwrap().to_json(), value, "{text}");
        }
    }
    for text in [
        "{\"a\": 1,}",
        "{'a': 1}",
        "[1 2]",
        "{\"a\": \"x\ny\"}",
        "// c\n1",
        "",
        "[+1]",
        "{a: 1}",
        "[01]",
    ] {
        assert!(
            serde_json::from_str::<Json>(text).is_err() && json::parse(text, 0).is_err(),
            "{text}"
        );
    }
}

#[test]
fn aliases_are_expanded_up_to_the_limits() {
    let root = yaml::parse("a: &x {b: [1]}\nc: *x\n", 0).unwrap();
    assert_eq!(root.to_json(), json!({"a": {"b": [1]}, "c": {"b": [1]}}));
    assert!(matches!(root.get("c").unwrap().value, Value::Map(_)));

    let level = |n: usize, copies: usize| {
        format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); copies].join(","))
    };
    let bomb = |levels: usize, copies: usize| {
        "l0: &l0 x\n".to_owned() + &(1..levels).map(|n| level(n, copies)).collect::<String>()
    };
    let nested = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(yaml::parse(&nested(128), 0).is_ok() && json::parse(&nested(128), 0).is_ok());
    let refused = [bomb(10, 9), bomb(200, 1), nested(129), "- ".repeat(10_000)]
        .map(|text| yaml::parse(&text, 0));
    for parsed in
        refused.into_iter().chain([129, 10_000].map(|depth| json::parse(&nested(depth), 0)))
    {
        assert_eq!(parsed.unwrap_err().kind, FaultKind::Unreadable);
    }
}
