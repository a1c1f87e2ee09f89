//! Declared rules, wherever a rule can be named, and declarations that are wrong.

use std::sync::Arc;

use spec_lint_core::config::Config;
use spec_lint_core::engine::AnyRule;
use spec_lint_core::files::Overlay;
use spec_lint_core::formats::declared::pack::SHIPPED;
use spec_lint_core::rules::{self, Catalog};
use spec_lint_core::workspace::{Options, Workspace};

use super::support::*;
use crate::sandbox::Sandbox;

const PACK: &str = "standards/house.toml";
const UNKNOWN: &str = "house/unknown-rfc rfcs/1.md:1";
const HOUSE: &str = r#"
-- spec-lint.toml --
packs = "standards/house.toml"
-- standards/house.toml --
[kind.proposal]
files = "rfcs/*.md"
[item.rfc]
file = '^\d+'
[link.rfc]
line = 'RFC (\d+)'
[check.unknown-rfc]
message = "RFC {name} was [never](written)"
[check.vague]
each = "proposal"
forbid = 'somehow'
severity = "off"
-- rfcs/1.md --
This somehow follows RFC 7.
-- rfcs/2.md --
This follows RFC 1.
"#;
const KIRO: &str = "\
-- .kiro/specs/map/requirements.md --
### Requirement 1
-- .kiro/specs/map/tasks.md --
_Requirements: 1, 2_
";

#[test]
fn declared_ids_are_selected_explained_and_shown_like_any_other() {
    let sandbox = Sandbox::new(HOUSE);
    sandbox.run(&[]).ends(0, "Checked 2 files (2 proposal files): 1 warning.");
    assert_eq!(sandbox.findings(&["--select", "House/Vague"]), ["house/vague rfcs/1.md:1"]);
    assert_eq!(sandbox.findings(&["--ignore", "house,kiro/duplicate-task"]), NONE);
    sandbox.run(&["--select", "house/vauge"]).ends(2, "the nearest valid name is `house/vague`");
    assert!(sandbox.run(&["rule"]).stdout.contains("house/duplicate-rfc"));
    let explained = sandbox.run(&["rule", "house/unknown-rfc"]).stdout;
    assert!(
        explained.contains("was \\[never\\]") && explained.contains("[link.rfc]\nline ="),
        "{explained}"
    );
    let sarif = sandbox.run(&["--format", "sarif"]).json();
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"], "house/unknown-rfc");
    assert!(sandbox.run(&["--format", "github"]).stdout.contains("(house/unknown-rfc)"));
    let listed = sandbox.run(&["report", "items"]).stdout;
    assert_eq!(
        listed,
        "rfcs/1.md:1: house/rfc 1\n    from rfcs/2.md:1:18\nrfcs/2.md:1: house/rfc 2\n"
    );
    assert_eq!(
        sandbox.run(&["report", "items", "--format", "json"]).json()["items"][0]["links"][0]["line"],
        1
    );
}

#[test]
fn todays_declarations_hold_for_both_sides_and_rewording_keeps_a_baseline() {
    let sandbox = Sandbox::committed(HOUSE);
    sandbox.run(WRITE_IT);
    sandbox.edit(PACK, "[never](written)", "lost");
    sandbox.edit("rfcs/2.md", "RFC 1", "RFC 8");
    assert_eq!(sandbox.findings(USE_IT), ["house/unknown-rfc rfcs/2.md:1"]);
    sandbox.edit(PACK, "severity = \"off\"", "");
    assert_eq!(sandbox.findings(SINCE), ["house/unknown-rfc rfcs/2.md:1"]);
    assert_eq!(sandbox.findings(&["--staged"]), [UNKNOWN]);
}

#[test]
fn a_pack_may_lie_in_the_repository_around_its_project_but_no_further() {
    let sandbox = Sandbox::new(HOUSE);
    sandbox.write("examples/spec-lint.toml", "packs = ['../standards/house.toml']");
    sandbox.write("examples/rfcs/1.md", "RFC 7");
    sandbox.run_in("examples", &[]).ends(2, "outside the project");
    sandbox.git(&["init"]);
    sandbox.git(&["add", "--all"]);
    assert_eq!(sandbox.findings_in("examples", &[]), [UNKNOWN]);
    sandbox.edit(PACK, "RFC (", "Draft (");
    assert_eq!(sandbox.findings_in("examples", &["--staged"]), [UNKNOWN]);
}

