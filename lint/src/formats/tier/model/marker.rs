//! The files by which a project shows that it uses bassclef.

use crate::files::{Tree, path};

pub const SUBSTRATE_CONFIG: &str = "substrate.config.md";
pub const BASSCLEF_CONFIGS: &str = ".claude/bassclef-configs.jsonc";

pub fn has_bassclef_marker(tree: &Tree, folder: &str) -> bool {
    let markers = [SUBSTRATE_CONFIG, BASSCLEF_CONFIGS, ".bassclef-source.json", ".bassclef"];
    markers.iter().any(|marker| tree.exists(&path::join(folder, marker)))
}
