//! Lists of tools or skills, which Claude Code takes as a YAML list or as one string.

use rustc_hash::FxHashSet;

use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Excerpt, Node, Style};

/// One entry of such a list: `Read`, `Bash(git log:*)`, `tide-tables`.
pub type Word<'a> = Excerpt<'a>;

impl<'a> Word<'a> {
    /// What comes before any parenthesis.
    pub fn name(&self) -> &'a str {
        self.text.split_once('(').map_or(self.text, |(name, _)| name)
    }

    /// What the parentheses hold.
    pub fn specifier(&self) -> Option<&'a str> {
        self.text.split_once('(')?.1.strip_suffix(')')
    }

    pub fn is_balanced(&self) -> bool {
        let may_quote_one = self.specifier().is_some_and(|it| it.contains(['"', '\'', '\\']));
        may_quote_one || self.text.matches('(').count() == self.text.matches(')').count()
    }

    /// Whether it is several entries, with only line breaks between them.
    pub fn joins_lines(&self) -> bool {
        self.name().contains('\n') || self.text.contains(")\n")
    }

    /// Whether it starts a comment that the second parse took into the list.
    pub fn starts_comment(&self) -> bool {
        self.text.starts_with('#')
    }

    /// The agents that `Agent(a, b)` names.
    pub fn agents(&self, file: &str) -> Vec<Self> {
        let names = self
            .specifier()
            .filter(|_| self.starts_agents())
            .into_iter()
            .flat_map(|it| it.split(','));
        names
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(|name| self.part(file, name))
            .collect()
    }

    /// The skill that `Skill(a)` or `Skill(/a *)` names.
    pub fn skill(&self, file: &str) -> Option<Self> {
        let specifier = self.specifier().filter(|_| self.name() == "Skill")?;
        let name = specifier.trim().trim_start_matches('/').split(' ').next()?;
        Some(self.part(file, name.strip_suffix(":*").unwrap_or(name)))
    }

    /// Whether it is the tool that starts other agents, by either of its names.
    pub fn starts_agents(&self) -> bool {
        matches!(self.name(), "Agent" | "Task")
    }
}

/// The list under one key.
pub struct WordList<'a> {
    pub entry: &'a Entry,
    pub words: Vec<Word<'a>>,
    file: &'a str,
}

impl<'a> WordList<'a> {
    pub(crate) fn new(file: &'a str, entry: &'a Entry) -> Self {
        let words = entry.value.one_or_many().iter().flat_map(|node| words_of(file, node));
        Self { entry, words: words.collect(), file }
    }

    /// The list as hosts other than Claude Code read it: a name may have spaces.
    pub(crate) fn by_commas(file: &'a str, entry: &'a Entry) -> Self {
        let mut words: Vec<_> = entry.value.items().iter().filter_map(Word::whole).collect();
        if let Some(whole) = Word::whole(&entry.value) {
            let parts = whole.text.split(',').map(str::trim).filter(|it| !it.is_empty());
            words.extend(parts.map(|part| whole.part(file, part)));
        }
        Self { entry, words, file }
    }

