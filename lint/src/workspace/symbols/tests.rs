//! Renaming and moving across formats. In a project, `«old→new»` marks what must change.

use std::collections::BTreeMap;

use regex::Regex;

use crate::engine::Change;
use crate::formats;
use crate::rules::files_of;
use crate::workspace::editor::Editor;

const SKILL: &str = "-- .claude/skills/juggle/SKILL.md --\n---\nname: «ju‸ggle→toss»\n---\n\
                     -- .claude/skills/juggle/count.py --\n";
const AGENT: &str = "-- .claude/agents/scout.md --\n---\nname: «sc‸out→ranger»\n---\n";

fn side(marked: &str, side: &str) -> String {
    Regex::new("«([^→]*)→([^»]*)»").unwrap().replace_all(marked, side).into_owned()
}

fn open(marked: &str) -> Editor {
    Editor::new(&formats::ALL[0], &side(marked, "$1"))
}

/// Checks that `change` makes the marked edits and no others. Returns its warnings.
fn check(marked: &str, change: Change) -> String {
    let texts = |number| -> BTreeMap<String, String> {
        let project = side(marked, number).replace('‸', "");
        files_of(&project).into_iter().map(|(path, text)| (path.into(), text.into())).collect()
    };
    let mut edited = texts("$1");
    for (path, edit) in change.edits.iter().rev() {
        edited.get_mut(&**path).unwrap().replace_range(edit.span.range(), &edit.text);
    }
    for (path, expected) in texts("$2") {
        assert_eq!(edited[&path], expected, "{path}");
    }
    change.warnings.join(" ")
}

fn renamed(parts: &[&str], new: &str) -> String {
    let marked = parts.concat();
    check(&marked, open(&marked).rename(new).unwrap())
}

fn refusal(parts: &[&str], new: &str) -> String {
    open(&parts.concat()).rename(new).unwrap_err()
}

fn moved(marked: &str, old: &str, new: &str) -> String {
    let marked = format!("{}-- cursor --\n‸", marked.replace('‸', ""));
    check(&marked, open(&marked).workspace.mend_moves(&[(old.into(), new.into())]))
}

