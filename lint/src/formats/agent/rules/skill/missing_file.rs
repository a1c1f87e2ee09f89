use crate::engine::prelude::*;
use crate::engine::{Finding, Project, Respeller};
use crate::files::{Tree, path};
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::body::{BundledPath, Variable};
use crate::formats::agent::model::imports::is_plainly_a_file;
use crate::span::Spanned;

pub static RULE: Rule = Rule {
    id: "skill/missing-file",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A skill or command names a file of its own that will not be found.",
    why: "The step fails, or the model makes up what the file would have said. This finds a \
          missing script after `${CLAUDE_SKILL_DIR}`, a missing script or page after \
          `${CLAUDE_PLUGIN_ROOT}`, a project command's missing `@path`, and a missing file in \
          `references/`, `scripts/` or `assets/` that a skill says to see, read or run. It also \
          finds paths that miss a file which is there: the variable lacks its braces or is not \
          set in this kind of file, or an injected command has a relative path, which starts \
          from the user's folder. The fix writes the variable that works, or mends a name that \
          is one letter off.",
    silent: "The path holds a placeholder, is given as an example, a fallback or `if it exists`, or is \
          one that git ignores or a build makes. It is in a code block that is not shell, or in any code block of a file \
          that also uses the variable without a path. It may be a file of the user's project, \
          or the skill writes it.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
Run `python3 ${CLAUDE_SKILL_DIR}/spell.py`.
",
    good: "\
-- .claude/skills/proofread/spell.py --
print('no mistakes')
",
};

const SCRIPTS: [&str; 6] = ["sh", "py", "js", "mjs", "cjs", "ts"];

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let respeller = &mut Respeller::new(agents.project.tree());
    for &item in &agents.items {
        let body = &item.model.body;
        let names_none = body.paths.is_empty()
            && body.injections.is_empty()
            && body.resources.is_empty()
            && body.imports.is_empty();
        if !names_none {
            agents
                .project
                .check_once(&[item.file], report, |it| check_item(agents, item, respeller, it));
        }
    }
}

fn check_item<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    respeller: &mut Respeller<'_>,
    report: &mut Report<'_>,
) {
    let (tree, body) = (agents.project.tree(), &item.model.body);
    for bundled in body.paths.iter().filter(|it| !it.may_be_absent) {
        check_bundled(agents.project, item, bundled, respeller, report);
    }
    for script in body.injections.iter().flat_map(|it| &it.programs).flat_map(|it| &it.script) {
        check_injected(tree, item, script, report);
    }
    let mut missing = |written: &Spanned<String>, outcome: &str| {
        let message = format!("{} does not exist, so {outcome}", code(&**written));
        let meant = respeller.meant(written, agents.link_targets(item, written));
        advise(report.add(item.file.at(written.span), message), item.file, written, meant);
    };
    for resource in body.resources.iter().filter(|it| lacks_resource(agents, item, it)) {
        missing(resource, "the model cannot do as this line says");
    }
    for import in body.imports.iter().filter(|it| lacks_import(agents, item, it)) {
        missing(import, "the command runs without it");
    }
}

fn advise(
    finding: &mut Finding,
    file: &Document,
    written: &Spanned<String>,
    meant: Option<String>,
) {
    let Some(meant) = meant.filter(|it| !it.contains(' ')) else {
        finding.help("add the file, or mend the path");
        return;
    };
    let (title, edit) = (format!("Write {}", code(&meant)), Edit::replace(written.span, &meant));
    finding.help(did_you_mean(&meant)).fix(Fix::new(title, file, [edit]));
}

