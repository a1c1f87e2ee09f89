//! Whether a command would stop a run after a critic says `FAIL`.

use super::verdict_file::operands;
use crate::near;
use crate::syntax::shell::{Command, Script, Verdict};
use crate::text::{is_name_character, runs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// It may well do so: only the forms below are known not to.
    Sound,
    /// `required` is false.
    Optional,
    /// It looks for the file, or prints it.
    Blind,
    /// It matches `PASS|FAIL`.
    TakesEither,
    /// It finds `PASS` anywhere in the file.
    Unanchored,
    /// It passes on `FAIL`, and fails on `PASS`.
    Inverted,
}

const EITHER: [&str; 4] = ["PASS|FAIL", "FAIL|PASS", r"PASS\|FAIL", r"FAIL\|PASS"];

pub fn names_verdict(text: &str) -> bool {
    text.as_bytes().windows("verdict".len()).any(|it| it.eq_ignore_ascii_case(b"verdict"))
}

pub fn takes_either(text: &str) -> bool {
    EITHER.iter().any(|it| text.contains(it))
}

fn names_outcome(text: &str) -> bool {
    runs(text, is_name_character).any(|word| matches!(word, "PASS" | "FAIL"))
}

/// `PASS` or `FAIL`, if `text` has only the one.
pub(super) fn outcome_in(text: &str) -> Option<&str> {
    near::only(runs(text, is_name_character).filter(|word| matches!(*word, "PASS" | "FAIL")))
}

/// A script may do anything, so running one counts.
pub fn is_about_verdict(text: &str) -> bool {
    let is_script = |word: &str| {
        word.rsplit_once('.')
            .is_some_and(|(_, it)| matches!(it, "sh" | "py" | "js" | "cjs" | "mjs"))
    };
    names_verdict(text)
        || names_outcome(text)
        || text.split(|c: char| !c.is_alphanumeric() && c != '.').any(is_script)
}

impl Gate {
    /// `script` is `cmd` parsed, if it is shell.
    pub(super) fn of(cmd: &str, script: Option<&Script>) -> Self {
        match script.filter(|it| it.is_parsed && !cmd.contains("case ")) {
            Some(script) if !cmd.contains("[[") => Self::of_script(cmd, script),
            // `[[` is no command to the parser. With at most one outcome to match, `[` means the same.
            Some(_) if !names_outcome(cmd) || outcome_in(cmd).is_some() => {
                let plain = cmd.replace("[[", "[ ").replace("]]", " ]");
                Self::of(&plain, Some(&Script::parse(&plain)))
            }
            _ => Self::of_words(cmd),
        }
    }

    /// Where no list of commands tells the whole story.
    fn of_words(cmd: &str) -> Self {
        let rest = EITHER.iter().fold(cmd.to_owned(), |rest, either| rest.replace(either, ""));
        let is_either = rest.len() < cmd.len() && !names_outcome(&rest) && !cmd.contains("case ");
        if is_either && !cmd.contains("&&") { Self::TakesEither } else { Self::Sound }
    }

    fn of_script(cmd: &str, script: &Script) -> Self {
        if is_inverted(cmd, script) {
            return Self::Inverted;
        }
        let picks_lines = |it: &&Command| matches!(it.name(), "head" | "tail");
        let reads_file = script.commands.iter().any(|it| it.name() == "cat")
            || cmd.replace("<<<", "").contains('<');
        // Whether a `grep` that names no file is given less than a whole one.
        let is_narrowed = !reads_file || script.commands.iter().any(|it| picks_lines(&it));
        let mut weakest = Self::Blind;
        for command in script.commands.iter().filter(|it| !picks_lines(it)) {
            match Self::of_command(command, is_narrowed) {
                Self::Sound => return Self::Sound,
                Self::Blind => {}
                weak => weakest = weak,
            }
        }
        weakest
    }

    fn of_command(command: &Command, is_narrowed: bool) -> Self {
        let arguments: Vec<&str> = command.arguments().iter().map(|it| it.text.as_str()).collect();
        let operands: Vec<&str> = operands(command).collect();
        let is_plain_search =
            || !command.has_flag(&['x', 'v'], &["--line-regexp", "--invert-match"]);
        match (command.name(), &arguments[..]) {
            ("", _) if command.assignments.iter().all(|(_, it)| it.text == "$?") => Self::Blind,
            ("exit", [status]) if status.starts_with('$') => Self::Blind,
            ("cat" | "echo" | "printf" | "set", _)
            | ("exit", ["0" | "1"])
            | ("test", ["-e" | "-f" | "-s", _])
            | ("[", ["-e" | "-f" | "-s", _, "]"]) => Self::Blind,
            ("grep" | "egrep" | "rg", _) => match operands[..] {
                [pattern, ..] if takes_either(pattern) => Self::TakesEither,
                ["PASS"] if is_narrowed => Self::Sound,
                ["PASS", ..] if is_plain_search() => Self::Unanchored,
                _ => Self::Sound,
            },
            _ => Self::Sound,
        }
    }
}

