use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::index::playbooks::{BUILT_IN_VARS, Dialect, Guesses, Playbook, Playbooks, Task};
use crate::rules::prelude::*;
use crate::syntax::edit::Edit;

pub static RULE: Rule = Rule {
    id: "task/undeclared-var",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A template uses a `{{var}}` that it does not declare.",
    why: "No spawn is asked for a value, so the child's text has a hole. The fix uses the one \
        declared name that differs by a slip. Otherwise it declares the var, in PARAMS.yml if \
        there is one, unless that would make a spawn that works today fail.",
    silent: "The template declares no vars at all, the dialect is `wbs`, or the name is a playbook \
        var, `taskId`, `wave` or `projectDir`. `${{…}}`, `\\{{…}}` and braces with spaces or \
        dots inside are not placeholders.",
    bad: "\
-- .converge/playbooks/guide/templates/card/TASK.md --
---
title: Card for {{trial}}
vars:
  trail:
---
",
    good: "\
-- .converge/playbooks/guide/templates/card/TASK.md --
---
title: Card for {{trail}}
vars:
  trail:
---
",
    check: Check::Playbooks(check),
};

fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    let guesses = Guesses::default();
    for playbook in
        index.playbooks.iter().filter(|it| it.dialect != Dialect::Wbs && it.has_sound_manifest())
    {
        let everywhere: FxHashSet<&str> =
            playbook.vars().chain(BUILT_IN_VARS).chain(["else", "this"]).collect();
        for template in playbook.templates() {
            if template
                .params
                .map_or(template.own.contract.vars.is_empty(), |(_, it)| !it.is_read())
            {
                continue;
            }
            let other_keys = template.own.contract.other_keys.iter();
            let declared: FxHashSet<&str> =
                template.vars().map(|(_, it)| &it.name).chain(other_keys).map(|it| &**it).collect();
            let uses = template.model.iter().flat_map(|it| &it.placeholders);
            let undeclared =
                uses.filter(|it| !declared.contains(&*it.name) && !everywhere.contains(&*it.name));
            for (name, uses) in undeclared
                .into_group_map_by(|it| &*it.name)
                .into_iter()
                .sorted_by_key(|(_, uses)| uses[0].span)
            {
                let file = template.own.file;
                let message = format!(
                    "{} is not declared, so no spawn is asked to fill it in",
                    code(format!("{{{{{name}}}}}"))
                );
                let finding = report.add(file.at(uses[0].span), message);
                match guesses.near(name, declared.iter().chain(&everywhere).copied()) {
                    Some(meant) => {
                        let edits = uses.iter().map(|it| Edit::replace(it.span, meant));
                        finding.help(super::did_you_mean(meant)).fix(Fix::new(
                            Safety::Unsafe,
                            format!("Use {}", code(meant)),
                            file,
                            edits,
                        ))
                    }
                    None => finding
                        .help(format!(
                            "declare it in {}",
                            if template.params.is_some() { "PARAMS.yml" } else { "`vars`" }
                        ))
                        .fix(declare(index, playbook, template, name)),
                };
            }
        }
    }
}

fn declare<'p>(
    index: &Playbooks<'p>,
    playbook: &Playbook<'p>,
    template: &Task<'p>,
    name: &str,
) -> Option<Fix> {
    let title = format!("Declare {}", code(name));
    if let Some((file, params)) = template.params {
        return Some(Fix::new(Safety::Unsafe, title, file, params.declare(file.text(), name)));
    }
    // A var with no value is required, which a spawn that is complete today must be able to meet.
    let breaks_a_spawn = index.spawns(playbook).any(|it| {
        it.template.is_some_and(|it| it.id == template.id)
            && it.spawn.vars.as_ref().is_some_and(|passed| passed.iter().all(|it| it.value != name))
            && !playbook.inherited_vars(it.spawner).contains(name)
            && it.missing_vars(playbook).is_empty()
    });
    let (file, contract) = (template.own.file, template.own.contract);
    (!breaks_a_spawn)
        .then(|| Fix::new(Safety::Unsafe, title, file, contract.declare_var(file.text(), name)))
}
