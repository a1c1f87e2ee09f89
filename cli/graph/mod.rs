//! `spec-lint graph`

mod choose;
mod describe;
mod dot;
mod layout;
mod long_arrows;
mod mermaid;
mod picture;
mod ranks;
mod svg;

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use spec_lint_core::config::Selection;
use spec_lint_core::formats::task::index::Playbooks;
use spec_lint_core::prose::code;

use crate::failure::Failure;
use crate::projects::Opener;
use crate::terminal::Terminal;
use layout::Layout;
use ranks::Ranks;

#[derive(Args)]
pub struct GraphArgs {
    /// Its name, or any path inside it [default: the only one here, or `default`]
    #[arg(value_name = "PLAYBOOK")]
    playbook: Option<PathBuf>,
    /// How to write the picture
    #[arg(long, default_value = "mermaid")]
    format: Format,
    /// Use this configuration instead of the project's spec-lint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A flowchart for Markdown
    Mermaid,
    /// For Graphviz
    Dot,
    /// An image, laid out by spec-lint itself
    Svg,
}

/// The most that is drawn.
#[derive(Clone, Copy)]
struct Limits {
    tasks: usize,
    arrows: usize,
    /// Of containers inside one another.
    levels: usize,
}

const MOST_HAND_OFFS: usize = 20_000;
const AS_TEXT: Limits = Limits { tasks: 5000, arrows: 20_000, levels: 64 };
const AS_IMAGE: Limits = Limits { tasks: 2000, arrows: 8000, levels: 16 };
/// The layout keeps a list for each frame that is as long as the picture.
const MOST_FRAMES: usize = 500;
/// Frames that stand side by side can each be as tall as the picture.
const MOST_FRAMED_RANKS: usize = 100_000;
const TRY_DOT: &str = "`--format dot` takes more, and Graphviz can lay it out";

pub fn run(args: &GraphArgs, terminal: Terminal) -> Result<(), Failure> {
    let opener = Opener::new(args.config.as_deref(), Selection::default())?;
    let (folder, mut project) = choose::playbook(&opener, args.playbook.as_deref())?;
    project.workspace.refresh();
    // The process is about to end, and freeing a large project takes as long as walking it.
    let project = ManuallyDrop::new(project);
    let view = project.workspace.project();
    let playbooks = Playbooks::new(&view);
    let playbook =
        playbooks.playbooks.iter().find(|it| project.root.folder.join(it.folder()) == folder);
    let playbook =
        playbook.ok_or_else(|| Failure::new("the playbook vanished while it was being read"))?;

    let limits = if args.format == Format::Svg { AS_IMAGE } else { AS_TEXT };
    let diagnostics = project.workspace.all_diagnostics();
    let mut picture = describe::picture(&playbooks, playbook, &diagnostics, limits)
        .ok_or_else(|| too_large(playbook.name, limits, args.format))?;
    match args.format {
        Format::Mermaid => terminal.print(|out| mermaid::write(&picture, out)),
        Format::Dot => terminal.print(|out| dot::write(&picture, out)),
        Format::Svg => {
            let ranks = Ranks::of(&picture);
            check_frames(playbook.name, &ranks)?;
            long_arrows::write_out(&mut picture, &ranks);
            terminal.print(|out| svg::write(&picture, &Layout::of(&picture, &ranks), out))
        }
    }
}

fn check_frames(name: &str, ranks: &Ranks) -> Result<(), Failure> {
    let cause = if ranks.frame_heights().count() > MOST_FRAMES {
        format!("more than {MOST_FRAMES} containers")
    } else if ranks.frame_heights().sum::<usize>() > MOST_FRAMED_RANKS {
        "too many tall containers side by side".to_owned()
    } else {
        return Ok(());
    };
    Err(Failure::new(format!("{} is too large to draw: it has {cause}", code(name))).help(TRY_DOT))
}

fn too_large(name: &str, Limits { tasks, arrows, levels }: Limits, format: Format) -> Failure {
    let failure = Failure::new(format!(
        "{} is too large to draw: the limits are {tasks} tasks, {arrows} arrows, {levels} levels \
         of containers and {MOST_HAND_OFFS} hand-offs",
        code(name)
    ));
    failure.help_if((format == Format::Svg).then_some(TRY_DOT))
}
