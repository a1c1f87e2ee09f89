//! Standard output and error: colour, buffering and closed pipes.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Write};

use clap::ColorChoice;
use codespan_reporting::term::termcolor::{Ansi, NoColor, WriteColor};

use crate::failure::Failure;
use crate::progress;
use crate::text::one_line;

#[derive(Clone, Copy)]
pub struct Terminal {
    color: ColorChoice,
}

impl Terminal {
    pub fn new(color: ColorChoice) -> Self {
        Self { color }
    }

    pub fn colours(self, stream: &impl IsTerminal) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                takes_escapes(stream) && env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
            }
        }
    }

    /// If nothing has been printed within a second.
    pub fn show_progress(self) {
        if takes_escapes(&io::stderr()) {
            progress::start();
        }
    }

    /// Writes to standard output. A reader that has had enough is no failure.
    pub fn print(
        self,
        write: impl FnOnce(&mut dyn WriteColor) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.write_to(io::stdout(), write)
    }

    pub fn print_aside(
        self,
        write: impl FnOnce(&mut dyn WriteColor) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.write_to(io::stderr(), write)
    }

    /// Writes lines to standard error. They may hold text from a spec or a file name.
    pub fn say(self, lines: impl IntoIterator<Item = String>) {
        // There is nowhere left to report a failure to.
        _ = self.print_aside(|out| {
            lines.into_iter().try_for_each(|it| writeln!(out, "{}", one_line(&it)))
        });
    }

    pub fn complain(self, failure: &Failure) {
        let text = failure.render(self.colours(&io::stderr()));
        _ = self.print_aside(|out| out.write_all(text.as_bytes()));
    }

    fn write_to(
        self,
        stream: impl Write + IsTerminal,
        write: impl FnOnce(&mut dyn WriteColor) -> io::Result<()>,
    ) -> Result<(), Failure> {
        progress::stop();
        let mut out: Box<dyn WriteColor> = match self.colours(&stream) {
            true => Box::new(Ansi::new(BufWriter::new(stream))),
            false => Box::new(NoColor::new(BufWriter::new(stream))),
        };
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::because("cannot write the output", error))
            }
            _ => Ok(()),
        }
    }
}

pub fn takes_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM").is_none_or(|it| it != "dumb")
}
