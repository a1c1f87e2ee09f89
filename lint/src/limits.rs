//! The input limits that the manual states.

pub const FILE_BYTES: usize = 4 << 20;
pub(crate) const NESTING: usize = 128;
/// Counted after alias expansion.
pub(crate) const NODES: usize = 100_000;
