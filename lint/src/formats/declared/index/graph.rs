//! One pack's files, items and links. Each is known by its position here.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{paths, reading_of};
use crate::engine::{Names, Project, Spec};
use crate::files::{Place, Tree, path};
use crate::formats::declared::model::{self, Declared, Reading};
use crate::formats::declared::pack::{Finder, Pack, Placeholders};

pub struct Graph<'p> {
    pub pack: Arc<Pack>,
    pub tree: &'p Tree,
    /// In path order, as are the items and links.
    pub files: Vec<File<'p>>,
    pub items: Vec<Entry<'p, model::Item>>,
    pub links: Vec<Entry<'p, model::Link>>,
    /// Where each link leads.
    pub targets: Vec<Target>,
    pub scopes: Vec<Scope<'p>>,
    /// For a sort of item and some of its placeholders, the scope for each text that they hold.
    tables: FxHashMap<(usize, Placeholders), FxHashMap<Vec<&'p str>, usize>>,
}

pub struct File<'p> {
    pub spec: Spec<'p, Declared>,
    pub reading: &'p Reading,
    pub items: Range<usize>,
    pub links: Range<usize>,
}

pub struct Entry<'p, T> {
    pub file: usize,
    pub found: &'p T,
}

#[derive(Clone, PartialEq)]
pub enum Target {
    /// The first of the items in `scope` that have the name.
    Item {
        scope: usize,
        first: usize,
    },
    Path(Box<str>),
    /// A path that is not ours to judge.
    Skipped,
    Unknown,
}

/// The items of one sort in files that agree. There is one wherever a file could define some.
#[derive(Default)]
pub struct Scope<'p> {
    pub sort: usize,
    pub names: Names<'p, usize>,
    pub members: Vec<usize>,
    /// A file that may define more of them could not be read.
    pub is_incomplete: bool,
    pub(super) respellings: OnceCell<FxHashMap<String, Vec<usize>>>,
}

impl File<'_> {
    pub fn lacks_fields(&self) -> bool {
        self.spec.frontmatter.is_none() && self.reading.member.reads_frontmatter()
    }

    /// Whether it may hold names that could not be read.
    pub fn hides(&self, finder: &Finder) -> bool {
        (self.spec.file.is_unreadable() || finder.is_field() && self.spec.frontmatter.is_none())
            && self.reading.member.has(finder)
    }
}

impl<'p> Graph<'p> {
    pub fn new(project: &'p Project<'p>, pack: &Arc<Pack>) -> Self {
        let (files, items, links, targets, scopes, tables) = Default::default();
        let mut graph = Self {
            pack: pack.clone(),
            tree: project.tree(),
            files,
            items,
            links,
            targets,
            scopes,
            tables,
        };
        for (spec, reading) in distinct_files(project, pack) {
            let (file, first_item, first_link) =
                (graph.files.len(), graph.items.len(), graph.links.len());
            graph.items.extend(reading.items.iter().map(|found| Entry { file, found }));
            graph.links.extend(reading.links.iter().map(|found| Entry { file, found }));
            let (items, links) = (first_item..graph.items.len(), first_link..graph.links.len());
            graph.files.push(File { spec, reading, items, links });
        }
        for (sort, declared) in pack.items.iter().enumerate() {
            let views =
                graph.files.iter().map(|it| it.reading.member.placeholders & declared.placeholders);
            for placeholders in views.dedup().chain([declared.placeholders]).unique().collect_vec()
            {
                graph.add_table(sort, placeholders);
            }
        }
        graph.targets = graph.files.iter().flat_map(|file| graph.resolve(file)).collect();
        graph
    }

    fn add_table(&mut self, sort: usize, placeholders: Placeholders) {
        let declared = &self.pack.items[sort];
        let mut table = FxHashMap::default();
        for file in self.files.iter().filter(|it| it.reading.member.has(&declared.finder)) {
            let at =
                *table.entry(file.reading.member.scope(placeholders)).or_insert(self.scopes.len());
            if at == self.scopes.len() {
                self.scopes.push(Scope { sort, ..Scope::default() });
            }
            let scope = &mut self.scopes[at];
            let parent = declared.under.map(|it| &self.pack.items[it].finder);
            scope.is_incomplete |=
                file.hides(&declared.finder) || parent.is_some_and(|it| file.hides(it));
            for (id, item) in
                file.items.clone().zip(&file.reading.items).filter(|(_, it)| it.sort == sort)
            {
                scope.names.add(declared.key(&item.name.text), id);
                scope.members.push(id);
            }
        }
        self.tables.insert((sort, placeholders), table);
    }

    fn resolve(&self, file: &File<'p>) -> Vec<Target> {
        let mut targets = Vec::with_capacity(file.links.len());
        for links in file.reading.links.chunk_by(|a, b| a.sort == b.sort) {
            let to = &self.pack.links[links[0].sort].to;
            let scopes = self.seen_from(file, to);
            targets.extend(links.iter().map(|link| {
                if to.is_empty() {
                    return paths::resolve(self.tree, &file.spec.file.path, &link.name.text);
                }
                let target = |scope: &usize| {
                    Some(Target::Item {
                        scope: *scope,
                        first: *self.named(*scope, &link.name.text).first()?,
                    })
                };
                scopes.iter().find_map(target).unwrap_or(Target::Unknown)
            }));
        }
        targets
    }

