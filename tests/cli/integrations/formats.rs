use std::collections::HashSet;

use serde_json::{Value, json};

use super::support::*;
use crate::sandbox::{Run, Sandbox};

/// A warning in `a.md`, then an error in `b.md`, in the project `app` of a repository.
fn project() -> Sandbox {
    let sandbox = Sandbox::committed("-- app/spec-lint.toml --\n");
    sandbox.write("app/.claude/agents/a.md", flawed("a"));
    sandbox.write("app/.claude/agents/b.md", "---\nname: b\n");
    sandbox
}

fn from_subfolder(sandbox: &Sandbox, format: &str) -> Run {
    sandbox.run_in("app/.claude", &["--format", format])
}

#[test]
fn github_annotates_errors_first_with_paths_from_the_top_then_logs_everything() {
    let sandbox = project();
    let run = from_subfolder(&sandbox, "github");
    let (error, rest) = run.stdout.split_once('\n').unwrap();
    let (warning, log) = rest.split_once('\n').unwrap();
    assert!(error.starts_with("::error file=app/.claude/agents/b.md,line=1,"), "{error}");
    let expected = "::warning file=app/.claude/agents/a.md,line=5,endLine=5,col=1,endColumn=6,\
                    title=spec-lint (syntax/duplicate-key)::";
    assert!(warning.starts_with(expected), "{warning}");
    assert!(warning.contains("%0Aapp/.claude/agents/a.md:4: "), "{warning}");
    assert_eq!((run.status, log), (1, &*from_subfolder(&sandbox, "pretty").stdout));
}

fn job_summary(sandbox: &Sandbox, format: &str) -> String {
    sandbox.write("summary.md", "Earlier.\n");
    let mut command = sandbox.command(&["--format", format]);
    Run::of(command.env("GITHUB_STEP_SUMMARY", sandbox.path("summary.md")), b"");
    sandbox.read("summary.md")
}

#[test]
fn the_job_summary_is_appended_and_stays_within_the_limit() {
    let sandbox = project();
    assert_eq!(job_summary(&sandbox, "pretty"), "Earlier.\n");
    let summary = job_summary(&sandbox, "github");
    assert!(summary.starts_with("Earlier.\n## spec-lint\n\nChecked 2 files"), "{summary}");
    assert!(summary.contains("| warning | app/.claude/agents/a.md:5 | `syntax/duplicate-key` |"));

    for name in ["c", "d", "e", "f"] {
        let text = flawed(name).replace("color: red\n", &"color: red\n".repeat(500));
        sandbox.write(format!("app/{}", agent_path(name)), text);
    }
    let summary = job_summary(&sandbox, "github");
    assert!(summary.len() < 300 << 10 && summary.ends_with("more findings.\n\n"));
}

#[test]
fn a_checkout_without_git_is_found_through_the_environment() {
    let sandbox = Sandbox::new("");
    sandbox.write("app/.claude/agents/a.md", flawed("a"));
    let mut command = sandbox.command(&["--format", "gitlab"]);
    command.current_dir(sandbox.path("app")).env("CI_PROJECT_DIR", sandbox.path(""));
    assert_eq!(Run::of(&mut command, b"").json()[0]["location"]["path"], "app/.claude/agents/a.md");
}

#[test]
fn gitlab_has_the_fields_that_code_quality_requires() {
    let sandbox = project();
    let finding = &sandbox.run(&["--format", "json"]).json()["diagnostics"][0];
    let expected = json!({
        "description": finding["message"],
        "check_name": "syntax/duplicate-key",
        "fingerprint": finding["fingerprint"],
        "severity": "minor",
        "location": {"path": "app/.claude/agents/a.md", "lines": {"begin": 5}},
    });
    let report = from_subfolder(&sandbox, "gitlab").json();
    assert_eq!((&report[0], &report[1]["severity"]), (&expected, &json!("major")));
    assert_eq!(Sandbox::new("").run(&["--format", "gitlab"]).json(), json!([]));
}

#[test]
fn sarif_has_help_related_locations_and_fingerprints() {
    let sandbox = project();
    let log = from_subfolder(&sandbox, "sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let expected = json!({
        "artifactLocation": {"uri": "app/.claude/agents/a.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 6},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 4);
    let message = result["message"]["text"].as_str().unwrap();
    assert!(message.contains("\n[app/.claude/agents/a.md:4](1): "), "{message}");
    assert_eq!(result["relatedLocations"][0]["id"], 1);
    let finding = &sandbox.run(&["--format", "json"]).json()["diagnostics"][0];
    assert_eq!(result["partialFingerprints"]["specLint/v1"], finding["fingerprint"]);
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(rule["help"]["markdown"].as_str().unwrap().contains("**Why.**"));
    }
}

#[test]
fn a_bracket_in_a_name_stays_out_of_a_sarif_link() {
    let sandbox = Sandbox::new("");
    sandbox.write(agent_path("a]b"), flawed("a").replace("color", "c["));
    let log = sandbox.run(&["--format=sarif", "--select=syntax"]).json();
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains("`c\\[`"), "{message}");
    assert!(message.contains("\n[.claude/agents/a\\]b.md:4](1): "), "{message}");
}

