//! The scripts and other files that tasks use.

use rustc_hash::FxHashMap;

use super::disk::FilesOnDisk;
use super::{Playbook, Playbooks, Port};
use crate::files::path;
use crate::formats::task::model::ScriptUse;
use crate::formats::task::model::paths::PathPattern;

impl Playbook<'_> {
    /// Where `reference` may lead from a file in `folder`: the project root, the playbook, or there.
    pub(crate) fn places<'a>(
        &'a self,
        folder: &'a str,
        reference: &'a str,
    ) -> impl Iterator<Item = String> + use<'a> {
        [&*self.home.root, &*self.home.folder, folder]
            .into_iter()
            .filter_map(move |it| path::resolve(it, reference))
    }
}

impl<'p> Playbooks<'p> {
    /// The file that a script path in a file of `folder` leads to.
    pub(crate) fn script(
        &self,
        playbook: &Playbook<'p>,
        folder: &str,
        written: &str,
    ) -> Option<String> {
        let tree = self.project.tree();
        // Only what the walk did not reach costs a look at the disk.
        let walked = playbook.places(folder, written).find(|it| tree.entry(it).is_some());
        walked.or_else(|| playbook.places(folder, written).find(|it| tree.exists(it)))
    }

    /// The scripts of this name anywhere in the playbook.
    pub(crate) fn scripts_named<'s>(
        &self,
        playbook: &'s Playbook<'p>,
        name: &str,
    ) -> &'s [&'p str] {
        let scripts = playbook.scripts.get_or_init(|| {
            let mut scripts: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
            let files = self.project.tree().files_below(playbook.folder());
            for file in files.filter(|it| ScriptUse::has_script_extension(it)) {
                scripts.entry(path::name(file)).or_default().push(file);
            }
            scripts
        });
        scripts.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether `path`, which may be a glob, is there or will be, seen from `folder`.
    pub(crate) fn may_exist(&self, playbook: &Playbook<'p>, folder: &str, path: &str) -> bool {
        let disk = FilesOnDisk::new(self.project.tree(), "");
        let Some(file) = path::resolve(folder, path) else { return false };
        let from_root = path::below(&file, &playbook.home.root).map(PathPattern::parse);
        // `{{dir}}/**/*.md` overlaps nearly anything.
        let is_specific = |it: Port<'p>| !it.path().text().starts_with(['{', '$', '<']);
        disk.has(&PathPattern::parse(&file))
            || from_root.is_some_and(|it| self.flow(playbook).producers(&it).any(is_specific))
    }

    /// Whether some task's outputs cover `file`, a path in the linter's project.
    pub(crate) fn is_produced(&self, playbook: &Playbook<'p>, file: &str) -> bool {
        let path = path::below(file, &playbook.home.root).map(PathPattern::parse);
        path.is_some_and(|path| self.flow(playbook).producers(&path).next().is_some())
    }
}