    /// The scopes of these sorts of item that agree with `file`.
    pub fn seen_from(&self, file: &File<'p>, sorts: &[usize]) -> Vec<usize> {
        let member = &file.reading.member;
        let scope = |sort: &usize| {
            let shared = member.placeholders & self.pack.items[*sort].placeholders;
            self.tables[&(*sort, shared)].get(&member.scope(shared)).copied()
        };
        sorts.iter().filter_map(scope).collect()
    }

    /// The scopes within which the names of a sort of item must differ.
    pub fn own_scopes(&self, sort: usize) -> impl Iterator<Item = &Scope<'p>> {
        let table = &self.tables[&(sort, self.pack.items[sort].placeholders)];
        table.values().sorted().map(|it| &self.scopes[*it])
    }

    pub fn named(&self, scope: usize, name: &str) -> &[usize] {
        let scope = &self.scopes[scope];
        scope.names.get(&self.pack.items[scope.sort].key(name))
    }

    /// The items that a link names, in order.
    pub fn reached_by(&self, link: usize) -> &[usize] {
        match self.targets[link] {
            Target::Item { scope, .. } => self.named(scope, &self.links[link].found.name.text),
            _ => &[],
        }
    }

    /// The items between the two ends of the range that `link` ends.
    pub fn between(&self, link: usize) -> Option<Range<usize>> {
        let start = link.checked_sub(1).filter(|_| self.links[link].found.ends_range)?;
        let (Target::Item { first: a, .. }, Target::Item { first: b, .. }) =
            (&self.targets[start], &self.targets[link])
        else {
            return None;
        };
        let place = |item: usize| (self.items[item].file, self.items[item].found.sort);
        (place(*a) == place(*b) && a != b).then(|| a.min(b) + 1..*a.max(b))
    }

    /// Whether it was named or opened inside a folder that is not walked, so that the files which
    /// it belongs with may be out of sight.
    pub fn is_cut_off(&self, file: &File<'p>) -> bool {
        let mut folders = path::prefixes(path::parent(&file.spec.file.path));
        self.tree.named().any(|it| !it.is_empty())
            && folders.any(|it| self.tree.entry(it).is_none())
    }

    pub fn file_at(&self, path: &str) -> Option<&File<'p>> {
        let at = self.files.binary_search_by(|it| (*it.spec.file.path).cmp(path));
        let by_link = || self.files.iter().find(|it| *it.spec.file.real == *self.tree.real(path));
        at.ok().map(|at| &self.files[at]).or_else(by_link)
    }

    pub fn file_of(&self, item: usize) -> &File<'p> {
        &self.files[self.items[item].file]
    }

    pub fn parent(&self, item: usize) -> Option<usize> {
        Some(self.file_of(item).items.start + self.items[item].found.parent?)
    }

    pub fn name(&self, item: usize) -> &'p str {
        &self.items[item].found.name.text
    }

    /// What the pack calls this sort of item.
    pub fn noun(&self, item: usize) -> &str {
        &self.pack.items[self.items[item].found.sort].finder.name
    }

    pub fn item_place(&self, item: usize) -> Place {
        self.file_of(item).spec.file.at(self.items[item].found.name.span)
    }

    pub fn link_place(&self, link: usize) -> Place {
        let Entry { file, found } = self.links[link];
        self.files[file].spec.file.at(found.name.span)
    }

    /// The links of one sort in `file`.
    pub fn links_in(&self, file: &File<'p>, sort: usize) -> Range<usize> {
        let start = |sort: usize| {
            file.links.start + file.reading.links.partition_point(|it| it.sort < sort)
        };
        start(sort)..start(sort + 1)
    }
}

pub(super) fn files_of<'p>(project: &'p Project<'p>, pack: &Arc<Pack>) -> Vec<Spec<'p, Declared>> {
    let own = pack.clone();
    let may_be_member = move |path: &str| model::Membership::of(&own, path).is_some();
    project.all_where(may_be_member, |spec| reading_of(spec, pack).is_some())
}

/// A file that a link leads to again, as the same kinds and in the same scope, counts once.
fn distinct_files<'p>(
    project: &'p Project<'p>,
    pack: &Arc<Pack>,
) -> Vec<(Spec<'p, Declared>, &'p Reading)> {
    let all = files_of(project, pack).into_iter();
    let mut files = all.filter_map(|spec| Some((spec, reading_of(spec, pack)?))).collect_vec();
    let identity = |(spec, reading): &(Spec<'p, Declared>, &'p Reading)| {
        (&spec.file.real, &reading.member.kinds, reading.member.scope(Placeholders::MAX))
    };
    let is_linked = |spec: &Spec<'p, Declared>| spec.file.real != spec.file.path;
    if files.iter().any(|it| is_linked(&it.0)) {
        let mut seen: FxHashSet<_> =
            files.iter().filter(|it| !is_linked(&it.0)).map(identity).collect();
        files.retain(|it| !is_linked(&it.0) || seen.insert(identity(it)));
    }
    files
}
