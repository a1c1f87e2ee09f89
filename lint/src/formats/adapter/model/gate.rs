//! Whether a command would stop a run after a critic says `FAIL`.

use crate::syntax::shell::{Command, Script};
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
            // `[[` is no command to the parser. With no outcome to match, `[` means the same.
            Some(_) if !names_outcome(cmd) => {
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
        let operands: Vec<&str> =
            arguments.iter().copied().filter(|it| !it.starts_with('-')).collect();
        let is_plain_search =
            || !command.has_flag(&['x', 'v'], &["--line-regexp", "--invert-match"]);
        match (command.name(), &arguments[..]) {
            ("cat" | "echo", _)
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
        ] {
            assert_eq!(Gate::of(cmd, Some(&Script::parse(cmd))), expected, "{cmd}");
        }
    }
}
