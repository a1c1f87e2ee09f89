//! Which phases lack the gate that their neighbours have.

use rustc_hash::FxHashSet;

use super::{File, Root};
use crate::files::path;
use crate::formats::gate::model::phases;

impl<'p> Root<'p> {
    /// Each such phase file, with its phase.
    pub fn phases_without_gate(&self) -> Vec<(&File<'p>, String)> {
        let mut gated_folders = FxHashSet::default();
        let mut exempt = FxHashSet::default();
        let mut ungated = Vec::new();
        for file in &self.files {
            let at = &*file.document.path;
            match phases::of_file(at) {
                Some(_) if file.shows_gate() => _ = gated_folders.insert(path::parent(at)),
                Some(phase) => ungated.push((file, phase)),
                None if path::name(at).eq_ignore_ascii_case("index.md") => {
                    exempt.extend(
                        file.ungated_phases.iter().map(|name| (path::parent(at), name.as_str())),
                    );
                }
                None => {}
            }
        }
        ungated.retain(|(file, _)| {
            let (folder, name) =
                (path::parent(&file.document.path), path::name(&file.document.path));
            gated_folders.contains(folder) && !exempt.contains(&(folder, name))
        });
        ungated
    }
}
