//! What keeps a script from ever exiting with 0.

use brush_parser::ast::{
    self, AndOr, CompoundCommand, CompoundListItem, Pipeline, SeparatorOperator,
};

use super::commands::{self, Inventory};
use super::parsed::Parsed;
use super::{Command, Script, Verdict, sentence};
use crate::prose::code;
use crate::text::{is_digits, is_name_character, runs};

/// Each can end a script well before its last command, or give a name another meaning.
const ESCAPES: [&str; 9] =
    ["exec", "trap", "eval", "source", ".", "return", "alias", "builtin", "command"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Unclosed(&'static str),
    Unfinished,
    Syntax,
    /// The first word of `[-s a]`.
    JoinedBracket(String),
    MissingBracket,
    /// Its first word.
    Sentence(String),
    /// Every way through it ends in `false`, `exit 1` or the like.
    EndsInFailure,
}

impl Obstacle {
    /// Follows "can never pass:".
    pub fn reason(&self) -> String {
        match self {
            Self::Unclosed(opener) => format!("a {opener} is never closed"),
            Self::Unfinished => "the command breaks off unfinished".to_owned(),
            Self::Syntax => "it is not valid shell".to_owned(),
            Self::JoinedBracket(word) => format!("the shell looks for a program {}", code(word)),
            Self::MissingBracket => "a `[` test does not end in a separate `]`".to_owned(),
            Self::Sentence(word) => {
                format!("it is a sentence, so the shell looks for a program {}", code(word))
            }
            Self::EndsInFailure => "every way through it ends in a failure".to_owned(),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Unclosed(_) => "close it, or escape it if it is meant as text",
            Self::Unfinished => "add the missing `fi`, `done`, bracket or last command",
            Self::Syntax => "correct it; `bash -n` shows where it goes wrong",
            Self::JoinedBracket(_) | Self::MissingBracket => {
                "put a space inside each bracket, as in `[ -s file ] && [ -d folder ]`"
            }
            Self::Sentence(_) => "write a command that tests this, such as `test` or `grep -q`",
            Self::EndsInFailure => "let the good case exit with 0: for `A && exit 1`, write `! A`",
        }
    }

    /// Whether it may be our parser's alone: bash takes some constructs of `text` in more forms.
    pub(super) fn is_in_doubt(&self, text: &str) -> bool {
        let has = |parts: &[&str]| parts.iter().any(|it| text.contains(it));
        let has_word = |word: &str| runs(text, is_name_character).any(|it| it == word);
        let substituted = text.split_once("$(").map_or("", |(_, rest)| rest);
        let may_have_comment = substituted.match_indices('#').any(|(at, _)| {
            substituted[..at].ends_with([' ', '\n', ';']) && !substituted[at..].starts_with("#]")
        });
        if has(&["<<", " $'", "=$'"]) || has_word("esac") || may_have_comment {
            return true;
        }
        let is_plain = matches!(self, Self::Unclosed(_)) || text.trim_end().ends_with(['&', '|']);
        !is_plain
            && (has(&["=~", "((", "( (", "=<(", "coproc "])
                || (has(&["select "]) && has_word("done"))
                || (has(&["for "]) && has(&["; {"])))
    }
}

/// `text` with a plain word for each `<name>` and `{{name}}`. `None` if it has neither.
pub(super) fn with_placeholders_filled(text: &str) -> Option<String> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['<', '{']) {
        let length = placeholder_length(&rest[start..]);
        filled += &rest[..start];
        filled += if length.is_some() { "x" } else { &rest[start..=start] };
        rest = &rest[start + length.unwrap_or(1)..];
    }
    filled += rest;
    (filled != text).then_some(filled)
}

fn placeholder_length(text: &str) -> Option<usize> {
    let (open, close) = if text.starts_with('<') { ("<", ">") } else { ("{{", "}}") };
    let inner = text.strip_prefix(open)?;
    let length = inner.find(['<', '>', '{', '}', '\n'])?;
    let is_redirection = open == "<" && inner.starts_with([' ', '(', '&', '>']);
    (!is_redirection && inner[length..].starts_with(close)).then_some(length + 2 * open.len())
}

pub(super) fn of(parsed: &Parsed<'_>, inventory: &Inventory) -> Option<Obstacle> {
    let may_escape = |it: &Command| {
        ESCAPES.contains(&it.name()) || (it.name() == "exit" && !exits_with_failure(it))
    };
    if inventory.defines_functions || inventory.commands.iter().any(may_escape) {
        return None;
    }
    parsed.list_obstacle(parsed.items())
}

impl Parsed<'_> {
    fn list_obstacle<'a>(
        &self,
        items: impl Iterator<Item = &'a CompoundListItem>,
    ) -> Option<Obstacle> {
        let mut last = None;
        for CompoundListItem(chain, separator) in items {
            last = self.pipeline_obstacle(&chain.first);
            for next in &chain.additional {
                match next {
                    AndOr::And(next) => last = last.or_else(|| self.pipeline_obstacle(next)),
                    AndOr::Or(next) if last.is_some() && self.gives_up(next) => return last,
                    AndOr::Or(next) => _ = last.take_if(|_| self.pipeline_obstacle(next).is_none()),
                }
            }
            if matches!(separator, SeparatorOperator::Async) {
                last = None;
            }
        }
        last
    }

    /// Whether it is `exit 1`, or a group that ends so.
    fn gives_up(&self, pipeline: &Pipeline) -> bool {
        match &pipeline.seq[..] {
            [ast::Command::Simple(command)] => exits_with_failure(&commands::simple(self, command)),
            [ast::Command::Compound(CompoundCommand::BraceGroup(group), _)] => {
                group.list.0.last().is_some_and(|it| self.gives_up(&it.0.first))
            }
            _ => false,
        }
    }

    fn pipeline_obstacle(&self, pipeline: &Pipeline) -> Option<Obstacle> {
        if pipeline.bang {
            return None;
        }
        match pipeline.seq.last()? {
            ast::Command::Simple(command) => {
                self.command_obstacle(&commands::simple(self, command))
            }
            ast::Command::Compound(CompoundCommand::Subshell(it), _) => {
                self.list_obstacle(it.list.0.iter())
            }
            ast::Command::Compound(CompoundCommand::BraceGroup(it), _) => {
                self.list_obstacle(it.list.0.iter())
            }
            _ => None,
        }
    }

    fn command_obstacle(&self, command: &Command) -> Option<Obstacle> {
        let (name, last) = (command.name(), command.words.last()?.text.as_str());
        match (name, command.arguments()) {
            ("[", _) if last != "]" => Some(Obstacle::MissingBracket),
            ("[", _) => None,
            _ if name.starts_with('[') && last.ends_with(']') => {
                Some(Obstacle::JoinedBracket(name.to_owned()))
            }
            _ if name == "false" || exits_with_failure(command) => Some(Obstacle::EndsInFailure),
            ("bash" | "sh", [flag, script]) if flag.text == "-c" && script.is_literal => {
                match Script::as_written(&script.text).verdict {
                    Verdict::NeverPasses(obstacle) => Some(obstacle),
                    _ => None,
                }
            }
            _ if sentence::is_sentence(command) => Some(Obstacle::Sentence(name.to_owned())),
            _ => None,
        }
    }
}

fn exits_with_failure(command: &Command) -> bool {
    let is_failure = |status: &str| is_digits(status) && status.parse().is_ok_and(|it: u8| it > 0);
    command.name() == "exit" && matches!(command.arguments(), [it] if is_failure(&it.text))
}
