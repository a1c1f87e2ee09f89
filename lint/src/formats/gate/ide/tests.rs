use crate::engine::AnyFormat;
use crate::files::Overlay;
use crate::rules::files_of;
use crate::workspace::editor::Editor;
use crate::workspace::{Options, Workspace};

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::gate::Layout>();

const PHASE: &str = "src/agents/specific_instructions/scout/phases/phase-2.md";
const MAPPER: &str = "src/agents/mapper.md";
const PROJECT: &str = "\
-- src/agents/mapper.md --
---
name: 'map-maker'
description: Draws *maps*.
---
-- src/agents/scout.md --
---
name: scout
description: Walks trails.
---
Call `Task(subagent_type='Map Maker')`, then read `specific_instructions/scout/phases/phase-1.md`.
-- src/agents/specific_instructions/scout/phases/phase-1.md --
::GATE:: id=scout-phase-2
Confirm.
::ENDGATE::
-- src/agents/specific_instructions/scout/validation_checklist.md --
Every waypoint has a name.
-- src/templates/log.md --
# Log
";

fn phase(marked: &str) -> Editor {
    Editor::typing(FORMAT, files_of(PROJECT), PHASE, marked)
}

#[test]
fn completion_offers_what_fits_the_place() {
    let cases: [(&str, &[&str]); 11] = [
        ("::GATE:: id=a ‸ kind=final", &["phase=", "validates=", "agent="]),
        ("Emit `::AUTO-VERIFY:: agent=scout t‸`", &["phase=", "tool_budget=", "ttl_minutes="]),
        ("::GATE:: kind=ch‸", &["phase", "final", "checkpoint", "execute", "confirm", "handoff"]),
        ("::GATE:: id=a validates=‸", &["scout", "none"]),
        ("Task(subagent_type=\"‸", &["map-maker", "scout"]),
        (
            "Read `.claude/agents/specific_instructions/scout/‸",
            &["phases/", "validation_checklist.md"],
        ),
        ("Fill in templates/l‸", &["log.md"]),
        ("Read phase-‸", &["phase-1.md", "phase-2.md"]),
        ("A‸", &[]),
        ("::end‸", &["::ENDGATE::", "::ENDAUTO::"]),
        ("Write `::GATE::` and ‸", &[]),
    ];
    for (marked, expected) in cases {
        let offered: Vec<_> = phase(marked).completions().into_iter().map(|it| it.text).collect();
        assert_eq!(offered, expected, "{marked}");
    }
}

#[test]
fn the_gate_snippet_has_a_fresh_id_and_starts_in_column_one() {
    let snippet = &phase("  ::GA‸").completions()[0];
    assert!(
        snippet.text.starts_with("::GATE:: id=${1:scout-phase-2-gate-2} phase=${2:2} "),
        "{}",
        snippet.text
    );
    assert_eq!(snippet.replaces.range(), 0..6);
}

#[test]
fn definition_crosses_layouts() {
    for (marked, target) in [
        ("Task(subagent_type=\"map‸-maker\")", MAPPER),
        ("Read `.claude/agents/map‸per.md`.", MAPPER),
        ("Fill in `templates/log.md‸`.", "src/templates/log.md"),
        (
            "::GATE:: id=a validates=sc‸out",
            "src/agents/specific_instructions/scout/validation_checklist.md",
        ),
    ] {
        assert_eq!(&*phase(marked).usage().definitions[0].path, target, "{marked}");
    }
    assert_eq!(phase("Read `phase-1‸.md`.").usage().references.len(), 2);
    assert_eq!(phase("Read `phase-9‸.md`.").usage().definitions, []);
}

#[test]
fn an_agent_is_renamed_from_a_consultation_or_from_its_name() {
    let editor = phase("Task(subagent_type=\"map‸_maker\")");
    for (path, offset) in [(PHASE, editor.offset), (MAPPER, 12)] {
        let rename = |name| editor.workspace.rename(path, offset, name).unwrap();
        let edits = rename("surveyor").unwrap().edits.into_iter().map(|(path, edit)| {
            format!(
                "{} > {}",
                &editor.workspace.source(&path).unwrap().text()[edit.span],
                edit.text
            )
        });
        let expected = ["'map-maker' > 'surveyor'", "Map Maker > surveyor", "map_maker > surveyor"];
        assert_eq!(edits.collect::<Vec<_>>(), expected);
        assert_eq!(rename("Scout").unwrap_err(), "A consultation of `Scout` would reach `scout`.");
        assert!(rename("a\"b").is_err());
    }
}

