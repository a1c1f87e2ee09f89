//! `spec-lint pack`

use clap::Args;
use clap::builder::PossibleValuesParser;
use spec_lint_core::formats::declared::pack::{SHIPPED, Shipped};
use spec_lint_core::prose::one_of;

use crate::failure::Failure;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct PackArgs {
    /// The pack to print; without one, they are listed
    #[arg(value_parser = PossibleValuesParser::new(SHIPPED.iter().map(|it| it.name)))]
    name: Option<String>,
}

pub fn run(args: &PackArgs, terminal: Terminal) -> Result<(), Failure> {
    if let Some(pack) = args.name.as_deref().and_then(Shipped::named) {
        return terminal.print(|out| out.write_all(pack.text.as_bytes()));
    }
    terminal.print(|out| {
        for pack in &SHIPPED {
            match pack.detect() {
                [] => writeln!(out, "{:8}  on when `packs` names it", pack.name)?,
                paths => {
                    writeln!(out, "{:8}  on when the project has {}", pack.name, one_of(paths))?
                }
            }
        }
        Ok(())
    })
}
