//! Calling the parser, which backtracks and recurses, only on text that it can get through.

use std::ops::Range;

use brush_parser::ast::{CompoundListItem, Program, SourceLocation};
use brush_parser::{ParseError, ParserOptions, SourceSpan, Token, TokenizerError};

use super::Obstacle;
use super::unwinding::unwinding;

const LONGEST_TEXT: usize = 64 << 10;
/// The tokenizer recurses once for each of these that is still open.
const MOST_EXPANSIONS: usize = 128;
pub(super) const OPENERS: [char; 3] = ['(', '{', '['];
pub(super) const DEEPEST_NESTING: usize = 12;
/// Each level of nesting can double the work on the tokens inside it.
const MOST_WORK: usize = 1 << 18;

pub(super) struct Parsed<'t> {
    pub text: &'t str,
    program: Program,
    tokens: Vec<Token>,
    /// The byte offset of each character, when they differ; the parser counts characters.
    offsets: Option<Vec<usize>>,
}

impl<'t> Parsed<'t> {
    pub fn new(text: &'t str) -> Option<Self> {
        Self::read(text).ok()
    }

    /// The error is `None` where the text may be sound, and the parser could not be trusted with it.
    pub fn read(text: &'t str) -> Result<Self, Option<Obstacle>> {
        let expansions = text.split('$').skip(1).filter(|rest| rest.starts_with(OPENERS));
        if text.len() > LONGEST_TEXT || expansions.count() > MOST_EXPANSIONS {
            return Err(None);
        }
        let options = ParserOptions::default();
        // The tokenizer never stops if the text ends on the line of a `<<''`. Of these two line
        // breaks, a backslash can take only one.
        let ended = if text.contains("<<") { &format!("{text}\n\n") } else { text };
        let tokens = unwinding(|| {
            Some(brush_parser::uncached_tokenize_str(ended, &options.tokenizer_options()))
        });
        let tokens = tokens.ok_or(None)?.map_err(unclosed)?;
        let depth = nesting(&tokens);
        if depth > DEEPEST_NESTING || tokens.len() << depth > MOST_WORK {
            return Err(None);
        }
        let program = unwinding(|| Some(brush_parser::parse_tokens(&tokens, &options)));
        let program = program.ok_or(None)?.map_err(|error| match error {
            ParseError::ParsingAtEndOfInput => Obstacle::Unfinished,
            _ => Obstacle::Syntax,
        })?;
        let offsets = (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at).collect());
        Ok(Self { text, program, tokens, offsets })
    }

    /// The items of the top-level list.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = &CompoundListItem> {
        self.program.complete_commands.iter().flat_map(|list| &list.0)
    }

    pub fn range(&self, span: &SourceSpan) -> Range<usize> {
        let byte = |index: usize| match &self.offsets {
            Some(offsets) => offsets.get(index).copied().unwrap_or(self.text.len()),
            None => index.min(self.text.len()),
        };
        byte(span.start.index.min(span.end.index))..byte(span.end.index)
    }

    /// What lies between `node` and the command before it: white space, comments and operators.
    pub fn gap_before(&self, node: &impl SourceLocation) -> Option<Range<usize>> {
        let start = node.location()?.start.index;
        let mut next = self.tokens.partition_point(|token| token.location().start.index < start);
        // A node's location leaves out its `!`, and a redirection that it starts with.
        while !is_joint(self.tokens.get(next.checked_sub(1)?)?) {
            next -= 1;
        }
        let previous = self.tokens[..next].iter().rfind(|token| !is_joint(token))?;
        let gap = self.range(previous.location()).end
            ..self.range(self.tokens.get(next)?.location()).start;
        (gap.start <= gap.end).then_some(gap)
    }

    /// Where the last command ends.
    pub fn end(&self) -> usize {
        let last = self.tokens.iter().rfind(|token| token.to_str() != "\n");
        last.map_or(0, |token| self.range(token.location()).end)
    }
}

fn unclosed(error: TokenizerError) -> Option<Obstacle> {
    let opener = match error {
        TokenizerError::UnterminatedSingleQuote(_) => "single quote",
        TokenizerError::UnterminatedDoubleQuote(_) => "double quote",
        TokenizerError::UnterminatedBackquote(_) => "backtick",
        TokenizerError::UnterminatedCommandSubstitution
        | TokenizerError::UnterminatedExpansion
        | TokenizerError::UnterminatedVariable => "`$(` or `${`",
        // Bash gets by with a backslash at the end, and with a here-document that is left open.
        _ => return None,
    };
    Some(Obstacle::Unclosed(opener))
}

fn is_joint(token: &Token) -> bool {
    matches!(token, Token::Operator(operator, _) if matches!(operator.as_str(), ";" | "\n" | "||" | "&&" | "&"))
}

/// At least the depth to which brackets and compound commands nest.
fn nesting(tokens: &[Token]) -> usize {
    let mut closers: Vec<&str> = Vec::new();
    let (mut deepest, mut prefixes, mut starts_command) = (0, 0, true);
    for token in tokens {
        let (word, is_operator) = (token.to_str(), matches!(token, Token::Operator(..)));
        let closer = match word {
            "(" => Some(")"),
            "{" => Some("}"),
            "if" if starts_command => Some("fi"),
            "case" if starts_command => Some("esac"),
            "for" | "while" | "until" | "select" if starts_command => Some("done"),
            _ => None,
        };
        let is_closer = closers.last() == Some(&word) && (starts_command || is_operator);
        closers.truncate(closers.len() - usize::from(is_closer));
        closers.extend(closer);
        prefixes = if matches!(word, "!" | "coproc" | "time") { prefixes + 1 } else { 0 };
        // The parser tries `name[…` as an array element, with arithmetic inside.
        let is_element =
            word.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with('[');
        let inside = if is_element { word.matches(OPENERS).count() } else { 0 };
        deepest = deepest.max(closers.len() + prefixes + inside);
        starts_command = is_operator
            || is_closer
            || closer.is_some()
            || prefixes > 0
            || matches!(word, "then" | "else" | "elif" | "do" | "]]");
    }
    deepest
}