#[test]
fn renaming_an_installed_agent_reaches_consultations_and_leaves_its_path_alone() {
    const SCOUT: &str = ".claude/agents/scout.md";
    let files = [
        (SCOUT, "---\nname: \"scout\"\ndescription: Walks trails.\n---\n"),
        (
            ".claude/agents/specific_instructions/lead/plan.md",
            "Read `.claude/agents/scout.md`, then call Task(subagent_type='scout').",
        ),
    ];
    let workspace = Workspace::new(Overlay::from_iter(files), Options::default());
    let change = workspace.rename(SCOUT, 12, "ranger").unwrap().unwrap();
    assert!(change.moves.is_empty());
    let edits = change.edits.iter().filter(|(path, _)| **path != *SCOUT);
    let before: Vec<_> = edits.map(|(_, edit)| &files[1].1[..edit.span.start]).collect();
    assert!(matches!(before[..], [it] if it.ends_with("subagent_type='")), "{before:?}");
}

#[test]
fn hover_says_what_the_hook_does() {
    for (marked, expected) in [
        ("::GA‸TE:: id=a", "Confirming it advances the phase"),
        ("::GATE:: id=a kind=check‸point", "does not advance the phase"),
        ("::GATE:: id=a kind=confirm vali‸dates=scout", "`validates` is ignored"),
        (
            "`::AUTO-‸VERIFY:: agent=a phase=1 tool_budget=80`",
            "50 calls or 10 minutes (the default)",
        ),
        ("`::AUTO-VERIFY:: agent=a phase=1 ttl_minutes=1‸h`", "or 1 minute."),
        ("Task(subagent_type='map-ma‸ker')", "Draws \\*maps\\*."),
        ("`.claude/agents/sc‸out.md`", "`src/agents/scout.md`"),
    ] {
        let hover = phase(marked).hover();
        assert!(hover.contains(expected), "{marked}: {hover}");
    }
}

#[test]
fn the_outline_spans_each_gate() {
    let text = "::GATE:: id=a phase=2 kind=final\nConfirm.\n::ENDGATE::\n\n::GATE::\n";
    let outline = phase(text).ask(|index, file| index.outline(file));
    let parts: Vec<_> =
        outline.iter().map(|it| (it.name.as_str(), text[it.span].lines().count())).collect();
    assert_eq!(parts, [("a", 3), ("gate without an id", 1)]);
    assert_eq!(outline[0].detail.as_deref(), Some("final gate, phase 2"));
}

#[test]
fn any_half_typed_text_gets_answers_and_fixes_that_settle() {
    let pieces = [
        "::GATE::",
        "::ENDGATE::",
        "::end gate::",
        "::gate::",
        "::AUTO-VERIFY::",
        "id",
        "kind",
        "=",
        "=a",
        "\n",
        "\n",
        "\n\n",
        " ",
        "> ",
        "e. ",
        "`",
        "\"",
        ",",
        "<",
        ">",
        "{",
        "é",
        "図",
        "subagent_type=",
        "specific_instructions/",
        "phase-1",
        ".md",
        ":",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..400 {
        let text: String =
            (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut editor = phase(&text);
        editor.ask(|index, file| {
            for offset in (0..=text.len()).filter(|at| text.is_char_boundary(*at)) {
                let spans = (index.complete(file, offset).into_iter().map(|it| it.replaces))
                    .chain(index.hover(file, offset).map(|it| it.span))
                    .chain(editor.usage_at(offset).map(|it| it.at.span));
                spans.for_each(|it| {
                    assert!(it.touches(offset) && text.get(it.range()).is_some(), "{text:?}")
                });
            }
        });
        let unsafe_too = crate::engine::Safety::Unsafe;
        editor.workspace.fix(unsafe_too, Workspace::all_diagnostics);
        let left = editor.workspace.all_diagnostics();
        assert!(left.iter().all(|it| it.fix(unsafe_too).is_none()), "{text:?}");
    }
}

#[test]
fn an_unreadable_file_is_not_read_after_all_for_a_neighbours_gate() {
    const BINARY: &str = ".claude/agents/notes.md";
    let gate = "::GATE:: id=a\nConfirm.\n::ENDGATE::\n";
    let binary = format!("#\0\n\n{gate}");
    let files = [(".claude/agents/scout.md", gate), (BINARY, &binary)];
    let workspace = Workspace::new(Overlay::from_iter(files), Options::default());
    assert!(workspace.document(BINARY).unwrap().is_unreadable());
    let outlines = workspace.ask(BINARY, |assist, file| assist.outline(file).len());
    assert_eq!(outlines.iter().sum::<usize>(), 0);
}
