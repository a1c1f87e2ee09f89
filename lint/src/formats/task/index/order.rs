//! The order that a playbook's tasks run in, and its cycles.
//!
//! A task is two nodes. Its start waits for its dependencies and its parent's start. Its end, which
//! is when it does its own work, waits for its start and its children's ends.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::closure::Closure;
use super::graph::{Wait, Waits};
use super::{Dependency, Dialect, Playbook, TaskId};

/// Tasks that depend on a tag of their own family need an edge to each other bearer. Two of them
/// nearly always form a cycle, so past this many they share the tag's node like everyone else.
const MOST_KIN_OF_A_TAG: usize = 8;
/// With more files than this unread, no task's place in the order is taken as known.
const MOST_UNREAD: usize = 64;

/// `after` waits for `before`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub before: TaskId,
    pub after: TaskId,
    pub kind: EdgeKind,
    pub is_in_cycle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// Declared, and read by the dialect.
    Declared,
    /// From one sibling to the next.
    FolderOrder,
    /// Declared between a task and its own ancestor or descendant. It adds no order.
    Implied,
    /// Declared, but the dialect does not read it or its task never runs. It adds no order.
    Ignored,
}

#[derive(Default)]
pub(super) struct Order {
    waits: Waits,
    /// From each sibling to the next.
    links: Vec<(TaskId, TaskId)>,
    follows_folders: bool,
    declared: Declared,
    closure: OnceCell<Option<Closure>>,
    first_downstream: OnceCell<Vec<Option<usize>>>,
}

/// Every declared edge, read or not: a cycle in either graph is a defect.
#[derive(Clone, Default)]
struct Declared {
    /// Task to task, and nothing else.
    bare: Waits,
    with_waits: Waits,
}

impl<'p> Playbook<'p> {
    /// The declared edges between static tasks, then the links of folder order. That children end
    /// before their parent, and start after what it waits for, is left to [`super::Task::parent`].
    pub fn edges(&self) -> Vec<Edge> {
        let Declared { bare, with_waits } = &self.order.declared;
        let (bare, with_waits) = (&bare.components(), &with_waits.components());
        let distinct = self.static_dependencies().unique_by(|it| (it.task, &**it.name, it.is_read));
        let declared = distinct.flat_map(|it| {
            it.targets().map(move |before| {
                let kind = if self.are_kin(before, it.task) {
                    EdgeKind::Implied
                } else if it.is_read && !self[it.task].is_idle {
                    EdgeKind::Declared
                } else {
                    EdgeKind::Ignored
                };
                let is_in_cycle = it.is_in_cycle
                    && (bare[it.task.task] == bare[before.task]
                        || with_waits[self.start(it.task)] == with_waits[before.task]);
                Edge { before, after: it.task, kind, is_in_cycle }
            })
        });
        let links = self.order.links.iter();
        let links = links.map(|&(before, after)| Edge {
            before,
            after,
            kind: EdgeKind::FolderOrder,
            is_in_cycle: false,
        });
        declared.chain(links).collect()
    }

    /// Whether `task` ends before the own work of `of` starts.
    pub fn is_upstream(&self, task: TaskId, of: TaskId) -> bool {
        task != of
            && self.holds(task)
            && self.holds(of)
            && self.closure().is_some_and(|it| it.holds((of.task, task.task)))
    }

    /// Whether one of the tasks with these [`Self::rank`]s, which are sorted, is upstream of `of`.
    pub(super) fn is_any_upstream(&self, ranks: &[usize], of: TaskId) -> bool {
        self.closure().is_some_and(|it| it.holds_any(of.task, ranks))
    }

    /// Whether siblings run in the order of their folder names.
    pub(crate) fn follows_folders(&self) -> bool {
        self.order.follows_folders
    }

    /// Sorts a task after those upstream of it.
    pub(crate) fn rank(&self, task: TaskId) -> usize {
        self.closure().map_or(0, |it| it.rank(task.task))
    }

