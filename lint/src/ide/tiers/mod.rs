use super::Assist;
use crate::index::tiers::Tiers;

impl Assist for Tiers<'_> {}
