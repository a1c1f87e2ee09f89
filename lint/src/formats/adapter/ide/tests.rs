use itertools::Itertools;

use crate::engine::AnyFormat;
use crate::syntax::edit::Edit;
use crate::workspace::editor::Editor;
use crate::workspace::{Options, Workspace};

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::adapter::Layout>();

const JUDGE: &str = r#"# Map judge
## Activation Patterns
## Decide
```json
{"contract":{"shell":{"cmd":"grep -Eqx 'PASS|FAIL' $VERDICT_FILE","interpreter":"sh"}}}
```
## Reward Signal
"#;

const TO_JUDGE: &str = "```json\n{\"contract\":{\"type\":\"forward\",\"forward\":{\"target\":\"squadrules://adapter/map-‸judge\"}}}\n```";
const GATE: &str = "```json\n{\"contract\":{\"cmd\":\"grep -qx PASS $VERDICT_FILE\"}}\n```";

fn draw(header: &str, step: &str) -> Editor {
    let marked = format!(
        "---\nslug: draw\n{header}\n---\n# Draw\n## Activation Patterns\n## Étape\n{step}\n## Reward Signal\n"
    );
    Editor::typing(FORMAT, [("judge.md", JUDGE)], "draw.md", &marked)
}

impl Editor {
    fn sorted_labels(&self) -> String {
        self.completions().iter().map(|it| &it.label).sorted().join(" ")
    }

    fn accept(&self, label: &str) -> String {
        let chosen = self.completions().into_iter().find(|it| it.label == label).unwrap();
        self.edited(&Edit::replace(chosen.replaces, chosen.text))
    }
}

fn in_json(json: &str) -> Editor {
    draw("", &format!("```json\n{json}\n```"))
}

