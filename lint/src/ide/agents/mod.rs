use super::Assist;
use crate::index::agents::Agents;

impl Assist for Agents<'_> {}
