//! `spec-lint report`

mod models;
mod personas;

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::Verdict;
use crate::failure::Failure;
use crate::output::TextOrJson;
use crate::terminal::Terminal;

/// Of the JSON that reports print.
const VERSION: u32 = 1;

#[derive(Subcommand)]
pub enum Report {
    /// Print the validation table of bassclef's persona standard
    Personas(Scope),
    /// List each agent and skill with its tier, provider and model, and what decided them
    Models {
        #[command(flatten)]
        scope: Scope,
        /// Resolve with this provider of the routing file instead of the active one
        #[arg(long, value_name = "NAME")]
        provider: Option<String>,
    },
}

#[derive(Args)]
pub struct Scope {
    /// What to list; the rest of its project is still read [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Use this configuration instead of the project's spec-lint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// A report describes and `check` judges, so a report passes whatever is in it.
pub fn run(report: &Report, terminal: Terminal) -> Result<Verdict, Failure> {
    match report {
        Report::Personas(scope) => personas::run(scope, terminal)?,
        Report::Models { scope, provider } => models::run(scope, provider.as_deref(), terminal)?,
    }
    Ok(Verdict::Passed)
}
