use crate::engine::prelude::*;
use crate::formats::task::index::{Playbook, Playbooks, Port};

/// Among more, a writer soon meets one that it does not wait for.
const MOST_CHAINS: usize = 16;

pub static RULE: Rule = Rule {
    id: "task/output-collision",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Two tasks write the same file, and neither waits for the other.",
    why: "They may run at once or in either order, and one overwrites the other.",
    silent: "One is upstream of the other or holds it, the path is a glob or a folder, or either \
        has `output_scope: shared`.",
    bad: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: north
  - path: south
-- .converge/playbooks/guide/tasks/north/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the north.
-- .converge/playbooks/guide/tasks/south/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the south.
",
    good: "\
-- .converge/playbooks/guide/tasks/south/TASK.md --
---
outputs: [south.svg]
checks: [{id: made, cmd: test -s south.svg}]
---
Draw the south.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let flow = index.flow(playbook);
        let outputs = playbook.tasks.iter().flat_map(|it| it.products());
        let shared =
            outputs.map(|it| flow.writers_in(playbook, it.path().text())).filter(|it| it.len() > 1);
        for writers in shared.unique_by(|it| it.as_ptr()) {
            let counts = |it: &&Port<'_>| {
                playbook[it.task].is_ordered()
                    && !playbook[it.task].own.contract.shares_outputs
                    && !playbook.may_wait_for_more(it.task)
            };
            let writers = writers.iter().filter(counts).dedup_by(|a, b| a.task == b.task);
            check_file(playbook, &writers.copied().collect_vec(), report);
        }
    }
}

fn check_file(playbook: &Playbook<'_>, writers: &[Port<'_>], report: &mut Report<'_>) {
    let chains = chains(playbook, writers);
    let runs = (0..writers.len()).collect_vec();
    let runs = runs.chunk_by(|a, b| chains[*a] == chains[*b]).collect_vec();
    for (position, later) in writers.iter().enumerate() {
        let is_unordered = |it: &&Port<'_>| {
            !playbook.is_upstream(it.task, later.task) && !playbook.is_upstream(later.task, it.task)
        };
        let others = runs.iter().copied().filter(|run| chains[run[0]] != chains[position]);
        let others = others.flatten().take_while(|at| **at < position);
        let Some(earlier) = others.map(|at| &writers[*at]).find(is_unordered) else { continue };
        let message = format!(
            "leaky contract (outputs): {} also writes {} and neither task waits for the other, so one overwrites the other",
            code(playbook[earlier.task].name),
            code(later.path().text())
        );
        report
            .add(later.place(), message)
            .related(earlier.place(), "also written here")
            .help("give each task its own file, or make one depend on the other");
    }
}

/// A number for each writer. Those that share one run one after another, and need no comparing.
fn chains(playbook: &Playbook<'_>, writers: &[Port<'_>]) -> Vec<usize> {
    let (mut chains, mut ends) = (vec![0; writers.len()], Vec::new());
    for (at, writer) in writers.iter().enumerate().sorted_by_key(|(_, it)| playbook.rank(it.task)) {
        let mut tried = ends.iter().take(MOST_CHAINS);
        chains[at] =
            tried.position(|it| playbook.is_upstream(*it, writer.task)).unwrap_or(ends.len());
        match ends.get_mut(chains[at]) {
            Some(end) => *end = writer.task,
            None => ends.push(writer.task),
        }
    }
    chains
}