#[test]
fn a_path_follows_in_every_text_however_it_is_written() {
    let uses = r#"-- .claude/settings.json --
{"permissions": {"deny": ["Read(/.claude/skills/«juggle→toss»/**)", "Bash(python .claude/skills/«juggle→toss»/count.py:*)"]},
 "statusLine": {"command": "\"$CLAUDE_PROJECT_DIR\"/.claude/skills/«juggle→toss»/count.py"}}
-- .claude/skills/juggle/notes.md --
Run ~/.claude/skills/«juggle→toss»/count.py or ${CLAUDE_SKILL_DIR}/count.py.
«juggle→toss»/
-- .claude/skills/other/SKILL.md --
See [«juggle→toss»](../«juggle→toss»/SKILL.md#top), **skills/«juggle→toss»** and juggle/drop.
-- docs/guide.md --
请读.claude/skills/«juggle→toss»/SKILL.md然后, `«juggle→toss»/count.py`, .claude\skills\«juggle→toss»\count.py
Not .claude/skills/juggler, my-juggle/count.py or lib/juggle/x.py.
-- lib/juggle/x.py --
-- run.sh --
cd .claude/skills && python «juggle→toss»/count.py > "$ROOT/.claude/skills/«juggle→toss»/out/$name"
"#;
    renamed(&[SKILL, uses], "toss");
}

#[test]
fn a_second_rename_sees_the_files_that_came_or_changed_since_the_first() {
    let mut editor = open(&[SKILL, "-- old.txt --\nNothing yet.\n"].concat());
    let edited = |editor: &Editor| {
        let edits = editor.rename("toss").unwrap().edits;
        edits
            .into_iter()
            .map(|(path, _)| path.to_string())
            .filter(|it| it.ends_with(".txt"))
            .collect::<Vec<_>>()
    };
    assert_eq!(edited(&editor), [""; 0]);
    for path in ["new.txt", "old.txt"] {
        editor
            .workspace
            .set_buffer(&path.into(), Some("See .claude/skills/juggle/count.py".into()));
    }
    editor.workspace.refresh();
    assert_eq!(edited(&editor), ["new.txt", "old.txt"]);
    editor.workspace.set_buffer(&"new.txt".into(), None);
    editor.workspace.refresh();
    assert_eq!(edited(&editor), ["old.txt"]);
}

#[test]
fn a_path_that_may_be_anothers_is_left_and_told() {
    let uses = "-- README.md --\nhttps://x.example/.claude/skills/juggle ~/.claude/skills/juggle\n";
    assert!(renamed(&[SKILL, uses], "toss").contains("Check the paths in `README.md`"));
    let twin = "-- kit/.claude/skills/juggle/SKILL.md --\n-- kit/CLAUDE.md --\n\
                Use /juggle, or read .claude/skills/juggle/SKILL.md.\n";
    renamed(&[SKILL, twin], "toss");
}

#[test]
fn a_url_follows_only_into_the_projects_own_main_branch() {
    let uses = "-- .git/config --\n[remote \"origin\"]\n\turl = git@x.example:ann/fair.git\n\
                -- README.md --\nhttps://x.example/ann/fair/tree/main/.claude/skills/«juggle→toss»\n\
                https://x.example/ann/fair/tree/v1/.claude/skills/juggle\n\
                https://x.example/bob/fair/tree/main/.claude/skills/juggle\n";
    renamed(&[SKILL, uses], "toss");
}

#[test]
fn a_name_follows_in_prose_where_it_is_sure() {
    let uses = "-- CLAUDE.md --\nRun `/«juggle→toss» 3`, the `«juggle→toss»` skill or \
                Skill(skill=\"«juggle→toss»\").\nThe routes are `/` and `/juggle`.\nWe juggle. GET /juggle, [x](/juggle), a/juggle, <a>/juggle, **/juggle.\n\
                -- app.js --\nroute('/juggle');\n";
    assert!(renamed(&[SKILL, uses], "toss").contains("is left in `CLAUDE.md` and `app.js`"));
    let uses = "-- docs/team.md --\nAsk @agent-«scout→ranger» or the **«scout→ranger»** subagent.\n\
                Agent(a, «scout→ranger») is no /scout, and no scout agent.\n\
                -- run.py --\nstart(subagent_type=\"«scout→ranger»\", agent=scout)\n";
    renamed(&[AGENT, uses], "ranger");
}

#[test]
fn a_second_name_is_renamed_apart_from_the_folders() {
    let project = "-- .claude/skills/ball-toss/SKILL.md --\n---\nname: «to‸ss→throw»\n---\n\
                   /ball-toss or /«toss→throw»\n";
    renamed(&[project], "throw");
}

const PLUGINS: &str = "-- a/.claude-plugin/plugin.json --\n{\"name\": \"fair\"}\n\
                       -- b/.claude-plugin/plugin.json --\n{\"name\": \"zoo\"}\n\
                       -- b/skills/feed/SKILL.md --\n";

#[test]
fn a_plugins_name_is_told_from_its_namesakes() {
    let project = "-- a/skills/feed/SKILL.md --\n---\nname: «fe‸ed→eat»\n---\n\
                   -- a/README.md --\n/«feed→eat» ${CLAUDE_PLUGIN_ROOT}/skills/«feed→eat»\n\
                   -- b/README.md --\n/feed ${CLAUDE_PLUGIN_ROOT}/skills/feed fair:«feed→eat»\n\
                   -- README.md --\n/feed /zoo:feed /fair:«feed→eat» skills/feed npm run fair:feed\n";
    renamed(&[PLUGINS, project], "eat");
}

#[test]
fn a_name_follows_into_the_settings_of_other_hosts() {
    let project = r#"-- .opencode/agents/scout.md --
---
description: Looks.
---
-- .opencode/agents/lead.md --
---
permission: {task: {«scout→ranger»: deny}}
---
-- .opencode/commands/go.md --
---
agent: «sc‸out→ranger»
---
-- opencode.json --
{"default_agent": "«scout→ranger»", "agent": {"«scout→ranger»": {}}, "mcp": {"scout": {}}}
-- .claude/settings.json --
{"permissions": {"deny": ["Agent(scout)"]}}
"#;
    renamed(&[project], "ranger");
    let wild = project.replace("{«scout→ranger»: deny}", "{sc*: deny}");
    assert!(refusal(&[&wild], "ranger").starts_with("`sc*` in `.opencode/agents/lead.md`"));
}

#[test]
fn a_name_that_a_wildcard_would_treat_otherwise_is_refused() {
    let denying = |rule| {
        format!("-- .claude/settings.json --\n{{\"permissions\": {{\"deny\": [\"{rule}\"]}}}}\n")
    };
    for rule in ["Skill(jug*)", "Skill(jug:*)", "Skill(t*)", "Edit(.claude/skills/jug*/**)"] {
        assert!(refusal(&[SKILL, &denying(rule)], "toss").contains("settings.json"), "{rule}");
    }
    for rule in ["Skill(«juggle→toss»:*)", "Skill(*)", "Edit(.claude/skills/*/**)"] {
        renamed(&[SKILL, &denying(rule)], "toss");
    }
    let hook = "-- .claude/settings.json --\n\
                {\"hooks\": {\"SubagentStop\": [{\"matcher\": \"^sc.*\", \"hooks\": []}]}}\n";
    assert!(refusal(&[AGENT, hook], "ranger").starts_with("`^sc.*`"));
    assert!(open(&[AGENT, hook].concat()).rename("scribe").is_ok());
    assert!(refusal(&[AGENT], "Explore").contains("built-in"));
}

#[test]
fn an_excluded_file_is_never_edited() {
    let config = "-- spec-lint.toml --\nexclude = [\"old/**\", \".claude/settings.json\"]\n";
    let notes = "-- old/notes.md --\nRun /juggle, from .claude/skills/juggle.\n";
    assert!(renamed(&[SKILL, config, notes], "toss").contains("excluded"));
    let settings =
        "-- .claude/settings.json --\n{\"permissions\": {\"deny\": [\"Skill(juggle)\"]}}\n";
    assert!(refusal(&[SKILL, config, settings], "toss").contains("but it is excluded"));
}

#[test]
fn what_another_project_keeps_is_not_moved() {
    let clone = "-- .claude/skills/juggle/.git --\n";
    assert!(refusal(&[SKILL, clone], "toss").contains("kept by another project"));
}

#[test]
fn a_moved_folder_takes_its_name_along() {
    let uses =
        "-- .claude/agents/a.md --\n---\nname: a\nskills: [«juggle→toss»]\n---\n/«juggle→toss»\n";
    moved(&[SKILL, uses].concat(), ".claude/skills/juggle", ".claude/skills/toss");
    let tasks = "-- .converge/playbooks/p/tasks/01-a/TASK.md --\n---\nid: «01-a→01-b»\n---\n\
                 -- .converge/playbooks/p/tasks/02-c/TASK.md --\n---\ndepends_on: [«01-a→01-b»]\n---\n";
    moved(tasks, ".converge/playbooks/p/tasks/01-a", ".converge/playbooks/p/tasks/01-b");
    let kept = side(SKILL, "$1");
    assert!(moved(&kept, ".claude/skills/juggle", ".claude/skills/a b").contains("stays"));
}

#[test]
fn a_name_follows_its_subfolder_and_its_plugin() {
    let command =
        "-- .claude/commands/ops/ring.md --\nRing.\n-- CLAUDE.md --\nRun /«ops:ring→run:ring».\n";
    moved(command, ".claude/commands/ops", ".claude/commands/run");
    let skill = "-- a/skills/toss/SKILL.md --\n${CLAUDE_PLUGIN_ROOT}/skills/toss/SKILL.md\n\
                 -- README.md --\n/«fair→zoo»:toss in «a→b»/skills/toss\n";
    moved(&[PLUGINS, skill].concat(), "a/skills/toss", "b/skills/toss");
}

#[test]
fn the_links_of_a_moved_file_start_from_its_new_place() {
    let project = "-- CLAUDE.md --\n@«→../»docs/a.md [b](<«→../»docs/b c.md>) [b](«./→../»docs/b%20c.md) \
                   `docs/a.md` [gone](gone.md)\n-- docs/a.md --\n[up](../«→.claude/»CLAUDE.md)\n\
                   -- docs/b c.md --\n";
    assert_eq!(moved(project, "CLAUDE.md", ".claude/CLAUDE.md"), "");
}

#[test]
fn a_space_is_written_only_where_it_is_safe() {
    let project = "-- CLAUDE.md --\n[a](docs/«a→a%20b».md) `docs/«a→a b».md` cat docs/a.md\n-- docs/a.md --\n";
    assert!(moved(project, "docs/a.md", "docs/a b.md").contains("Check the paths"));
}

#[test]
fn manifests_and_tasks_follow_and_other_code_does_not() {
    let market = r#"-- .claude-plugin/marketplace.json --
{"name": "m", "plugins": [{"name": "fair", "source": "./«a→kits/a»", "skills": ["./extra"]}]}
-- a/extra/x/SKILL.md --
"#;
    moved(market, "a", "kits/a");
    let project = "-- .converge/playbooks/p/tasks/a/TASK.md --\n---\ninputs: [«src→lib»/a.ts]\n\
                   outputs: [«src→lib»/new.ts]\nchecks:\n  - id: c\n    cmd: cd «src→lib» && test -s new.ts\n---\n\
                   -- src/a.ts --\n-- main.ts --\nimport './src/a.ts';\n";
    moved(project, "src", "lib");
}

#[test]
fn another_file_of_the_same_name_is_left() {
    let project = "-- .converge/playbooks/p/tasks/a/TASK.md --\n---\noutputs: [«READ‸ME→INTRO».md]\n---\n\
                   -- .converge/playbooks/p/tasks/b/TASK.md --\n---\ninputs: [«README→INTRO».md]\n\
                   outputs: [pkg/README.md]\nchecks:\n  - id: c\n    \
                   cmd: cd pkg && cmp README.md ../«README→INTRO».md\n---\nWrite README.md.\n\
                   -- README.md --\n-- pkg/README.md --\n";
    renamed(&[project], "INTRO.md");
    moved(&project.replace("Write README.md.", ""), "README.md", "INTRO.md");
}

#[test]
fn what_only_looks_like_a_path_is_left() {
    let project =
        "-- .claude/skills/data/plot/SKILL.md --\nMount ./data, and read data/{name}.csv.\n";
    moved(project, ".claude/skills/data", ".claude/skills/facts");
    let hook = "-- .claude/hooks/a.py --\nRANGE = r'(x)\\..\\.?'\nif '../' in path: run('«./→../»b.py')\n\
                -- .claude/hooks/b.py --\n";
    assert!(moved(hook, ".claude/hooks/a.py", ".claude/hooks/in/a.py").contains("Check the paths"));
}
