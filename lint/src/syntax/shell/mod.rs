//! Bash, parsed and never run: which commands a text holds, and whether it can fail and can pass.
//! Runtimes judge a check by its exit status alone, without `-e` or `pipefail`.

mod commands;
mod obstacle;
mod parsed;
mod sentence;
mod unwinding;
mod verdict;

use std::ops::Range;

pub use obstacle::Obstacle;
use parsed::Parsed;

/// Ranges are bytes of the text that was parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub verdict: Verdict,
    /// The simple commands at every depth, those in `$(…)` included.
    pub commands: Vec<Command>,
    /// False, with no commands, if the text is not bash or nests too deeply to parse safely.
    pub is_parsed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is beyond our parser, or uses something (`exit 1`, `set -e`, a heredoc) that hides its status.
    Opaque,
    /// `tail`, if there is one, is what to delete so that the rest can fail.
    AlwaysPasses {
        tail: Option<Range<usize>>,
    },
    /// It can fail, but not because of these tests, whose status the next command overwrites.
    MasksFailure(Vec<MaskedTest>),
    NeverPasses(Obstacle),
    CanFail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaskedTest {
    pub test: Range<usize>,
    /// What to replace with ` && `, where that would make the test count.
    pub separator: Option<Range<usize>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// `NAME=value` before the command's name, or with no command at all.
    pub assignments: Vec<(String, Word)>,
    /// The name, then the arguments. Redirections are left out.
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Without quotes and escapes. Expansions stay as they were written: `${DIR}/a`.
    pub text: String,
    /// With its quotes.
    pub range: Range<usize>,
    /// It holds no expansion.
    pub is_literal: bool,
}

impl Script {
    pub fn parse(text: &str) -> Self {
        let script = Self::as_written(text);
        // Whatever is filled in for a placeholder, it is no longer `<a>` or `{{a}}`.
        if matches!(script.verdict, Verdict::NeverPasses(_))
            && let Some(filled) = obstacle::with_placeholders_filled(text)
            && !matches!(Self::as_written(&filled).verdict, Verdict::NeverPasses(_))
        {
            return Self { verdict: Verdict::Opaque, ..script };
        }
        script
    }

    fn as_written(text: &str) -> Self {
        match Parsed::read(text) {
            Ok(parsed) => {
                let inventory = commands::Inventory::of(&parsed);
                let verdict = verdict::judge(&parsed, &inventory);
                Self { verdict, commands: inventory.commands, is_parsed: true }
            }
            Err(obstacle) => {
                let obstacle = obstacle.filter(|it| !it.is_in_doubt(text));
                let verdict = obstacle.map_or(Verdict::Opaque, Verdict::NeverPasses);
                Self { verdict, commands: Vec::new(), is_parsed: false }
            }
        }
    }
}

impl Command {
    /// Empty for a bare assignment.
    pub fn name(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// Whether an argument is `long`, or a cluster of short flags that holds one of `short`.
    pub fn has_flag(&self, short: &[char], long: &[&str]) -> bool {
        self.arguments().iter().any(|word| match word.text.strip_prefix("--") {
            Some(_) => long.contains(&word.text.split('=').next().unwrap_or_default()),
            None => word.text.starts_with('-') && word.text.contains(short),
        })
    }
}

#[cfg(test)]
mod tests;