/// Whether the script makes one test of the outcome, ends as that test does, and has it backwards.
fn is_inverted(cmd: &str, script: &Script) -> bool {
    let is_plumbing = |it: &Command| {
        matches!(it.name(), "head" | "tail" | "tr" | "sed")
            || Gate::of_command(it, true) == Gate::Blind
    };
    let tests: Vec<&Command> = script.commands.iter().filter(|it| !is_plumbing(it)).collect();
    let ([test], false) = (&tests[..], matches!(script.verdict, Verdict::AlwaysPasses { .. }))
    else {
        return false;
    };
    let (Some(wants_pass), Some(first), Some(last)) =
        (wants_pass(test), test.words.first(), test.words.last())
    else {
        return false;
    };
    let (before, after) = (&cmd[..first.range.start], &cmd[last.range.end..]);
    let (earlier, pipeline) =
        before.split_at(before.rfind(['&', ';', '\n']).map_or(0, |at| at + 1));
    let branches = runs(before, is_name_character).any(|it| matches!(it, "if" | "while" | "until"));
    if branches || earlier.contains('!') || pipeline.contains("||") || !keeps_status(after) {
        return false;
    }
    wants_pass == pipeline.split_whitespace().any(|word| word == "!")
}

/// Whether a `grep` or `test` succeeds on `PASS`, or else on `FAIL`. `None` for any other command.
fn wants_pass(test: &Command) -> Option<bool> {
    let words: Vec<&str> = operands(test).filter(|it| *it != "]").collect();
    let (outcome, is_reversed) = match (test.name(), &words[..]) {
        ("grep" | "egrep" | "rg", [pattern, ..]) if !test.has_flag(&['L'], &[]) => {
            (outcome_in(pattern)?, test.has_flag(&['v'], &["--invert-match"]))
        }
        ("test" | "[", [left, operator @ ("=" | "==" | "=~" | "!="), right]) => {
            (outcome_in(right).or_else(|| outcome_in(left))?, *operator == "!=")
        }
        _ => return None,
    };
    Some((outcome == "PASS") != is_reversed)
}

/// Whether what follows a test leaves its success a success, and its failure a failure.
fn keeps_status(after: &str) -> bool {
    let after = after.trim_end_matches([' ', ';', '}', '\n']);
    let Some(at) = after.replace(">&", "> ").find(['&', '|', ';', '\n']) else { return true };
    match after[at..].split_at_checked(2) {
        Some(("||", rest)) => rest.ends_with("exit 1") && !rest.contains("&&"),
        Some(("&&", rest)) => !rest.contains("exit") && !rest.contains(['|', ';']),
        // The status is caught, printed and returned.
        _ => after[at + 1..].trim_start().starts_with("rc=$?") && after.ends_with("exit \"$rc\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_forms_that_let_a_fail_through_are_weak() {
        for (cmd, expected) in [
            ("test -f $V && cat $V && echo PASS", Gate::Blind),
            ("[ -s \"$V\" ]", Gate::Blind),
            ("[[ -f $V ]] && [[ -s $V ]]", Gate::Blind),
            ("test -f $V || { echo missing; exit 1; }", Gate::Blind),
            ("[[ -f $V && $(head -1 $V) == $WANTED ]]", Gate::Sound),
            ("grep -qx PASS $V || exit 1", Gate::Sound),
            ("grep -q PASS < $V", Gate::Unanchored),
            ("grep -q PASS <<< $VERDICT", Gate::Sound),
            ("echo $VERDICT | grep -q PASS", Gate::Sound),
            ("head -n 1 $V | grep -Eqx 'PASS|FAIL'", Gate::TakesEither),
            ("[[ $(head -1 $V) =~ ^(FAIL|PASS)$ ]]", Gate::TakesEither),
            ("test -s $V && grep -q PASS $V", Gate::Unanchored),
            ("cat $V | grep PASS", Gate::Unanchored),
            ("head -1 $V | grep -q PASS", Gate::Sound),
            ("grep -qx PASS $V", Gate::Sound),
            ("grep -q ^PASS $V", Gate::Sound),
            ("! grep -q FAIL $V", Gate::Sound),
            ("[[ $(head -1 $V) == PASS ]]", Gate::Sound),
            ("test \"$(cat $V)\" = PASS", Gate::Sound),
            ("grep -Eq 'PASS|FAIL' $V && grep -qx PASS $V", Gate::Sound),
            ("case $(head -1 $V) in PASS) echo ok;; *) false;; esac", Gate::Sound),
            ("test -f $V && ./check.sh", Gate::Sound),
            ("head -1 $V | grep -qx FAIL", Gate::Inverted),
            ("head -1 $V | grep -qv PASS", Gate::Inverted),
            ("test -s $V && ! head -1 $V | grep -q '^PASS$'", Gate::Inverted),
            ("[ \"$(head -1 $V)\" != PASS ] || exit 1", Gate::Inverted),
            ("[[ $(head -1 $V) == FAIL ]]", Gate::Inverted),
            ("( set -o pipefail; grep -qx FAIL $V ); rc=$?; exit \"$rc\"", Gate::Inverted),
            ("( set -o pipefail; test -s $V ); rc=$?; exit \"$rc\"", Gate::Blind),
            ("test \"$(head -1 $V)\" != FAIL", Gate::Sound),
            ("if grep -qx FAIL $V; then exit 1; fi", Gate::Sound),
            ("grep -qx FAIL $V && exit 1 || exit 0", Gate::Sound),
            ("grep -qx FAIL $V; test $? -ne 0", Gate::Sound),
            ("test -z \"$(grep FAIL $V)\"", Gate::Sound),
            ("! (test -s $V && grep -q FAIL $V)", Gate::Sound),
            ("! grep -qx FAIL $V || exit 1", Gate::Sound),
        ] {
            assert_eq!(Gate::of(cmd, Some(&Script::parse(cmd))), expected, "{cmd}");
        }
    }
}
