use super::Assist;
use crate::index::gates::Gates;

impl Assist for Gates<'_> {}
