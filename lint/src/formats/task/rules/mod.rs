//! Converge playbooks: leaky contracts, the run order, fields and templates.

mod dependency_cycle;
mod duplicate_id;
mod empty_playbook;
mod fan_out;
mod id_mismatch;
mod ignored_dependency;
mod impossible_check;
mod inlined_content;
mod input_not_upstream;
mod invalid_check;
mod invalid_field;
mod middle_work;
pub(super) mod missing_checks;
mod missing_frontmatter;
mod missing_outputs;
mod missing_reference;
mod missing_scope;
mod missing_script;
mod missing_spawn_var;
mod missing_task;
mod misspelled_key;
mod misspelled_path;
mod no_convergence;
mod no_stop_condition;
mod orphan_output;
mod output_collision;
mod output_in_playbook;
mod unchecked_output;
mod undeclared_input;
mod undeclared_var;
mod undiscovered_task;
mod unknown_dependency;
mod unknown_skill;
mod unknown_template;
mod unproduced_input;
mod vacuous_check;
mod vague_path;
mod verb_siblings;

use crate::engine::prelude::*;
use crate::formats::task::index::Task;
use crate::syntax::Text;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&dependency_cycle::RULE, dependency_cycle::check),
    Check::Index(&duplicate_id::RULE, duplicate_id::check),
    Check::Index(&empty_playbook::RULE, empty_playbook::check),
    Check::Index(&fan_out::RULE, fan_out::check),
    Check::File(&id_mismatch::RULE, id_mismatch::check),
    Check::Index(&ignored_dependency::RULE, ignored_dependency::check),
    Check::File(&impossible_check::RULE, impossible_check::check),
    Check::Index(&inlined_content::RULE, inlined_content::check),
    Check::Index(&input_not_upstream::RULE, input_not_upstream::check),
    Check::Index(&invalid_check::RULE, invalid_check::check),
    Check::File(&invalid_field::RULE, invalid_field::check),
    Check::Index(&middle_work::RULE, middle_work::check),
    Check::Index(&missing_checks::RULE, missing_checks::check),
    Check::File(&missing_frontmatter::RULE, missing_frontmatter::check),
    Check::Index(&missing_outputs::RULE, missing_outputs::check),
    Check::Index(&missing_reference::RULE, missing_reference::check),
    Check::Index(&missing_scope::RULE, missing_scope::check),
    Check::Index(&missing_script::RULE, missing_script::check),
    Check::Index(&missing_spawn_var::RULE, missing_spawn_var::check),
    Check::Index(&missing_task::RULE, missing_task::check),
    Check::Index(&misspelled_key::RULE, misspelled_key::check),
    Check::Index(&misspelled_path::RULE, misspelled_path::check),
    Check::Index(&no_convergence::RULE, no_convergence::check),
    Check::File(&no_stop_condition::RULE, no_stop_condition::check),
    Check::Index(&orphan_output::RULE, orphan_output::check),
    Check::Index(&output_collision::RULE, output_collision::check),
    Check::Index(&output_in_playbook::RULE, output_in_playbook::check),
    Check::Index(&unchecked_output::RULE, unchecked_output::check),
    Check::Index(&undeclared_input::RULE, undeclared_input::check),
    Check::Index(&undeclared_var::RULE, undeclared_var::check),
    Check::Index(&undiscovered_task::RULE, undiscovered_task::check),
    Check::Index(&unknown_dependency::RULE, unknown_dependency::check),
    Check::Index(&unknown_skill::RULE, unknown_skill::check),
    Check::Index(&unknown_template::RULE, unknown_template::check),
    Check::Index(&unproduced_input::RULE, unproduced_input::check),
    Check::File(&vacuous_check::RULE, vacuous_check::check),
    Check::File(&vague_path::RULE, vague_path::check),
    Check::Index(&verb_siblings::RULE, verb_siblings::check),
];

/// What to say of a name that nothing resolves: `otherwise`, unless it looks like several.
fn unresolved(name: &str, otherwise: &'static str) -> &'static str {
    if name.contains(", ") {
        "this is read as one name: write a list, as in `[a, b]`"
    } else {
        otherwise
    }
}

fn respell(safety: Safety, file: &Document, written: &Text, meant: &str) -> Fix {
    Fix::new(format!("Change it to {}", code(meant)), file, written.set(meant)).safety(safety)
}

fn add_input(task: &Task<'_>, path: &str) -> Fix {
    let part = task.inputs_part();
    let title = format!("Add it to the inputs of {}", code(task.name));
    Fix::new(title, part.file, part.contract.add_to(part.file.text(), "inputs", path))
}
