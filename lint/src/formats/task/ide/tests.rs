use itertools::Itertools;

use crate::engine::{AnyFormat, Change};
use crate::files::Place;
use crate::workspace::editor::Editor;

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::task::Layout>();

const HOME: &str = ".converge/playbooks/guide/";
const MANIFEST: &str = "playbook.yml";
const SURVEY: &str = "tasks/01-survey/TASK.md";
const MAP: &str = "tasks/02-map/TASK.md";
const BOOK: &str = "tasks/03-book/TASK.md";
const CARD: &str = "templates/card/TASK.md";
const PLAYBOOK: [(&str, &str); 7] = [
    (MANIFEST, "name: guide\nvars: {region: north}\n"),
    (
        SURVEY,
        "---\nid: survey\ntitle: The *survey*\ntags: [field]\noutputs: [work/trails.json]\nchecks:\n  - id: a\n    \
         cmd: sh tasks/01-survey/check.sh ./work/trails.json old/work/trails.json\n---\nWrite work/trails.json.\n",
    ),
    ("tasks/01-survey/check.sh", "true\n"),
    (
        MAP,
        "---\ndepends_on: [01-survey]\ninputs: ['work/*.json']\noutputs: [map.svg]\nskills: [mapping]\n---\n",
    ),
    (
        BOOK,
        "---\ndepends_on: [02-map, 'tag:field']\ninputs: [\"work/trails.json\"]\noutputs: [book.pdf]\n\
         spawns: [{id: a, template: card, vars: {trail: x}}]\n---\n\
         ```sh\nconverge spawn template --path templates/card --id card --var \"trail=trail\"\n```\n",
    ),
    (CARD, "---\ntitle: {{trail}}\nvars:\n  trail:\n---\nWalk {{trail}} in {{region}}.\n"),
    ("skills/mapping/SKILL.md", "---\nname: mapping\n---\n"),
];

/// `marked` is the file's new text.
fn typing(path: &str, marked: &str) -> Editor {
    let files = PLAYBOOK.map(|(path, text)| (format!("{HOME}{path}"), text));
    let files = files.iter().map(|(path, text)| (&**path, *text));
    Editor::typing(FORMAT, files, &format!("{HOME}{path}"), marked)
}

/// `marked` is a part of the file.
fn at(path: &str, marked: &str) -> Editor {
    let (_, text) = PLAYBOOK.into_iter().find(|(it, _)| *it == path).unwrap();
    typing(path, &text.replacen(&marked.replace('‸', ""), marked, 1))
}

impl Editor {
    fn offers(&self) -> String {
        self.completions().iter().map(|it| &it.text).join(" ")
    }

    /// The lines that a change rewrites.
    fn changed_lines(&self, change: &Change) -> Vec<String> {
        let mut lines = Vec::new();
        for (path, edits) in &change.edits.iter().chunk_by(|(path, _)| path) {
            let source = self.workspace.source(path).unwrap();
            let mut text = source.text().to_owned();
            for (_, edit) in edits.collect_vec().iter().rev() {
                text.replace_range(edit.span.range(), &edit.text);
            }
            let changed = text.lines().zip(source.text().lines()).filter(|(new, old)| new != old);
            lines.extend(changed.map(|(new, _)| new.trim().to_owned()));
        }
        lines
    }
}

fn files(places: &[Place]) -> Vec<&str> {
    places.iter().map(|it| it.path.strip_prefix(HOME).unwrap()).collect()
}

#[test]
fn keys_and_enums_follow_the_dialect() {
    let keys = |text| typing(MAP, text).offers();
    let (plain, chained) = (keys("---\ntitle: x\n‸\n---\n"), keys("---\nmode: task\n‸\n---\n"));
    assert!(plain.contains("depends_on: ") && !plain.contains("title: ") && !plain.contains("wbs"));
    assert!(chained.contains("handoff: ") && !chained.contains("depends_on"));
    assert_eq!(keys("---\nmode: ‸\n"), "task leaf spawner converger gateway");
    assert_eq!(keys("---\nchecks:\n  - id: a\n    ‸\n---\n"), "cmd:  description: ");
}

#[test]
fn names_complete_in_half_typed_files() {
    for (path, text, offers) in [
        (MAP, "---\ndepends_on: [‸]\n---\n", "01-survey tag:field"),
        (MAP, "---\ndepends_on: [01-survey, ‸\n", "01-survey tag:field"),
        (MAP, "---\ndepends_on: [01-survey]\ninputs:\n  - ‸\n---\n", "work/trails.json"),
        (MAP, "---\ninputs: [\"wo‸\n---\n", "work/trails.json"),
        (MAP, "---\nskills: [‸\n---\n", "mapping"),
        (MAP, "---\nspawn:\n  template: c‸\n---\n", "card"),
        (MANIFEST, "tasks:\n  - path: 01-survey\n  - path: ‸\n", "02-map 03-book"),
        (CARD, "---\nvars:\n  trail:\n---\n{{‸}}", "trail region taskId wave projectDir"),
        (
            CARD,
            "---\nvars:\n  hut:\ntitle: {{h‸\n---\n",
            "hut}} region}} taskId}} wave}} projectDir}}",
        ),
    ] {
        assert_eq!(typing(path, text).offers(), offers, "{text}");
    }
}

