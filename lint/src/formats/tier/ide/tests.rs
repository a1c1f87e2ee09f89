use crate::engine::AnyFormat;
use crate::formats::tier::model::BASSCLEF_CONFIGS;
use crate::workspace::editor::{Editor, type_out};

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::tier::Layout>();

const ROUTING: &str = "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
    capable: claude-opus-4-7
  homelab:
    tiers: {cheap-fast: pebble-3b, capable: {model: pebble-70b}}
";
const HOMELAB: &str = "-- substrate.config.md --\nmodel_provider: homelab\n";
const MAP: &str =
    "-- .claude/bassclef-configs.jsonc --\n{\"model_tier\": {\"TrailScout\": \"cheap-fast\"}}\n";

fn agent(lines: &str) -> String {
    format!(
        "-- .claude/agents/scout.md --\n---\nname: trail-scout\ndescription: Scouts.\n{lines}\n---\n"
    )
}

fn open(files: &[&str]) -> Editor {
    Editor::new(FORMAT, &files.concat())
}

fn hints(files: &[&str]) -> Vec<String> {
    let hints = open(files).ask(|assist, file| assist.hints(file));
    hints.into_iter().map(|it| it.label).collect()
}

#[test]
fn a_hover_gives_the_chain_and_its_reasons() {
    let hover = open(&[ROUTING, HOMELAB, MAP, &agent("model_tier: cap‸able\nmodel: opus")]).hover();
    for part in [
        "hardest reasoning",
        "`capable` → `homelab` → `pebble-70b`",
        "(level 4) in `.claude/agents/scout.md`",
        "(level 5) in `substrate.config.md`",
        "CLAUDE_MODEL_OVERRIDE",
        "The tier map says `cheap-fast`",
        "ignores the tier and uses `opus`",
    ] {
        assert!(hover.contains(part), "{part} is not in {hover}");
    }
    let unrouted = open(&[&agent("model_tier: ‸capable")]).hover();
    assert!(
        unrouted.contains("`capable` → no model, as the project has no routing file"),
        "{unrouted}"
    );
    let provider = open(&[ROUTING, &HOMELAB.replace("lab", "‸lab")]).hover();
    assert!(
        provider.contains("active by `model_provider`")
            && provider.contains("`cheap-fast` → `pebble-3b`")
    );
}

#[test]
fn a_hint_shows_the_resolved_model() {
    assert_eq!(hints(&[ROUTING, &agent("model_tier: capable‸")]), ["→ claude-opus-4-7"]);
    assert_eq!(hints(&[ROUTING, MAP, &agent("‸")]), ["cheap-fast → claude-haiku-4-5"]);
    assert_eq!(hints(&[ROUTING, HOMELAB, &MAP.replace("}}", "}}‸")]), ["→ pebble-3b"]);
    assert_eq!(hints(&[&agent("model_tier: capable‸")]), [""; 0]);
}

#[test]
fn tiers_providers_and_agents_complete() {
    assert_eq!(
        open(&[&agent("tools: [\nname: \"\nmodel_tier: ‸")]).labels(),
        "cheap-fast balanced capable"
    );
    let skill = "-- .claude/skills/find/SKILL.md --\n---\nmodel_tier: ‸";
    assert_eq!(open(&[skill]).labels(), "cheap-fast balanced capable embedding");
    assert_eq!(
        open(&[ROUTING, &HOMELAB.replace("homelab", "h‸ # ours")]).accepted(),
        "model_provider: anthropic # ours\n"
    );
    assert_eq!(open(&[&ROUTING.replacen("anthropic", "‸", 1)]).labels(), "anthropic homelab");
    assert!(
        open(&[&ROUTING.replace("  homelab", "    ba‸\n  homelab")]).labels().contains("balanced")
    );
    let map =
        |json: &str| open(&[&agent(""), "-- .claude/bassclef-configs.jsonc --\n", json]).labels();
    assert_eq!(map("{\"a\": [1], // \"x\n \"model_tier\": {\"b\": \"c\", \"‸"), "trail-scout");
    assert_eq!(map("{\"model_tier\": {\"b\": \"‸\"}}"), "cheap-fast balanced capable");
    assert_eq!(map("{\"plan_tier\": {\"‸\"}}"), "");
}

#[test]
fn names_lead_to_their_definitions() {
    let editor = open(&[ROUTING, HOMELAB, MAP, &agent("model_tier: ‸cheap-fast")]);
    let tier = editor.usage();
    assert_eq!(editor.shown(tier.target.as_slice()), ["config/model-routing.yaml:7 cheap-fast"]);
    assert_eq!(
        editor.shown(&tier.references),
        [".claude/agents/scout.md:4 cheap-fast", ".claude/bassclef-configs.jsonc:1 \"cheap-fast\""]
    );
    let editor = open(&[ROUTING, &HOMELAB.replace("lab", "‸lab")]);
    assert_eq!(editor.shown(&editor.usage().definitions), ["config/model-routing.yaml:6 homelab"]);
    let editor = open(&[&MAP.replace("Scout", "‸Scout"), &agent("")]);
    assert_eq!(
        editor.shown(&editor.usage().definitions),
        [".claude/agents/scout.md:2 trail-scout"]
    );
}

#[test]
fn every_half_typed_state_is_answered() {
    let tiered = agent("model_tier: capable # é");
    for files in [
        [&tiered, MAP, ROUTING],
        [ROUTING, &tiered, MAP],
        [ROUTING, MAP, HOMELAB],
        [ROUTING, MAP, &tiered],
    ] {
        assert!(type_out(FORMAT, &files.concat()) > 10);
    }
}

/// The tier map after the agent at the cursor is renamed.
fn renamed(files: &[&str], new: &str) -> Result<String, String> {
    let editor = open(files);
    let symbol = editor.usage();
    assert!(symbol.can_rename && symbol.name == "trail-scout");
    let change = editor.rename(new)?;
    let mut text = editor.workspace.source(BASSCLEF_CONFIGS).unwrap().text().to_owned();
    for (_, edit) in change.edits.iter().rev().filter(|(path, _)| **path == *BASSCLEF_CONFIGS) {
        text.replace_range(edit.span.range(), &edit.text);
    }
    Ok(text.trim_end().to_owned())
}

#[test]
fn a_renamed_agent_keeps_its_entry_in_the_tier_map() {
    let on_name = agent("").replace("trail-", "trail-‸");
    let editor = open(&[MAP, &on_name]);
    assert_eq!(
        editor.shown(&editor.usage().references),
        [".claude/bassclef-configs.jsonc:1 TrailScout"]
    );
    for files in [[MAP, &on_name], [&MAP.replace("Scout", "‸Scout"), &agent("")]] {
        assert_eq!(
            renamed(&files, "ranger").unwrap(),
            r#"{"model_tier": {"ranger": "cheap-fast"}}"#
        );
    }
    let namesake = agent("").replace(".claude/", "app/.claude/");
    assert_eq!(
        renamed(&[MAP, &on_name, &namesake], "ranger").unwrap(),
        r#"{"model_tier": {"ranger": "cheap-fast", "TrailScout": "cheap-fast"}}"#
    );
    let taken = MAP.replace("}}", r#", "Ranger": "capable"}}"#);
    assert!(renamed(&[&taken, &on_name], "ranger").unwrap_err().contains("`Ranger`"));
    assert!(!open(&[&MAP.replace("Scout", "‸Scout"), &agent(""), &namesake]).usage().can_rename);
}
