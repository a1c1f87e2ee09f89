//! What a written path leads to, and from where.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::url::Repository;
use super::{PLUGIN_FOLDER, RUNTIME_FOLDERS};
use crate::engine::{Moves, located};
use crate::files::{FilePath, Tree, path};
use crate::formats::agent::model::SKILL_FILE;
use crate::syntax::paths::{self, Lead, Written};

pub(super) struct Reference<'t> {
    /// The part that is spelled from `base`.
    pub written: Written<'t>,
    /// The file that holds it, by the path from which it makes sense.
    pub file: FilePath,
    pub base: String,
    pub anchor: Anchor,
    /// It need not exist.
    pub target: String,
}

/// Why a path starts at its base.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    /// That is its file's folder, wherever the file goes.
    File,
    /// That is a folder above its file, such as the skill, the plugin or the project.
    Above,
    /// Something else leads there, such as a `cd`, or the reader is to know.
    Elsewhere,
}

/// A folder from which the paths of a file may start.
struct Base {
    file: FilePath,
    folder: String,
    /// Paths often start there: it is the file's own folder, or a skill, a plugin or a project.
    is_home: bool,
}

pub(super) struct Resolver<'a> {
    tree: &'a Tree,
    /// Each old path, by its last step.
    moved: FxHashMap<&'a str, Vec<&'a str>>,
    moves: &'a Moves<'a>,
    /// The real files and folders by name.
    named: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
    repository: OnceCell<Repository>,
    bases: RefCell<FxHashMap<FilePath, Rc<[Base]>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree, moves: &'a Moves<'a>) -> Self {
        let moved = by_name(moves.iter().map(|(old, _)| old));
        let (named, repository, bases) = Default::default();
        Self { tree, moved, moves, named, repository, bases }
    }

    /// How `written` comes to mean `target`, as a format says it does.
    pub fn towards<'t>(
        &self,
        file: &FilePath,
        written: Written<'t>,
        target: &str,
    ) -> Option<Reference<'t>> {
        let spelled = decoded(written.text);
        for base in self.bases(file).iter() {
            if path::resolve(&base.folder, &spelled).as_deref() == Some(target) {
                return Some(base.reference(written, target.to_owned()));
            }
        }
        // It may name a folder on the way, or start from a folder by another name.
        let steps = written.text.trim_end_matches('/');
        path::tails(steps).take_while(|it| *it == steps || it.contains('/')).find_map(|tail| {
            let spelled = path::resolve("", &decoded(tail)).filter(|it| !it.is_empty())?;
            let target = path::prefixes(target).filter(|it| ends_in(it, &spelled)).last()?;
            Some(from_elsewhere(file, Written { text: tail, ..written }, target, &spelled))
        })
    }

    /// What a word means that no format knows, if that is sure.
    pub fn resolve<'t>(&self, file: &FilePath, written: Written<'t>) -> Option<Reference<'t>> {
        if written.lead == Lead::Url {
            let repository = self.repository.get_or_init(|| Repository::of(self.tree));
            let text = repository.path_in(written.text)?;
            let target = path::resolve("", &decoded(text)).filter(|it| self.tree.exists(it))?;
            let written = Written { text, lead: Lead::Link, after_cd: None };
            return Some(from_elsewhere(file, written, &target, &target));
        }
        // In a regular expression, `\.\.` is no way up.
        if written.text.contains('\\') && !written.text.ends_with(char::is_alphanumeric) {
            return None;
        }
        let bare = Written { text: paths::without_sentence(written.text), ..written };
        let readings = || [written, bare].into_iter().dedup_by(|a, b| a.text == b.text);
        readings()
            .find_map(|it| self.existing(file, it))
            .or_else(|| self.through_existing(file, bare))
            .or_else(|| readings().find_map(|it| self.by_ending(file, it)))
    }

    /// Whether `written`, which leads nowhere, ends like something that moves.
    pub fn may_mean_a_move(&self, written: &str) -> bool {
        let spelled = decoded(written);
        path::prefixes(&spelled).any(|head| self.moved_like(head).any(|(_, shared)| shared > 1))
    }

    /// What the pattern `written` matches now, and would not after a change of its name.
    pub fn lost_match(&self, file: &FilePath, written: Written<'_>) -> Option<&'a str> {
        let star = written.text.find('*')?;
        let (folder, rest) = written.text.split_at(written.text[..star].rfind('/')? + 1);
        let (pattern, inside) = rest.split_once('/').unwrap_or((rest, ""));
        let folder = self.existing(file, Written { text: folder, ..written })?.target;
        let is_lost = |(old, new): &(&str, &str)| {
            let [was, is] = [old, new].map(|it| paths::fits(pattern, path::name(it)));
            let has_rest = || inside.contains('*') || self.tree.exists(&path::join(old, inside));
            was && !is && path::parent(old) == self.tree.real(&folder) && has_rest()
        };
        self.moves.iter().find(is_lost).map(|(old, _)| old)
    }

    fn existing<'t>(&self, file: &FilePath, written: Written<'t>) -> Option<Reference<'t>> {
        let mut readings = self.readings(file, written).into_iter();
        let (reference, is_home) = readings.find(|(it, _)| self.tree.exists(&it.target))?;
        let name = written.text.trim_end_matches(['/', '\\']);
        let is_sure = match written.lead {
            Lead::Plain | Lead::Cd if name.starts_with("./") => is_home,
            _ if name.contains(['/', '\\']) => true,
            Lead::Link | Lead::Cd | Lead::Variable(_) => true,
            Lead::Import => name.contains('.'),
            Lead::Slash => false,
            lead if name != written.text => {
                let is_telling = lead == Lead::Drawn || name.contains('-');
                is_home || is_telling && path::is_within(file, &reference.target)
            }
            _ => is_home && self.is_sure_name(&reference),
        };
        is_sure.then_some(reference)
    }

    /// Whether a file's name alone means this file, and is not the kind of name that any project has.
    fn is_sure_name(&self, reference: &Reference<'_>) -> bool {
        let Reference { target, base, .. } = reference;
        let is_conventional = !path::stem(target).contains(char::is_lowercase)
            && path::stem(target).contains(char::is_uppercase);
        let is_near = !base.is_empty() || reference.anchor == Anchor::Elsewhere;
        let is_named = !path::extension(target).is_empty() && !is_conventional;
        is_named && (is_near || self.namesakes(path::name(target)).len() == 1)
    }

    /// A path whose folders exist and whose end is a pattern, or is yet to be made.
    fn through_existing<'t>(&self, file: &FilePath, written: Written<'t>) -> Option<Reference<'t>> {
        let spelled = decoded(written.text);
        let is_path_like = spelled.contains('*') || !path::extension(&spelled).is_empty();
        let readings = self.readings(file, written).into_iter().filter_map(|(it, is_home)| {
            let reached = path::ancestors(&it.target).find(|it| self.tree.is_folder(it))?;
            let missing = it.target[reached.len()..].matches('/').count();
            let steps = spelled.split('/').filter(|it| !matches!(*it, "" | "." | ".."));
            let found = steps.count().checked_sub(missing + usize::from(reached.is_empty()))?;
            let is_far = !is_home && spelled.starts_with("./");
            let is_sure = found > 1 && !is_far || found == 1 && is_home && is_path_like;
            is_sure.then_some((found, it))
        });
        let (found, reference) = readings.rev().max_by_key(|(found, _)| *found)?;
        // One folder's name proves less than a whole path that ends so.
        (found > 1 || self.by_ending(file, written).is_none()).then_some(reference)
    }

    /// A path that leaves its start to the reader, or gives the place where it is installed.
    fn by_ending<'t>(&self, file: &FilePath, written: Written<'t>) -> Option<Reference<'t>> {
        let text = written.text;
        if written.after_cd.is_some() {
            return None;
        }
        for head in path::prefixes(text) {
            let rest = &text[head.len()..];
            for (old, shared) in self.moved_like(head) {
                let Some(ending) = path::tails(head).nth(head.split('/').count() - shared) else {
                    continue;
                };
                let start = head[..head.len() - ending.len()].trim_end_matches('/');
                let has_rest =
                    |it: &str| self.tree.exists(format!("{it}{rest}").trim_end_matches('/'));
                let is_telling = shared > 1 || rest.len() > 1 && has_rest(old);
                let is_rival =
                    |it: &&str| *it != old && ends_in(it, ending) && (shared > 1 || has_rest(it));
                let is_inside = path::is_within(file, old);
                let is_local = !matches!(written.lead, Lead::Home | Lead::Slash);
                let is_installed = RUNTIME_FOLDERS.contains(&start) || matches!(start, "" | ".");
                let is_sure = is_inside && (is_telling || written.lead == Lead::Drawn)
                    || is_local
                        && is_installed
                        && is_telling
                        && !self.namesakes(path::name(old)).iter().any(is_rival);
                if is_sure {
                    let text = &text[head.len() - ending.len()..];
                    let lead = if start.is_empty() { written.lead } else { Lead::Home };
                    let target = path::resolve(old, rest.trim_start_matches('/'))?;
                    let base = old[..old.len() - ending.len()].trim_end_matches('/').to_owned();
                    let (written, file) = (Written { text, lead, ..written }, file.clone());
                    return Some(Reference {
                        written,
                        file,
                        base,
                        anchor: Anchor::Elsewhere,
                        target,
                    });
                }
            }
        }
        None
    }

    /// The old paths that end like `head`, each with how many steps they share.
    fn moved_like(&self, head: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let moved = self.moved.get(path::name(head)).into_iter().flatten();
        moved.map(move |old| {
            (*old, old.rsplit('/').zip(head.rsplit('/')).take_while(|(a, b)| a == b).count())
        })
    }

    /// What `written` would mean from each base that its lead allows, likeliest first, and whether
    /// paths often start there.
    fn readings<'t>(&self, file: &FilePath, written: Written<'t>) -> Vec<(Reference<'t>, bool)> {
        let (spelled, bases) = (decoded(written.text), self.bases(file));
        let reading = |base: &Base| {
            let target = path::resolve(&base.folder, &spelled)?;
            Some((base.reference(written, target), base.is_home))
        };
        let only = |marker| {
            let has = |it: &&Base| self.tree.entry(&path::join(&it.folder, marker)).is_some();
            bases.iter().find(has).map(|it| reading(it).into_iter().collect())
        };
        let known = match (written.lead, written.after_cd) {
            (Lead::Url | Lead::Home | Lead::Variable("**"), _) => Some(Vec::new()),
            (Lead::Variable(name), _) if name.contains("PLUGIN_ROOT") => only(PLUGIN_FOLDER),
            (Lead::Variable(name), _) if name.contains("SKILL_DIR") => only(SKILL_FILE),
            (Lead::Variable(name), _) if name.contains("PROJECT_DIR") => only(".claude"),
            (Lead::Plain | Lead::Cd, Some("")) if !spelled.contains('/') => Some(Vec::new()),
            (Lead::Plain | Lead::Cd, Some(folder)) if !folder.is_empty() => {
                let folders = bases.iter().filter_map(|it| path::resolve(&it.folder, folder));
                let readings = folders.filter(|it| self.tree.is_folder(it)).filter_map(|base| {
                    let (target, file) = (path::resolve(&base, &spelled)?, file.clone());
                    Some((
                        Reference { written, file, base, anchor: Anchor::Elsewhere, target },
                        true,
                    ))
                });
                // A listing may hold several commands, each of which starts afresh.
                let afresh = bases.iter().filter(|_| spelled.contains('/')).filter_map(reading);
                Some(readings.chain(afresh).collect())
            }
            _ => None,
        };
        known.unwrap_or_else(|| bases.iter().filter_map(reading).collect())
    }

    /// The folders above each path of `file`: homes first, and of those the nearest.
    fn bases(&self, file: &FilePath) -> Rc<[Base]> {
        let mut known = self.bases.borrow_mut();
        let bases = known.entry(file.clone()).or_insert_with(|| {
            let mut bases = Vec::new();
            for file in self.tree.spellings(file) {
                for folder in path::ancestors(&file) {
                    let mut markers = [SKILL_FILE, PLUGIN_FOLDER].iter().chain(&RUNTIME_FOLDERS);
                    let is_home = folder.is_empty()
                        || folder == path::parent(&file)
                        || markers.any(|it| self.tree.entry(&path::join(folder, it)).is_some());
                    bases.push(Base { file: file.clone(), folder: folder.to_owned(), is_home });
                }
            }
            bases.sort_by_key(|it| !it.is_home);
            bases.into()
        });
        bases.clone()
    }

    fn namesakes(&self, name: &str) -> &[&'a str] {
        let named = self.named.get_or_init(|| {
            let real = self
                .tree
                .entries()
                .filter(|(path, it)| it.real.is_none() || located(self.tree, path) == ***path);
            by_name(real.map(|(path, _)| &**path))
        });
        named.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Base {
    fn reference<'t>(&self, written: Written<'t>, target: String) -> Reference<'t> {
        // In prose and in settings, `./x` is a command's, and starts where that is run.
        let is_code = !path::is_markdown(&self.file) && !self.folder.is_empty();
        let follows_file = match written.lead {
            Lead::Link | Lead::Import => true,
            Lead::Variable(name) => is_code && !name.contains("CLAUDE_"),
            _ => written.text.starts_with("..") || is_code && written.text.starts_with("./"),
        };
        let is_own = self.folder == path::parent(&self.file);
        let anchor = if is_own && follows_file { Anchor::File } else { Anchor::Above };
        Reference { written, file: self.file.clone(), base: self.folder.clone(), anchor, target }
    }
}

/// `target` ends in `spelled`, which is what `written` says.
fn from_elsewhere<'t>(
    file: &FilePath,
    written: Written<'t>,
    target: &str,
    spelled: &str,
) -> Reference<'t> {
    let base = target[..target.len() - spelled.len()].trim_end_matches('/').to_owned();
    Reference {
        written,
        file: file.clone(),
        base,
        anchor: Anchor::Elsewhere,
        target: target.to_owned(),
    }
}

/// With `/` for each slash, and no `%20`.
pub(super) fn decoded(written: &str) -> Cow<'_, str> {
    let text = percent_decode_str(written).decode_utf8().unwrap_or(written.into());
    if text.contains('\\') { text.replace("\\\\", "/").replace('\\', "/").into() } else { text }
}

fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|it| it.is_empty() || it.ends_with('/'))
}

fn by_name<'p>(paths: impl Iterator<Item = &'p str>) -> FxHashMap<&'p str, Vec<&'p str>> {
    let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for path in paths {
        named.entry(path::name(path)).or_default().push(path);
    }
    named
}
