use crate::engine::prelude::*;
use crate::formats::agent::hosts::Reader;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{AgentFile, CLAUDE_CODE, Origin, SpecKind, Spot, Stray};

pub static RULE: Rule = Rule {
    id: "skill/not-discovered",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill, agent, command or rule that is not quite where its host looks.",
    why: "Claude Code loads `.claude/skills/NAME/SKILL.md` and nothing else: no deeper folder, \
          no other letter case, no loose file. The letter case counts in a plugin too. Nor does it \
          look in a folder such as `.claude/agent` or `.claude/Commands`, or load a project's skill or \
          command named `claude-api` or `workflow-authoring`. Other hosts ask for a suffix too: `.toml`, \
          `.mdc`, `.prompt.md` or `.instructions.md`. Gemini CLI looks into no subfolder. \
          A folder such as `.cursor/Rules` is found only where the disk ignores letter case.",
    silent: "The file is inside another skill or a plugin, or a link puts it in the right place. \
          A folder on the way starts with `_` or `.`, or is `archive`, `archived`, `deprecated` or `synced`. A loose \
          file, or one in a misnamed folder, has no `description`. A file with the wrong suffix has \
          no key of its kind, or a twin with the right one.",
    bad: "\
-- .claude/skills/proofread.md --
---
description: Proofreads a chapter.
---
",
    good: "\
-- .claude/skills/proofread.md --
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    let is_reserved = || CLAUDE_CODE.reserved_skills.iter().any(|it| *it == spec.local_name());
    if spec.origin == Origin::Project && spec.kind != SpecKind::Agent && is_reserved() {
        let (noun, name) = (spec.kind.noun(), code(spec.name()));
        let message = format!("Claude Code does not load this {noun}: it keeps {name} for its own");
        report.add(file.first_line(), message).subject("file").help("give it another name");
    }
    let Origin::Undiscovered(stray) = spec.origin else { return };
    let (stem, scope) = (path::stem(&file.path), spec.intended_scope());
    let in_skills = |name: &str| path::join(scope, &format!("skills/{name}/SKILL.md"));
    let inside = path::below(&file.path, scope).unwrap_or(&file.path);
    let (written, rest) = inside.split_once('/').unwrap_or_default();
    let in_folder = |meant: &str| {
        let cause = format!("it looks in {}, not in {}", code(meant), code(written));
        (cause, format!("{scope}/{meant}/{rest}"))
    };
    let (cause, place) = match stray {
        Stray::InsideSkill => return,
        Stray::WrongSuffix | Stray::TooDeep if spec.kind != SpecKind::Skill => {
            return report_misfiled(spec, stray, report);
        }
        Stray::TooDeep | Stray::WrongSuffix => {
            ("it looks only one folder deep".into(), in_skills(spec.name()))
        }
        Stray::Miscased if written.contains(char::is_uppercase) => {
            let (cause, place) = in_folder(&written.to_lowercase());
            (format!("on Linux {cause}"), place)
        }
        Stray::Miscased => (
            "the file must be named `SKILL.md`, in exactly that case".into(),
            in_skills(spec.name()),
        ),
        Stray::Loose => (
            "it reads only a `SKILL.md` in a folder of its own".into(),
            in_skills(if stem.eq_ignore_ascii_case("skill") { "NAME" } else { stem }),
        ),
        Stray::MisnamedFolder => in_folder(&format!("{}s", spec.kind.noun())),
    };
    let noun = spec.kind.noun();
    let host = match (spec.owner(), Spot::of(&file.path)) {
        (Some(owner), _) => owner.host.title(None),
        (_, Some(spot)) if spot.owner.is_none() => "a client of Agent Skills".to_owned(),
        _ => CLAUDE_CODE.name.clone(),
    };
    report
        .add(file.first_line(), format!("{host} does not load this {noun}: {cause}"))
        .subject("file")
        .help(format!("move it to {}", code(place)));
}

/// An agent, command or rule of another host.
fn report_misfiled(spec: Item<'_>, stray: Stray, report: &mut Report<'_>) {
    let Some(owner) = spec.owner() else { return };
    let file = &spec.file.path;
    let (cause, help) = if stray == Stray::TooDeep {
        let folder = path::join(spec.intended_scope(), &owner.folders[0]);
        ("it looks into no subfolder".to_owned(), format!("move it to {}", code(folder)))
    } else {
        let name = code(format!("{}{}", path::stem(file), owner.suffix));
        let verb =
            if owner.reader == Reader::Toml { "rewrite it as TOML, in" } else { "rename it to" };
        (
            format!("it reads only files that end in {}", code(&owner.suffix)),
            format!("{verb} {name}"),
        )
    };
    let message = format!("{} does not load this file: {cause}", owner.host.title(None));
    report.add(spec.file.first_line(), message).subject("file").help(help);
}
