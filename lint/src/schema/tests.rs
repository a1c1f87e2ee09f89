use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::Schema;
use crate::span::Span;
use crate::syntax::cursor::Cursor;
use crate::syntax::{json, toml, yaml};

type Reader = for<'t> fn(&'t str, usize) -> Option<Cursor<'t>>;
const YAML: Reader = |text, offset| Cursor::in_yaml(text, offset);
const JSON: Reader = |text, offset| Cursor::in_json(text, Span::new(0, text.len()), offset);
const TOML: Reader = |text, offset| Cursor::in_toml(text, offset);

fn harbour() -> Schema {
    let schema = json!({
        "properties": {
            "name": {"type": "string", "description": "See [it](x)."},
            "tide": {"enum": ["ebb", "a: b"]},
            "dock": {"$ref": "#/$defs/dock"},
            "docks": {"type": "array", "items": {"$ref": "#/$defs/dock"}},
        },
        "$defs": {"dock": {
            "additionalProperties": false,
            "properties": {"open": {"type": "boolean"}, "kind": {"enum": ["dry", "wet"]}},
        }},
    });
    Schema::load(&schema).unwrap()
}

/// What each completion at `^` writes.
fn offered(reader: Reader, marked: &str) -> String {
    let text = marked.replace('^', "");
    let Some(cursor) = reader(&text, marked.find('^').unwrap()) else { return String::new() };
    cursor.schema_completions(harbour().root(), |_| true).into_iter().map(|it| it.text).join("|")
}

