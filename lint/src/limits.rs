//! The input limits that the manual states.

pub const FILE_BYTES: usize = 4 << 20;
pub const NESTING: usize = 128;
/// Counted after alias expansion.
pub const NODES: usize = 100_000;
