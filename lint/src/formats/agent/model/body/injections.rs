//! The commands that Claude Code runs before the model sees the body: `` !`date` ``, and a code
//! block whose language is `!`.

use super::Scan;
use crate::files::path;
use crate::span::{self, Span, Spanned};
use crate::syntax::shell::{Command, Script};

const INTERPRETERS: [&str; 8] = ["bash", "sh", "python", "python3", "node", "bun", "tsx", "ruby"];

pub struct Injection {
    /// The `!`.
    pub mark: Span,
    pub command: Span,
    /// The `!` stands in a code span, so its author meant to show it.
    pub is_shown: bool,
    /// False where only older releases run it: today's passes over a plain code span.
    pub runs: bool,
    pub programs: Vec<Program>,
}

/// One simple command of an injection. Words are without their quotes.
pub struct Program {
    pub name: Spanned<String>,
    /// The file that it runs, by itself or through an interpreter.
    pub script: Option<Spanned<String>>,
    pub only_asks_version: bool,
}

pub(super) fn find(scan: &Scan<'_>) -> Vec<Injection> {
    let text = scan.text;
    let (mut injections, mut unread, mut passed_over) = (Vec::new(), 0, None);
    for (at, rest) in scan.after_sign(b'!') {
        let is_block = text[..at].ends_with("```");
        let starts_word = at == scan.start || text[..at].ends_with(char::is_whitespace);
        if at < unread || !(is_block || starts_word && rest.starts_with('`')) {
            continue;
        }
        let closed = if is_block { rest.split_once("```") } else { rest[1..].split_once('`') };
        let Some((command, _)) = closed else {
            // No later one is closed either.
            break;
        };
        if command.trim().is_empty() {
            continue;
        }
        let passed_over = passed_over.get_or_insert_with(|| plain_code_spans(scan));
        let runs = is_block || !span::any_contains(passed_over, at);
        let is_shown = !is_block && scan.regions().in_code_span(at);
        let command = Span::of(command, text);
        if runs {
            unread = command.end;
        } else if !is_shown {
            continue;
        }
        let programs = if is_shown { Vec::new() } else { programs(text, command) };
        injections.push(Injection {
            mark: Span::new(at, at + 1),
            command,
            is_shown,
            runs,
            programs,
        });
    }
    injections
}

/// The code spans as Claude Code sees them: pairs of backticks on one line, after neither a `!`
/// nor another backtick.
fn plain_code_spans(scan: &Scan<'_>) -> Vec<Span> {
    let (mut spans, mut unread) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'`', scan.text.as_bytes()).filter(|at| *at >= scan.start) {
        let rest = &scan.text[at + 1..];
        let length = rest.find(['`', '\n']).unwrap_or(0);
        if at < unread || length == 0 || !rest[length..].starts_with('`') {
            continue;
        }
        unread = at + length + 2;
        if !scan.text[..at].ends_with(['!', '`']) {
            spans.push(Span::new(at, unread));
        }
    }
    spans
}

fn programs(text: &str, command: Span) -> Vec<Program> {
    let script = Script::parse(&text[command]);
    script.commands.iter().filter_map(|it| program(it, command.start)).collect()
}

fn program(command: &Command, offset: usize) -> Option<Program> {
    let mut words = command.words.iter().map(|word| {
        Spanned::new(word.text.clone(), Span::from(word.range.clone()).shifted(offset))
    });
    let name = words.next()?;
    let script = if name.contains('/') {
        Some(name.clone())
    } else if INTERPRETERS.contains(&name.as_str()) {
        words.next().filter(|it| !it.starts_with('-') && !path::extension(it).is_empty())
    } else {
        None
    };
    let only_asks_version = matches!(command.arguments(), [only] if matches!(&*only.text, "--version" | "-v" | "-V" | "version"));
    Some(Program { name, script, only_asks_version })
}