    /// In path order, and other than its ancestors.
    pub(crate) fn first_downstream(&self, of: TaskId) -> Option<TaskId> {
        let id = |task| TaskId { playbook: self.id, task };
        let closure = self.closure()?;
        let first = self.order.first_downstream.get_or_init(|| {
            let waiters = self.tasks.iter().filter(|it| it.is_ordered()).map(|it| it.id.task);
            closure.first_waiters(waiters, |(waiter, awaited)| {
                waiter != awaited && !self.is_ancestor(id(waiter), id(awaited))
            })
        });
        first[of.task].map(id)
    }

    /// Whether it has too many crossing dependencies to work out what is upstream of what.
    pub(crate) fn is_too_tangled(&self) -> bool {
        self.closure().is_none()
    }

    /// Whether more may be upstream of `task` than is known, as when a file does not parse.
    pub(crate) fn may_wait_for_more(&self, task: TaskId) -> bool {
        let may_hide_edges = |unread: &TaskId| {
            self[*unread].model.is_some_and(|it| !it.lacks_frontmatter)
                && (*unread == task
                    || self.is_upstream(*unread, task)
                    || self.is_ancestor(*unread, task))
        };
        !self.has_sound_manifest()
            || self.home.workflow.is_some()
            || self.is_too_tangled()
            || self.unread.len() > MOST_UNREAD
            || self.unread.iter().any(may_hide_edges)
    }

    /// Which of these new edges, each a task and what it would depend on, can all be added
    /// without closing a cycle. Fixes offer only those, so that they cannot clash in one round.
    pub(crate) fn admissible(&self, edges: &[(TaskId, TaskId)]) -> Vec<bool> {
        if edges.is_empty() {
            return Vec::new();
        }
        self.admit(&mut self.order.declared.clone(), edges)
    }

    fn admit(&self, declared: &mut Declared, edges: &[(TaskId, TaskId)]) -> Vec<bool> {
        let bare =
            declared.bare.admit(&edges.iter().map(|(task, on)| (task.task, on.task)).collect_vec());
        // An implied edge adds no wait, so one that is already there stands in for it.
        let wait = |&(task, on): &(TaskId, TaskId)| match self.are_kin(task, on) {
            true => (task.task, self.start(task)),
            false => (self.start(task), on.task),
        };
        let with_waits = declared.with_waits.admit(&edges.iter().map(wait).collect_vec());
        bare.into_iter().zip(with_waits).map(|(a, b)| a && b).collect()
    }

    fn closure(&self) -> Option<&Closure> {
        self.order
            .closure
            .get_or_init(|| Closure::new(&self.order.waits, self.tasks.len()))
            .as_ref()
    }

    fn start(&self, task: TaskId) -> usize {
        self.tasks.len() + task.task
    }

