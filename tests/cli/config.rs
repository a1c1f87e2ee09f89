//! `spec-lint.toml`, rule selection and suppressions.

use spec_lint_core::config::{Config, SCHEMA};
use spec_lint_core::schema::Key;

use crate::sandbox::Sandbox;
use crate::specs::*;

fn with_config(config: &str) -> Sandbox {
    let sandbox = agents();
    sandbox.write("spec-lint.toml", config);
    sandbox
}

#[test]
fn an_id_overrules_its_group() {
    let sandbox = agents();
    assert_eq!(sandbox.findings(&["--select", "task,agent/unknown-tool"]), [RANGER_FINDING]);
    assert_eq!(
        sandbox.findings(&["--select", "agent", "--ignore", "agent/unknown-tool"]),
        [SCOUT_FINDING]
    );
    assert_eq!(
        sandbox.findings(&["--ignore", "agent", "--select", "agent/unknown-tool"]),
        [RANGER_FINDING]
    );
    let sandbox = with_config("[rules]\n\"agent/unknown-tool\" = \"error\"\nagent = \"off\"\n");
    assert_eq!((sandbox.findings(&[]), sandbox.run(&[]).status), (vec![RANGER_FINDING.into()], 1));
    assert_eq!(sandbox.findings(&["--select", "agent/invalid-model"]), [SCOUT_FINDING]);
}

#[test]
fn only_its_id_turns_on_a_rule_that_is_off() {
    let sandbox = Sandbox::new(&format!(
        "-- {SCOUT} --\n{}",
        BAD_MODEL.replace("model: sonet", "model_tier: capable")
    ));
    assert_eq!(sandbox.findings(&["--select", "model"]), [""; 0]);
    assert_eq!(sandbox.findings(&["--select", "model/tier-not-applied"]).len(), 1);
}

#[test]
fn a_later_override_wins() {
    let level = |level: &str| {
        format!("[[overrides]]\nfiles = [\"**/scout.md\"]\nrules = {{ agent = \"{level}\" }}\n")
    };
    let sandbox =
        with_config(&format!("[rules]\nagent = \"off\"\n{}{}", level("error"), level("warning")));
    assert_eq!((sandbox.findings(&[]), sandbox.run(&[]).status), (vec![SCOUT_FINDING.into()], 0));
}

#[test]
fn a_flag_overrules_the_file() {
    let sandbox = with_config("\u{feff}fail-on = \"never\"\r\n");
    sandbox.write("other.toml", "exclude = [\"scout.md\"]");
    assert_eq!((sandbox.run(&[]).status, sandbox.run(&["--fail-on", "error"]).status), (0, 1));
    assert_eq!(sandbox.findings(&["--config", "other.toml"]), [RANGER_FINDING]);
}

#[test]
fn exclude_holds_for_named_files_and_only_below_the_root() {
    let sandbox = Sandbox::new("-- vendor/app/spec-lint.toml --\nexclude = [\"vendor/**\"]\n");
    let (own, vendored) = (format!("vendor/app/{SCOUT}"), format!("vendor/app/vendor/kit/{SCOUT}"));
    sandbox.write(&own, BAD_MODEL);
    sandbox.write(&vendored, BAD_MODEL);
    assert_eq!(sandbox.findings(&[&own, &vendored]), [format!("agent/invalid-model {own}:4")]);
}

#[test]
fn an_excluded_task_still_reads_and_is_never_fixed() {
    let sandbox = Sandbox::new(PLAYBOOK);
    sandbox.write("spec-lint.toml", "exclude = [\"02-guide\"]");
    let guide = sandbox.read(GUIDE);
    assert_eq!(
        sandbox.findings(&["--fix", "--unsafe-fixes"]),
        [format!("task/orphan-output {SURVEY}:4")]
    );
    assert_eq!(sandbox.read(GUIDE), guide);
}

