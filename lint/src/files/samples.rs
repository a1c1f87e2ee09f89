//! Test data, templates and archives: specs that nothing loads where they lie.

use rustc_hash::FxHashSet;

use super::path;
use crate::text::is_any;

const SAMPLE_FOLDERS: [&str; 6] =
    ["fixtures", "__fixtures__", "testdata", "test-data", "template", "templates"];

pub(crate) const WHY_NOT_READ: &str =
    "it is among test data, templates or archives: name it to check it";

#[derive(Default)]
pub struct Samples {
    /// Paths that count although a folder on their way is one of samples.
    revealed: FxHashSet<Box<str>>,
}

impl Samples {
    pub fn reveal(&mut self, path: &str) {
        self.revealed.insert(path.into());
    }

    /// Whether `file` is a sample because of `folder`, which holds it, or of a folder above that.
    pub fn hide(&self, file: &str, folder: &str) -> bool {
        let innermost = path::prefixes(folder).filter(|it| is_sample_folder(it)).last();
        innermost.is_some_and(|samples| {
            !path::prefixes(file).any(|it| it.len() >= samples.len() && self.revealed.contains(it))
        })
    }
}

/// Whether naming `file` can change what it is read as.
pub(crate) fn may_be_sample(file: &str) -> bool {
    path::ancestors(file).any(is_sample_folder)
}

/// Whether `file` is a spec of a project among templates or archives. That loads as soon as it is
/// copied, and may be a live one with such a name.
pub(crate) fn is_in_shelved_project(file: &str) -> bool {
    let Some((project, inside)) = file.split_once("/.claude/") else { return false };
    let is_spec = inside.starts_with("agents/")
        || inside.starts_with("commands/")
        || inside.starts_with("skills/") && inside.ends_with("/SKILL.md");
    let mut samples = path::prefixes(project).filter(|it| is_sample_folder(it)).peekable();
    let is_shelf = |name: &str| name.starts_with("template") || is_archive(name);
    is_spec && samples.peek().is_some() && samples.map(path::name).all(is_shelf)
}

/// The innermost folder whose name can make a sample of the plugin at `folder`. A plugin may be
/// called `templates` or `archive`, unless it lies among tests or starts with `.` or `_`.
pub(crate) fn around_plugin(folder: &str) -> &str {
    let is_test = |name| matches!(name, "test" | "tests" | "__tests__" | "e2e");
    let is_aside = folder.split('/').any(is_test) || path::name(folder).starts_with(['.', '_']);
    if is_aside { folder } else { path::parent(folder) }
}

/// Whether the name of a file or folder says that it is not meant to be loaded.
pub(crate) fn is_set_aside(name: &str) -> bool {
    name.starts_with(['_', '.']) || is_archive(name)
}

pub(crate) fn is_archive(name: &str) -> bool {
    is_any(name.trim_start_matches(['_', '.']), &["archive", "archived", "deprecated"])
}

fn is_sample_folder(folder: &str) -> bool {
    let name = path::name(folder);
    SAMPLE_FOLDERS.contains(&name) || is_archive(name)
}
