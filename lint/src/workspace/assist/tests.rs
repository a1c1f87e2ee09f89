//! Every skeleton is reported until it is filled in, and is clean afterwards.

use itertools::Itertools;

use crate::config::Config;
use crate::engine::{Safety, placeholder};
use crate::files::{Overlay, Root, path};
use crate::formats::agent::hosts::{self, SpecKind};
use crate::formats::declared::pack::SHIPPED;
use crate::rules::files_of;
use crate::rules::syntax::unfilled_placeholder;
use crate::workspace::{Options, Workspace};

type Files = Vec<(String, String)>;

/// For a placeholder whose hint holds the first, where plain words would not do.
const ANSWERS: [(&str, &str); 10] = [
    ("path of the", "guide.md"),
    ("a command", "grep -q Hazards guide.md"),
    ("glob", "src/**"),
    ("research file", "https://example.org/walks"),
    ("name of a plugin", "maps"),
    ("its folder", "maps"),
    ("TODO its name", "trails"),
    ("numbers of its criteria", "1.1"),
    ("status - ", "open"),
    ("TODO rank", "3"),
];

fn open(files: &Files) -> Workspace {
    let files: Overlay = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    let config = Config::in_files(&Root::at("/project"), &files).unwrap();
    let mut workspace = Workspace::new(files, Options { config, ..Options::default() });
    workspace.refresh();
    workspace
}

fn filled(mut text: String) -> String {
    for span in placeholder::all(&text).collect_vec().into_iter().rev() {
        let answer = ANSWERS.iter().find(|(hint, _)| text[span.range()].contains(hint));
        text.replace_range(span.range(), answer.map_or("Map the ridge walk", |it| it.1));
    }
    text
}

/// Starts each of `new` beside the files of `project`, and returns their skeletons.
fn start(project: &str, new: &[&str]) -> Vec<String> {
    let with = |texts: &[String]| -> Files {
        let given = files_of(project).into_iter().map(|(path, text)| (path.into(), text.into()));
        given.chain(new.iter().map(|it| it.to_string()).zip(texts.to_vec())).collect()
    };
    let empty = open(&with(&vec![String::new(); new.len()]));
    let skeleton = |path: &&str| empty.skeleton(path).unwrap_or_else(|| panic!("none for {path}"));
    let skeletons = new.iter().map(|path| skeleton(path).text).collect_vec();

    let mut unfilled = open(&with(&skeletons));
    for (path, text) in new.iter().zip(&skeletons) {
        let found = unfilled.diagnostics(path);
        let reported = found.iter().filter(|it| it.rule == &unfilled_placeholder::RULE).count();
        assert!(reported > 0 && reported == placeholder::all(text).count(), "{path}: {found:#?}");
    }
    let fixed = unfilled.fix(Safety::Unsafe, Workspace::all_diagnostics);
    assert!(fixed.files.is_empty(), "{fixed:#?}");

    let texts = skeletons.iter().cloned().map(filled).collect_vec();
    let found = open(&with(&texts)).all_diagnostics();
    assert!(found.is_empty(), "{texts:#?}\n{found:#?}");
    skeletons
}

#[test]
fn each_kind_of_each_host() {
    for owner in hosts::all().flat_map(|host| host.owners()) {
        let name = match owner.kind {
            SpecKind::Skill => "scout/SKILL.md".to_owned(),
            _ => format!("scout{}", owner.suffix),
        };
        for folder in &owner.folders {
            start("", &[&format!("{}/{folder}/{name}", owner.host.folder)]);
        }
    }
}

#[test]
fn agents_and_skills_outside_a_hosts_folder() {
    let plugin = "-- .claude-plugin/plugin.json --\n{\"name\": \"maps\"}\n";
    start(plugin, &["agents/scout.md", "commands/map.md", "skills/draw/SKILL.md"]);
    for path in ["agents/scout.md", "scout.agent.md", "skills/draw/SKILL.md", "SKILL.md"] {
        start("", &[path]);
    }
    start("", &[".agents/skills/draw/SKILL.md", ".claude/rules/maps.md"]);
}

#[test]
fn the_other_formats() {
    let home = ["playbook.yml", "tasks/write/TASK.md", "goals/safe.md"];
    let home = home.map(|it| path::join(".converge/playbooks/guide", it));
    start("", &home.each_ref().map(String::as_str));
    start("", &[".claude-plugin/marketplace.json", "maps/.claude-plugin/plugin.json"]);
    start("", &["docs/personas/day-hiker.md"]);
    start("", &["adapters/draw.md"]);
    start("-- spec-lint.toml --\n[adapter]\ninclude = ['runbooks/*']\n", &["runbooks/draw.md"]);
}

#[test]
fn each_shipped_pack() {
    for shipped in &SHIPPED {
        let projects: &[&[&str]] = match shipped.name {
            "kiro" => &[
                &[
                    ".kiro/specs/a/requirements.md",
                    ".kiro/specs/a/design.md",
                    ".kiro/specs/a/tasks.md",
                ],
                &[".kiro/specs/b/bugfix.md"],
            ],
            "speckit" => &[&["specs/a/spec.md", "specs/a/plan.md", "specs/a/tasks.md"]],
            "openspec" => &[&["openspec/specs/a/spec.md", "openspec/changes/b/specs/c/spec.md"]],
            "backlog" => &[&["backlog/tasks/task-1 - Map.md", "backlog/drafts/task-2 - Draw.md"]],
            other => panic!("name the files of {other}"),
        };
        for files in projects {
            start(&format!("-- spec-lint.toml --\npacks = ['{}']\n", shipped.name), files);
        }
    }
}

#[test]
fn a_declared_kind_has_its_required_keys_and_sections() {
    let config = "-- spec-lint.toml --
[kind.decision]
files = 'decisions/*.md'
sections = ['## Context', 'Outcome']
[kind.decision.frontmatter]
required = ['status', 'type', 'rank', 'tags', 'owners']
properties.status.enum = ['open', 'done']
properties.type.const = 'adr'
properties.rank.type = 'integer'
properties.tags = { type = 'array', items.type = 'string' }
properties.owners = { type = 'array', items.required = ['name', 'team'] }
[kind.crew]
files = '.claude/agents/*.md'
sections = '## Limits'
frontmatter.required = ['name', 'owner']
[kind.note]
files = 'notes/*.md'
skeleton = \"# {name}\\n\\n«TODO the note»\\n\"
";
    let skeletons =
        start(config, &["decisions/maps.md", ".claude/agents/scout.md", "notes/fog.md"]);
    let head = "---\nstatus: «TODO status - open | done»\ntype: adr\nrank: «TODO rank»\ntags:\n  \
                - «TODO tags»\nowners:\n  - name: «TODO name»\n    team: «TODO team»\n---\n# ";
    assert!(skeletons[0].starts_with(head), "{}", skeletons[0]);
    assert!(skeletons[1].starts_with("---\nname: scout\ndescription: "), "{}", skeletons[1]);
    assert_eq!(skeletons[2], "# fog\n\n«TODO the note»\n");
}

#[test]
fn other_files_have_none() {
    let paths = ["README.md", "docs/a.md", ".claude/agents/README.md", ".claude/skills/a.md"];
    let workspace = open(&paths.map(|it| (it.to_owned(), String::new())).into());
    for path in paths {
        assert!(workspace.skeleton(path).is_none(), "{path}");
    }
}