#[test]
fn an_ignored_folder_makes_no_link_seem_broken() {
    let sandbox = Sandbox::new(&[HOUSE, KIRO, "-- .gitignore --\nrfcs\n.kiro\n"].concat());
    assert_eq!(sandbox.findings(&[]), ["kiro/unknown-requirement .kiro/specs/map/tasks.md:1"]);
    assert_eq!(sandbox.findings(&["rfcs/2.md"]), NONE);
    sandbox.run(&["rfcs/2.md"]).ends(0, "1 file: links were not checked");
    assert_eq!(sandbox.findings(&["rfcs"]), [UNKNOWN]);
}

#[test]
fn what_matched_nothing_is_named() {
    let sandbox = Sandbox::new(HOUSE);
    sandbox.edit(PACK, "RFC (", "Draft (");
    sandbox.run(&[]).ends(0, "in the `house` pack, nothing matched link `rfc`");
    sandbox.edit(PACK, "rfcs/", "rfc/");
    sandbox.run(&[]).ends(0, "kind `proposal`, item `rfc` or link `rfc`");
    Sandbox::new(&KIRO.replace("_Requirements", "Covers"))
        .run(&[])
        .ends(0, "found files but no links");
}

#[test]
fn a_shipped_pack_is_detected_turned_off_or_replaced() {
    let sandbox = Sandbox::new(KIRO);
    let found = ["kiro/unknown-requirement .kiro/specs/map/tasks.md:1"];
    assert_eq!(sandbox.findings(&[]), found);
    sandbox.write(".kiro/specs/map/design.md", b"\xff\xfe");
    sandbox.run(&[]).ends(0, "1 file: not checked by a pack");
    sandbox.remove(".kiro/specs/map/design.md");
    sandbox.write("spec-lint.toml", "[rules]\nkiro = 'off'");
    sandbox.run(&[]).ends(0, "No spec files");
    assert_eq!(sandbox.findings(&["--select", "kiro/unknown-requirement"]), found);
    sandbox.write("spec-lint.toml", "packs = ['kiro.toml']");
    sandbox.write(
        "kiro.toml",
        sandbox.run(&["pack", "kiro"]).stdout.replace("this task cites", "we lack"),
    );
    assert_eq!(sandbox.findings(&[]), found);
    assert!(sandbox.run(&[]).stdout.contains("we lack"));
}

#[test]
fn every_shipped_rule_is_documented_and_none_is_an_error() {
    let manual = include_str!("../../../docs/packs.md");
    for shipped in &SHIPPED {
        assert!(rules::all().all(|it| it.group() != shipped.name));
        let section = manual.split("\n## ").find(|it| it.starts_with(shipped.name)).unwrap();
        for rule in shipped.pack().rules() {
            assert_ne!(rule.default_level(), "error");
            let name = format!("`{}`", &rule.id()[shipped.name.len() + 1..]);
            let row = section.lines().find(|it| it.starts_with('|') && it.contains(&name));
            assert!(
                row.is_some_and(|it| it.contains(&format!("| {} |", rule.default_level()))),
                "{rule:?}"
            );
        }
    }
}

#[test]
fn the_examples_of_the_manual_are_valid() {
    let blocks = |page: &'static str| {
        page.split("```toml\n").skip(1).map(|it| it.split("```").next().unwrap())
    };
    let mut grown = String::new();
    for block in blocks(include_str!("../../../docs/declaring.md")).filter(|it| it.starts_with('['))
    {
        grown += block;
        assert_eq!(Config::parse(&grown).err(), None, "{block}");
    }
    assert!(grown.lines().count() > 30);
    for block in blocks(include_str!("../../../docs/packs.md")) {
        assert_eq!(Config::parse(block).err(), None, "{block}");
    }
}

#[test]
fn declared_rules_are_freed_with_their_configuration() {
    let config = Config::parse("[kind.a]\nfiles = '*.md'\nsections = 'A'").unwrap();
    let rule = match Catalog::of(&config.settings).rules(&"project".into()).next() {
        Some(AnyRule::Declared(rule)) => Arc::downgrade(&rule),
        other => panic!("{other:?}"),
    };
    let mut workspace = Workspace::new(
        Overlay::from_iter([("a.md", "")]),
        Options { config, ..Options::default() },
    );
    workspace.refresh();
    assert_eq!(workspace.all_diagnostics().len(), 1);
    drop(workspace);
    assert!(rule.upgrade().is_none());
}