fn check_bundled(
    project: &Project<'_>,
    item: Item<'_>,
    bundled: &BundledPath,
    respeller: &mut Respeller<'_>,
    report: &mut Report<'_>,
) {
    let (tree, file, variable) = (project.tree(), item.file, *bundled.variable);
    let target = item.bundled_file(bundled);
    let is_there = target.as_ref().is_some_and(|it| tree.exists(it));
    let cause = if is_there && !bundled.has_braces {
        format!("Claude Code does not replace `${}` without braces", variable.name())
    } else if item.value_of(variable).is_none() && is_nearby(tree, item, &bundled.path) {
        let place =
            if variable == Variable::SkillDir { "in a command" } else { "outside a plugin" };
        format!("`{}` is not set {place}", variable.name())
    } else {
        let is_judged = |it: &String| {
            SCRIPTS.contains(&path::extension(it))
                || variable == Variable::PluginRoot && path::is_markdown(it)
        };
        if let Some(target) = target.filter(|it| is_judged(it) && project.lacks(it, &file.path)) {
            let message = format!("{} does not exist, so this step fails", code(&target));
            if let Some(working) = variable_for(tree, item, &bundled.path) {
                write_variable(
                    report.add(file.at(bundled.path.span), message),
                    file,
                    bundled,
                    working,
                );
                return;
            }
            let meant = respeller.meant(&bundled.path, [target]);
            advise(report.add(file.at(bundled.path.span), message), file, &bundled.path, meant);
        }
        return;
    };
    let message = format!("{cause}, so {} is not found", code(&*bundled.path));
    let finding = report.add(file.at(bundled.variable.span.join(bundled.path.span)), message);
    let working = if is_there { Some(variable) } else { variable_for(tree, item, &bundled.path) };
    match working {
        Some(working) => write_variable(finding, file, bundled, working),
        None if item.plugin().is_some() => {
            finding.help("start the path at `${CLAUDE_PLUGIN_ROOT}`")
        }
        None => finding.help("start the path at `${CLAUDE_PROJECT_DIR}`"),
    };
}

fn write_variable<'f>(
    finding: &'f mut Finding,
    file: &Document,
    bundled: &BundledPath,
    working: Variable,
) -> &'f mut Finding {
    let braced = working.braced();
    let edit = Edit::replace(bundled.variable.span, &braced);
    let fix = Fix::new(format!("Write `{braced}`"), file, [edit]);
    finding.help(format!("write `{braced}`")).fix(fix)
}

fn check_injected(tree: &Tree, item: Item<'_>, script: &Spanned<String>, report: &mut Report<'_>) {
    if script.contains('$') || item.working_folder().is_some_and(|it| has(tree, it, script)) {
        return;
    }
    let Some(variable) = variable_for(tree, item, script) else { return };
    let meant = format!("{}/{}", variable.braced(), script.trim_start_matches("./"));
    let message = format!(
        "{} is looked for in the user's folder, so the {} stops here",
        code(&**script),
        item.kind.noun()
    );
    let edit = Edit::replace(script.span, format!("\"{meant}\""));
    report
        .add(item.file.at(script.span), message)
        .help(format!("write {}", code(&meant)))
        .fix(Fix::writing(meant, item.file, [edit]));
}

fn has(tree: &Tree, folder: &str, written: &str) -> bool {
    path::resolve(folder, written).is_some_and(|it| tree.exists(&it))
}

/// The variable from which `written` leads to a file.
fn variable_for(tree: &Tree, item: Item<'_>, written: &str) -> Option<Variable> {
    let leads_there = |it: &Variable| item.value_of(*it).is_some_and(|it| has(tree, it, written));
    [Variable::SkillDir, Variable::PluginRoot].into_iter().find(leads_there)
}

/// Whether `written` leads to a file from a folder that its author may have had in mind.
fn is_nearby(tree: &Tree, item: Item<'_>, written: &str) -> bool {
    let folders = [Some(path::parent(&item.file.path)), item.scope(), item.working_folder()];
    folders.into_iter().flatten().any(|folder| has(tree, folder, written))
}

fn lacks_everywhere<'p>(agents: &Agents<'p>, item: Item<'p>, written: &str) -> bool {
    let mut targets = agents.link_targets(item, written).peekable();
    targets.peek().is_some() && targets.all(|it| agents.project.lacks(&it, &item.file.path))
}

fn lacks_resource<'p>(agents: &Agents<'p>, skill: Item<'p>, written: &str) -> bool {
    let folder = written.split('/').next().unwrap_or_default();
    // Many a project has `scripts` and `assets` of its own, and we may not see the user's.
    let is_own = folder == "references"
        || skill.working_folder().is_some()
        || has(agents.project.tree(), path::parent(&skill.file.path), folder);
    is_own && lacks_everywhere(agents, skill, written)
}

fn lacks_import<'p>(agents: &Agents<'p>, command: Item<'p>, written: &str) -> bool {
    is_plainly_a_file(written)
        && !written.contains(".local.")
        && lacks_everywhere(agents, command, written)
}
