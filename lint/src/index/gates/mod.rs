use super::{Coverage, Project};

pub struct Gates<'p> {
    pub project: &'p Project<'p>,
}

impl<'p> Gates<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project }
    }

    pub(crate) fn cover(&self, _coverage: &mut Coverage) {}
}