#[test]
fn a_bad_declaration_ends_the_run_with_its_place() {
    let sandbox = Sandbox::new(HOUSE);
    let good = sandbox.read(PACK);
    let long = format!("'{}'", "a".repeat(1001));
    let schema = |json: &str| format!("frontmatter = {json}\nfiles");
    for (old, new, line, saying) in [
        ("files", "fils", 2, "nearest valid name is `files`"),
        ("files = \"rfcs/*.md\"", "", 1, "has no `files`"),
        ("\"rfcs/*.md\"", "[]", 2, "is empty"),
        ("\"rfcs/*.md\"", "7", 2, "must be text"),
        ("rfcs/*", "rfcs/[", 2, "no valid pattern"),
        ("rfcs/*", "rfcs/a<b...>/", 2, "whole folders"),
        ("\"rfcs/*.md\"", "['<a>/*.md', '<b>/*.md']", 2, "other placeholders"),
        ("[item.rfc]", "[kind.b]\nfiles = '<b>.md'\n[item.rfc]", 5, "placeholders differ"),
        ("[kind.proposal]", "[kind.Proposal]", 1, "no valid name"),
        ("[kind.proposal]", "packs = ['kiro']\n[kind.proposal]", 1, "not a key of a pack"),
        ("[item.rfc]", "[item.proposal]", 3, "name of a kind"),
        ("file =", "in = 'proposl'\nfile =", 4, "nearest valid name is `proposal`"),
        ("file =", "under = 'rfc'\nfile =", 4, "one level deep"),
        ("file =", "section = 'a'\nfile =", 4, "needs `line`"),
        ("file = '^\\d+'", "", 3, "has no source"),
        ("line =", "field = 'a'\nline =", 7, "second source"),
        ("[link.rfc]", "[link.rfcs]", 5, "has no `to`"),
        ("line =", "to = ['path', 'rfc']\nline =", 6, "cannot stand beside"),
        ("'somehow'", "'(?=a)'", 11, "look-around"),
        ("'somehow'", "'(\\w{100}){100}'", 11, "1 MiB"),
        ("'somehow'", &long, 11, "1000 characters"),
        ("'somehow'", "\"\\bso\"", 11, "single quotes"),
        ("'somehow'", "\"\\d\"", 11, "single quotes"),
        ("forbid = 'somehow'", "", 9, "has no test"),
        ("forbid = 'somehow'", "no-cycle = 'rfc'", 10, "test of items"),
        ("forbid = 'somehow'", "links = 'rcf'", 11, "is no link"),
        ("each = \"proposal\"", "", 9, "has no `each`"),
        ("\"off\"", "'warn'", 12, "nearest valid name is `warning`"),
        ("check.unknown-rfc", "check.unknown-rfcs", 7, "nearest valid name is `unknown-rfc`"),
        ("message", "each = 'rfc'\nmessage", 8, "comes with a declaration"),
        ("files", &schema("{ type = 'thing' }"), 2, "schema cannot be used"),
        ("files", &schema("{ '$ref' = 'other.json' }"), 2, "not in this schema"),
        ("files", &schema("'../other.json'"), 2, "not beside or below"),
        ("files", &schema("'other.json'"), 2, "cannot be read"),
        ("files", &schema("'house.toml'"), 2, "line 1 of `house.toml`"),
    ] {
        sandbox.write(PACK, good.replacen(old, new, 1));
        let run = sandbox.run(&[]);
        run.ends(2, saying);
        run.ends(2, &format!("{PACK}:{line}:"));
    }
    sandbox.write(PACK, &good);
    sandbox.write("large.toml", "#".repeat(300_000));
    for (packs, saying) in [
        ("'kirro'", "nearest valid name is `kiro`"),
        ("['kiro', 'kiro']", "named twice"),
        ("'gone.toml'", "cannot be read"),
        ("'large.toml'", "256 KiB"),
        ("'project.toml'", "a group of rules"),
        ("'agent.toml'", "a group of rules"),
        ("'My Pack.toml'", "no valid name"),
    ] {
        sandbox.write("spec-lint.toml", format!("packs = {packs}"));
        let run = sandbox.run(&[]);
        run.ends(2, saying);
        run.ends(2, "spec-lint.toml:1:");
    }
}
