//! One walk over a script: its simple commands, and the constructs that hide its exit status.

use std::ops::Range;

use brush_parser::ParserOptions;
use brush_parser::ast::{
    self, CommandPrefixOrSuffixItem as Item, CompoundCommand, CompoundListItem, ExtendedTestExpr,
    IoFileRedirectTarget, IoRedirect, RedirectList,
};
use brush_parser::word::{WordPiece, WordPieceWithSource};

use super::parsed::{DEEPEST_NESTING, OPENERS, Parsed};
use super::unwinding::unwinding;
use super::{Command, Word};

/// With one of these, a script's status is no longer that of its last command.
const STATUS_CHANGERS: [&str; 10] =
    ["exit", "set", "shopt", "trap", "exec", "eval", "source", ".", "return", "kill"];

#[derive(Default)]
pub(super) struct Inventory {
    pub commands: Vec<Command>,
    pub is_opaque: bool,
    /// It has an `if`, a `case` or a loop.
    pub branches: bool,
    pub defines_functions: bool,
}

impl Inventory {
    pub fn of(parsed: &Parsed<'_>) -> Self {
        let mut walk = Walk { parsed, found: Self::default() };
        walk.list(parsed.items());
        walk.found
    }
}

/// One simple command by itself.
pub(super) fn simple(parsed: &Parsed<'_>, command: &ast::SimpleCommand) -> Command {
    Walk { parsed, found: Inventory::default() }.simple(command)
}

struct Walk<'p> {
    parsed: &'p Parsed<'p>,
    found: Inventory,
}

