use crate::engine::AnyFormat;
use crate::rules::files_of;
use crate::workspace::editor::{Editor, type_out};

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::declared::Layout>();

const REQUIREMENTS: &str = ".kiro/specs/map/requirements.md";
const TASKS: &str = ".kiro/specs/map/tasks.md";
const KIRO: &str = "\
-- .kiro/specs/other/requirements.md --
### Requirement 7
1. WHEN it rains THEN the map SHALL stay dry
-- .kiro/specs/map/requirements.md --
### Requirement 1

1. WHEN a trail is open THEN the map SHALL draw it
2. WHEN a trail is shut THEN the map SHALL dash it
   and say why
3. WHEN a trail is new THEN the map SHALL mark it

### Requirement 2

1. WHEN printed THEN the map SHALL fit one page
-- .kiro/specs/map/design.md --
**Validates: Requirements 1.2**
-- .kiro/specs/map/tasks.md --
- [ ] 1. Draw
  - _Requirements: 1.1-1.3_
- [ ] 2. Print
  - [ ] 2.1 Scale
    - _Requirements: 1, 1.2, 2.1_
";

/// An editor with its cursor at the `‸` of `around`, a piece of the file at `path`.
fn at(project: &str, path: &str, around: &str) -> Editor {
    typed(project, path, &around.replace('‸', ""), around)
}

fn typed(project: &str, path: &str, old: &str, new: &str) -> Editor {
    let files = files_of(project);
    let text = files.iter().find(|(name, _)| *name == path).unwrap().1;
    assert!(text.contains(old), "{old}");
    Editor::typing(FORMAT, files.iter().copied(), path, &text.replacen(old, new, 1))
}

/// Each edit as `file old>new`, then each move.
fn renamed(editor: &Editor, new: &str) -> Result<Vec<String>, String> {
    let change = editor.rename(new)?;
    let edits = change.edits.iter().map(|(path, edit)| {
        let source = editor.workspace.source(path).unwrap();
        format!("{} {}>{}", crate::files::path::name(path), &source.text()[edit.span], edit.text)
    });
    Ok(edits.chain(change.moves.iter().map(|(old, new)| format!("{old}>{new}"))).collect())
}

#[test]
fn a_citation_shows_its_criterion_and_a_criterion_its_citations() {
    let hover = at(KIRO, TASKS, "1, 1.‸2").hover();
    assert!(
        hover.contains("requirements.md:4") && hover.contains("dash it\n   and say why\n```"),
        "{hover}"
    );
    let hover = at(KIRO, REQUIREMENTS, "‸2. WHEN").hover();
    assert!(hover.contains("3 links") && hover.contains("tasks.md:2"), "{hover}");
}

#[test]
fn references_include_ranges() {
    let editor = at(KIRO, TASKS, "1, 1.‸2");
    let usage = editor.usage();
    assert_eq!(editor.shown(&usage.definitions), [format!("{REQUIREMENTS}:4 2")]);
    let others = editor.shown(&usage.references);
    assert_eq!(others[1..], [format!("{TASKS}:2 1.1-1.3"), format!("{TASKS}:5 1.2")]);
}

#[test]
fn renaming_a_requirement_renumbers_every_citation() {
    let edits = renamed(&at(KIRO, REQUIREMENTS, "Requirement ‸1"), "7").unwrap();
    let expected = [
        "design.md 1.2>7.2",
        "requirements.md 1>7",
        "tasks.md 1.1>7.1",
        "tasks.md 1.3>7.3",
        "tasks.md 1>7",
        "tasks.md 1.2>7.2",
    ];
    assert_eq!(edits, expected);
}

#[test]
fn a_child_is_renamed_with_or_without_its_parent() {
    for new in ["4", "2.4"] {
        let edits = renamed(&at(KIRO, TASKS, "1.2, 2‸.1"), new).unwrap();
        assert_eq!(edits, ["requirements.md 1>4", "tasks.md 2.1>2.4"]);
    }
}

#[test]
fn a_rename_is_refused_if_it_would_change_what_a_link_means() {
    let editor = at(KIRO, REQUIREMENTS, "Requirement ‸1");
    assert!(editor.rename("2").unwrap_err().contains("exists already"));
    for lost in ["one", "", "3\n### Requirement 4"] {
        assert!(editor.rename(lost).unwrap_err().contains("would not find"), "{lost}");
    }
    assert!(at(KIRO, TASKS, "1, 1.‸2").rename("2.5").unwrap_err().contains("would not find"));
    let twice = typed(KIRO, REQUIREMENTS, "Requirement 2", "Requirement ‸1");
    assert!(twice.rename("3").unwrap_err().contains("defined twice"));
}

