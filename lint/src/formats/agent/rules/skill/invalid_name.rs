use unicode_normalization::UnicodeNormalization;

use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, is_placeholder, portable_name_objection};

pub static RULE: Rule = Rule {
    id: "skill/invalid-name",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A portable skill's `name` is missing, or breaks the Agent Skills specification.",
    why: "The name must equal the folder's, and be 1 to 64 lower-case letters, digits and \
          hyphens, with no hyphen first, last or doubled. Validators and strict clients refuse \
          any other. Gemini CLI and OpenCode drop a skill without one, which is an error in their \
          folders. The fix writes the folder's name.",
    silent: "The skill is in `.claude/skills`, `claude/skills`, a plugin or a Converge project, which go by the \
          folder. A skill at the project's root is not compared with its folder. The folder \
          starts with `_`, as a blank to copy does. Outside the hosts' folders, it is `template`.",
    bad: "\
-- skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
name: Proof Reader
---
",
    good: "\
-- skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
name: proofread
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    // Without any frontmatter, `skill/invalid-description` speaks.
    if !spec.is_for_any_client() || spec.is_silenced() || spec.header.block.is_none() {
        return;
    }
    let folder = path::name(path::parent(&file.path));
    if folder.starts_with('_') || folder == "template" && spec.intended_scope().is_empty() {
        return;
    }
    let name = spec.entry("name").and_then(|entry| entry.value.as_text()).map(str::trim);
    let cause = match name.filter(|name| !name.is_empty()) {
        None => "this skill has no `name`".to_owned(),
        Some(name) if is_placeholder(name) => return,
        Some(name) => match portable_name_objection(name) {
            Some(objection) => format!("the name {} {objection}", code(name)),
            None if folder.is_empty() || name == folder || name.nfkc().eq(folder.nfkc()) => return,
            None => format!("the name {} is not that of its folder, {}", code(name), code(folder)),
        },
    };
    let (severity, outcome) = super::dropped_without(spec, "name")
        .unwrap_or_else(|| (Severity::Warning, "strict clients refuse the skill".to_owned()));
    let finding = report.add(spec.place_of("name"), format!("{cause}, so {outcome}"));
    finding.severity(severity).subject("name");
    if let Some(advice) = spec.advice_on_missing("name") {
        finding.help(advice);
    } else if !folder.is_empty() && portable_name_objection(folder).is_none() {
        let fix = Fix::new(format!("Name it {}", code(folder)), file, spec.set_name(folder));
        finding
            .help(format!("the skill and its folder, {}, must share one name", code(folder)))
            .fix(fix);
    } else {
        finding.help(
            "give the skill and its folder one name of lower-case letters, digits and hyphens",
        );
    }
}
