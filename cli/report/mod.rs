//! `spec-lint report`

mod hosts;
mod items;
mod models;
mod personas;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use itertools::Itertools;

use crate::Verdict;
use crate::failure::Failure;
use crate::output::TextOrJson;
use crate::terminal::Terminal;

/// Of the JSON that reports print.
const VERSION: u32 = 1;
/// A longer cell juts out instead of widening every row.
const WIDEST_COLUMN: usize = 60;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Report {
    /// List each declared item with its place and the links that reach it
    Items(Scope),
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
    /// List each agent and skill with the hosts that load it, and what each loses
    Hosts {
        #[command(flatten)]
        scope: Scope,
        /// Add this host's column, although the project has no folder of its
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        host: Vec<String>,
        /// Judge each file that a host does not look for as though it stood in that host's folder
        #[arg(long)]
        if_copied: bool,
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
        Report::Items(scope) => items::run(scope, terminal)?,
        Report::Personas(scope) => personas::run(scope, terminal)?,
        Report::Models { scope, provider } => models::run(scope, provider.as_deref(), terminal)?,
        Report::Hosts { scope, host, if_copied } => hosts::run(scope, host, *if_copied, terminal)?,
    }
    Ok(Verdict::Passed)
}

/// Nothing at all if there are no rows.
fn write_table(header: Vec<String>, rows: Vec<Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let lines = || [&header].into_iter().chain(&rows);
    let widest =
        |column: usize| lines().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths = (0..header.len()).map(|column| widest(column).min(WIDEST_COLUMN)).collect_vec();
    lines().try_for_each(|cells| {
        let line =
            cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).join("  ");
        writeln!(out, "{}", line.trim_end())
    })
}