    /// The edits that give each word the names that `rename` has for it, if any, and drop the
    /// repeats. `None` where an alias or an escape stands in the way.
    pub(crate) fn renamed(&self, rename: impl Fn(&Word<'a>) -> Vec<String>) -> Option<Vec<Edit>> {
        let (mut edits, mut seen) = (Vec::new(), FxHashSet::default());
        let mut previous: Option<&Word<'_>> = None;
        for word in &self.words {
            let mut names = rename(word);
            if names.is_empty() {
                names.push(word.text.to_owned());
            }
            let first = names[0].clone();
            names.retain(|name| seen.insert(name.clone()));
            let removal =
                previous.filter(|_| names.is_empty()).and_then(|it| self.removal(it, word));
            if names.is_empty() {
                names.push(first);
            }
            match removal {
                Some(edit) => edits.push(edit),
                None if names == [word.text] => {}
                None => edits.push(self.replacement(word, &names)?),
            }
            previous = Some(word);
        }
        Some(edits)
    }

    /// Whether `word` is all of an item of a YAML list.
    fn is_item(&self, word: &Word<'_>) -> bool {
        self.entry.value.is_list() && word.node.as_text() == Some(word.text)
    }

    fn replacement(&self, word: &Word<'_>, names: &[String]) -> Option<Edit> {
        if !self.is_item(word) {
            let is_literal = !matches!(word.node.style, Style::Borrowed | Style::PlainInFlow)
                && self.file[word.span] == *word.text;
            return is_literal.then(|| Edit::replace(word.span, names.join(", ")));
        }
        let start = word.node.span.start;
        let joint = match self.entry.value.style {
            Style::Block => {
                format!("\n{}", &self.file[Span::line_at(self.file, start).start..start])
            }
            _ => ", ".to_owned(),
        };
        let written = names.iter().map(|name| Some(edit::set_string(word.node, name)?.text));
        Some(Edit::replace(word.node.span, written.collect::<Option<Vec<_>>>()?.join(&joint)))
    }

    /// `None` if a comment would go with it.
    fn removal(&self, previous: &Word<'_>, word: &Word<'_>) -> Option<Edit> {
        let span = if self.is_item(word) && word.node.style != Style::Borrowed {
            Span::new(previous.node.span.end, word.node.span.end)
        } else if std::ptr::eq(previous.node, word.node) && previous.span.end < word.span.start {
            Span::new(previous.span.end, word.span.end)
        } else {
            return None;
        };
        (!self.file.get(span.range())?.contains('#')).then(|| Edit::delete(span))
    }

    /// Whether it names the tool, with or without a specifier, or is `*`.
    pub fn has(&self, tool: &str) -> bool {
        self.words.iter().any(|word| word.name() == tool || word.text == "*")
    }

    /// Adds `word` at the end, in the way that the list is written.
    pub fn add(&self, word: &str) -> Option<Edit> {
        let value = &self.entry.value;
        if value.is_list() {
            return edit::append(self.file, value, word);
        }
        let words = self.words.iter().take_while(|it| !it.starts_comment());
        let Some(last) = words.last() else { return edit::set_string(value, word) };
        let is_spaced = self.words.len() > 1 && !value.as_text()?.contains(',');
        let added = format!("{}{word}", if is_spaced { " " } else { ", " });
        match value.style {
            Style::PlainInFlow => edit::set_string(value, &format!("{}{added}", value.as_text()?)),
            Style::Borrowed => None,
            _ => last.is_balanced().then(|| Edit::insert(last.span.end, added)),
        }
    }
}

fn words_of<'a>(file: &'a str, node: &'a Node) -> impl Iterator<Item = Word<'a>> {
    let decoded = node.as_text().unwrap_or_default();
    let mut unread = node.span;
    split(decoded).map(move |text| {
        // Most words are written as they read, which spares decoding the scalar for each.
        let literal = file.get(unread.range()).and_then(|rest| rest.find(text));
        let literal = literal.map(|at| Span::new(at, at + text.len()).shifted(unread.start));
        let span = literal.or_else(|| node.span_of(file, Span::of(text, decoded).range()));
        unread.start = span.map_or(unread.start, |span| span.end);
        Word { text, span: span.unwrap_or(node.span), node }
    })
}

/// Splits at commas and spaces outside parentheses and `{{ placeholders }}`, but not at a line break.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut in_placeholder, mut previous) = (0_usize, false, ' ');
    let words = list.split(move |c: char| {
        match (std::mem::replace(&mut previous, c), c) {
            ('{', '{') if depth == 0 => in_placeholder = true,
            ('}', '}') => in_placeholder = false,
            (_, '(') => depth += 1,
            (_, ')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !in_placeholder && (c == ',' || c.is_whitespace() && c != '\n')
    });
    words.map(str::trim).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::yaml;

    #[test]
    fn words_know_where_they_are_written() {
        let text =
            "k:\n  - Read,Bash(git add, *) é\n  - 'Bash(echo ''a'') Read'\n  - >\n    A\n    B\n";
        let root = yaml::parse(text, 0).unwrap();
        let list = WordList::new(text, root.entry("k").unwrap());
        let written: Vec<&str> = list.words.iter().map(|word| &text[word.span]).collect();
        assert_eq!(
            written,
            ["Read", "Bash(git add, *)", "é", "Bash(echo ''a'')", "Read", "A", "B"]
        );
    }

    #[test]
    fn a_word_joins_a_list_however_it_is_written() {
        for (before, after) in [
            ("k: A # c", "k: A, X # c"),
            ("k: 'A B'", "k: 'A B X'"),
            ("k: \"\"", "k: \"X\""),
            ("k: [A]", "k: [A, X]"),
            ("k:\n  - A\n", "k:\n  - A\n  - X\n"),
            ("{k: A}", "{k: \"A, X\"}"),
        ] {
            let root = yaml::parse(before, 0).unwrap();
            let edit = WordList::new(before, root.entry("k").unwrap()).add("X").unwrap();
            let mut text = before.to_owned();
            text.replace_range(edit.span.range(), &edit.text);
            assert_eq!(text, after);
        }
    }
}
