use std::cell::LazyCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::engine::Names;
use crate::engine::prelude::*;
use crate::formats::task::index::{
    BUILT_IN_VARS, Dialect, Inherited, Playbook, Playbooks, Task, TaskId,
};

pub static RULE: Rule = Rule {
    id: "task/undeclared-var",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A template uses a `{{var}}` that it does not declare.",
    why: "No spawn is asked for a value, so the child's text has a hole. The fix uses the one \
        declared name that differs by a typo. Otherwise it declares the var, in PARAMS.yml if \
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
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in
        index.playbooks.iter().filter(|it| it.dialect != Dialect::Wbs && it.has_sound_manifest())
    {
        let everywhere = Names::of(playbook.vars().chain(BUILT_IN_VARS).chain(["else", "this"]));
        let supplied = LazyCell::new(|| complete_spawns(index, playbook));
        for template in playbook.templates() {
            let Some(declared) = declared_by(template) else { continue };
            let uses = template.model.iter().flat_map(|it| &it.placeholders);
            let undeclared = uses
                .filter(|it| !declared.contains(it.as_str()) && !everywhere.contains(it.as_str()));
            let by_name = undeclared.into_group_map_by(|it| it.as_str()).into_iter();
            for (name, uses) in by_name.sorted_by_key(|(_, uses)| uses[0].span) {
                let (file, placeholder) = (template.own.file, code(["{{", name, "}}"].concat()));
                let message =
                    format!("{placeholder} is not declared, so a spawn may leave it unfilled");
                let finding = report.add(file.at(uses[0].span), message);
                let title = format!("Declare {}", code(name));
                let near = [declared.near_misses(name), everywhere.near_misses(name)].concat();
                if let Some(meant) = near::only(near) {
                    let edits = uses.iter().map(|it| Edit::replace(it.span, meant));
                    let fix = Fix::new(format!("Use {}", code(meant)), file, edits);
                    finding.help(did_you_mean(meant)).fix(fix);
                } else if let Some((file, params)) = template.params {
                    let fix = Fix::new(title, file, params.declare(file.text(), name));
                    finding.help("declare it in PARAMS.yml").fix(fix);
                } else if supplied
                    .get(&template.id)
                    .into_iter()
                    .flatten()
                    .all(|(passed, inherited)| passed.contains(name) || inherited.contains(name))
                {
                    let edit = template.own.contract.declare_var(file.text(), name);
                    finding.help("declare it in `vars`").fix(Fix::new(title, file, edit));
                } else {
                    finding.help(
                        "declare it in `vars`, and give it a default or pass it in each spawn",
                    );
                }
            }
        }
    }
}

/// What a spawn passes, and what its children inherit.
type Given<'p> = (FxHashSet<&'p str>, Rc<Inherited<'p>>);

/// `None` if the template does not say which vars it takes.
fn declared_by<'p>(template: &Task<'p>) -> Option<Names<'p, ()>> {
    let contract = template.own.contract;
    let declares = template.params.map_or(!contract.vars.is_empty(), |(_, it)| it.is_read());
    declares.then(|| Names::of(template.var_names()))
}

/// For each template, what each spawn that lacks nothing gives it. A var declared with no value is
/// required, so a fix must not add one that they do not give.
fn complete_spawns<'p>(
    index: &Playbooks<'p>,
    playbook: &Playbook<'p>,
) -> HashMap<TaskId, Vec<Given<'p>>> {
    let complete = index.spawns(playbook).filter(|it| it.missing_vars(playbook, 0).count == 0);
    let supplied = complete.filter_map(|it| {
        let passed = it.spawn.vars.as_ref()?.value.iter().map(|it| it.value.as_str());
        Some((it.template?.id, (passed.collect(), playbook.inherited_vars(it.spawner))))
    });
    supplied.into_group_map()
}
