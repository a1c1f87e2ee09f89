//! Converge playbooks: leaky contracts, the run order, fields and templates.

use crate::index::playbooks::Task;
use crate::model::converge::Scalar;
use crate::rules::prelude::*;

rules! {
    dependency_cycle,
    duplicate_id,
    fan_out,
    id_mismatch,
    ignored_dependency,
    input_not_upstream,
    invalid_check,
    invalid_field,
    missing_checks,
    missing_frontmatter,
    missing_outputs,
    missing_scope,
    missing_script,
    missing_spawn_var,
    missing_task,
    misspelled_key,
    misspelled_path,
    no_convergence,
    no_stop_condition,
    orphan_output,
    output_collision,
    unchecked_output,
    undeclared_input,
    undeclared_var,
    undiscovered_task,
    unknown_dependency,
    unknown_skill,
    unknown_template,
    unproduced_input,
    vacuous_check,
    vague_path,
    verb_siblings,
}

/// What to say of a name that nothing resolves: `otherwise`, unless it looks like several.
fn unresolved(name: &str, otherwise: &'static str) -> &'static str {
    if name.contains(", ") {
        "this is read as one name: write a list, as in `[a, b]`"
    } else {
        otherwise
    }
}

fn respell(safety: Safety, file: &Document, written: &Scalar, meant: &str) -> Fix {
    Fix::new(safety, format!("Change it to {}", code(meant)), file, written.set(meant))
}

fn add_input(task: &Task<'_>, path: &str) -> Fix {
    let part = task.inputs_part();
    let title = format!("Add it to the inputs of {}", code(task.name));
    Fix::new(
        Safety::Unsafe,
        title,
        part.file,
        part.contract.add_to(part.file.text(), "inputs", path),
    )
}
