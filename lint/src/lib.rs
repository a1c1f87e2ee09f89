//! The analysis behind `spec-lint` and its language server. `docs/architecture.md` is the guide.
//!
//! A [`workspace::Workspace`] drives the [`formats`], and repeats only what a change affects.

pub mod baseline;
pub mod config;
mod deferred;
pub mod engine;
pub mod files;
pub mod formats;
pub mod limits;
pub mod near;
mod parallel;
pub mod prose;
pub mod rules;
pub mod schema;
pub mod secret;
pub mod settings;
pub mod span;
pub mod syntax;
mod text;
pub mod workspace;
