//! The agent roots of Shards workflows. Two roots, such as a source tree and its installed copy,
//! know nothing of each other.

mod agents;
mod ids;
mod paths;
mod phases;
mod usage;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

pub use agents::Agent;

use crate::engine::{Coverage, Document, Project, Spec};
use crate::files::{Tree, path};
use crate::formats::gate::model::{Content, Gate, Instructions, Part, SPECIFIC};

pub struct Gates<'p> {
    pub project: &'p Project<'p>,
    pub roots: Vec<Root<'p>>,
}

pub struct Root<'p> {
    /// The folder that holds `agents/` and `commands/`.
    home: &'p str,
    /// The `agents/` folder.
    pub folder: String,
    /// The instruction files, in path order.
    pub files: Vec<File<'p>>,
    /// The pages of a source tree's guide that have mode tables.
    pub guide: Vec<File<'p>>,
    template_folders: Vec<String>,
    tree: &'p Tree,
    unused_ids: RefCell<Option<ids::Unused>>,
}

pub struct File<'p> {
    pub document: &'p Document,
    /// Its path from `specific_instructions/`, if it lies below that.
    pub specific: Option<&'p str>,
    part: Part,
    content: Arc<Content>,
}

impl Deref for File<'_> {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl<'p> Gates<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let mut homes: BTreeMap<&str, Vec<Spec<'p, Instructions>>> = BTreeMap::new();
        for spec in project.all::<Instructions>() {
            homes.entry(spec.role.home(&spec.file.path)).or_default().push(spec);
        }
        let shows_shards = |spec: &Spec<'_, Instructions>| {
            spec.role.is_shards || spec.content.as_ref().is_some_and(|it| !it.gates.is_empty())
        };
        let roots = homes.into_iter().filter(|(_, specs)| specs.iter().any(shows_shards));
        Self {
            project,
            roots: roots.map(|(home, specs)| Root::new(project, home, &specs)).collect(),
        }
    }

    /// Every instruction file, with its root.
    pub fn files(&self) -> impl Iterator<Item = (&Root<'p>, &File<'p>)> {
        self.roots.iter().flat_map(|root| root.files.iter().map(move |file| (root, file)))
    }

    pub fn gates(&self) -> impl Iterator<Item = (&Root<'p>, &File<'p>, &Gate)> {
        self.files().flat_map(|(root, file)| file.gates.iter().map(move |gate| (root, file, gate)))
    }

    /// The instruction file or guide page at `path`.
    pub fn find(&self, path: &str) -> Option<(&Root<'p>, &File<'p>)> {
        self.roots.iter().find_map(|root| {
            Some((root, find(&root.files, path).or_else(|| find(&root.guide, path))?))
        })
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        for root in &self.roots {
            root.files.iter().for_each(|file| coverage.claim(file.document, "instruction file"));
            root.guide.iter().for_each(|file| coverage.claim(file.document, "guide page"));
            if root.files.iter().any(|file| file.document.is_broken()) {
                coverage.unsure.extend(root.files.iter().map(|file| file.document.path.clone()));
            }
        }
    }
}

impl<'p> Root<'p> {
    fn new(project: &'p Project<'p>, home: &'p str, specs: &[Spec<'p, Instructions>]) -> Self {
        let (tree, folder) = (project.tree(), path::join(home, "agents"));
        let specific_folder = path::join(&folder, SPECIFIC);
        let files = specs.iter().map(|spec| {
            let deferred = || project.derive(&spec.file.path, Content::read);
            File {
                document: spec.file,
                specific: path::below(&spec.file.path, &specific_folder),
                part: spec.role.part,
                content: spec.content.clone().or_else(deferred).unwrap_or_default(),
            }
        });
        let (guide, files): (Vec<_>, Vec<_>) = files.partition(|file| file.part == Part::Guide);
        Self {
            template_folders: paths::template_folders(tree, home),
            unused_ids: RefCell::default(),
            home,
            folder,
            files,
            guide,
            tree,
        }
    }

    pub fn specific_folder(&self) -> String {
        path::join(&self.folder, SPECIFIC)
    }
}

fn find<'r, 'p>(files: &'r [File<'p>], path: &str) -> Option<&'r File<'p>> {
    files.binary_search_by(|file| (*file.document.path).cmp(path)).ok().map(|at| &files[at])
}
