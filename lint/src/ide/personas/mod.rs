use super::Assist;
use crate::index::personas::Personas;

impl Assist for Personas<'_> {}
