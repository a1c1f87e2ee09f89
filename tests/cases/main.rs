//! Runs every `.case` file in `corpus/cases` and every rule's examples. `docs/architecture.md`
//! gives the case format. A filter narrows the run: `cargo test --test cases -- task/orphan`.

mod case;
mod examples;
mod fingerprints;
mod invariants;
mod project;
#[path = "../../lint/tests/properties/promises.rs"]
mod promises;

use libtest_mimic::{Arguments, Trial};

fn main() -> std::process::ExitCode {
    let mut trials: Vec<Trial> = Vec::new();
    for case in case::all() {
        trials.push(trial(format!("case {}", case.name), move || case.check()));
    }
    for rule in spec_lint_core::rules::all() {
        trials.push(trial(format!("examples {}", rule.id), move || examples::check(rule)));
        trials.push(trial(format!("covered {}", rule.id), move || case::covers(rule)));
    }
    trials.push(trial("reference is current".into(), examples::reference_is_current));
    trials.push(trial("fingerprints are pinned".into(), fingerprints::are_pinned));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}