#[test]
fn each_syntax_completes_in_its_own_spelling() {
    for (reader, marked, expected) in [
        (YAML, "dock:\n  open: true\n  ^", "kind: "),
        (YAML, "tide: ^", "ebb|\"a: b\""),
        (YAML, "tide: '^'", "ebb|a: b"),
        (JSON, r#"{"dock": {^, "open": true}}"#, r#""kind""#),
        (JSON, r#"{"docks": [{"open": true}, {"kind": "^"#, r#"dry"|wet""#),
        (JSON, "// {\n{/* [\n \"a\": */ \"name\": \"\\\\\", \"dock\": {\"open\": ^", "true|false"),
        (JSON, r#"{"dock": {"open": "^"}}"#, ""),
        (JSON, r#"{"tide": "ebb"^}"#, ""),
        (JSON, r#"{"tide": /* ^ */ "ebb"}"#, ""),
        (TOML, "name = 'a'\n^\ntide = 'ebb'\n[dock]\nopen = true", "dock = |docks = "),
        (TOML, "[[docks]]\nkind = 'dry'\n[[docks]] # [x]\nopen = true\nk^", "kind = "),
        (TOML, "[dock]\nki^ = 'dry'", "open|kind"),
        (TOML, "[do^]", "name|tide|dock|docks"),
        (TOML, "dock.^", "open = |kind = "),
        (TOML, "dock.kind = ^ # which", r#""dry"|"wet""#),
        (TOML, "docks = [\n  {open = true, kind = '^'},\n]", "dry|wet"),
        (TOML, "name = \"\"\"\n[dock]\n\"\"\"\ntide = \"^\"", "ebb|a: b"),
        (TOML, "name = \"\"\"\nti^\n\"\"\"", ""),
        (TOML, "# ti^", ""),
    ] {
        assert_eq!(offered(reader, marked), expected, "{marked}");
    }
}

#[test]
fn a_projects_description_is_shown_as_plain_text() {
    for (reader, text) in [(YAML, "name: a"), (JSON, r#"{"name": "a"}"#), (TOML, "name = 'a'")] {
        let hover = reader(text, 3).unwrap().schema_hover(harbour().root()).unwrap();
        assert_eq!(
            (&text[hover.span], &*hover.markdown),
            ("name", "`name`\n\nSee \\[it\\]\\(x\\).")
        );
    }
}

#[test]
fn any_text_has_its_word_at_the_cursor() {
    let mut random = fastrand::Rng::with_seed(1);
    let parts = "a|é| |\n|[|]|{|}|,|:|=|.|'|\"|\"\"\"|\\|#|//|/*|*/".split('|').collect_vec();
    for _ in 0..5000 {
        let text: String = (0..12).map(|_| *random.choice(&parts).unwrap()).collect();
        for offset in (0..=text.len()).filter(|it| text.is_char_boundary(*it)) {
            for cursor in [JSON, TOML].into_iter().filter_map(|reader| reader(&text, offset)) {
                assert!(
                    cursor.word.touches(offset) && !cursor.word_text().contains('\n'),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn each_syntax_has_its_violations_at_their_place() {
    let texts = ["dock: {opne: true}", r#"{"dock": {"opne": true}}"#, "[dock]\nopne = true"];
    let roots =
        [yaml::parse(texts[0], 0).ok(), json::parse(texts[1], 0).ok(), toml::parse(texts[2]).ok()];
    let schema = harbour();
    for (text, root) in texts.into_iter().zip(roots.map(Option::unwrap)) {
        let found = schema.violations(text, &root).into_iter().exactly_one().ok().unwrap();
        assert_eq!(text[found.span].trim_matches('"'), "opne");
        assert_eq!(found.message, "`opne` is not a key of `dock`");
        assert_eq!(found.choices, ["open", "kind"]);
    }
}

#[test]
fn each_demand_has_its_own_words() {
    for (demand, value, message) in [
        (json!({"pattern": "^A\\d$"}), "B", "must be a match for `^A\\d$`, but is `B`"),
        (json!({"const": 1}), "2", "must be `1`, but is `2`"),
        (json!({"enum": ["a", 2]}), "[]", "must be `a` or `2`, but is a list"),
        (json!({"minItems": 1}), "[]", "must have at least 1 item, but has 0"),
        (json!({"maxLength": 2}), "été", "must have at most 2 characters, but has 3"),
        (json!({"maxProperties": 0}), "{a: 1}", "must have at most 0 keys, but has 1"),
        (json!({"exclusiveMinimum": 0}), "0", "must be above 0, but is `0`"),
        (json!({"uniqueItems": true}), "[a, a]", "does not meet the schema's `uniqueItems`"),
    ] {
        let schema = Schema::load(&json!({"properties": {"k": demand}})).unwrap();
        let text = format!("k: {value}");
        let root = yaml::parse(&text, 0).unwrap();
        let found = schema.violations(&text, &root).into_iter().map(|it| it.message);
        assert_eq!(found.collect_vec(), [format!("`k` {message}")]);
    }
}

#[test]
fn the_draft_is_not_fetched_and_formats_are_not_checked() {
    for draft in ["http://json-schema.org/draft-07/schema#", "urn:own"] {
        let schema = Schema::load(&json!({"$schema": draft, "format": "email"})).unwrap();
        assert!(schema.violations("a", &yaml::parse("a", 0).unwrap()).is_empty());
    }
}

/// Definitions of which each refers `width` times to the next.
fn chain(length: usize, width: usize, last: Json) -> Json {
    let link =
        |at: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{}", at + 1)}); width]});
    let links = (0..length).map(link).chain([last]).enumerate();
    json!({"$ref": "#/$defs/0", "$defs": Json::from_iter(links.map(|(at, it)| (at.to_string(), it)))})
}

#[test]
fn a_bad_schema_is_refused_with_its_cause() {
    for (schema, cause) in [
        (json!({"type": "strnig"}), "strnig"),
        (json!(7), "7"),
        (json!({"pattern": "(?=a)"}), "(?=a)"),
        (json!({"pattern": "(\\p{L}{1000}){1000}"}), "{1000}"),
        (json!({"pattern": "a".repeat(1001)}), "1000 characters"),
        (json!({"title": "a".repeat(300_000)}), "256 KiB"),
        (json!({"$ref": "#"}), "not in this schema's `$defs`"),
        (json!({"$ref": "other.json"}), "not in this schema's `$defs`"),
        (json!({"items": {"$dynamicRef": "#a"}}), "`$dynamicRef`"),
        (chain(1, 1, json!({"not": {"$ref": "#/$defs/0"}})), "leads back to itself"),
        (chain(30, 2, json!({})), "10000 nodes"),
        (chain(1000, 1, json!({})), "128 levels"),
        (chain(6, 2, json!({"title": "a".repeat(100_000)})), "bytes"),
        (chain(8, 2, json!({"pattern": "a"})), "200 patterns"),
    ] {
        let refusal = Schema::load(&schema).err().unwrap_or_else(|| panic!("no {cause}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
