use super::{Coverage, Project};
use crate::model::agent::Definition;

pub struct Agents<'p> {
    pub project: &'p Project<'p>,
}

impl<'p> Agents<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project }
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        for it in self.project.all::<Definition>() {
            coverage.claim(it.file, it.kind.noun());
        }
    }
}
