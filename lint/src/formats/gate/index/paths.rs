//! Where references lead, in whichever layout is on disk.

use itertools::Itertools;

use super::{File, Root};
use crate::engine::{Names, Respeller};
use crate::files::{Tree, path};
use crate::formats::gate::model::{Base, CHECKLIST, Gate, Reference, SPECIFIC, phases, vocabulary};
use crate::span::{Span, Spanned};

/// A path or a `validates` value, and the file that it names.
pub struct Link<'r> {
    pub written: Spanned<&'r str>,
    /// From the project root. It need not exist.
    pub target: String,
    pub is_checklist: bool,
    /// Whether anything goes wrong if the target is missing.
    pub is_needed: bool,
}

/// The `templates/` folders beside the root, beside its home and at the top, where they exist.
pub(super) fn template_folders(tree: &Tree, home: &str) -> Vec<String> {
    let folders =
        [home, path::parent(home), ""].into_iter().dedup().map(|it| path::join(it, "templates"));
    folders.filter(|it| tree.is_folder(it)).collect()
}

impl<'p> Root<'p> {
    /// The links of every instruction file and guide page.
    pub fn all_links(&self) -> impl Iterator<Item = (&File<'p>, Link<'_>)> {
        let files = self.files.iter().chain(&self.guide);
        files.flat_map(|file| self.links(file).map(move |link| (file, link)))
    }

    pub fn links<'r>(&'r self, file: &'r File<'p>) -> impl Iterator<Item = Link<'r>> {
        let paths = file.references.iter().filter_map(|reference| {
            Some(Link {
                target: self.target(file, reference)?,
                written: Spanned::new(&reference.written, reference.written.span),
                is_checklist: false,
                is_needed: !reference.is_output,
            })
        });
        paths.chain(file.gates.iter().filter_map(|gate| self.checklist(gate)))
    }

    pub fn checklist<'r>(&self, gate: &'r Gate) -> Option<Link<'r>> {
        let written = gate.attributes.literal("validates").filter(|it| it.value != "none")?;
        let target =
            path::resolve(&self.folder, &format!("{SPECIFIC}/{}/{CHECKLIST}", written.value))?;
        Some(Link {
            written,
            target,
            is_checklist: true,
            is_needed: vocabulary::advances(gate.kind()),
        })
    }

    pub fn is_missing(&self, link: &Link<'_>) -> bool {
        // Where the whole workflow is ignored, that says nothing about one of its files.
        let may_be_private =
            || self.tree.is_ignored(&link.target) && !self.tree.is_ignored(&self.folder);
        !self.tree.exists(&link.target) && !may_be_private()
    }

    /// The folders that a path with this base may be resolved in.
    pub fn folders_of<'r>(
        &'r self,
        base: Base,
        file: &'r File<'p>,
    ) -> impl Iterator<Item = &'r str> {
        let at = &*file.document.path;
        let (one, many) = match base {
            Base::Root => (Some(self.folder.as_str()), [].as_slice()),
            Base::Templates => (None, self.template_folders.as_slice()),
            Base::Phases => {
                (phases::is_in_phase_folder(at).then(|| path::parent(at)), [].as_slice())
            }
        };
        one.into_iter().chain(many.iter().map(String::as_str))
    }

    fn target(&self, file: &File<'p>, reference: &Reference) -> Option<String> {
        if reference.is_placeholder {
            return None;
        }
        let Some((base, rest)) = reference.base else {
            // A source tree other than `src/` may name its files as they lie on disk.
            let on_disk =
                path::below(&reference.written, &self.folder).filter(|it| it.starts_with(SPECIFIC));
            return path::resolve(&self.folder, on_disk?);
        };
        let mut targets = self
            .folders_of(base, file)
            .filter_map(|it| path::resolve(it, &reference.written[rest..]));
        let first = targets.next()?;
        Some(targets.find(|it| self.tree.exists(it) && !self.tree.exists(&first)).unwrap_or(first))
    }

    /// The misspelled segment of a `link` in `file`, and the one sibling that makes it resolve.
    pub fn correct(
        &self,
        file: &File<'_>,
        link: &Link<'_>,
        respeller: &mut Respeller<'_>,
    ) -> Option<(Span, String)> {
        let is_wanted = |it: &str| *it != *file.document.path && self.tree.exists(it);
        let (typo, meant) = respeller.typo_in(&link.target, Names::within_two_edits, is_wanted)?;
        let segment = link.written.value.rsplit('/').find(|it| *it == typo)?;
        Some((Span::of(segment, link.written.value).shifted(link.written.span.start), meant))
    }
}
