use itertools::Itertools;

use super::Playbooks;
use crate::workspace::{Options, Workspace};

fn open(files: &[(&str, &str)]) -> Workspace {
    let files = files.iter().map(|(path, keys)| {
        let text =
            if path.ends_with(".md") { format!("---\n{keys}\n---\n") } else { keys.to_string() };
        (path.replace('@', ".converge/playbooks/guide/"), text)
    });
    let files = files.collect_vec();
    let mut workspace = Workspace::new(
        files.iter().map(|(path, text)| (&**path, &**text)).collect(),
        Options::default(),
    );
    workspace.refresh();
    workspace
}

#[test]
fn edges_tell_their_kind_and_their_cycle() {
    let workspace = open(&[
        ("@tasks/a/TASK.md", "dependencies: [b, kid]"),
        ("@tasks/a/kid/TASK.md", ""),
        ("@tasks/b/TASK.md", "tags: [x]"),
        ("@tasks/c/TASK.md", "dependencies: ['tag:x']"),
        ("@tasks/d/TASK.md", "tags: [x]\ndependencies: [c]"),
    ]);
    let project = workspace.project();
    let playbook = &Playbooks::new(&project).playbooks[0];
    let edges = playbook.edges().into_iter().map(|it| {
        format!(
            "{} {} {:?} {}",
            playbook[it.before].name, playbook[it.after].name, it.kind, it.is_in_cycle
        )
    });
    assert_eq!(
        edges.collect_vec(),
        [
            "b a Declared false",
            "kid a Implied false",
            "b c Declared false",
            "d c Declared true",
            "c d Declared true",
            "b c FolderOrder false"
        ]
    );
}

#[test]
fn every_file_that_is_skipped_or_checked_in_part_gets_a_note() {
    let workspace = open(&[
        ("@Playbook.yml", "name: guide"),
        ("@notes/TASK.md", ""),
        ("@tasks/a/TASK.md", ""),
        ("@templates/card/TASK.md", ""),
        ("@templates/card/params.yml", "params:"),
        ("jobs/TASK.md", "outputs: [a.md]"),
        ("todo/TASK.md", "title: This week"),
    ]);
    let notes = workspace.notes();
    let starts = [
        "1 task: in no playbook",
        "2 playbook files: skipped",
        "1 TASK.md file: skipped, as",
        "1 TASK.md file: skipped, being",
    ];
    assert!(notes.iter().zip_eq(starts).all(|(note, start)| note.starts_with(start)), "{notes:?}");
}

fn rules_in(workspace: &Workspace) -> Vec<String> {
    workspace.all_diagnostics().iter().map(|it| it.rule.id().to_owned()).collect()
}

#[test]
fn a_glob_is_matched_again_when_files_come_and_go() {
    let mut workspace =
        open(&[("@tasks/a/TASK.md", "inputs: ['src/**/x*.ts']"), ("src/a/b.ts", "")]);
    let file = "src/a/x1.ts".into();
    for content in [Some(Vec::new()), None] {
        let is_missing = content.is_none();
        workspace.set_buffer(&file, content);
        workspace.refresh();
        assert_eq!(rules_in(&workspace).contains(&"task/unproduced-input".into()), is_missing);
    }
}

#[test]
fn every_one_of_many_typos_gets_its_fix() {
    let list = |typo: &str| (0..300).map(|at| format!("work/{at}-{at}-{at}{typo}.md")).join(", ");
    let workspace = open(&[
        ("@tasks/a/TASK.md", &format!("outputs: [{}]", list(""))),
        ("@tasks/b/TASK.md", &format!("inputs: [{}]", list("x"))),
    ]);
    let diagnostics = workspace.all_diagnostics();
    let unproduced = diagnostics.iter().filter(|it| it.rule.id() == "task/unproduced-input");
    assert_eq!(unproduced.filter(|it| !it.fixes.is_empty()).count(), 300);
}