    fn static_dependencies(&self) -> impl Iterator<Item = &Dependency<'p>> {
        self.dependencies.iter().filter(|it| self[it.task].is_static())
    }

    pub(super) fn build_order(&mut self) {
        let declared = self.judge_declared();
        let follows_folders = match self.dialect {
            _ if self.home.workflow.is_some() => false,
            Dialect::Wbs | Dialect::Chained => true,
            Dialect::Listed => false,
            Dialect::Plain => self.static_dependencies().next().is_none(),
        };
        let mut waits = self.families();
        let is_read = |it: &Dependency<'_>| it.is_read && !self[it.task].is_idle;
        self.add_declared(&mut waits, is_read, true);
        // A misspelled name is reported by itself, not again as each input that it leaves unordered.
        let guesses = self
            .static_dependencies()
            .filter(|it| is_read(it))
            .filter_map(|it| Some((it.task, it.guess?)));
        guesses
            .filter(|(task, on)| !self.are_kin(*task, *on))
            .for_each(|(task, on)| waits.add((self.start(task), on.task)));
        let groups = self.sibling_groups().filter(|_| follows_folders);
        let links = groups
            .flat_map(|it| it.iter().copied().filter(|it| !self[*it].is_idle).tuple_windows())
            .collect_vec();
        let admitted = waits.admit(
            &links
                .iter()
                .map(|&(before, after): &(TaskId, TaskId)| (self.start(after), before.task))
                .collect_vec(),
        );
        let links = links
            .into_iter()
            .zip(admitted)
            .filter_map(|(link, is_kept)| is_kept.then_some(link))
            .collect();
        self.order = Order { waits, links, follows_folders, declared, ..Order::default() };
    }

    /// The waits between parents and children.
    fn families(&self) -> Waits {
        let mut waits = Waits::new(self.tasks.len() * 2);
        for task in self.statics() {
            waits.add((task.id.task, self.start(task.id)));
            if let Some(parent) = task.parent {
                waits.add((parent.task, task.id.task));
                if task.listing.is_none() {
                    waits.add((self.start(task.id), self.start(parent)));
                }
            }
        }
        waits
    }

    /// The two graphs of [`Declared`]. The last waits of each are those that come with it, each
    /// with the position of its dependency.
    pub(super) fn declared_graphs(&self) -> [(Waits, Vec<(usize, Wait)>); 2] {
        [(Waits::new(self.tasks.len()), false), (self.families(), true)].map(
            |(mut graph, as_waits)| {
                let added = self.add_declared(&mut graph, |_| true, as_waits);
                (graph, added)
            },
        )
    }

    /// Marks the edges that are in a cycle, and drops the guesses that would close one.
    fn judge_declared(&mut self) -> Declared {
        let graphs = self.declared_graphs();
        for (graph, added) in graphs.iter().filter(|(_, added)| !added.is_empty()) {
            let component = graph.components();
            for &(dependency, (waiter, awaited)) in added {
                self.dependencies[dependency].is_in_cycle |=
                    component[waiter] == component[awaited];
            }
        }
        let [(bare, _), (with_waits, _)] = graphs;
        let mut declared = Declared { bare, with_waits };
        let guessed =
            self.dependencies.iter().enumerate().filter(|(_, it)| self[it.task].is_static());
        let (positions, edges): (Vec<_>, Vec<_>) =
            guessed.filter_map(|(at, it)| Some((at, (it.task, it.guess?)))).unzip();
        for (at, is_admitted) in positions.into_iter().zip(self.admit(&mut declared, &edges)) {
            self.dependencies[at].guess.take_if(|_| !is_admitted);
        }
        declared
    }

    /// Adds the dependencies that `counts`, and returns each wait with its dependency's position.
    /// `as_waits` starts them at the task's start and leaves out those that are implied.
    fn add_declared(
        &self,
        graph: &mut Waits,
        counts: impl Fn(&Dependency<'p>) -> bool,
        as_waits: bool,
    ) -> Vec<(usize, Wait)> {
        let mut tags: FxHashMap<&str, TagNode> = FxHashMap::default();
        let mut added = Vec::new();
        for (at, it) in self.dependencies.iter().enumerate() {
            if !self[it.task].is_static() || !counts(it) {
                continue;
            }
            let waiter = if as_waits { self.start(it.task) } else { it.task.task };
            let tag = it
                .tag()
                .map(|tag| tags.entry(tag).or_insert_with(|| self.tag_node(graph, &it.targets)));
            match tag.and_then(|tag| tag.shared_with(self, it)) {
                Some(node) => added.push((at, (waiter, node))),
                None => {
                    let targets =
                        it.targets().filter(|on| !as_waits || !self.are_kin(*on, it.task));
                    added.extend(targets.map(|on| (at, (waiter, on.task))));
                }
            }
        }
        added.iter().for_each(|(_, wait)| graph.add(*wait));
        added
    }

    fn tag_node(&self, graph: &mut Waits, bearers: &[TaskId]) -> TagNode {
        let node = graph.add_node();
        bearers.iter().for_each(|bearer| graph.add((node, bearer.task)));
        TagNode { node, above: bearers.iter().flat_map(|it| self.ancestors(*it)).collect(), kin: 0 }
    }
}

/// One node that waits for every bearer of a tag, so that depending on the tag is one edge.
struct TagNode {
    node: usize,
    above: FxHashSet<TaskId>,
    kin: usize,
}

impl TagNode {
    fn shared_with(&mut self, playbook: &Playbook<'_>, it: &Dependency<'_>) -> Option<usize> {
        let bears = |task: TaskId| it.targets.binary_search(&task).is_ok();
        let is_kin = self.above.contains(&it.task)
            || playbook.ancestors(it.task).chain([it.task]).any(bears);
        self.kin += usize::from(is_kin);
        (!is_kin || self.kin > MOST_KIN_OF_A_TAG).then_some(self.node)
    }
}
