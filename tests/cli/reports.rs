use serde_json::json;

use crate::sandbox::Sandbox;

const FIELDS: &str = "Goal: a\nTasks: b\nApproach: c\nContext: d\nKnowledge: e\nBiography: f\n";
const ROUTED: &str = "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic: {cheap-fast: claude-haiku-4-5, capable: claude-opus-4-7}
  homelab: {cheap-fast: pebble-3b}
-- .claude/bassclef-configs.jsonc --
{\"model_tier\": {\"Scout\": \"cheap-fast\"}}
-- .claude/agents/scout.md --
---
name: scout
description: Scouts.
---
-- .claude/agents/editor.md --
---
name: editor
description: Edits.
model: sonnet
---
-- .claude/skills/plan/SKILL.md --
---
model_tier: capable
---
";

#[test]
fn the_persona_table_is_the_standards() {
    let sandbox = Sandbox::new(&format!(
        "-- docs/personas/hiker.md --\n# Hiker\nSlug: hiker\n{FIELDS}\
         -- docs/personas/guide.md --\n# Guide\nSlug: guide\n## JTBD\nWhen wet, I want to get home, so I dry.\n## P1 — Fog\n\
         -- docs/personas/ranger.md --\n---\nslug: ranger\n\
         -- docs/design/personas/hiker.md --\n# Hiker\nSlug: hiker\n{FIELDS}\
         -- docs/design/personas/farmer.md --\n# Farmer\n{FIELDS}"
    ));
    let run = sandbox.run(&["report", "personas"]);
    let (table, remarks) = run.stdout.rsplit_once("\n\n").unwrap();
    assert_eq!(
        table,
        "## Persona validation

**Files scanned**: 3 in docs/personas/, 2 in docs/design/personas/

| File | Required | Pichler | Evidence | Slug-match | Status |
|------|----------|---------|----------|-----------|--------|
| docs/personas/guide.md | ✅ | ⚠️ | ⚠️ | ✅ | WARN |
| docs/personas/hiker.md | ✅ | ✅ | ✅ | ✅ | PASS |
| docs/personas/ranger.md | — | — | — | — | FAIL |
| docs/design/personas/farmer.md | ❌ | ✅ | ✅ | ❌ | FAIL |
| docs/design/personas/hiker.md | ✅ | ✅ | ✅ | ✅ | FAIL |

**Pass**: 1 | **Warn**: 1 | **Fail**: 3"
    );
    let remarks: Vec<&str> = remarks.lines().collect();
    assert!(remarks[0].starts_with("- FAIL docs/personas/ranger.md: "));
    assert!(remarks[1].starts_with("- FAIL docs/design/personas/hiker.md: the slug"));
    assert_eq!(remarks[2..], ["- INFER docs/personas/guide.md: the goal could be \"get home\""]);
    assert_eq!(run.status, 0);

    let one = sandbox
        .run(&["report", "personas", "docs/design/personas/hiker.md", "--format", "json"])
        .json();
    assert_eq!(one["totals"], json!({"pass": 0, "warn": 0, "fail": 1}));
    assert_eq!(one["personas"][0]["slug_match"], "pass");
}

#[test]
fn the_persona_table_reads_what_check_skips() {
    let sandbox = Sandbox::new("-- docs/personas/operator-default.md --\n# Operator default\n");
    assert!(sandbox.run(&[]).stderr.contains("1 persona file: not checked"));
    sandbox.write("spec-lint.toml", "[persona]\nenabled = false\n[rules]\npersona = \"off\"\n");
    let table = sandbox.run(&["report", "personas"]).stdout;
    assert!(
        table.contains("| ❌ | ⚠️ | ✅ | ❌ | FAIL |") && table.contains("Only operator-default"),
        "{table}"
    );
}

#[cfg(unix)]
#[test]
fn a_linked_persona_is_one_persona() {
    let sandbox = Sandbox::new(&format!(
        "-- docs/personas/hiker.md --\n# Hiker\nSlug: hiker\n{FIELDS}-- docs/design/README.md --\n"
    ));
    std::os::unix::fs::symlink("../personas", sandbox.path("docs/design/personas")).unwrap();
    assert!(
        sandbox
            .run(&["report", "personas"])
            .stdout
            .ends_with("**Pass**: 1 | **Warn**: 0 | **Fail**: 0\n")
    );
}

#[test]
fn the_model_table_says_what_decided_each() {
    let run = Sandbox::new(ROUTED).run(&["report", "models"]);
    assert_eq!(
        run.stdout,
        "\
FILE                          KIND   NAME    TIER        PROVIDER   MODEL             DECIDED BY
.claude/agents/editor.md      agent  editor  -           -          sonnet            `model`, as there is no tier
.claude/agents/scout.md       agent  scout   cheap-fast  anthropic  claude-haiku-4-5  the tier map, `default_provider` (level 6)
.claude/skills/plan/SKILL.md  skill  plan    capable     anthropic  claude-opus-4-7   the skill's `model_tier` (level 3), `default_provider` (level 6)
"
    );
    assert!(run.stderr.contains("CLAUDE_MODEL_OVERRIDE"));
}

#[test]
fn another_provider_can_be_tried() {
    let sandbox = Sandbox::new(ROUTED);
    let json =
        sandbox.run(&["report", "models", "--provider", "homelab", "--format", "json"]).json();
    assert_eq!(json["models"][1]["model"], "pebble-3b");
    assert_eq!(json["models"][2]["unresolved"], "unmapped-tier");
    let unknown = sandbox.run(&["report", "models", "--provider", "acme"]);
    assert_eq!((unknown.status, unknown.stdout.as_str()), (2, ""));
    assert!(unknown.stderr.contains("`anthropic` or `homelab`"), "{}", unknown.stderr);
}

#[test]
fn a_provider_that_git_ignores_still_decides() {
    let sandbox = Sandbox::new(&format!(
        "{ROUTED}-- .gitignore --\nsubstrate.config.md\n-- substrate.config.md --\nmodel_provider: homelab\n"
    ));
    let json =
        sandbox.run(&["report", "models", ".claude/agents/scout.md", "--format", "json"]).json();
    assert_eq!(json["models"].as_array().unwrap().len(), 1);
    assert_eq!(
        json["models"][0]["provider_from"],
        json!({"source": "model-provider", "level": 5, "path": "substrate.config.md"})
    );
}

#[test]
fn text_from_specs_stays_text() {
    let sandbox = Sandbox::new(
        "-- docs/personas/[a](b).md --\n## JTBD\nI want to \\<img src=x\\> | \u{1b}[31m\n\
         -- .claude/agents/a.md --\n---\nname: \"a\\e[31m\\n::error::b\"\ndescription: c\n---\n",
    );
    let personas = sandbox.run(&["report", "personas"]).stdout;
    assert!(personas.contains("| docs/personas/\\[a\\]\\(b\\).md |"), "{personas}");
    assert!(
        personas.contains("INFER") && personas.contains("\\|") && !personas.contains('\u{1b}'),
        "{personas}"
    );
    let models = sandbox.run(&["report", "models"]).stdout;
    assert!(models.lines().count() == 2 && !models.contains('\u{1b}'), "{models}");
}

#[test]
fn an_ordinary_gitignore_and_a_foreign_routing_file_are_not_linted() {
    let sandbox = Sandbox::new(
        "-- .gitignore --\nstate/\n-- config/model-routing.yaml --\nstages: []\n-- .claude/hooks/a.sh --\ntrue\n\
         -- .claude/agents/a.md --\n---\nname: a\ndescription: b\nmodel_tier: senior\n---\n",
    );
    let summary = sandbox.run(&[]).stderr;
    assert!(
        summary.contains("Checked 1 file") && summary.contains("1 model tier: not checked"),
        "{summary}"
    );
}
