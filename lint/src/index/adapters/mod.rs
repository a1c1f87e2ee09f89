use super::{Coverage, Project};

pub struct Adapters<'p> {
    pub project: &'p Project<'p>,
}

impl<'p> Adapters<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project }
    }

    pub(crate) fn cover(&self, _coverage: &mut Coverage) {}
}
