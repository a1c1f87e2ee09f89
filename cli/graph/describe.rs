//! From a playbook and its findings to a picture.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use spec_lint_core::engine::Severity;
use spec_lint_core::files::Place;
use spec_lint_core::formats::task::index::{
    Edge, EdgeKind, Playbook, Playbooks, Port, Task, TaskId,
};
use spec_lint_core::formats::task::model::TaskKind;
use spec_lint_core::prose::count;
use spec_lint_core::workspace::Diagnostic;

use super::picture::{Arrow, ArrowKind, Card, Picture, Row, at_most, short};
use super::{Limits, MOST_HAND_OFFS};

const MOST_ROWS: usize = 20;
const MOST_LABEL_LINES: usize = 4;
const MOST_DETOURS_TRIED: usize = 200;

/// `None` if it is past the `limits`.
pub fn picture<'p>(
    playbooks: &Playbooks<'p>,
    playbook: &Playbook<'p>,
    diagnostics: &[Diagnostic],
    limits: Limits,
) -> Option<Picture> {
    let has_files = |task: &Task<'_>| task.readings().chain(task.outputs()).next().is_some();
    let is_drawn = |it: &&Task<'_>| it.is_static() || it.kind == TaskKind::Root && has_files(it);
    let tasks = playbook.tasks.iter().filter(is_drawn).collect_vec();
    let is_too_deep = |it: &&Task<'_>| playbook.ancestors(it.id).nth(limits.levels).is_some();
    if tasks.len() > limits.tasks || tasks.iter().any(is_too_deep) {
        return None;
    }

    let mut sketch = Sketch::new(playbooks, playbook, diagnostics);
    sketch.add_order(limits.arrows)?;
    for task in &tasks {
        for input in task.readings() {
            sketch.add_input(input);
            let is_within =
                sketch.arrows.len() <= limits.arrows && sketch.hand_offs <= MOST_HAND_OFFS;
            is_within.then_some(())?;
        }
    }
    tasks.iter().for_each(|task| sketch.add_outputs_and_remarks(task));
    Some(sketch.finish(&tasks))
}

struct Sketch<'a, 'p> {
    playbooks: &'a Playbooks<'p>,
    playbook: &'a Playbook<'p>,
    /// By rule and place. Marks come from findings, so suppressions and levels hold for them too.
    findings: HashMap<(&'a str, Place), Severity>,
    arrows: BTreeMap<(TaskId, TaskId), (ArrowKind, Vec<String>)>,
    /// Where the arrows of the run order lead.
    next: HashMap<TaskId, HashSet<TaskId>>,
    hand_offs: usize,
    rows: HashMap<TaskId, Vec<Row>>,
    /// The outputs that an arrow's label names.
    handed_on: HashSet<Place>,
}

impl<'a, 'p> Sketch<'a, 'p> {
    fn new(
        playbooks: &'a Playbooks<'p>,
        playbook: &'a Playbook<'p>,
        diagnostics: &'a [Diagnostic],
    ) -> Self {
        let findings = diagnostics.iter().map(|it| {
            (
                (it.rule.id(), Place { path: it.location.path.clone(), span: it.location.span }),
                it.severity,
            )
        });
        let (arrows, next, hand_offs, rows, handed_on) = Default::default();
        Self {
            playbooks,
            playbook,
            findings: findings.collect(),
            arrows,
            next,
            hand_offs,
            rows,
            handed_on,
        }
    }

    fn finding(&self, rule: &'a str, place: Place) -> Option<Severity> {
        self.findings.get(&(rule, place)).copied()
    }

    fn arrow(&mut self, from: TaskId, to: TaskId, kind: ArrowKind) -> &mut Vec<String> {
        if kind != ArrowKind::Files {
            self.next.entry(from).or_default().insert(to);
        }
        let (drawn, label) = self.arrows.entry((from, to)).or_insert((kind, Vec::new()));
        *drawn = kind.max(*drawn);
        label
    }

    fn row(&mut self, task: TaskId, text: String) {
        self.rows.entry(task).or_default().push(Row::plain(text));
    }

    fn defect(&mut self, task: TaskId, text: &str) {
        self.rows.entry(task).or_default().push(Row::defect(text));
    }

    /// An arrow into a container leads to the children that start it, and those that end it lead
    /// to the container's own work.
    fn add_order(&mut self, most_arrows: usize) -> Option<()> {
        let playbook = self.playbook;
        let (cyclic, mut edges): (Vec<Edge>, Vec<Edge>) =
            playbook.edges().into_iter().partition(|it| it.is_in_cycle);
        edges.retain(|it| matches!(it.kind, EdgeKind::Declared | EdgeKind::FolderOrder));
        let among_siblings =
            edges.iter().filter(|it| playbook[it.before].parent == playbook[it.after].parent);
        let (awaited, waiting): (HashSet<_>, HashSet<_>) =
            among_siblings.map(|it| (it.before, it.after)).unzip();

        for task in playbook.statics().filter(|it| !awaited.contains(&it.id)) {
            if let Some(parent) = task.parent {
                self.arrow(task.id, parent, ArrowKind::Order);
            }
        }
        for Edge { before, after, .. } in cyclic {
            match before == after {
                true => self.defect(after, "cycle: depends on itself"),
                false => *self.arrow(before, after, ArrowKind::Cycle) = vec!["cycle".to_owned()],
            }
        }
        let awaited_by = edges.iter().map(|it| (it.after, it.before)).into_group_map();
        // An edge that the others imply says nothing more.
        edges.retain(|edge| {
            let mut others = awaited_by[&edge.after].iter().rev().take(MOST_DETOURS_TRIED);
            !others.any(|it| {
                *it != edge.before
                    && playbook.is_upstream(edge.before, *it)
                    && !playbook.is_upstream(*it, edge.before)
            })
        });
        for Edge { before, after, .. } in edges {
            let mut pending = vec![after];
            while let Some(task) = pending.pop() {
                let is_first =
                    |it: &&TaskId| !waiting.contains(it) && playbook.is_upstream(before, **it);
                let first = playbook[task].children.iter().filter(is_first).collect_vec();
                if first.is_empty() {
                    self.arrow(before, task, ArrowKind::Order);
                }
                pending.extend(first);
            }
            (self.arrows.len() <= most_arrows).then_some(())?;
        }
        (self.arrows.len() <= most_arrows).then_some(())
    }

