mod marker;

pub use marker::{BASSCLEF_CONFIGS, SUBSTRATE_CONFIG, has_bassclef_marker};

use super::{Input, Model};
use crate::files::FilePath;
use crate::index::Project;

pub struct TierFile;

impl Model for TierFile {}

#[derive(PartialEq)]
pub struct Role;

pub(crate) struct Layout;

impl Layout {
    pub fn survey(_project: &Project<'_>) -> Self {
        Self
    }

    pub fn role(&self, _path: &FilePath) -> Option<Role> {
        None
    }
}

pub(crate) fn parse(_input: &mut Input<'_>, _role: &Role) -> Option<TierFile> {
    None
}
