//! A named file costs its scope, and gets the findings that it gets with its project.

use fastrand::Rng;
use spec_lint_core::files::{FilePath, Overlay};
use spec_lint_core::workspace::{Diagnostic, Options, Workspace};

use crate::changes::Logged;
use crate::exercise::{files_of, options};
use crate::{cases, lint};

const PROJECT: &str = r#"
-- .claude/settings.json --
{"permissions": {"allow": ["Agent(scout)"]}}
-- .claude/agents/scout.md --
---
name: scout
description: Use to look ahead.
skills: plan
---
-- .claude/agents/guide.md --
---
name: guide
description: Use to lead the way.
skills: kit:pack
---
-- .claude/commands/go.md --
Go.
-- .claude/skills/plan/SKILL.md --
---
name: plan
description: Use when asked for a plan.
---
See [the steps](../../../docs/guides/step.md).
-- docs/guides/steps.md --
-- far/kit/.claude-plugin/plugin.json --
{"name": "kit"}
-- far/kit/skills/pack/SKILL.md --
---
name: pack
description: Use when asked to pack.
disable-model-invocation: true
---
-- src/a/README.md --
"#;

fn alone(named: &str, options: Options) -> Options {
    Options { named: [named.into()].into(), may_be_narrow: true, ..options }
}

fn in_file(all: &[Diagnostic], file: &str) -> Vec<Diagnostic> {
    all.iter().filter(|it| *it.location.path == *file).cloned().collect()
}

#[test]
fn a_named_file_leaves_the_rest_of_the_project_alone() {
    let disk = Logged::with(files_of(PROJECT));
    let all = lint(&mut disk.open(Options::default()));
    for (named, findings, untouched) in [
        (".claude/skills/plan/SKILL.md", 1, &["src", "far"][..]),
        (".claude/agents/scout.md", 0, &["src", "far", "docs"]),
        (".claude/commands/go.md", 0, &["src", "far", "docs"]),
        (".claude/settings.json", 0, &["src", "far", "docs"]),
        ("far/kit/skills/pack/SKILL.md", 0, &["src", "docs", "scout"]),
        // It names a plugin, which could be anywhere.
        (".claude/agents/guide.md", 1, &[]),
    ] {
        disk.take_log();
        let found = lint(&mut disk.open(alone(named, Options::default())));
        assert_eq!((found.len(), &found), (findings, &in_file(&all, named)), "{named}");
        let log = disk.take_log().join(", ");
        assert!(!untouched.iter().any(|it| log.contains(it)), "{named}: {log}");
    }
}

#[cfg(unix)]
#[test]
fn a_named_file_is_also_judged_where_a_link_makes_a_host_load_it() {
    let disk =
        Logged::with([("kit/plan/SKILL.md", "---\ndescription: Use it.\nmodel: sonet\n---\n")]);
    disk.write(".claude/skills/.keep", "");
    std::os::unix::fs::symlink("../../kit/plan", disk.root().join(".claude/skills/plan")).unwrap();
    let named =
        |may_be_narrow| Options { may_be_narrow, ..alone("kit/plan/SKILL.md", Options::default()) };
    let found = lint(&mut disk.open(named(true)));
    assert!(found.iter().any(|it| it.message.contains("sonet")), "{found:?}");
    assert_eq!(found, lint(&mut disk.open(named(false))));
}

/// The harness of the cases holds this for each by itself, where there is little outside a scope.
#[test]
fn with_another_project_in_a_far_folder_a_file_still_gets_the_same_findings_alone() {
    let cases = cases();
    for case in cases.iter().step_by(2) {
        let rng = &mut Rng::with_seed(case.len() as u64);
        let (near, far) = (files_of(case), files_of(rng.choice(&cases).unwrap()));
        // Its own copy has every name that it could look for.
        let below = |folder: &str, files: &[(&str, &str)]| -> Vec<(FilePath, String)> {
            files.iter().map(|it| (format!("{folder}{}", it.0).into(), it.1.to_owned())).collect()
        };
        let files = [below("", &near), below("x/copy/", &near), below("x/other/", &far)].concat();
        let open = |options| Workspace::new(Overlay::from_iter(files.clone()), options);
        let options = options(&near);
        for (named, _) in rng.choose_multiple(&files, 3) {
            let narrow = alone(named, options.clone());
            let wide = Options { may_be_narrow: false, ..narrow.clone() };
            assert_eq!(lint(&mut open(narrow)), lint(&mut open(wide)), "{named} in {files:#?}");
        }
    }
}
