use super::Assist;
use crate::index::playbooks::Playbooks;

impl Assist for Playbooks<'_> {}
