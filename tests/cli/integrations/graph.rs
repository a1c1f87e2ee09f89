use std::path::Path;

use itertools::Itertools;

use super::support::*;
use crate::sandbox::{Run, Sandbox};

const TASKS: &str = ".converge/playbooks/guide/tasks";

/// A playbook of these tasks, each with its folder and frontmatter.
fn playbook<F: AsRef<str>, T: AsRef<str>>(tasks: impl IntoIterator<Item = (F, T)>) -> Sandbox {
    let sandbox = Sandbox::new("");
    for (folder, frontmatter) in tasks {
        let (folder, frontmatter) = (folder.as_ref(), frontmatter.as_ref());
        sandbox.write(
            format!("{TASKS}/{folder}/TASK.md"),
            format!("---\n{frontmatter}\n---\nWork.\n"),
        );
    }
    sandbox
}

fn drawn(sandbox: &Sandbox, format: &str) -> String {
    let run = sandbox.run(&["graph", "--format", format]);
    run.ends(0, "");
    run.stdout
}

#[track_caller]
fn assert_has(picture: &str, parts: &[&str]) {
    for part in parts {
        assert!(picture.contains(part), "{part:?} is not in\n{picture}");
    }
}

#[test]
fn tasks_are_nested_and_joined_by_order_and_files() {
    let sandbox = playbook([
        ("1-plan", "outputs: [plan.md]"),
        ("2-book", "inputs: [text.md]\noutputs: [docs/book.md]"),
        ("2-book/1-draft", "inputs: [plan.md]\noutputs: [draft.md]"),
        ("2-book/2-edit", "inputs: [plan.md, draft.md]\noutputs: [text.md]"),
        ("3-index", "inputs: [plan.md]"),
    ]);
    let expected = r#"flowchart TB
  %%{init: {"flowchart": {"wrappingWidth": 600}}}%%
  t0["<b>1-plan</b>"]
  subgraph c3["2-book"]
  t1["<b>1-draft</b>"]
  t2["<b>2-edit</b>"]
  t3["<b>2-book</b><br>unread#58; docs/book.md"]
  end
  t4["<b>3-index</b><br>in#58; plan.md #40;from 1-plan#41;"]
  t0 ==>|"plan.md"| t1
  t0 -.->|"plan.md"| t2
  t1 ==>|"draft.md"| t2
  t2 ==>|"text.md"| t3
  t3 ==> t4
"#;
    assert_eq!(drawn(&sandbox, "mermaid"), expected);
}

