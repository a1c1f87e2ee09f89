use crate::engine::prelude::*;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{AgentFile, Origin, SpecKind, Stray};

pub static RULE: Rule = Rule {
    id: "skill/invalid-description",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill has no `description`, or it is too long.",
    why: "A model chooses a skill by its description. The Agent Skills specification requires \
          one of at most 1024 characters. Claude Code and Converge load a skill without one, \
          so there this is only `info`. So is a `description` that, with `when_to_use`, passes \
          the 1536 characters that Claude Code shows the model. It is an error in the folder of a \
          host that drops the skill. Codex also warns of a `SKILL.md` without frontmatter inside another skill.",
    silent: "The file is a command, or a Claude Code skill with `disable-model-invocation`.",
    bad: "\
-- skills/proofread/SKILL.md --
---
name: proofread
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

const LONGEST_DESCRIPTION: usize = 1024;
const LONGEST_LISTING: usize = 1536;

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if spec.kind != SpecKind::Skill || spec.is_silenced() {
        return;
    }
    let needs_name =
        || super::dropped_without(spec, "name").filter(|_| spec.header.block.is_none());
    let dropped = super::dropped_without(spec, "description").or_else(needs_name);
    let (severity, outcome) = match spec.origin {
        Origin::Undiscovered(Stray::InsideSkill) => return report_inner(spec, report),
        _ if spec.is_for_any_client() => match &dropped {
            Some((severity, outcome)) => (*severity, &**outcome),
            None => (Severity::Warning, "clients may refuse the skill"),
        },
        Origin::Project | Origin::Plugin | Origin::Portable if !spec.is_manual() => {
            (Severity::Info, "Claude has only the start of the body to choose it by")
        }
        Origin::Converge => (Severity::Info, "nothing says when to use it"),
        _ => return,
    };
    let entry = spec.entry("description");
    let add_one = "say in `description` what the skill does and when to use it";
    let (cause, help) = match (spec.string("description"), entry.map(|entry| &entry.value)) {
        (Some(text), _) if spec.origin.is_claude_code() => {
            return check_listing(spec, text, report);
        }
        (Some(text), _) => {
            let length = text.trim().chars().count();
            if !spec.is_for_any_client() || length <= LONGEST_DESCRIPTION {
                return;
            }
            (
                format!(
                    "`description` has {length} characters, more than the {LONGEST_DESCRIPTION} allowed"
                ),
                "move the detail into the body",
            )
        }
        (_, None) if spec.header.block.is_none() => (
            "this skill has no frontmatter".to_owned(),
            "start the file with `name` and `description` between two `---` lines",
        ),
        (_, None) => ("this skill has no `description`".to_owned(), add_one),
        (_, Some(value)) if value.is_null() || value.as_str().is_some() => {
            ("`description` is empty".to_owned(), add_one)
        }
        (_, Some(value)) => {
            (format!("`description` is {}, not text", value.describe()), "put the value in quotes")
        }
    };
    let help = spec.advice_on_missing("description").unwrap_or_else(|| help.to_owned());
    let place = entry.map_or_else(|| file.first_line(), |entry| file.at(entry.key.span));
    report
        .add(place, format!("{cause}, so {outcome}"))
        .severity(severity)
        .subject("description")
        .help(help);
}

fn report_inner(skill: Item<'_>, report: &mut Report<'_>) {
    let Some(owner) = skill.owner() else { return };
    let message = format!(
        "this part of a skill has no frontmatter; {} takes every `SKILL.md` for a skill, and warns of this one at each start",
        owner.host.title(None)
    );
    report
        .add(skill.file.first_line(), message)
        .subject("description")
        .help("give the file another name, or a `name` and a `description` of its own");
}

fn check_listing(skill: Item<'_>, description: &str, report: &mut Report<'_>) {
    let texts = [Some(description), skill.string("when_to_use")];
    let length: usize = texts.iter().flatten().map(|it| it.trim().chars().count()).sum();
    let Some(entry) = skill.entry("description").filter(|_| length > LONGEST_LISTING) else {
        return;
    };
    let keys = if texts[1].is_some() {
        "`description` and `when_to_use` have"
    } else {
        "`description` has"
    };
    let message = format!(
        "{keys} {length} characters, and Claude sees only the first {LONGEST_LISTING} when it chooses a skill"
    );
    report
        .add(skill.file.at(entry.key.span), message)
        .severity(Severity::Info)
        .subject("description")
        .help("put what matters first, and move the detail into the body");
}
