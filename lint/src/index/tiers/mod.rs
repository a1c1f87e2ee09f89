use super::{Coverage, Project};

pub struct Tiers<'p> {
    pub project: &'p Project<'p>,
}

impl<'p> Tiers<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project }
    }

    pub(crate) fn cover(&self, _coverage: &mut Coverage) {}
}
