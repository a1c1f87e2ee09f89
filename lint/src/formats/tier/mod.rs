//! bassclef's model tiers.

mod ide;
pub mod index;
pub mod model;
mod rules;

use crate::engine::{Check, Coverage, Document, Format, Input, Project};
use crate::files::FilePath;
use crate::formats::agent::model::AgentFile;

pub(super) struct Layout;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::TierFile;
    type Index<'p> = index::Tiers<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;
    const READS_EXCLUDED: bool = true;

    fn survey(_project: &Project<'_>) -> Self {
        Self
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        model::role_of(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, role)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Tiers::new(project)
    }

    fn scope(_project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
        let spec = file.spec::<AgentFile>().filter(|_| file.spec::<Self::Model>().is_none())?;
        (!index::may_concern(spec)).then(Vec::new)
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }

    fn concerns(file: &Document) -> bool {
        file.spec::<Self::Model>().is_some() || file.spec::<AgentFile>().is_some()
    }
}
