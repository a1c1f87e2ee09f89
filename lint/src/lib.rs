//! The analysis behind `spec-lint` and its language server.
//!
//! Data flows one way: [`files`] → [`syntax`] → [`model`] → [`index`] → [`rules`] → [`finding`].
//! A [`workspace::Workspace`] drives that flow and repeats only what a change affects.

pub mod baseline;
pub mod config;
pub mod files;
pub mod finding;
pub mod ide;
pub mod index;
pub mod limits;
pub mod model;
pub mod near;
mod parallel;
pub mod prose;
pub mod rules;
pub mod span;
pub mod syntax;
mod text;
pub mod workspace;
