//! `$0`, `$1` and so on, in whose place Claude Code writes an argument, in code blocks too.

use super::Scan;
use crate::span::Span;
use crate::text::{head, tail};

/// How far before a `$` its `awk`, `sh` or `local` is looked for.
const LONGEST_PROGRAM: usize = 500;

pub struct Argument {
    /// `$1`, or `$ARGUMENTS[1]`.
    pub span: Span,
    pub index: usize,
    pub meaning: Meaning,
}

/// What its author meant by it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// An argument, for all that one can tell.
    Short,
    /// An argument, written as `$ARGUMENTS[N]`.
    Long,
    Price,
    /// A price such as `$4,200` or `$0.15`, which only older releases take for an argument.
    GroupedPrice,
    AwkField,
    /// That of a shell function, as in `local file="$1"`.
    Parameter,
    /// That of the script in `sh -c '…'`.
    ScriptParameter,
}

pub(super) fn find(scan: &Scan<'_>) -> Vec<Argument> {
    scan.after_sign(b'$').filter_map(|(at, rest)| argument(&scan.text[..at], rest)).collect()
}

fn argument(before: &str, rest: &str) -> Option<Argument> {
    let long = rest.strip_prefix("ARGUMENTS[");
    let number = long.unwrap_or(rest);
    let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let index = number[..number.len() - after.len()].parse().ok()?;
    let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
    if is_escaped || after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        return None;
    }
    let meaning = match long {
        Some(_) => Meaning::Long,
        None if is_in_program(before, "awk ") => Meaning::AwkField,
        None if is_in_program(before, "sh -c ") && is_passed_on(after) => Meaning::ScriptParameter,
        None if index > 0 && is_given_to_local(before) => Meaning::Parameter,
        None if after.strip_prefix(['.', ',']).is_some_and(starts_with_digit) => {
            Meaning::GroupedPrice
        }
        None if index > 9 || is_price(after) => Meaning::Price,
        None => Meaning::Short,
    };
    let length = "$".len() + rest.len() - after.len() + usize::from(long.is_some());
    Some(Argument { span: Span::new(0, length).shifted(before.len()), index, meaning })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_price(after: &str) -> bool {
    const RATES: [&str; 8] = ["month", "mo", "year", "yr", "hour", "hr", "day", "seat"];
    const AMOUNTS: [&str; 5] = ["per", "million", "billion", "trillion", "USD"];
    let next_word_is = |separator: char, known: &[&str]| {
        let rest = after.strip_prefix(separator).unwrap_or_default();
        let mut words = rest.split(|c: char| !c.is_alphanumeric() && !matches!(c, '/' | '-'));
        words.next().is_some_and(|word| known.contains(&word))
    };
    after.strip_prefix(['-', '–']).is_some_and(starts_with_digit)
        || next_word_is('/', &RATES)
        || next_word_is(' ', &AMOUNTS)
}

/// Only a function can declare a `local`.
fn is_given_to_local(before: &str) -> bool {
    let line = tail(before, LONGEST_PROGRAM).rsplit('\n').next().unwrap_or_default();
    line.trim_start().starts_with("local ") && line.trim_end_matches('"').ends_with('=')
}

/// Whether words follow the script's closing quote. Without them, its `$1` is meant to be replaced.
fn is_passed_on(after: &str) -> bool {
    let Some((_, words)) = head(after, LONGEST_PROGRAM).split_once('\'') else { return false };
    ["_ ", "-- ", "sh ", "bash "].iter().any(|name| words.trim_start_matches(' ').starts_with(name))
}

/// Whether `before` ends within single quotes that were opened after `command`.
fn is_in_program(before: &str, command: &str) -> bool {
    let near = Some(tail(before, LONGEST_PROGRAM)).filter(|it| it.contains(command));
    let Some((_, words)) = near.and_then(|it| it.rsplit_once(command)) else { return false };
    // A program that began on the line of its command is still open.
    let is_open = |text: &str| text.matches('\'').count() % 2 == 1;
    let first_line = words.lines().next().unwrap_or_default();
    is_open(first_line) && !words[first_line.len()..].contains('\'') && !words.contains('`')
}
