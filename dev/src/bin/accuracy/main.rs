//! Measures what spec-lint misses, by planting defects, and what upsets it, by rewriting files
//! without changing their meaning. It works in memory and prints the tables of `docs/accuracy.md`.

mod guards;
mod plant;
mod playbook;
mod project;
mod recall;
mod rewrite;
mod steadiness;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Args {
    /// Project folders. Each `.case` file in one is a project too
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Decides the typos and the new words of a changed quote
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// List each defect that got no error or warning
    #[arg(long)]
    misses: bool,
    /// Fail if fewer than this percentage of all defects get an error or warning
    #[arg(long, value_name = "PERCENT", default_value_t = 0)]
    at_least: usize,
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    let (mut recall, mut steadiness) = (recall::Tally::default(), steadiness::Tally::default());
    for folder in &args.folders {
        for mut project in project::all_in(folder)? {
            recall.measure(&mut project, args.seed);
            steadiness.measure(&mut project);
        }
    }
    println!("{recall}\n{steadiness}");
    recall.misses.iter().filter(|_| args.misses).for_each(|miss| println!("{miss}"));
    steadiness.upsets.iter().for_each(|upset| println!("{upset}"));
    let passed = recall.percent_caught() >= args.at_least && steadiness.upsets.is_empty();
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