#[test]
fn keys_and_values_complete_in_half_typed_json() {
    for (json, labels) in [
        ("{‸", "contract"),
        (r#"{"contract":{"type":"‸"#, "comment forward shell subagent user_input"),
        (r#"{"contract":{"type":"comment",‸}}"#, "comment required"),
        (
            r#"{"contract":{"shell":{"cmd":"a \"{\"","args":[],"‸"#,
            "flags interpreter timeout_seconds workdir",
        ),
        (r#"{"contract":{"shell":{"interpreter": ‸"#, "bash node python python3 sh"),
        (r#"{"contract":{"subagent":{"mcp":[{"tool_name":"a"},{"‸"#, "arguments tool_name"),
        (r#"{"contract":{"required":t‸"#, "false true"),
        (r#"{"contract":{"shell":{"cmd":"‸"#, ""),
        (r#"{"other":{"‸"#, ""),
    ] {
        assert_eq!(in_json(json).sorted_labels(), labels, "{json}");
    }
    let kairos = draw("note: KAIROS_HOME", "```json\n{\"contract\":{\"type\":\"‸\"}}\n```");
    assert_eq!(kairos.sorted_labels(), "comment mcp shell tensor user_input");
}

#[test]
fn a_completion_adds_only_the_quotes_that_are_missing() {
    for typed in [r#""sh‸ll""#, r#""sh‸"#, "sh‸"] {
        let text = in_json(&format!(r#"{{"contract":{{"type":{typed},"required":true}}}}"#))
            .accept("shell");
        assert!(text.contains(r#"{"type":"shell","required":true}"#), "{text}");
    }
}

#[test]
fn slugs_complete_in_uris_and_frontmatter() {
    assert!(
        draw("", "See squadrules://adapter/m‸x.")
            .accept("map-judge")
            .contains("adapter/map-judge.")
    );
    assert!(draw("Inherits: ‸", "").accept("critic-loop").contains("Inherits: critic-loop\n"));
    assert!(
        in_json(r#"{"contract":{"forward":{"target":"‸"}}}"#)
            .sorted_labels()
            .contains("squadrules://adapter/draw")
    );
    assert_eq!(draw("title: ‸", "").sorted_labels(), "");
}

#[test]
fn the_review_snippet_is_clean() {
    let snippet = draw("", "cri‸").accept("critic-review");
    let text = regex::Regex::new(r"\$\{\d:([^}]*)\}")
        .unwrap()
        .replace_all(&snippet, "$1")
        .replace(r"\$", "$");
    let mut workspace =
        Workspace::new([("draw.md", text)].into_iter().collect(), Options::default());
    workspace.refresh();
    assert_eq!((workspace.specs().len(), workspace.all_diagnostics().len()), (1, 0));
}

#[test]
fn a_fence_says_whether_it_is_live() {
    let body = "\n{\"contract\":{\"type\":\"comment\"}}\n";
    for (step, expected) in [
        (format!("{GATE}\n```js‸on{body}```"), "**Live contract**: layer 2 of 2."),
        (format!("<!--\n```json{body}``‸`\n-->"), "in comments too"),
        (format!("Exam‸ple ```json{body}```"), "text stands before its fence"),
        (format!("  ```js‸on{body}  ```"), "its fence is indented"),
        (format!("```JS‸ON{body}```"), "**Not live**: its fence"),
    ] {
        let hover = draw("", &step).hover();
        assert!(hover.contains(expected), "{hover}");
    }
    assert!(
        in_json(r#"{"contract":{"shell":{"timeout_se‸conds":1}}}"#)
            .hover()
            .ends_with("Default: `30`.")
    );
}

#[test]
fn a_uri_is_a_critic_only_where_its_verdict_is_read() {
    let hover = draw("", &format!("{TO_JUDGE}\n{GATE}")).hover();
    assert!(hover.starts_with("**Map judge**, in `judge.md`\n\n**Critic**, because"), "{hover}");
    assert!(draw("", TO_JUDGE).hover().contains("**Continuation**"));
}

#[test]
fn rename_reaches_contracts_prose_and_frontmatter() {
    let step = format!(
        "See kairos://adapter/map-judge, not squadrules://adapter/map-judge-guide.\n{TO_JUDGE}"
    );
    let editor = draw("chain_root: 'map-judge'", &step);

    let edits = editor.rename("audit").unwrap().edits;
    let (declaration, uses) = edits.split_last().unwrap();
    assert_eq!((&*declaration.0, &*declaration.1.text), ("judge.md", "---\nslug: audit\n---\n\n"));
    assert_eq!(
        uses.iter().map(|(_, edit)| &editor.text[edit.span.range()]).collect_vec(),
        ["map-judge"; 3]
    );
    for refused in ["draw", "critic-loop", "Map Judge"] {
        assert!(editor.rename(refused).is_err(), "{refused}");
    }
}

#[test]
fn rename_reaches_uris_in_markdown_that_is_no_adapter() {
    let guide = "map-judge is at squadrules://adapter/map-judge, not kairos://adapter/map-judge-2.";
    let files = [("judge.md", JUDGE), ("README.md", guide), ("docs/guide.md", guide)];
    let workspace = Workspace::new(files.into_iter().collect(), Options::default());
    let edits = &workspace.rename("judge.md", 3, "audit").unwrap().unwrap().edits[..2];
    let uses = edits.iter().map(|(path, edit)| (&**path, edit.span.range())).collect_vec();
    assert_eq!(uses, [("README.md", 37..46), ("docs/guide.md", 37..46)]);
}

#[test]
fn the_outline_has_a_layer_for_each_contract() {
    let editor = draw("", &format!("{TO_JUDGE}\n## No proof\n## Gate\n{GATE}"));
    let outline = editor.ask(|assist, file| assist.outline(file));
    let layers =
        outline[0].children.iter().map(|it| (it.name.as_str(), it.detail.as_deref().unwrap()));
    assert_eq!(
        layers.collect_vec(),
        [("1. Étape", "forward, to the critic map-judge"), ("2. Gate", "shell")]
    );
    assert!(editor.text[outline[0].children[1].span.range()].starts_with("## No proof"));
}

#[test]
fn no_edit_of_an_adapter_breaks_an_answer_or_a_fix() {
    let pieces = [
        "```",
        "```json\n",
        "~~~\n",
        "\n",
        "<!--",
        "-->",
        "é",
        "\"",
        "\\",
        "{",
        "}",
        "# ",
        "## ",
        "x ",
        "---\n",
        "://adapter/",
        TO_JUDGE,
    ];
    let whole =
        draw("", &format!("Run `git push`.\n{TO_JUDGE}\nExample {GATE}\n## More\n{GATE}")).text;
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let mut text = whole.clone();
        for _ in 0..random.usize(1..5) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let start =
                if random.bool() { crate::span::Span::line_at(&text, start).start } else { start };
            let end = text.floor_char_boundary(start + random.usize(..8));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        let files = [("draw.md", text.as_str()), ("judge.md", JUDGE)].into_iter().collect();
        let mut workspace = Workspace::new(files, Options::default());
        let offset = text.floor_char_boundary(random.usize(..=text.len()));
        workspace.ask("draw.md", |assist, file| {
            assert!(
                assist.complete(file, offset).iter().all(|it| it.replaces.touches(offset)),
                "{text}"
            );
            assert!(
                assist.hover(file, offset).is_none_or(|it| text.get(it.span.range()).is_some())
            );
            assert!(workspace.usage("draw.md", offset).is_none_or(|it| !it.name.is_empty()));
            for layer in assist.outline(file).iter().flat_map(|it| &it.children) {
                assert_eq!(layer.span.join(layer.name_span), layer.span, "{text}");
            }
        });
        workspace.fix(crate::engine::Safety::Unsafe, Workspace::all_diagnostics);
        assert!(workspace.all_diagnostics().iter().all(|it| it.fixes.is_empty()), "{text}");
    }
}