    fn add_input(&mut self, input: Port<'p>) {
        let text = short(input.path().text());
        if self.finding("task/unproduced-input", input.place()).is_some() {
            return self.defect(input.task, &format!("unproduced: {text}"));
        }
        let is_late = self.finding("task/input-not-upstream", input.place()).is_some();
        if is_late {
            self.defect(input.task, &format!("not waited for: {text}"));
        }
        let sources = self.sources(input, is_late);
        if sources.is_empty() && !is_late {
            self.row(input.task, format!("in: {text}"));
        }
        self.hand_offs += sources.len();
        let mut distant = Vec::new();
        for output in sources {
            if is_late || self.is_near(output.task, input.task) {
                self.handed_on.insert(output.place());
                self.arrow(output.task, input.task, ArrowKind::Files)
                    .push(short(output.path().text()));
            } else {
                distant.push(self.playbook[output.task].name);
            }
        }
        if !distant.is_empty() {
            self.row(
                input.task,
                format!("in: {text} (from {})", short(&distant.iter().unique().join(", "))),
            );
        }
    }

    /// Whether `to` is at most two steps of the run order after `from`. An arrow for every longer
    /// hand-off would bury the order.
    fn is_near(&self, from: TaskId, to: TaskId) -> bool {
        let next = |task: &TaskId| self.next.get(task).into_iter().flatten();
        let leads_there = |task: &TaskId| self.next.get(task).is_some_and(|it| it.contains(&to));
        leads_there(&from) || next(&from).any(leads_there)
    }

    /// Who last writes each file that `input` covers, before it is read.
    fn sources(&self, input: Port<'p>, is_late: bool) -> Vec<Port<'p>> {
        let playbook = self.playbook;
        let takes_any = is_late || playbook[input.task].kind == TaskKind::Root;
        let mut producers = self.playbooks.producers(input);
        producers.retain(|it| {
            let is_drawn = it.task.playbook == input.task.playbook && playbook[it.task].is_static();
            is_drawn && (takes_any || playbook.is_upstream(it.task, input.task))
        });
        let same_path = producers.into_iter().into_group_map_by(|it| it.path().text());
        let last_writers =
            same_path.into_iter().sorted_by_key(|(text, _)| *text).flat_map(|(_, writers)| {
                // A container lists again what its children write.
                let above: HashSet<TaskId> =
                    writers.iter().flat_map(|it| playbook.ancestors(it.task)).collect();
                let mut last: Vec<Port<'p>> = Vec::new();
                for writer in writers.into_iter().filter(|it| !above.contains(&it.task)) {
                    if !last.iter().any(|it| playbook.is_upstream(writer.task, it.task)) {
                        last.retain(|it| !playbook.is_upstream(it.task, writer.task));
                        last.push(writer);
                    }
                }
                last
            });
        last_writers.collect()
    }

    fn add_outputs_and_remarks(&mut self, task: &Task<'p>) {
        for output in task.products() {
            let text = short(output.path().text());
            match self.finding("task/orphan-output", output.place()) {
                Some(Severity::Info) => self.row(task.id, format!("unread: {text}")),
                Some(_) => self.defect(task.id, &format!("orphan: {text}")),
                None if self.handed_on.contains(&output.place()) => {}
                None => self.row(task.id, format!("out: {text}")),
            }
        }
        if task.is_spawner() {
            self.row(task.id, "spawns more tasks".to_owned());
        }
        if task.is_idle {
            self.defect(task.id, "never runs");
        }
        if task.model.is_some_and(|it| !it.is_read) {
            self.defect(task.id, "its frontmatter cannot be read");
        }
    }

    fn finish(mut self, tasks: &[&Task<'p>]) -> Picture {
        let playbook = self.playbook;
        for it in &playbook.dependencies {
            for (rule, word) in
                [("task/unknown-dependency", "unknown"), ("task/ignored-dependency", "ignored")]
            {
                if self.finding(rule, it.place()).is_some() {
                    self.defect(it.task, &format!("{word} dependency: {}", short(it.name)));
                }
            }
        }
        let index: HashMap<TaskId, usize> =
            tasks.iter().zip(0..).map(|(it, at)| (it.id, at)).collect();
        let cards = tasks.iter().map(|task| {
            let rows = Row::listed(self.rows.remove(&task.id).unwrap_or_default(), MOST_ROWS);
            Card { name: short(task.name), parent: task.parent.map(|it| index[&it]), rows }
        });
        let cards = cards.collect();
        let arrows = self.arrows.into_iter().map(|((from, to), (kind, label))| {
            let label =
                at_most(label.into_iter().unique().collect(), MOST_LABEL_LINES, |text| text);
            Arrow { from: index[&from], to: index[&to], kind, label }
        });
        let size = count(playbook.statics().count(), "task");
        let title =
            format!("{} ({size}, read as {})", short(playbook.name), playbook.dialect.name());
        Picture { title, cards, arrows: arrows.collect() }
    }
}
