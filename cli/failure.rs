//! The tool's own failures, which end a run with status 2.

use std::io;

use miette::{GraphicalReportHandler, GraphicalTheme, NamedSource, SourceSpan};
use spec_lint_core::config::BadConfig;

use crate::text::{inert, one_line};

#[derive(Debug)]
pub struct Failure(Box<Report>);

#[derive(Debug, Default, thiserror::Error, miette::Diagnostic)]
#[error("{}", one_line(message))]
struct Report {
    message: String,
    #[source]
    cause: Option<io::Error>,
    #[help]
    help: Option<String>,
    #[source_code]
    file: Option<NamedSource<String>>,
    #[label]
    place: Option<SourceSpan>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Report { message: message.into(), ..Report::default() }))
    }

    pub fn because(message: impl Into<String>, cause: io::Error) -> Self {
        let mut failure = Self::new(message);
        failure.0.cause = Some(cause);
        failure
    }

    pub fn help(mut self, help: impl AsRef<str>) -> Self {
        self.0.help = Some(one_line(help.as_ref()));
        self
    }

    pub fn help_if(self, help: Option<impl AsRef<str>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    pub fn bad_config(bad: &BadConfig, name: &str) -> Self {
        let (mistake, text) = (&bad.mistake, bad.source.text());
        if text.is_empty() {
            return Self::new(format!("{name}: {}", mistake.message));
        }
        let at = bad.source.position(mistake.span.start);
        let mut failure =
            Self::new(format!("{name}:{}:{}: {}", at.line, at.column, mistake.message));
        failure.0.file = Some(NamedSource::new(one_line(name), inert(text).into_owned()));
        failure.0.place = Some(mistake.span.range().into());
        failure.help_if(mistake.help.as_ref())
    }

    pub fn render(&self, has_colours: bool) -> String {
        let theme = match has_colours {
            true => GraphicalTheme::unicode(),
            false => GraphicalTheme::unicode_nocolor(),
        };
        let mut text = String::new();
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        if handler.render_report(&mut text, &*self.0).is_err() {
            text = format!("{}\n", self.0);
        }
        text
    }
}