impl Walk<'_> {
    fn list<'a>(&mut self, items: impl IntoIterator<Item = &'a CompoundListItem>) {
        let pipelines =
            items.into_iter().flat_map(|item| item.0.iter().map(|(_, pipeline)| pipeline));
        pipelines.flat_map(|pipeline| &pipeline.seq).for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &ast::Command) {
        match command {
            ast::Command::Simple(command) => {
                let position = self.found.commands.len();
                let command = self.simple(command);
                self.found.is_opaque |= changes_status(&command);
                self.found.commands.insert(position, command);
            }
            ast::Command::Compound(command, redirects) => {
                self.compound(command);
                self.redirects(redirects);
            }
            ast::Command::Function(function) => {
                self.found.defines_functions = true;
                self.compound(&function.body.0);
                self.redirects(&function.body.1);
            }
            ast::Command::ExtendedTest(test, redirects) => {
                self.test(&test.expr);
                self.redirects(redirects);
            }
        }
    }

    fn compound(&mut self, command: &CompoundCommand) {
        let lists: Vec<&ast::CompoundList> = match command {
            CompoundCommand::Arithmetic(_) => return,
            CompoundCommand::Coprocess(it) => return self.command(&it.body),
            CompoundCommand::BraceGroup(it) => return self.list(&it.list.0),
            CompoundCommand::Subshell(it) => return self.list(&it.list.0),
            CompoundCommand::ArithmeticForClause(it) => vec![&it.body.list],
            CompoundCommand::WhileClause(it) | CompoundCommand::UntilClause(it) => {
                vec![&it.0, &it.1.list]
            }
            CompoundCommand::ForClause(it) => {
                it.values.iter().flatten().for_each(|word| _ = self.word(word));
                let unknown = Word {
                    text: String::new(),
                    range: self.parsed.range(&it.loc),
                    is_literal: false,
                };
                let assignments = vec![(it.variable_name.clone(), unknown)];
                self.found.commands.push(Command { assignments, words: Vec::new() });
                vec![&it.body.list]
            }
            CompoundCommand::CaseClause(it) => {
                self.word(&it.value);
                it.cases.iter().flat_map(|case| &case.cmd).collect()
            }
            CompoundCommand::IfClause(it) => {
                let elses =
                    it.elses.iter().flatten().flat_map(|it| it.condition.iter().chain([&it.body]));
                [&it.condition, &it.then].into_iter().chain(elses).collect()
            }
        };
        self.found.branches = true;
        self.list(lists.into_iter().flat_map(|list| &list.0));
    }

    fn test(&mut self, test: &ExtendedTestExpr) {
        let mut pending = vec![test];
        while let Some(test) = pending.pop() {
            match test {
                ExtendedTestExpr::And(left, right) | ExtendedTestExpr::Or(left, right) => {
                    pending.extend([&**right, &**left])
                }
                ExtendedTestExpr::Not(inner) | ExtendedTestExpr::Parenthesized(inner) => {
                    pending.push(inner)
                }
                ExtendedTestExpr::UnaryTest(_, word) => _ = self.word(word),
                ExtendedTestExpr::BinaryTest(_, left, right) => {
                    _ = (self.word(left), self.word(right))
                }
            }
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Command {
        let mut command = Command::default();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            let Some(word) = self.item(item) else { continue };
            if let Some((name, value)) = word.text.split_once('=') {
                let is_literal = word.is_literal && !name.ends_with('+');
                let value = Word { text: value.to_owned(), range: word.range, is_literal };
                command.assignments.push((name.trim_end_matches('+').to_owned(), value));
            }
        }
        command.words.extend(simple.word_or_name.iter().map(|word| self.word(word)));
        let arguments = simple.suffix.iter().flat_map(|suffix| &suffix.0);
        command.words.extend(arguments.filter_map(|item| self.item(item)));
        command
    }

    fn item(&mut self, item: &Item) -> Option<Word> {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => return Some(self.word(word)),
            Item::IoRedirect(redirect) => self.redirect(redirect),
            Item::ProcessSubstitution(_, subshell) => self.list(&subshell.list.0),
        }
        None
    }

    fn redirects(&mut self, redirects: &Option<RedirectList>) {
        redirects.iter().flat_map(|list| &list.0).for_each(|redirect| self.redirect(redirect));
    }

    fn redirect(&mut self, redirect: &IoRedirect) {
        use IoFileRedirectTarget::{Duplicate, Fd, Filename, ProcessSubstitution};
        match redirect {
            IoRedirect::HereDocument(..) => self.found.is_opaque = true,
            IoRedirect::File(_, _, Fd(_)) => {}
            IoRedirect::File(_, _, ProcessSubstitution(_, subshell)) => self.list(&subshell.list.0),
            IoRedirect::File(_, _, Filename(word) | Duplicate(word))
            | IoRedirect::HereString(_, word)
            | IoRedirect::OutputAndError(word, _) => _ = self.word(word),
        }
    }

    fn word(&mut self, word: &ast::Word) -> Word {
        let written = word.value.as_str();
        let range = word.loc.as_ref().map_or(0..0, |span| self.parsed.range(span));
        // After a continued line, the parser may start a word at the backslash.
        let is_exact = self.parsed.text[range.clone()].ends_with(written);
        let range = if is_exact { range.end - written.len()..range.end } else { range };
        let mut word = Word { text: String::new(), range, is_literal: true };
        if !written.contains(['$', '`', '\'', '"', '\\']) {
            word.text = written.to_owned();
            return word;
        }
        let is_one_quote = written.starts_with('\'')
            && written.matches('\'').count() == 2
            && written.ends_with('\'');
        let is_safe = is_one_quote
            || !written.contains('$')
            || written.matches(OPENERS).count() <= DEEPEST_NESTING;
        let parse = || brush_parser::word::parse(written, &ParserOptions::default()).ok();
        match is_safe.then(|| unwinding(parse)).flatten() {
            Some(pieces) => self.pieces(&pieces, written, &mut word),
            None => {
                self.found.is_opaque = true;
                (word.text, word.is_literal) = (written.to_owned(), false);
            }
        }
        word
    }

    fn pieces(&mut self, pieces: &[WordPieceWithSource], written: &str, word: &mut Word) {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let source = written.get(*start_index..*end_index).unwrap_or_default();
            match piece {
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => word.text += text,
                WordPiece::EscapeSequence(text) => {
                    word.text += text.strip_prefix('\\').unwrap_or(text)
                }
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(inner, written, word);
                }
                expansion => {
                    word.text += source;
                    word.is_literal = false;
                    self.expansion(expansion, source, &word.range);
                }
            }
        }
    }

    fn expansion(&mut self, piece: &WordPiece, source: &str, word: &Range<usize>) {
        match piece {
            WordPiece::ArithmeticExpression(_) => self.found.is_opaque = true,
            WordPiece::ParameterExpansion(_) => {
                self.found.is_opaque |=
                    source.starts_with("${") && (source.contains('?') || source.contains("$("));
            }
            WordPiece::CommandSubstitution(inner)
            | WordPiece::BackquotedCommandSubstitution(inner) => {
                self.substitution(inner, word);
            }
            _ => {}
        }
    }

    fn substitution(&mut self, inner: &str, word: &Range<usize>) {
        let Some(parsed) = Parsed::new(inner) else {
            self.found.is_opaque = true;
            return;
        };
        let mut found = Inventory::of(&parsed);
        let start = self.parsed.text[word.clone()].find(inner).map(|at| word.start + at);
        for command in &mut found.commands {
            for it in command
                .words
                .iter_mut()
                .chain(command.assignments.iter_mut().map(|(_, value)| value))
            {
                it.range = start
                    .map_or(word.clone(), |start| start + it.range.start..start + it.range.end);
            }
        }
        self.found.is_opaque |= found.is_opaque;
        self.found.branches |= found.branches;
        self.found.commands.append(&mut found.commands);
    }
}

fn changes_status(command: &Command) -> bool {
    let words = command.words.iter().map(|word| word.text.as_str());
    let words: Vec<&str> =
        words.skip_while(|word| matches!(*word, "builtin" | "command")).collect();
    words.first().is_some_and(|name| STATUS_CHANGERS.contains(name)) && words != ["exit", "0"]
}
