//! `spec-lint report`

use crate::Verdict;
use crate::failure::Failure;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Report {}

pub fn run(report: &Report, _terminal: Terminal) -> Result<Verdict, Failure> {
    match *report {}
}
