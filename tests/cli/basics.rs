//! Output, exit statuses and the small commands.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};
use crate::specs::*;

#[test]
fn an_empty_folder_says_that_nothing_was_recognised() {
    let run = Sandbox::new("-- notes.md --\n# Notes\n").run(&[]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert!(run.stderr.contains("No spec files were recognised"), "{}", run.stderr);
}

#[test]
fn pretty_and_concise_output() {
    let sandbox = Sandbox::new(PLAYBOOK);
    sandbox.write(SCOUT, BAD_MODEL);
    sandbox.write(RANGER, BAD_TOOL);
    let run = sandbox.run(&[]);
    insta::assert_snapshot!("pretty", run.stdout + &run.stderr);
    insta::assert_snapshot!("concise", sandbox.run(&["check", "--format", "concise"]).stdout);
}

#[test]
fn json_counts_characters_in_columns_and_stored_bytes_in_offsets() {
    let text = "\u{feff}---\r\n{name: é, description: 😀, model: sonet}\r\n---\r\n";
    let sandbox = Sandbox::new("");
    sandbox.write(SCOUT, text);
    let json = sandbox.run(&["--format", "json"]).json();
    let start = text.find("sonet").unwrap();
    let range = json!({"start": {"line": 2, "column": 34, "offset": start}, "end": {"line": 2, "column": 39, "offset": start + 5}});
    let found = &json["diagnostics"][0];
    assert_eq!((&json["version"], &json["files"]), (&json!(1), &json!(1)));
    assert_eq!((&found["severity"], &found["range"]), (&json!("error"), &range));
    assert_eq!(found["fixes"][0]["safety"], "unsafe");
    assert_eq!(
        found["fixes"][0]["edits"],
        json!([{"path": SCOUT, "range": range, "text": "sonnet"}])
    );
}

#[test]
fn a_fingerprint_survives_moved_lines() {
    let sandbox = agents();
    let fingerprint = || {
        sandbox.run(&["--format", "json", SCOUT]).json()["diagnostics"][0]["fingerprint"].clone()
    };
    let before = fingerprint();
    sandbox.write(SCOUT, BAD_MODEL.replace("model:", "# moved\n\nmodel:"));
    assert_eq!((before.as_str().map(str::len), fingerprint()), (Some(16), before.clone()));
}

#[test]
fn the_exit_status_follows_fail_on() {
    let sandbox = agents();
    for (args, status) in [
        (&[SCOUT][..], 1),
        (&[SCOUT, "--fail-on", "never"], 0),
        (&[RANGER], 0),
        (&[RANGER, "--fail-on", "warning"], 1),
        (&[RANGER, "--fail-on", "warning", "--show", "error"], 1),
        (&["missing"], 2),
        (&["--color", "never", "check", RANGER], 0),
        (&["--fix", "check"], 2),
        (&["--fail-on", "often"], 2),
        (&["--select", "agent/invalid-modle"], 2),
    ] {
        assert_eq!(sandbox.run(args).status, status, "{args:?}");
    }
}

#[test]
fn hidden_findings_are_counted_and_shown_when_they_fail_the_run() {
    let sandbox = Sandbox::new(PLAYBOOK);
    assert!(sandbox.run(&[]).stderr.contains("1 info finding hidden: use `--show info`"));
    let advice = format!("task/unchecked-output {SURVEY}:4");
    assert!(sandbox.findings(&["--show", "info"]).contains(&advice));
    assert!(sandbox.findings(&["--fail-on", "info"]).contains(&advice));
}

#[test]
fn verbose_lists_what_each_file_was_read_as() {
    let stderr = Sandbox::new(PLAYBOOK).run(&["--verbose"]).stderr;
    assert!(stderr.contains(&format!("read {SURVEY} as task\n")), "{stderr}");
}

#[test]
fn colour_needs_a_terminal_or_the_flag() {
    let sandbox = agents();
    assert!(!sandbox.run(&[]).stdout.contains('\x1b'));
    assert!(sandbox.run(&["--color", "always"]).stdout.contains('\x1b'));
}

#[cfg(unix)]
#[test]
fn text_from_a_spec_never_reaches_the_terminal_as_an_escape() {
    let sandbox = Sandbox::new("");
    sandbox.write(
        ".claude/agents/a\x1b[2J\nb.md",
        BAD_MODEL.replace("sonet", "\"x \\e]0;t\\a \u{9b}\u{202e}\" # \u{202e}"),
    );
    for format in ["pretty", "concise"] {
        let run = sandbox.run(&["--format", format, "--verbose"]);
        assert_eq!(run.status, 1);
        let all = run.stdout + &run.stderr;
        assert!(
            !all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']) && !all.contains("\nb.md"),
            "{all:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new("");
    sandbox.write(SCOUT, BAD_MODEL.replace("model: sonet\n", &"color: red\n".repeat(3000)));
    let mut child =
        sandbox.command(&[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("Checked 1 file"));
}

#[test]
fn standard_input_stands_in_for_a_file_of_the_project() {
    let sandbox = Sandbox::new(PLAYBOOK);
    let lint = |path: &str, text: &str| {
        Run::of(
            &mut sandbox.command(&["--stdin-filename", path, "--format", "json"]),
            text.as_bytes(),
        )
        .findings()
    };
    let survey = sandbox.read(SURVEY);
    assert_eq!(
        lint(SURVEY, &survey.replace("---\nout", "---\n\nout")),
        [format!("task/orphan-output {SURVEY}:5")]
    );
    assert_eq!(lint(SCOUT, BAD_MODEL), [SCOUT_FINDING]);
    assert_eq!(sandbox.read(SURVEY), survey);
}

#[test]
fn rule_lists_and_explains() {
    let sandbox = Sandbox::new("");
    let listed = sandbox.run(&["rule", "--format", "json"]).json();
    let listed = listed.as_array().unwrap();
    assert_eq!(listed.len(), spec_lint_core::rules::all().count());
    let off = listed.iter().find(|it| it["id"] == "task/verb-siblings").unwrap();
    assert_eq!((&off["severity"], &off["fix"]), (&json!("off"), &json!("none")));
    assert!(sandbox.run(&["rule", "task/orphan-output"]).stdout.contains("**Silent when.**"));
    let unknown = sandbox.run(&["rule", "orphan-output"]);
    assert!(
        unknown.status == 2 && unknown.stderr.contains("`task/orphan-output`"),
        "{}",
        unknown.stderr
    );
}

#[test]
fn completions_name_the_flags() {
    assert!(Sandbox::new("").run(&["completions", "bash"]).stdout.contains("--unsafe-fixes"));
}

#[test]
fn the_demo_shows_every_headline_defect() {
    let demo = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/demo");
    let run = Sandbox::new("").run(&[demo, "--fail-on", "never", "--format", "concise"]);
    assert_eq!(run.status, 0);
    for rule in [
        "task/vacuous-check",
        "task/orphan-output",
        "plugin/invalid-manifest",
        "memory/broken-import",
        "skill/argument-index",
        "persona/missing-evidence-trace",
        "adapter/forward-hop-critic",
        "model/unknown-tier",
        "agent/foreign-key",
        "agent/shadowed-permission",
        "hook/unset-variable",
    ] {
        assert!(run.stdout.contains(rule), "{rule}: {}", run.stdout);
    }
}

#[test]
fn a_run_that_checked_less_than_it_seems_says_so() {
    let sandbox = agents();
    sandbox.write("notes/todo.md", "");
    sandbox.run_in("notes", &[]).ends(0, "To check the whole project, name `..`.");
    sandbox.run(&["notes"]).ends(0, "To check the whole project, name `.`.");
    sandbox
        .run(&[RANGER, "--fail-on=warning", "--show=error"])
        .ends(1, "1 warning hidden, yet failing the run");

    sandbox.write(SCOUT, "---\nname: scout\n");
    let note = "note: most rules skipped 1 file that cannot be parsed";
    assert!(!sandbox.run(&[]).stderr.contains("note:"));
    sandbox.run(&["--select=agent"]).ends(0, note);
    sandbox.run(&["--write-baseline=old.json"]).ends(0, note);
}

#[test]
fn a_mistake_in_the_arguments_is_explained() {
    let sandbox = agents();
    sandbox.run(&["rules"]).ends(2, "if you meant a command, they are `check`, `rule`");
    assert!(!sandbox.run(&["gone.md"]).stderr.contains("command"));
    sandbox.run(&["--config=gone.toml"]).ends(2, "gone.toml: it cannot be read");
}

/// A script or alias sets a flag, and its caller another.
#[test]
fn the_last_of_a_repeated_flag_wins_and_lists_add_up() {
    let sandbox = agents();
    let selected = ["check", "--select=agent/invalid-model", "--select=agent/unknown-tool"];
    assert_eq!(sandbox.findings(&selected), [RANGER_FINDING, SCOUT_FINDING]);
    assert_eq!(sandbox.findings(&["check", "--format=sarif", SCOUT]), [SCOUT_FINDING]);
    sandbox.run(&["--fail-on=info", "--fail-on=never"]).ends(0, "1 error");
    sandbox.run(&["--baseline=gone.json", "--no-baseline"]).ends(1, "1 error");
}
