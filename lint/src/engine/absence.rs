//! Whether a file that a spec names is really missing, or only not in this checkout.

use super::Project;
use crate::files::path;

const BUILT_FOLDERS: [&str; 6] = ["dist", "build", "target", "node_modules", "venv", ".venv"];

/// The folders of `.gitmodules`, which may not be checked out.
struct Submodules(Vec<String>);

impl Submodules {
    fn read(text: &str) -> Self {
        let settings = text.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path");
        Self(paths.map(|(_, folder)| folder.trim().to_owned()).collect())
    }
}

impl Project<'_> {
    /// Whether nothing is at `file`, which `spec` names, and nothing will come there by itself.
    pub fn lacks(&self, file: &str, spec: &str) -> bool {
        let is_built =
            |it: &str| BUILT_FOLDERS.contains(&path::name(it)) && !path::is_within(spec, it);
        !self.tree().exists(file)
            && !self.tree().is_ignored_beside(file, spec)
            && !path::prefixes(file).any(is_built)
            && !self.is_in_submodule(file, spec)
    }

    fn is_in_submodule(&self, file: &str, spec: &str) -> bool {
        let is_around = |it: &String| path::is_within(file, it) && !path::is_within(spec, it);
        let submodules = self.derive(".gitmodules", Submodules::read);
        submodules.is_some_and(|it| it.0.iter().any(is_around))
    }
}