#[test]
fn each_name_leads_to_its_definition_and_uses() {
    for (path, marked, definitions, references) in [
        (MAP, "01-sur‸vey", &[SURVEY][..], &[MAP][..]),
        (BOOK, "tag:fi‸eld", &[SURVEY], &[BOOK]),
        (MAP, "work/‸*.json", &[SURVEY], &[MAP, BOOK]),
        (SURVEY, "Write work/tr‸ails", &[SURVEY], &[MAP, BOOK]),
        (MAP, "mapp‸ing", &["skills/mapping/SKILL.md"], &[MAP]),
        (SURVEY, "che‸ck.sh", &["tasks/01-survey/check.sh"], &[SURVEY]),
        (BOOK, "templates/ca‸rd", &[CARD], &[BOOK, BOOK]),
        (BOOK, "\"tr‸ail=", &[CARD], &[BOOK, BOOK, CARD, CARD]),
        (CARD, "{{reg‸ion}}", &[MANIFEST], &[CARD]),
    ] {
        let symbol = at(path, marked).usage();
        assert_eq!(files(&symbol.definitions), definitions, "{marked}");
        assert_eq!(files(&symbol.references), references, "{marked}");
    }
}

#[test]
fn hover_tells_the_flow_the_order_and_the_dialect() {
    for (path, marked, part) in [
        (SURVEY, "[work/‸trails", "Produced by `01-survey`.\n\nRead by `02-map` and `03-book`."),
        (BOOK, "bo‸ok.pdf", "No task lists it as an input."),
        (BOOK, "-‸--", "Upstream: `02-map` and `01-survey`."),
        (MAP, "01-‸survey", "The \\*survey\\*"),
        (MAP, "inp‸uts", "A missing input blocks the task."),
        (CARD, "{{tr‸ail}}", "a required var of `card`"),
        (MANIFEST, "na‸me", "Dialect `plain`, because"),
    ] {
        let hover = at(path, marked).hover();
        assert!(hover.contains(part), "{hover}");
    }
}

#[test]
fn renaming_a_task_moves_its_folder_and_mends_what_names_it() {
    let editor = at(MAP, "01-sur‸vey");
    let change = editor.rename("04-walk").unwrap();
    assert_eq!(
        editor.changed_lines(&change),
        [
            "id: walk",
            "cmd: sh tasks/04-walk/check.sh ./work/trails.json old/work/trails.json",
            "depends_on: [04-walk]"
        ]
    );
    let folder = |name: &str| format!("{HOME}tasks/{name}").into();
    assert_eq!(
        (change.moves, change.warnings),
        (vec![(folder("01-survey"), folder("04-walk"))], vec![])
    );
    for taken in ["02-map", "a/b", "templates", "a b", "", "12"] {
        assert!(editor.rename(taken).is_err(), "{taken}");
    }
}

#[test]
fn a_rename_that_changes_folder_order_warns() {
    let editor = typing(MAP, "---\nmode: task\nid: 02-‸map\n---\n");
    assert!(editor.rename("04-map").unwrap().warnings[0].contains("changes places with `03-book`"));
    assert_eq!(editor.rename("02-maps").unwrap().warnings, [""; 0]);
}

#[test]
fn renaming_a_path_reaches_checks_and_prompts_but_no_longer_path() {
    let editor = at(BOOK, "work/‸trails.json");
    let change = editor.rename("data/walks.json").unwrap();
    assert_eq!(
        editor.changed_lines(&change),
        [
            "outputs: [data/walks.json]",
            "cmd: sh tasks/01-survey/check.sh ./data/walks.json old/work/trails.json",
            "Write data/walks.json.",
            "inputs: [\"data/walks.json\"]"
        ]
    );
    assert_eq!(change.warnings, ["`work/*.json` will no longer cover it."]);
    assert!(editor.rename("map.svg").is_err() && !at(MAP, "work/‸*").usage().can_rename);
}

#[test]
fn renaming_a_var_or_a_template_reaches_its_spawns() {
    let editor = at(CARD, "  tr‸ail:");
    assert_eq!(
        editor.changed_lines(&editor.rename("walk").unwrap()),
        [
            "spawns: [{id: a, template: card, vars: {walk: x}}]",
            "converge spawn template --path templates/card --id card --var \"walk=trail\"",
            "title: {{walk}}",
            "walk:",
            "Walk {{walk}} in {{region}}."
        ]
    );
    assert!(editor.rename("region").is_err());
    let editor = at(BOOK, "template: c‸ard");
    assert_eq!(
        editor.changed_lines(&editor.rename("leaf").unwrap()),
        [
            "spawns: [{id: a, template: leaf, vars: {trail: x}}]",
            "converge spawn template --path templates/leaf --id card --var \"trail=trail\""
        ]
    );
}

#[test]
fn symbols_list_the_tasks_and_their_parts() {
    let editor = at(MAP, "‸---");
    let outline = editor.ask(|it, file| it.outline(file));
    assert_eq!(
        outline[0].children.iter().map(|it| &it.name).join(" "),
        "01-survey work/*.json map.svg"
    );
    let declared = editor.workspace.declarations();
    assert_eq!(declared.iter().map(|it| &it.1).join(" "), "01-survey 02-map 03-book card mapping");
}

#[test]
fn every_offset_of_a_cut_off_file_gets_answers_that_touch_it() {
    for (path, text) in PLAYBOOK.into_iter().filter(|(path, _)| path.ends_with("TASK.md")) {
        let text = text.replace("work", "wörk");
        for (cut, _) in text.char_indices() {
            let editor = typing(path, &format!("{}‸", &text[..cut]));
            editor.ask(|it, file| {
                assert!(it.complete(file, cut).iter().all(|it| it.replaces.touches(cut)));
                assert!(it.hover(file, cut).is_none_or(|it| it.span.touches(cut)));
                assert!(editor.usage_at(cut).is_none_or(|it| it.at.span.touches(cut)));
            });
        }
    }
}