#[test]
fn names_in_scope_are_offered_only_where_they_would_be_links() {
    let editor = typed(KIRO, TASKS, "1.1-1.3_", "1.1, ‸_");
    assert_eq!(editor.labels(), "1 2 1.1 1.2 1.3 2.1");
    let offered = editor.completions();
    assert_eq!(
        offered[3].detail.as_deref(),
        Some("2. WHEN a trail is shut THEN the map SHALL dash it")
    );
    assert!(!offered[3].is_on_request);
    assert_eq!(typed(KIRO, TASKS, "Draw", "Draw ‸").labels(), "");
    assert_eq!(typed(KIRO, TASKS, "- [ ] 1. Draw", "```\n_Requirements: ‸\n```").labels(), "");
}

#[test]
fn a_name_may_be_several_words_or_the_end_of_one() {
    let delta = "\
-- openspec/specs/map/spec.md --
### Requirement: Trail colours
-- openspec/changes/new/specs/map/spec.md --
## MODIFIED Requirements
### Requirement: Trail c‸
";
    assert!(Editor::new(FORMAT, delta).accepted().ends_with("Requirement: Trail colours\n"));
    assert_eq!(Editor::new(FORMAT, &delta.replace("MODIFIED", "ADDED")).labels(), "");
    let story = "\
-- .specify/memory/constitution.md --
-- specs/map/spec.md --
### User Story 4 - Print
-- specs/map/tasks.md --
- [ ] T001 [US‸] Scale
";
    assert_eq!(Editor::new(FORMAT, story).accepted(), "- [ ] T001 [US4] Scale\n");
}

#[test]
fn items_nest_in_the_outline_and_are_found_by_a_search() {
    let editor = at(KIRO, TASKS, "‸Draw");
    let outline = editor.ask(|assist, file| assist.outline(file));
    assert_eq!((outline.len(), &*outline[1].children[0].name), (2, "2.1"));
    assert!(editor.workspace.declarations().iter().any(|(_, label, _)| label == "criterion 1.3"));
}

const CARD: &str = "cards/C-2 paint.md";
const CARDS: &str = "\
-- spec-lint.toml --
[kind.card-file]
files = 'cards/*.md'
sections = ['## Goal', 'Risks']
frontmatter.properties.state = { enum = ['open', 'done'], description = 'How far it is.' }
frontmatter.properties.after = {}
[item.card]
file = '^C-\\d+'
loose = true
[link.card]
line = '\\bC-\\d+'
[link.after]
field = 'after'
to = 'card'
[link.page]
line = '\\]\\(([^)\\s]+)\\)'
to = 'path'
-- cards/C-1 cut.md --
# Cut the posts
-- cards/C-2 paint.md --
---
state: open
after: ['c-01']
---
## Goal
Paint what C-1 cuts: see [it](./C-1%20cut.md#top).
";

#[test]
fn a_name_from_a_file_renames_the_file_and_the_paths_to_it() {
    let edits = renamed(&at(CARDS, CARD, "what C‸-1"), "C-9").unwrap();
    assert_eq!(edits[..2], ["C-2 paint.md 'c-01'>'C-9'", "C-2 paint.md C-1>C-9"]);
    assert_eq!(edits[2], "C-2 paint.md C-1%20cut.md>C-9%20cut.md");
    assert_eq!(edits[3..], ["cards/C-1 cut.md>cards/C-9 cut.md"]);
    assert!(at(CARDS, CARD, "what C‸-1").rename("C-9/x").is_err());
}

#[test]
fn keys_values_sections_and_paths_are_completed() {
    assert_eq!(typed(CARDS, CARD, "state: open", "st‸").labels(), "state");
    assert_eq!(typed(CARDS, CARD, "open", "‸").labels(), "open done");
    assert_eq!(typed(CARDS, CARD, "c-01", "‸").labels(), "C-1 C-2");
    assert_eq!(typed(CARDS, CARD, "## Goal", "##‸").labels(), "## Goal ## Risks");
    let paths = typed(CARDS, CARD, "./C-1%20cut.md#top", "./C-1‸").labels();
    assert!(paths.contains("./C-1%20cut.md"), "{paths}");
    assert!(typed(CARDS, CARD, "Paint ", "Paint ‸ ").completions()[0].is_on_request);
}

#[test]
fn a_key_and_a_path_have_a_hover() {
    assert!(at(CARDS, CARD, "sta‸te").hover().contains("How far it is."));
    let path = at(CARDS, CARD, "cu‸t.md");
    assert!(path.hover().contains("# Cut the posts"));
    assert_eq!(&*path.usage().definitions[0].path, "cards/C-1 cut.md");
}

#[test]
fn a_file_can_be_typed_out() {
    assert!(type_out(FORMAT, KIRO) > 20);
}

#[test]
fn a_quoted_line_shows_no_credential() {
    let token = format!("ghp_{}", "q7Rk2mXw9ZtB4vLc8NdY3sHf6JpA1uGe5TiO");
    let project = KIRO.replace("draw it", &token);
    let editor = at(&project, TASKS, "1.‸1-");
    let details = editor.completions().into_iter().filter_map(|it| it.detail);
    let shown = editor.hover() + &details.collect::<String>();
    assert!(shown.contains("a trail is open") && !shown.contains(&token[8..]), "{shown}");
}
