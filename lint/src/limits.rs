//! The input limits that the manual states.

pub const FILE_BYTES: usize = 4 << 20;
/// How many are listed for one file. The rest are counted.
pub const FINDINGS: usize = 1000;
pub(crate) const NESTING: usize = 128;
/// Counted after alias expansion.
pub(crate) const NODES: usize = 100_000;