#[test]
fn a_bad_configuration_names_its_place_and_the_nearest_name() {
    for (config, place, hint) in [
        ("\nexclud = []", "spec-lint.toml:2:1", "`exclude`"),
        ("[adapter]\nmax_lines = 3", "spec-lint.toml:2:1", "`max-lines`"),
        ("[rules]\n\"task/orphan-outptu\" = \"off\"", "spec-lint.toml:2:1", "`task/orphan-output`"),
        ("[rules]\ntask = \"warn\"", "spec-lint.toml:2:8", "`warning`"),
        ("[[overrides]]\nfiles = []\nrules = { gates = \"off\" }", "spec-lint.toml:3:11", "`gate`"),
        ("exclude = \"vendor\"", "spec-lint.toml:1:11", "must be a list"),
        ("exclude = [\"a/{b\"]", "spec-lint.toml:1:11", "a/{b"),
        ("exclude = [\"*.md\", \"!a.md\"]", "spec-lint.toml:1:11", "`!` is not supported"),
        ("exclude = [\"\"]", "spec-lint.toml:1:11", "a pattern is empty"),
        ("[rules]\ntask/fan-out = \"off\"", "spec-lint.toml:2:5", "in quotes"),
        ("[rules]\nbaseline = \"old.json\"", "spec-lint.toml:2:12", "above the first table"),
        ("[task", "spec-lint.toml:1:6", "]"),
    ] {
        let run = with_config(config).run(&[]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{config}");
        assert!(run.stderr.contains(place) && run.stderr.contains(hint), "{}", run.stderr);
    }
}

#[test]
fn every_key_and_value_of_the_schema_is_accepted() {
    fn lines(prefix: &str, key: &Key) -> Vec<String> {
        let values = match key.types.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["object"] => {
                let nested = |it: &Key| lines(&format!("{prefix}.{}", it.name), it);
                return key.keys.iter().flat_map(nested).collect();
            }
            ["array"] => vec!["[]".into()],
            ["boolean"] => vec!["true".into()],
            ["integer"] => vec!["1".into()],
            ["string"] => vec!["'x'".into()],
            _ => key.allowed().iter().map(|it| format!("'{it}'")).collect(),
        };
        values.iter().map(|value| format!("{} = {value}", &prefix[1..])).collect()
    }
    let lines = lines("", SCHEMA.root());
    assert!(lines.len() > 20);
    for line in lines {
        assert!(Config::parse(&line).is_ok(), "{line}");
    }
}

#[test]
fn a_suppression_covers_its_line_the_next_entry_or_the_file() {
    let sandbox = agents();
    for (from, to, is_hidden) in [
        ("sonet", "sonet # spec-lint: ignore agent/invalid-model behind a proxy", true),
        ("model:", "# spec-lint: ignore agent/unknown-tool, agent\n# why\n\nmodel:", true),
        ("Walk it.", "<!-- spec-lint: ignore-file agent/invalid-model -->", true),
        ("description:", "# spec-lint: ignore agent/invalid-model\ndescription:", false),
        ("Walk it.", "```\n<!-- spec-lint: ignore-file agent/invalid-model -->\n```", false),
        ("Scouts a trail.", "|\n  # spec-lint: ignore-file agent/invalid-model", false),
    ] {
        sandbox.write(SCOUT, BAD_MODEL.replace(from, to));
        assert_eq!(sandbox.findings(&[SCOUT, "--select", "agent"]).is_empty(), is_hidden, "{to}");
    }
}

#[test]
fn a_suppression_stands_alone_in_a_block_quote() {
    let sandbox = agents();
    let quote = "> <!-- spec-lint: ignore skill/broken-link -->\n> [Map](./map.md)\n";
    sandbox.write(RANGER, format!("{MENDED_TOOL}\n{quote}"));
    assert_eq!(sandbox.findings(&[RANGER]), [""; 0]);
}

#[test]
fn an_idle_suppression_is_removed_unless_its_rule_did_not_run() {
    let sandbox = agents();
    let suppressed =
        |names: &str| BAD_MODEL.replace("sonet", &format!("sonet # spec-lint: ignore {names} why"));
    sandbox.write(SCOUT, suppressed("nonsense, agent/invalid-model, skill/broken-link"));
    assert_eq!(sandbox.findings(&[SCOUT, "--select", "syntax"]).len(), 1);
    assert_eq!(sandbox.findings(&[SCOUT, "--fix"]).len(), 2);
    assert_eq!(sandbox.findings(&[SCOUT, "--fix", "--unsafe-fixes"]), [""; 0]);
    assert_eq!(sandbox.read(SCOUT), suppressed("agent/invalid-model"));
}