#[test]
fn defects_are_marked_in_every_format_unless_suppressed() {
    let sandbox = playbook([
        ("a", "outputs: [left.md]"),
        ("b", "depends_on: [a, nowhere]\ninputs: [wanted.csv]"),
        ("c", "depends_on: [d]"),
        ("d", "depends_on: [c]"),
        ("e", "depends_on: [e]"),
    ]);
    let marks = [
        "! orphan: left.md",
        "! unproduced: wanted.csv",
        "! unknown dependency: nowhere",
        "depends on itself",
    ];
    assert_has(&drawn(&sandbox, "svg"), &[&marks[..], &[r##"fill="#cf222e">cycle<"##]].concat());
    assert_has(&drawn(&sandbox, "dot"), &[&marks[..], &[r#"t2 -> t3 [label=" cycle\l""#]].concat());
    assert_has(&drawn(&sandbox, "mermaid"), &["class t0,t1,t4 defect", "linkStyle 1,2 stroke"]);

    sandbox.edit(
        &format!("{TASKS}/a/TASK.md"),
        "]\n",
        "] # spec-lint: ignore task/orphan-output\n",
    );
    assert_has(&drawn(&sandbox, "dot"), &["out: left.md"]);
}

#[test]
fn a_file_comes_from_the_last_task_to_write_it() {
    let edit = "inputs: [text.md]\noutputs: [text.md]";
    let sandbox = playbook([("a", "outputs: [text.md]"), ("b", edit), ("c", edit), ("d", edit)]);
    let picture = drawn(&sandbox, "mermaid");
    assert_eq!(
        (picture.matches("==>|\"text.md\"|").count(), picture.matches("-.->").count()),
        (3, 0)
    );
    assert!(!picture.contains("from"), "{picture}");
}

#[test]
fn a_playbook_is_chosen_by_name_by_path_or_by_where_you_stand() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    sandbox.write(".converge/playbooks/maps/tasks/draw/TASK.md", "---\ntitle: Draw\n---\n");
    sandbox.run(&["graph"]).ends(2, "`.converge/playbooks/guide` or `.converge/playbooks/maps`");
    sandbox.run(&["graph", "atlas"]).ends(2, "this project has `guide` and `maps`");
    sandbox.edit(WRITE, "  - work/hazards.md\n", "");
    let by_name = sandbox.run(&["graph", "guide"]).stdout;
    assert_has(&by_name, &["01-survey", "orphan"]);
    assert_eq!(sandbox.run(&["graph", WRITE]).stdout, by_name);
    assert_eq!(sandbox.run_in(TASKS, &["graph"]).stdout, by_name);
    assert_has(&sandbox.run_in(TASKS, &["graph", "maps"]).stdout, &["draw"]);

    sandbox.rename(".converge/playbooks/maps", ".converge/playbooks/default");
    assert_has(&drawn(&sandbox, "mermaid"), &["draw"]);
    Sandbox::new("").run(&["graph"]).ends(2, "there is no playbook");
}

#[test]
fn a_long_playbook_is_written_as_text_and_refused_as_an_image() {
    let sandbox = playbook((0..3000).map(|at| (format!("{at:04}"), "title: Step")));
    assert_eq!(drawn(&sandbox, "dot").matches(" -> ").count(), 2999);
    sandbox.run(&["graph", "--format", "svg"]).ends(2, "the limits are 2000 tasks");
}

#[test]
fn too_many_containers_are_refused_as_an_image() {
    let tasks = (0..501).flat_map(|at| [format!("{at:03}"), format!("{at:03}/step")]);
    let run = playbook(tasks.map(|it| (it, "title: Step"))).run(&["graph", "--format", "svg"]);
    run.ends(2, "more than 500 containers");
}

#[test]
fn any_small_playbook_is_laid_out_whole() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..25 {
        let (size, mut tasks) = (random.usize(1..16), Vec::<(String, String)>::new());
        for at in 0..size {
            let parent = tasks.get(random.usize(..size)).map_or(".", |(folder, _)| folder);
            let (on, from) = (random.usize(..2 * size), random.usize(..size));
            let frontmatter =
                format!("depends_on: [t{on}]\ninputs: [{from}.md]\noutputs: [{at}.md]");
            tasks.push((format!("{parent}/t{at}"), frontmatter));
        }
        let sandbox = playbook(tasks);
        let (image, arrows) =
            (drawn(&sandbox, "svg"), drawn(&sandbox, "dot").matches(" -> ").count());
        let body = image.split_once("<g transform").unwrap().1;
        assert_eq!(body.matches("marker-end").count(), arrows, "{image}");
        assert!(!body.contains("NaN") && !body.contains("=\"-"), "{image}");
        assert!((0..size).all(|at| body.contains(&format!(">t{at}<"))), "{image}");
        let cards = rectangles(body, "<g><rect ");
        for (at, card) in cards.iter().enumerate() {
            assert!(cards[..at].iter().all(|other| !overlap(card, other)), "{image}");
        }
        let frames = rectangles(body, "\n<rect ");
        for (frame, other) in frames.iter().cartesian_product(cards.iter().chain(&frames)) {
            let is_nested = holds(frame, other) || holds(other, frame);
            assert!(is_nested || !overlap(frame, other), "{image}");
        }
    }
}

/// Its left, top, right and bottom.
type Rectangle = [u32; 4];

/// The outlined ones, whose markup begins with `start`.
fn rectangles(image: &str, start: &str) -> Vec<Rectangle> {
    let tags = image.split(start).skip(1).filter_map(|it| Some(it.split_once('>')?.0));
    let corners = tags.filter(|tag| !tag.contains(r#"stroke="none""#)).map(|tag| {
        let numbers = tag.split('"').filter_map(|it| it.parse::<u32>().ok());
        let [left, top, width, height] = numbers.take(4).collect_array().unwrap();
        [left, top, left + width, top + height]
    });
    corners.collect()
}

fn overlap(a: &Rectangle, b: &Rectangle) -> bool {
    a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]
}

fn holds(outer: &Rectangle, inner: &Rectangle) -> bool {
    outer[0] <= inner[0] && outer[1] <= inner[1] && inner[2] <= outer[2] && inner[3] <= outer[3]
}

/// Each task waits for the first, and reads what the one before it writes.
fn staircase(size: usize) -> Sandbox {
    playbook((0..size).map(|at| {
        let wait = at.checked_sub(1).map(|last| format!("depends_on: [t000]\ninputs: [{last}.md]"));
        (format!("t{at:03}"), format!("outputs: [{at}.md]\n{}", wait.unwrap_or_default()))
    }))
}

#[test]
fn of_very_many_long_arrows_the_longest_are_written_on_their_cards() {
    assert!(!drawn(&staircase(30), "svg").contains("after:"));
    let sandbox = staircase(100);
    let (image, arrows) = (drawn(&sandbox, "svg"), drawn(&sandbox, "dot").matches(" -> ").count());
    let lines = image.split_once("<g transform").unwrap().1.matches("marker-end").count();
    let written = image.matches(">after: t000<").count();
    assert_eq!(lines + written, arrows);
    let card = |name: &str| image.lines().find(|it| it.contains(&format!(">{name}<"))).unwrap();
    assert_has(card("t099"), &["after: t000"]);
    assert_has(card("t000"), &["before: t0", &format!("and {} more", written - 7)]);
    assert!(!card("t020").contains("after:"));
}

#[test]
fn a_task_lies_just_above_the_one_that_waits_for_it() {
    let waits = [("a", ""), ("b", "a"), ("c", "b"), ("d", "c, y"), ("x", ""), ("y", "x")];
    let sandbox = playbook(waits.map(|(name, on)| (name, format!("depends_on: [{on}]"))));
    let cards = rectangles(&drawn(&sandbox, "svg"), "<g><rect ");
    let [a, b, c, d, x, y] = cards.iter().map(|it| it[1]).collect_array().unwrap();
    assert!(a < b && b < c && c < d && (x, y) == (b, c), "{cards:?}");
}

#[cfg(unix)]
#[test]
fn names_and_paths_stay_text() {
    let name = "\"]-->x%%\n::a,<script>\u{1b}&lt;\\";
    let sandbox = playbook([(name, r#"outputs: ["`a`|\"\uFFFF direction LR.md"]"#)]);
    let [mermaid, dot, svg] = ["mermaid", "dot", "svg"].map(|format| drawn(&sandbox, format));
    assert_has(
        &mermaid,
        &["#34;#93;#45;#45;#62;x#37;#37;#92;#8288;n", "#96;a#96;#124;#34;", "directio#110; LR"],
    );
    assert_has(&dot, &[r#"label="\"]-->x%%\\n::a,&lt;script>\\u{1b}&amp;lt;\\\n"#]);
    assert_has(&svg, &[r">&quot;]--&gt;x%%\n::a,&lt;script&gt;\u{1b}&amp;lt;\<"]);
    assert!(![mermaid, dot, svg].concat().contains(['\u{1b}', '\u{ffff}']));
}

#[test]
fn the_picture_of_the_demo_is_current() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut command = Sandbox::new("").command(&["graph", "corpus/demo", "--format", "svg"]);
    let run = Run::of(command.current_dir(checkout), b"");
    run.ends(0, "");
    assert!(
        run.stdout == include_str!("../../../docs/images/demo-graph.svg"),
        "run: cargo run -- graph corpus/demo --format svg > docs/images/demo-graph.svg"
    );
}

#[test]
fn a_wait_that_other_arrows_imply_is_not_drawn() {
    let sandbox =
        playbook([("a", "title: A"), ("b", "depends_on: [a]"), ("c", "depends_on: [a, b]")]);
    let picture = drawn(&sandbox, "mermaid");
    assert_eq!(
        picture.lines().filter(|it| it.contains("==>")).collect::<Vec<_>>(),
        ["  t0 ==> t1", "  t1 ==> t2"]
    );
}
