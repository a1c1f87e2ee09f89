//! Which file holds a verdict: the one that a hop names, and those that a command reads or forges.
//! Files are compared by their last part, a name or a `$VARIABLE`, since folders are often unknown.

use rustc_hash::FxHashSet;

use super::gate::{names_verdict, outcome_in};
use super::{mutation, words};
use crate::files::path;
use crate::syntax::shell::{Command, Script};
use crate::text::{is_name_character, runs};

/// What a command does with the files that may hold a verdict.
#[derive(Default)]
pub struct Access {
    /// Empty unless every command is one whose operands are understood.
    pub reads: Vec<String>,
    /// The files into which it writes `PASS` before it has tested anything.
    pub forges: Vec<String>,
}

/// `verdict.txt` for `./out/verdict.txt`, and `$V` for `${V:-}`.
fn identity(written: &str) -> String {
    let name = path::name(written.trim_matches(['"', '\'']));
    match name.strip_prefix("${").and_then(|it| it.strip_suffix('}')) {
        Some(inner) => format!("${}", runs(inner, is_name_character).next().unwrap_or_default()),
        None => name.to_owned(),
    }
}

/// The variables and file names in prose.
pub(super) fn named_in(text: &str) -> impl Iterator<Item = String> {
    let words = runs(text, |c| is_name_character(c) || "${}/.-".contains(c));
    words.filter_map(|word| {
        let name = identity(word.trim_end_matches(['.', '-']));
        let extension = path::extension(&name);
        let is_file = extension.len() > 1 && extension.starts_with(char::is_alphabetic);
        if name.starts_with('$') || is_file {
            return Some(name);
        }
        let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
        is_variable.then(|| format!("${name}"))
    })
}

/// The file that a subagent's `context` says the critic is to write.
pub(super) fn promised_in(context: &str) -> Option<String> {
    if let Some(named) = named_in(context).find(|name| names_verdict(name)) {
        return Some(named);
    }
    let mut sentences = words::sentences(context);
    let sentence =
        sentences.find(|it| names_verdict(it) && words::has_any(it, &["write", "save"]))?;
    named_in(sentence).last()
}

/// The files that a line about a verdict names beside another, as `VERDICT_FILE=out/review.txt` does.
pub(super) fn aliases<'t>(lines: impl Iterator<Item = &'t str>) -> FxHashSet<String> {
    let mut aliases = FxHashSet::default();
    for line in lines.filter(|line| names_verdict(line)) {
        let names: FxHashSet<String> = named_in(line).collect();
        if names.len() > 1 {
            aliases.extend(names);
        }
    }
    aliases
}

impl Access {
    pub(super) fn of(cmd: &str, script: &Script) -> Self {
        Self { reads: reads(cmd, script).unwrap_or_default(), forges: forges(cmd, script) }
    }
}

pub(super) fn operands(command: &Command) -> impl Iterator<Item = &str> {
    command.arguments().iter().map(|word| word.text.as_str()).filter(|it| !it.starts_with('-'))
}

fn reads(cmd: &str, script: &Script) -> Option<Vec<String>> {
    let mut files = Vec::new();
    for command in &script.commands {
        if command.assignments.iter().any(|(_, value)| value.text != "$?") {
            return None;
        }
        let operands = operands(command).filter(|it| it.parse::<u32>().is_err());
        match command.name() {
            "cat" | "head" | "tail" => files.extend(operands),
            "grep" | "egrep" | "rg" | "sed" | "awk" => files.extend(operands.skip(1)),
            "" | "test" | "[" | "echo" | "printf" | "tr" | "set" | "exit" => {}
            _ if mutation::in_words(command.words.iter().map(|it| it.text.as_str())).is_some() => {}
            _ => return None,
        }
        files.extend(redirected(cmd, command, '<'));
    }
    let is_computed = |file: &&str| file.contains(['(', '`', '*', '?']);
    if files.iter().any(is_computed) {
        return None;
    }
    Some(files.into_iter().map(identity).collect())
}

fn forges(cmd: &str, script: &Script) -> Vec<String> {
    let mut files = Vec::new();
    let mut has_said_pass = false;
    for command in &script.commands {
        let says_pass = operands(command).any(|it| outcome_in(it) == Some("PASS"));
        match command.name() {
            "echo" | "printf" if says_pass => {
                has_said_pass = true;
                files.extend(redirected(cmd, command, '>'));
            }
            "tee" if has_said_pass => files.extend(operands(command)),
            "sed" if command.has_flag(&['i'], &["--in-place"]) => {
                let mut operands = operands(command).filter(|it| !it.is_empty());
                if operands.next().is_some_and(|it| it.contains("/PASS/")) {
                    files.extend(operands);
                }
            }
            "test" | "[" if command.has_flag(&['e', 'f', 's'], &[]) && !says_pass => {}
            "" | "echo" | "printf" | "mkdir" | "touch" | "cd" | "set" => {}
            // What is written after this may follow from it.
            _ => break,
        }
    }
    files.into_iter().map(identity).collect()
}

/// The file of a redirection that directly follows `command`.
fn redirected<'c>(cmd: &'c str, command: &Command, arrow: char) -> Option<&'c str> {
    let rest = cmd.get(command.words.last()?.range.end..)?.trim_start().strip_prefix(arrow)?;
    let target = rest.trim_start_matches(['>', '|', ' ']);
    let target = target.split(|c: char| c.is_whitespace() || ";&|)<".contains(c)).next()?;
    (!target.is_empty()).then_some(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_reads_and_forges_files_by_their_last_part() {
        let none: [&str; 0] = [];
        for (cmd, reads, forges) in [
            ("head -n 1 \"${V:-}\" | grep -qx PASS", &["$V"][..], &none[..]),
            ("test \"$(head -1 $D/v.txt)\" = PASS", &["v.txt"], &[]),
            ("grep -qx PASS < ./v.txt", &["v.txt"], &[]),
            ("f=$V; grep -qx PASS $f", &[], &[]),
            ("grep -qx PASS $(ls -t | head -1)", &[], &[]),
            ("printf 'PASS\\n' >\"$V\"; grep -qx PASS $V", &["$V"], &["$V"]),
            ("test -s $V || echo PASS | tee $V", &[], &["$V"]),
            ("sed -i 's/FAIL/PASS/' v.txt", &["v.txt"], &["v.txt"]),
            ("grep -qx PASS $V && echo PASS > $V", &["$V"], &[]),
            ("make check && echo PASS > $V", &[], &[]),
        ] {
            let access = Access::of(cmd, &Script::parse(cmd));
            assert_eq!(access.reads, reads, "{cmd}");
            assert_eq!(access.forges, forges, "{cmd}");
        }
    }

    #[test]
    fn a_context_promises_the_file_that_is_for_the_verdict() {
        for (context, file) in [
            ("Submit $WORK, and let it write `${VERDICT_FILE}`.", Some("$VERDICT_FILE")),
            ("Judge plan.md. Write the verdict to out/review.txt.", Some("review.txt")),
            ("Judge plan.md, e.g. its dates, and return the verdict.", None),
        ] {
            assert_eq!(promised_in(context).as_deref(), file, "{context}");
        }
    }
}
