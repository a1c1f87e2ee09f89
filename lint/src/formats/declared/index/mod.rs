//! The items of each pack, and where its links lead.

mod graph;
mod incoming;
mod listing;
mod nearest;
mod paths;

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub(super) use graph::{File, Graph, Target};
pub(super) use incoming::Incoming;
pub use listing::Listed;
pub(super) use nearest::{Neighbours, nearest};
pub(super) use paths::written_path;

use super::model::{Declared, Reading};
use super::pack::{Pack, Packs, Source, Within};
use crate::engine::{Coverage, Project, Spec};
use crate::files::FilePath;
use crate::prose::{all_of, code, series};

pub struct Graphs<'p> {
    pub(super) project: &'p Project<'p>,
    /// Each is built when it is first asked for.
    packs: Vec<(Arc<Pack>, OnceCell<Graph<'p>>)>,
}

impl<'p> Graphs<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let packs = Packs::of(project.settings()).in_use(|it| project.tree().exists(it));
        Self { project, packs: packs.into_iter().map(|it| (it, OnceCell::new())).collect() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Graph<'p>> {
        self.each().map(|(_, graph)| graph())
    }

    /// The name of each pack, and a way to its graph.
    pub(super) fn each<'s>(
        &'s self,
    ) -> impl Iterator<Item = (&'s str, impl Fn() -> &'s Graph<'p>)> {
        self.packs.iter().map(move |(pack, graph)| {
            (&*pack.name, move || graph.get_or_init(|| Graph::new(self.project, pack)))
        })
    }

    pub(super) fn of(&self, name: &str) -> Option<&Graph<'p>> {
        self.each().find(|it| it.0 == name).map(|(_, graph)| graph())
    }

    /// The graph of each pack that reads the file at `path`, with that file.
    pub(super) fn reading(&self, path: &str) -> impl Iterator<Item = (&Graph<'p>, &File<'p>)> {
        let readings =
            self.project.get::<Declared>(path).into_iter().flat_map(|it| &it.model.readings);
        readings.filter_map(move |reading| {
            let graph = self.of(&reading.member.pack.name)?;
            Some((graph, graph.file_at(path)?))
        })
    }

    pub(super) fn cover(&self, coverage: &mut Coverage) {
        if self.packs.is_empty() {
            return;
        }
        let packs = Packs::of(self.project.settings());
        let (mut unreadable, mut not_yaml) = (Vec::new(), Vec::new());
        for spec in self.project.all::<Declared>() {
            let members = spec.readings.iter().map(|it| &it.member);
            // That would be an error, and a pack that nobody asked for fails no run.
            if spec.file.is_unreadable() && !members.clone().any(|it| packs.is_named(&it.pack.name))
            {
                unreadable.push(&spec.file.path);
                continue;
            }
            for member in members.clone() {
                let pack = &member.pack;
                let owner =
                    if pack.is_shipped { [&pack.name, " "].concat() } else { String::new() };
                for kind in &member.kinds {
                    coverage.claim(spec.file, [&owner, &*pack.kinds[*kind].name, " file"].concat());
                }
            }
            let reads_frontmatter = members.clone().any(|it| it.reads_frontmatter());
            if spec.file.formats().count() > 1 {
                coverage
                    .apart
                    .insert(spec.file.path.clone(), reads_frontmatter || spec.file.is_unreadable());
            }
            if reads_frontmatter && spec.frontmatter.is_none() && !spec.file.is_broken() {
                not_yaml.push(&spec.file.path);
            }
        }
        let remark =
            format!("not checked by a pack, being too large or not UTF-8: {}", all_of(&unreadable));
        coverage.note(unreadable, "file", remark);
        coverage.note(
            not_yaml,
            "file",
            "declared keys were not checked, as the frontmatter is not YAML",
        );
        for (pack, graph) in &self.packs {
            let doubts = self.project.kept(
                || pack.name.clone(),
                || {
                    // The graph may have been built already, and then asks for nothing.
                    graph::files_of(self.project, pack);
                    Doubts::about(graph.get_or_init(|| Graph::new(self.project, pack)))
                },
            );
            coverage.unsure.extend(doubts.unsure.iter().cloned());
            coverage.note(
                &doubts.cut_off,
                "file",
                "links were not checked, as git ignores the folder around; name that whole folder",
            );
            coverage.remarks.extend(doubts.remark.clone());
        }
    }
}

/// What a pack could not check.
struct Doubts {
    cut_off: Vec<FilePath>,
    unsure: Vec<FilePath>,
    remark: Option<String>,
}

impl Doubts {
    fn about(graph: &Graph<'_>) -> Self {
        let path = |file: &File<'_>| file.spec.file.path.clone();
        let cut_off = graph.files.iter().filter(|it| graph.is_cut_off(it)).map(path).collect_vec();
        let has_gap =
            graph.files.iter().any(|it| it.lacks_fields() || it.spec.file.is_unreadable());
        Self {
            unsure: if has_gap { graph.files.iter().map(path).collect() } else { cut_off.clone() },
            cut_off,
            remark: if graph.pack.is_shipped { other_notation(graph) } else { unmatched(graph) },
        }
    }
}

pub(super) fn reading_of<'p>(spec: Spec<'p, Declared>, pack: &Arc<Pack>) -> Option<&'p Reading> {
    spec.model.readings.iter().find(|it| Arc::ptr_eq(&it.member.pack, pack))
}

/// A pattern that matches nothing must not pass for success.
fn unmatched(graph: &Graph<'_>) -> Option<String> {
    let pack = &graph.pack;
    let kinds: FxHashSet<usize> =
        graph.files.iter().flat_map(|it| &it.reading.member.kinds).copied().collect();
    let items: FxHashSet<usize> = graph.items.iter().map(|it| it.found.sort).collect();
    let links: FxHashSet<usize> = graph.links.iter().map(|it| it.found.sort).collect();
    let mut idle = Vec::new();
    for (sort, used, names) in [
        ("kind", kinds, pack.kinds.iter().map(|it| &it.name).collect_vec()),
        ("item", items, pack.items.iter().map(|it| &it.finder.name).collect()),
        ("link", links, pack.links.iter().map(|it| &it.finder.name).collect()),
    ] {
        let unused = names.into_iter().enumerate().filter(|(at, _)| !used.contains(at));
        idle.extend(unused.map(|(_, name)| format!("{sort} {}", code(name))));
    }
    (!idle.is_empty())
        .then(|| format!("in the `{}` pack, nothing matched {}", pack.name, series(idle, "or")))
}

/// Links that are confined to a section or a key are often absent for good reason.
fn other_notation(graph: &Graph<'_>) -> Option<String> {
    let usual = graph.pack.links.iter().filter(|it| {
        matches!(it.finder.source, Source::Line { within: Within { only: None, .. }, .. })
    });
    let could_link = |file: &File<'_>| usual.clone().any(|it| file.reading.member.has(&it.finder));
    let name = &graph.pack.name;
    (graph.links.is_empty() && graph.files.iter().any(could_link)).then(|| {
        format!("the `{name}` pack found files but no links; `spec-lint pack {name}` shows the notation that it reads")
    })
}
