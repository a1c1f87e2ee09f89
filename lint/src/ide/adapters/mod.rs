use super::Assist;
use crate::index::adapters::Adapters;

impl Assist for Adapters<'_> {}
