//! Telling new findings from old ones: those that a baseline records, or that a project had at an
//! earlier revision.

mod covered;
mod file;
mod known;
mod origin;
mod renames;
mod sample;

pub use covered::Covered;
pub use file::{BadBaseline, Baseline};
pub use known::Known;
