//! The `spec-lint` command: arguments in, text out. The analysis is in `lint/`.

mod agent_hook;
mod args;
mod check;
mod explain;
mod failure;
mod fix;
mod git;
mod graph;
mod new_findings;
mod output;
mod pack;
mod paths;
mod progress;
mod projects;
mod replace;
mod report;
mod staged;
mod statistics;
mod summary;
mod terminal;
mod text;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use args::{Cli, Command};
use failure::Failure;
use terminal::Terminal;

/// How a command that did its job ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
}

fn main() -> ExitCode {
    let cli = Cli::read();
    let terminal = Terminal::new(cli.color);
    match run(cli.command.unwrap_or(Command::Check(cli.check)), terminal) {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(failure) => {
            terminal.complain(&failure);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, terminal: Terminal) -> Result<Verdict, Failure> {
    let waits = matches!(&command, Command::Check(it) if it.stdin_filename.is_some() || it.watch);
    if !waits && !matches!(command, Command::Server { .. } | Command::AgentHook(_)) {
        terminal.show_progress();
    }
    match command {
        Command::Check(args) if args.watch => return watch::run(&args, terminal),
        Command::Check(args) => return check::run(&args, terminal),
        Command::Report(report) => return report::run(&report, terminal),
        Command::Server { client_process, .. } => return Ok(serve(client_process)),
        Command::AgentHook(args) => agent_hook::run(&args, terminal)?,
        Command::Graph(args) => graph::run(&args, terminal)?,
        Command::Rule(args) => explain::run(&args, terminal)?,
        Command::Pack(args) => pack::run(&args, terminal)?,
        Command::Completions { shell } => terminal.print(|out| write_completions(shell, out))?,
    }
    Ok(Verdict::Passed)
}

/// The protocol asks for status 1 when a client leaves without `shutdown`.
fn serve(client_process: Option<u32>) -> Verdict {
    if spec_lint_lsp::serve(client_process) { Verdict::Passed } else { Verdict::Failed }
}

fn write_completions(shell: clap_complete::Shell, out: &mut dyn Write) -> io::Result<()> {
    // The generator panics on a failed write, so it gets a writer that cannot fail.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spec-lint", &mut script);
    out.write_all(&script)
}