#[cfg(unix)]
#[test]
fn hosts_get_the_path_that_git_has_for_a_linked_file() {
    // The last link leaves its project, but not the repository.
    for (link, target, named) in [
        (".claude/agents", "../crew", "."),
        (".claude/agents/a.md", "../../crew/a.md", "."),
        ("app/.claude/agents", "../../crew", "app/.claude/agents"),
    ] {
        let sandbox = Sandbox::committed("-- app/spec-lint.toml --\n");
        sandbox.write("crew/a.md", flawed("a"));
        std::fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
        let run = |format: &str| sandbox.run(&[named, "--format", format]);
        assert_eq!(run("gitlab").json()[0]["location"]["path"], "crew/a.md", "{link}");
        let github = run("github").stdout;
        assert!(github.starts_with("::warning file=crew/a.md,"), "{github}");
        assert!(github.contains("%0Acrew/a.md:4: "), "{github}");
        let result = &run("sarif").json()["runs"][0]["results"][0];
        for places in ["locations", "relatedLocations"] {
            let file = &result[places][0]["physicalLocation"]["artifactLocation"];
            assert_eq!(file["uri"], "crew/a.md", "{link}");
        }
    }
}

#[test]
fn a_sarif_fix_makes_the_same_file_as_fix() {
    let text = "---\r\nname: a\r\ndescription: 😀 Use it. # spec-lint: ignore syntax/duplicate-key\r\n---\r\nWork.\r\n";
    let sandbox = Sandbox::new("");
    sandbox.write(agent_path("a"), text);
    let log = sandbox.run(&["--format", "sarif"]).json();
    let edit = &log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    let offset = |end: &str| {
        let number =
            |key: &str| edit["deletedRegion"][format!("{end}{key}")].as_u64().unwrap() as usize;
        let start: usize = text.split_inclusive('\n').take(number("Line") - 1).map(str::len).sum();
        start + text[start..].char_indices().nth(number("Column") - 1).unwrap().0
    };
    let inserted = edit["insertedContent"]["text"].as_str().unwrap();
    let expected = [&text[..offset("start")], inserted, &text[offset("end")..]].concat();
    sandbox.run(&["--fix", "--unsafe-fixes"]).ends(0, "Fixed 1 finding");
    assert_eq!(sandbox.read(&agent_path("a")), expected);
}

#[test]
fn the_same_file_in_two_projects_has_two_fingerprints() {
    let sandbox = Sandbox::new("-- one/spec-lint.toml --\n-- two/.git/HEAD --\n");
    for folder in [".", "one", "two"] {
        sandbox.write(format!("{folder}/.claude/agents/a.md"), flawed("a"));
    }
    let report = sandbox.run(&["--format", "gitlab"]).json();
    let fingerprints = report.as_array().unwrap().iter().map(|it| &it["fingerprint"]);
    assert_eq!(fingerprints.collect::<HashSet<&Value>>().len(), 3);
}

#[cfg(unix)]
#[test]
fn names_and_values_stay_text() {
    let name = "::error::a,b%0A\r\n::notice::##[group]\u{1b}[2J\u{9b}<script>\"|-->";
    let key = "\"##[error]x\\n::error::[a](b) {0} <img> \\e[2J\": 1\n";
    let sandbox = Sandbox::new("");
    sandbox.write(agent_path(name), flawed("a").replace("color: red\n", key));
    let run = |format: &str| sandbox.run(&["--format", format, "--select=syntax", "--verbose"]);

    for format in ["pretty", "concise", "json", "github", "sarif", "gitlab"] {
        let Run { stdout, stderr, .. } = run(format);
        let (annotation, log) =
            stdout.split_at(if format == "github" { stdout.find('\n').unwrap() } else { 0 });
        assert!(!annotation.contains(char::is_control), "{annotation:?}");
        for line in log.split('\n').chain(stderr.split('\n')) {
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!(!is_command && !line.contains(char::is_control), "{format}: {line:?}");
        }
    }
    let file = "file=.claude/agents/%3A%3Aerror%3A%3Aa%2Cb%250A%0D%0A%3A%3Anotice";
    assert!(run("github").stdout.starts_with(&format!("::warning {file}")));
    assert_eq!(run("gitlab").json()[0]["location"]["path"], agent_path(name));

    let result = &run("sarif").json()["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[a\\](b) {{0}}"), "{result}");
    let uri =
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.chars().all(|c| c.is_ascii_alphanumeric() || "%/.-".contains(c)), "{uri}");
    assert_eq!(percent_encoding::percent_decode_str(uri).decode_utf8().unwrap(), agent_path(name));

    let summary = job_summary(&sandbox, "github");
    assert!(
        summary.contains("\\<script\\>\"\\|--\\>") && summary.contains("\\[a\\]\\(b\\)"),
        "{summary}"
    );
}
