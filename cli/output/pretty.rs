//! Findings underlined in their files.

use std::collections::HashMap;
use std::io;

use codespan_reporting::diagnostic::{self, Label, LabelStyle};
use codespan_reporting::files::{Error, Files, SimpleFiles};
use codespan_reporting::term::termcolor::WriteColor;
use codespan_reporting::term::{self, Config};
use spec_lint_core::engine::{Safety, Severity};
use spec_lint_core::limits;
use spec_lint_core::span::Span;
use spec_lint_core::workspace::Location;

use super::{Found, Results};
use crate::projects::Project;
use crate::text::{inert, one_line};

/// A longer line would bury the finding, so only its position is given.
const LONGEST_LINE_SHOWN: usize = 2000;
/// Texts are kept because many findings may point into one large file.
const MOST_BYTES_KEPT: usize = 4 * limits::FILE_BYTES;

pub fn write(results: &Results<'_>, out: &mut dyn WriteColor) -> io::Result<()> {
    let (config, styles) = (Config::default(), term::Styles::default());
    let mut shown = Shown::default();
    for found in &results.found {
        if shown.bytes > MOST_BYTES_KEPT {
            shown = Shown::default();
        }
        let diagnostic = describe(found, &mut shown);
        let mut styled = term::StylesWriter::new(&mut *out, &styles);
        term::emit_to_write_style(&mut styled, &config, &shown.files, &diagnostic).map_err(
            |error| {
                if let Error::Io(error) = error { error } else { io::Error::other(error) }
            },
        )?;
    }
    Ok(())
}

fn describe(found: &Found<'_>, files: &mut Shown) -> diagnostic::Diagnostic<usize> {
    let it = &found.diagnostic;
    let severity = match it.severity {
        Severity::Error => diagnostic::Severity::Error,
        Severity::Warning => diagnostic::Severity::Warning,
        Severity::Info => diagnostic::Severity::Note,
    };
    let mut described = diagnostic::Diagnostic::new(severity)
        .with_code(it.rule.id())
        .with_message(one_line(&it.message));
    let related = it
        .related
        .iter()
        .map(|related| (LabelStyle::Secondary, &related.location, related.message.as_str()));
    for (style, location, message) in
        std::iter::once((LabelStyle::Primary, &it.location, "")).chain(related)
    {
        match files.label(found.project, style, location) {
            Some(label) => described.labels.push(label.with_message(one_line(message))),
            None => {
                let (path, start) = (found.project.shown(&location.path), location.range.start);
                let note = format!("at {path}:{}:{} {message}", start.line, start.column);
                described.notes.push(one_line(note.trim_end()));
            }
        }
    }
    described.notes.extend(it.help.iter().map(|help| format!("help: {}", one_line(help))));
    described.notes.extend(it.fixes.first().map(|fix| {
        let kind = if fix.safety == Safety::Safe { "fix" } else { "unsafe fix" };
        format!("{kind}: {}", one_line(&fix.title))
    }));
    described
}

/// The files that findings point into.
#[derive(Default)]
struct Shown {
    files: SimpleFiles<String, String>,
    /// By the path as shown.
    ids: HashMap<String, Option<usize>>,
    bytes: usize,
}

impl Shown {
    /// Underlines the first line of `location`, if that can be shown.
    fn label(
        &mut self,
        project: &Project,
        style: LabelStyle,
        location: &Location,
    ) -> Option<Label<usize>> {
        let id = (*self.ids.entry(project.shown(&location.path)).or_insert_with_key(|path| {
            let text = inert(project.workspace.source(&location.path)?.text()).into_owned();
            self.bytes += text.len();
            Some(self.files.add(one_line(path), text))
        }))?;
        let (text, at) = (self.files.source(id).ok()?, location.range.start.line - 1);
        let line = |index| {
            let range = self.files.line_range(id, index).ok()?;
            Some(Span::of(text[range].trim_end_matches('\n'), text))
        };
        // The renderer also shows a lone line that lies between two labels.
        let mut neighbours = (at.saturating_sub(1)..=at + 1).filter_map(line);
        let range = location.span.start..location.span.end.min(line(at)?.end);
        let fits = text.get(range.clone()).is_some()
            && neighbours.all(|it| it.len() <= LONGEST_LINE_SHOWN);
        (fits && !text.is_empty()).then(|| Label::new(style, id, range))
    }
}
