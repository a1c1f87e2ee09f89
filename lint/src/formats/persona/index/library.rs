//! Finding the files that personas cite, and the research that holds a quote.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Project, Spec};
use crate::files::{FilePath, path};
use crate::formats::persona::model::{CitedFile, Persona, Research, Source, is_research};
use crate::near;

/// Where, below a base, a path such as `interview/call.md` is likely to start.
const USUAL_ROOTS: [&str; 2] = ["docs", "docs/research"];

pub struct Library<'p> {
    project: &'p Project<'p>,
    personas: Vec<Spec<'p, Persona>>,
    /// The files whose name some trace cites, by every tail of their path in lower case.
    tails: OnceLock<FxHashMap<String, Vec<&'p FilePath>>>,
}

pub enum Found {
    /// With its content, if it is text.
    File(FilePath, Option<Arc<Research>>),
    /// It may well exist, but it is private, outside the project, or one of several.
    OutOfReach,
    Missing,
}

impl Found {
    pub fn research(&self) -> Option<&Research> {
        if let Self::File(_, research) = self { research.as_deref() } else { None }
    }
}

impl<'p> Library<'p> {
    pub(super) fn new(project: &'p Project<'p>, personas: Vec<Spec<'p, Persona>>) -> Self {
        Self { project, personas, tails: OnceLock::new() }
    }

    pub fn find(&self, persona: Spec<'_, Persona>, cited: &CitedFile) -> Found {
        let (tree, written) = (self.project.tree(), cited.path.as_str());
        if written.starts_with(['/', '~', '$']) || written.contains([':', '*', '{']) {
            return Found::OutOfReach;
        }
        let own_folder = path::parent(&persona.file.path);
        let folders = match cited.is_link {
            true => [own_folder, &persona.base, ""],
            false => [&persona.base, "", own_folder],
        };
        let spellings = || cited.wider_paths.iter().rev().map(String::as_str).chain([written]);
        let from_folders =
            |written| folders.into_iter().dedup().filter_map(move |it| path::resolve(it, written));
        let candidates = || spellings().flat_map(from_folders);
        if let Some(path) = candidates().find(|it| tree.entry(it).is_some()) {
            return self.open(&path);
        }
        if let Some(found) = spellings().find_map(|it| self.by_tail(it, &persona.base)) {
            return found;
        }
        if let Some(path) = candidates().find(|it| tree.exists(it)) {
            return self.open(&path);
        }
        let usual_roots = USUAL_ROOTS.iter().filter(|_| !written.starts_with("docs/"));
        let from_usual_roots =
            usual_roots.filter_map(|it| path::resolve(&path::join(&persona.base, it), written));
        let is_private = candidates().chain(from_usual_roots).any(|it| tree.is_ignored(&it));
        // `../x` leaves the project when read from its root, unless a folder here says otherwise.
        let may_be_outside = path::resolve(&persona.base, written).is_none()
            && !from_folders(written).any(|it| tree.is_folder(path::parent(&it)));
        if is_private || may_be_outside { Found::OutOfReach } else { Found::Missing }
    }

    fn by_tail(&self, tail: &str, base: &str) -> Option<Found> {
        let tail = tail.trim_start_matches("./");
        let files = self.tails().get(&tail.to_lowercase())?;
        let from = |start: String| files.partition_point(|it| ***it < *start);
        let in_base = &files[from(format!("{base}/"))..from(format!("{base}0"))];
        let nearest = if in_base.is_empty() { &files[..] } else { in_base };
        let exact = nearest.iter().filter(|it| it.ends_with(tail));
        exact.clone().next()?;
        let only = near::only(exact.map(|it| self.project.tree().real(it)));
        Some(only.map_or(Found::OutOfReach, |path| self.open(path)))
    }

    /// The only file with the name that `written` ends in, in any letter case.
    pub fn namesake(&self, written: &str) -> Option<&'p str> {
        let files = self.tails().get(&path::name(written).to_lowercase())?;
        near::only(files.iter().map(|it| self.project.tree().real(it)))
    }

    fn tails(&self) -> &FxHashMap<String, Vec<&'p FilePath>> {
        self.tails.get_or_init(|| {
            let citations =
                self.personas.iter().flat_map(|it| &it.model.traces).flat_map(|it| &it.citations);
            let files = citations.filter_map(|it| {
                if let Source::File(file) = &it.source { Some(file) } else { None }
            });
            let paths = files.flat_map(|file| file.wider_paths.iter().chain([&file.path.value]));
            let names: FxHashSet<String> = paths.map(|it| path::name(it).to_lowercase()).collect();
            let mut tails: FxHashMap<String, Vec<&FilePath>> = FxHashMap::default();
            let is_cited = move |it: &str| names.contains(&path::name(it).to_lowercase());
            for file in self.project.tree().files_where(is_cited) {
                for tail in path::tails(file) {
                    tails.entry(tail.to_lowercase()).or_default().push(file);
                }
            }
            tails
        })
    }

    pub fn open(&self, path: &str) -> Found {
        let is_text = path::is_markdown(path) || path::extension(path).eq_ignore_ascii_case("txt");
        Found::File(
            path.into(),
            is_text.then(|| self.project.derive(path, Research::parse)).flatten(),
        )
    }

    /// The documents below a `research`, `interview` or `interviews` folder, each real one once.
    pub fn research_files(&self) -> impl Iterator<Item = &'p FilePath> {
        let tree = self.project.tree();
        let personas: FxHashSet<&FilePath> = self.personas.iter().map(|it| &it.file.path).collect();
        tree.files_where(is_research)
            .filter(move |it| !personas.contains(it))
            .unique_by(|it| tree.real(it))
    }
}

/// How `persona` writes the path of `file`: from its base or, in a link, from its own folder.
pub fn cited_as(persona: Spec<'_, Persona>, file: &str, is_link: bool) -> String {
    if !is_link {
        return path::below(file, &persona.base).unwrap_or(file).to_owned();
    }
    let mut folders = path::ancestors(&persona.file.path).enumerate();
    let relative =
        folders.find_map(|(up, folder)| Some("../".repeat(up) + path::below(file, folder)?));
    relative.unwrap_or_else(|| file.to_owned())
}
