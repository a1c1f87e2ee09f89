use crate::engine::{Action, AnyFormat};
use crate::span::Span;
use crate::workspace::editor::{Editor, type_out};

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::persona::Layout>();

const PROJECT: &str = "\
-- substrate.config.md --
-- docs/research/walks.md --
## 1. Method

## 2. Findings

One said: the path vanishes in the <b>bracken</b> every summer.
-- docs/personas/ranger.md --
Slug: ranger
-- docs/personas/hiker.md --
";

fn hiker(text: &str) -> Editor {
    Editor::new(FORMAT, &format!("{PROJECT}{text}"))
}

fn trace(value: &str) -> Editor {
    hiker(&format!("### P1 — Paths\n\n> *Source trace: {value}\n"))
}

fn action(editor: &Editor, title: &str) -> Action {
    let actions = editor.ask(|assist, file| assist.actions(file, Span::empty(editor.offset)));
    actions.into_iter().find(|it| it.title.contains(title)).unwrap()
}

fn applied(text: &str, title: &str) -> String {
    let editor = hiker(text);
    editor.edited(&action(&editor, title).change.edits[0].1)
}

#[test]
fn a_trace_completes_files_then_sections() {
    for typed in ["‸", "‸*", "docs/re‸*", "TO‸DO*", "a.md §1; ‸"] {
        assert_eq!(trace(typed).labels(), "docs/research/walks.md", "{typed}");
    }
    assert!(trace("docs/re‸*").accepted().ends_with("trace: docs/research/walks.md*\n"));
    assert_eq!(trace("[notes](‸)").labels(), "../research/walks.md");
    assert_eq!(trace("docs/research/walks.md ‸").labels(), "§1 §2");
    assert_eq!(trace("docs/research/walks.md §‸*").labels(), "1 2");
    assert_eq!(trace("docs/research/walks.md#‸").labels(), "1-method 2-findings");
    assert_eq!(trace("docs/research/walks.md — \"the ‸").labels(), "");
}

#[test]
fn fields_complete_in_unclosed_frontmatter() {
    assert_eq!(hiker("---\nslug: ‸").labels(), "hiker");
    assert!(hiker("---\nslug: hiker\n‸").labels().starts_with("name goal tasks"));
    assert_eq!(hiker("# Hiker\n\n**Slug:** ‸\n").accepted(), "# Hiker\n\n**Slug:** hiker\n");
    assert!(hiker("### P1 — Fog\n\npa‸\n").accepted().contains("### P${1:2} — "));
}

#[test]
fn a_trace_leads_to_its_passage_or_section_or_file() {
    for (value, place) in [
        ("walks.md §1 — \"the ‸path vanishes\"", "5 the path vanishes"),
        ("‸walks.md §2 — \"gladly subscribe monthly toward offline maps\"", "3 ## 2. Findings"),
        ("walks‸.md", "1 "),
    ] {
        let editor = trace(value);
        let usage = editor.usage();
        assert_eq!(
            editor.shown(&usage.target.map_or(usage.definitions, |it| vec![it])),
            [format!("docs/research/walks.md:{place}")]
        );
        assert_eq!(editor.shown(&editor.usage().references), ["docs/personas/hiker.md:3 walks.md"]);
    }
}

#[test]
fn a_hover_judges_the_quote_and_shows_the_passage_as_text() {
    let hover = |quote: &str| trace(&format!("walks.md — \"‸{quote}\"")).hover();
    assert_eq!(
        hover("vanishes in the bracken"),
        "**Verbatim** in `docs/research/walks.md`\n\n\
         > One said\\: the path vanishes in the \\<b\\>bracken\\</b\\> every summer."
    );
    assert!(hover("path vanished under bracken").starts_with("**Paraphrase**"));
    assert!(hover("gladly subscribe monthly toward offline maps").starts_with("**Not found** in"));
}

#[test]
fn an_inserted_trace_leaves_the_claim_unsourced() {
    let text = applied("## Pains\n\n- ‸Fog\n- Mud (source: a ranger)\n", "source trace");
    assert_eq!(text, "## Pains\n\n- Fog\n  > *Source trace: TODO*\n- Mud (source: a ranger)\n");
    let outline = hiker(&format!("‸{text}")).ask(|assist, file| assist.outline(file));
    let details: Vec<_> = outline.iter().map(|it| it.detail.as_deref().unwrap()).collect();
    assert_eq!(details, ["unfilled trace", "traced"]);
}

#[test]
fn the_goal_and_the_missing_headings_can_be_inserted() {
    let text = "# ‸Hiker\n\nBio: TBD\n\n## JTBD\n\nWhen wet, I want to get home, so I dry.\n";
    assert!(applied(text, "goal").starts_with("# Hiker\n\n**Goal:** get home\n\nBio"));
    assert!(
        applied(text, "headings").ends_with(
            "dry.\n\n## Goal\n\n## Tasks\n\n## Approach\n\n## Context\n\n## Knowledge\n"
        )
    );
}

#[test]
fn a_file_follows_its_slug() {
    let editor = hiker("---\nslug: 'wal‸ker'\n---\n");
    let moves = action(&editor, "Rename").change.moves;
    assert_eq!(moves, [("docs/personas/hiker.md".into(), "docs/personas/walker.md".into())]);
    let rename = |name: &str| editor.rename(name);
    let change = rename("rambler").unwrap();
    assert_eq!(editor.edited(&change.edits[0].1), "---\nslug: 'rambler'\n---\n");
    assert_eq!(&*change.moves[0].1, "docs/personas/rambler.md");
    assert!(rename("ranger").unwrap_err().contains("already") && rename("Day Hiker").is_err());
}

#[test]
fn every_half_typed_state_is_answered() {
    let text = "---\nslug: é\n---\n# É\n## Pains\n- a[^1] (source: walks.md#2)\n\n| a | Source |\n|-|-|\n| é | |\n\n\
                ### P1 — é\n> _Source trace: [x](walks.md) §2 — “the path”; é_\n\n[^1]: walks.md\n";
    assert!(type_out(FORMAT, &format!("{PROJECT}{text}")) > 100);
}
