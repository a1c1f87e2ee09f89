//! `path:line:column: severity[rule] message`

use std::io;

use codespan_reporting::term::termcolor::{Color, ColorSpec, WriteColor};
use spec_lint_core::engine::Severity;

use super::{Found, Results};
use crate::text::one_line;

pub fn write(results: &Results<'_>, out: &mut dyn WriteColor) -> io::Result<()> {
    for Found { diagnostic, path, .. } in &results.found {
        let start = diagnostic.location.range.start;
        // A line that starts with `::` is a command to some build servers.
        let guard = if path.trim_start().starts_with("::") { "./" } else { "" };
        write!(out, "{guard}{}:{}:{}: ", one_line(path), start.line, start.column)?;
        let colour = match diagnostic.severity {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
            Severity::Info => Color::Green,
        };
        out.set_color(ColorSpec::new().set_fg(Some(colour)).set_bold(true))?;
        write!(out, "{}[{}]", diagnostic.severity, diagnostic.rule.id())?;
        out.reset()?;
        writeln!(out, " {}", one_line(&diagnostic.message))?;
    }
    Ok(())
}
