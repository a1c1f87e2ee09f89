//! The command line.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde::de::DeserializeOwned;
use serde::de::value::{Error as NameError, StringDeserializer};
use spec_lint_core::config::FailOn;
use spec_lint_core::engine::{Safety, Severity};
use spec_lint_core::prose::all_of;
use spec_lint_core::rules::Selector;

use crate::output::{Format, TextOrJson};
use crate::staged::When;

/// Lints the files that steer AI agents: playbooks, agents, skills, personas, adapters and gates.
#[derive(Parser)]
#[command(version, override_usage = "spec-lint [OPTIONS] [PATH]...\n       spec-lint <COMMAND>")]
#[command(args_override_self = true)]
#[command(
    after_help = "Exit status: 0 passed, 1 a finding at or above --fail-on, 2 the run itself failed."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: CheckArgs,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

impl Cli {
    /// Parses the arguments, or exits. Only `--color` may come before a command: a flag of the
    /// default command there would be ignored.
    pub fn read() -> Self {
        let mut command = Self::command();
        let mut matches = command.get_matches_mut();
        let is_given = |arg: &&Arg| {
            matches.ids().any(|id| id == arg.get_id())
                && matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let stray = command.get_arguments().filter(is_given).find(|arg| !arg.is_global_set());
        if let Some((name, stray)) = matches.subcommand_name().zip(stray) {
            let message = format!("'{stray}' cannot come before '{name}'");
            command.error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
    }
}

/// A mistyped command is taken for a path. This is the help for one that does not exist.
pub fn commands_hint(path: &Path) -> Option<String> {
    let is_word = path.to_str()?.chars().all(|c| c.is_ascii_lowercase());
    let cli = Cli::command();
    let commands = all_of(cli.get_subcommands().map(clap::Command::get_name));
    is_word.then(|| format!("if you meant a command, they are {commands}"))
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Lint files and folders (the default)
    Check(CheckArgs),
    /// List the rules, or explain one
    Rule(RuleArgs),
    /// Print a shipped pack, to read or to copy and change
    Pack(crate::pack::PackArgs),
    /// Draw a playbook: its tasks, their order and the files they hand on
    Graph(crate::graph::GraphArgs),
    /// Tabulate personas, models, hosts or declared items
    #[command(subcommand)]
    Report(crate::report::Report),
    /// Run the language server on standard input and output
    Server {
        /// Accepted because some editors pass it
        #[arg(long)]
        stdio: bool,
        /// Exit when this process has ended
        #[arg(long = "clientProcessId", value_name = "ID")]
        client_process: Option<u32>,
    },
    /// Tell Claude Code what a tool call broke; its plugin runs this as a hook
    AgentHook(crate::agent_hook::HookArgs),
    /// Print a shell completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct CheckArgs {
    /// What to report on; the rest of its project is still read [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, default_value = "pretty")]
    pub format: Format,
    /// The lowest severity that is printed and fixed [default: warning]
    #[arg(long, value_name = "LEVEL")]
    #[arg(value_parser = named::<Severity>(&["error", "warning", "info"]))]
    pub show: Option<Severity>,
    /// The lowest severity that fails the run [default: error]
    #[arg(long, value_name = "LEVEL")]
    #[arg(value_parser = named::<FailOn>(&["error", "warning", "info", "never"]))]
    pub fail_on: Option<FailOn>,
    /// Run only these rules or groups; naming a rule that is off turns it on
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub select: Vec<Selector>,
    /// Skip these rules or groups
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub ignore: Vec<Selector>,
    /// Apply safe fixes
    #[arg(long)]
    pub fix: bool,
    /// With --fix or --diff, also use fixes that guess at what you meant
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print the fixes as a patch, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// Print how many findings each rule has, instead of the findings
    #[arg(long, conflicts_with = "diff")]
    pub statistics: bool,
    /// Lint what `git commit` would record, instead of the files on disk
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "never", default_missing_value = "always", hide_default_value = true)]
    pub staged: When,
    /// Report only findings that the project did not have at this git revision
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Hide the findings recorded in this file
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Show and fix the findings that a baseline hides
    #[arg(long, overrides_with = "baseline")]
    pub no_baseline: bool,
    /// Record today's findings in this file; entries for other paths and rules stay
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["since", "baseline", "no_baseline", "fix", "diff", "stdin_filename"])]
    pub write_baseline: Option<PathBuf>,
    /// Lint standard input as this file of the project
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// Use this configuration instead of the project's spec-lint.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Check again whenever a spec, or something that it depends on, changes
    #[arg(long)]
    #[arg(conflicts_with_all = ["fix", "diff", "staged", "write_baseline", "stdin_filename"])]
    pub watch: bool,
    /// List each file with the kind it was read as
    #[arg(long, short)]
    pub verbose: bool,
}

impl CheckArgs {
    /// The flag that makes this a run about the files on disk.
    pub fn flag_for_disk(&self) -> Option<&'static str> {
        if self.fix {
            Some("--fix")
        } else {
            self.stdin_filename.as_ref().and(Some("--stdin-filename"))
        }
    }

    /// The least safe fix that may be used.
    pub fn allowed_fixes(&self) -> Safety {
        if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe }
    }
}

#[derive(Args)]
pub struct RuleArgs {
    /// A rule to explain, or a group to list
    #[arg(value_name = "ID")]
    pub selector: Option<Selector>,
    #[arg(long, default_value = "text")]
    pub format: TextOrJson,
    /// Use this configuration instead of the project's spec-lint.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// Parses a value by the names that it has in `spec-lint.toml`.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names)
        .try_map(|name| T::deserialize(StringDeserializer::<NameError>::new(name)))
}
