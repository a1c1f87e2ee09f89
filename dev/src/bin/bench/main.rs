//! Times spec-lint beside agnix, agnix-lsp and ripgrep, and prints the tables of
//! `docs/performance.md`. Exits with 1 if a target is missed.

mod client;
mod commands;
mod inputs;
mod process;
mod revisions;
mod server;
mod shapes;
mod table;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use inputs::Inputs;

#[derive(Parser)]
struct Args {
    /// Take the 200 agents, skills and commands from this folder instead of generating them
    #[arg(long, value_name = "FOLDER")]
    corpus: Option<PathBuf>,
    /// Also measure this large public git repository, which is left as it is
    #[arg(long, value_name = "FOLDER")]
    repository: Option<PathBuf>,
    /// Run only these parts
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "peers,declared,revisions,growth,shapes,server,disk"
    )]
    only: Vec<Part>,
    /// Keep the generated inputs here, and reuse those already there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    programs: Programs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Peers,
    /// Beside ripgrep: a declared kind, and the public repository
    Declared,
    /// --since, --staged and the agent hook
    Revisions,
    Growth,
    /// Awkward projects, at two sizes
    Shapes,
    Server,
    /// A save and a new file, in the server
    Disk,
}

#[derive(clap::Args)]
struct Programs {
    /// The binary to measure [default: a fresh release build]
    #[arg(long = "spec-lint", value_name = "PROGRAM")]
    ours: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM", default_value = "agnix")]
    agnix: PathBuf,
    #[arg(long, value_name = "PROGRAM", default_value = "agnix-lsp")]
    agnix_lsp: PathBuf,
    #[arg(long, value_name = "PROGRAM", default_value = "rg")]
    ripgrep: PathBuf,
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    let ours = std::path::absolute(args.programs.ours.clone().map_or_else(build, Ok)?)?;
    let scratch = tempfile::tempdir()?;
    let inputs = Inputs::new(
        std::path::absolute(args.keep.as_deref().unwrap_or(scratch.path()))?,
        args.corpus,
        args.repository.map(std::path::absolute).transpose()?,
    );
    let mut all_met = true;
    for part in args.only {
        let tables = match part {
            Part::Peers => commands::beside_peers(&ours, &args.programs, &inputs)?,
            Part::Declared => vec![commands::beside_ripgrep(&ours, &args.programs, &inputs)?],
            Part::Revisions => revisions::beside_a_plain_run(&ours, &inputs)?,
            Part::Growth => vec![commands::growth(&ours, &inputs)?],
            Part::Shapes => vec![shapes::growth(&ours)?],
            Part::Server => server::beside_agnix(&ours, &args.programs.agnix_lsp, &inputs)?,
            Part::Disk => vec![server::disk_changes(&ours, &args.programs.ripgrep, &inputs)?],
        };
        for table in tables {
            println!("{table}");
            all_met &= table.all_met;
        }
    }
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn build() -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let built = Command::new(env!("CARGO"))
        .args(["build", "--release", "--bin", "spec-lint"])
        .current_dir(&root)
        .status()?;
    ensure!(built.success(), "the release build failed");
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    Ok(target.join("release/spec-lint"))
}
