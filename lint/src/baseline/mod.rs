//! Telling new findings from old ones: those that a baseline records, or that a project had at an
//! earlier revision.

mod file;
mod known;
mod renames;
mod sample;

pub use file::{BadBaseline, Baseline, Covered};
pub use known::Known;
