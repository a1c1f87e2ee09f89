//! Reading labels and values as people write them: in any case, emphasis and quoting.

use crate::text::{enclosed, head, runs};

const LONGEST_LABEL_BYTES: usize = 120;
const LONGEST_LABEL_WORDS: usize = 4;
/// Anything longer says more than a placeholder does.
const LONGEST_PLACEHOLDER_BYTES: usize = 200;

pub(super) const COLONS: [char; 2] = [':', '：'];
pub(super) const QUOTE_MARKS: [char; 4] = ['"', '“', '”', '„'];

/// The runs of letters and digits in `text`, in lower case.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    runs(text, char::is_alphanumeric).map(str::to_lowercase)
}

/// The words of a key or heading, without leading numbers or a trailing parenthesis.
pub(super) fn key_words(key: &str) -> Vec<String> {
    let key = unemphasised(key);
    let key = key.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or(key, |it| it.0);
    words(key).skip_while(|word| word.chars().all(char::is_numeric)).collect()
}

pub(super) fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// The key and the value of a line such as `**Goal:** text`.
pub(super) fn label(line: &str) -> Option<(Vec<String>, &str)> {
    let colon = head(line, LONGEST_LABEL_BYTES).find(COLONS)?;
    let (key, value) = (key_words(&line[..colon]), &line[line.ceil_char_boundary(colon + 1)..]);
    ((1..=LONGEST_LABEL_WORDS).contains(&key.len()) && !value.starts_with("//"))
        .then_some((key, value))
}

pub(super) fn is_emphasis_or_space(c: char) -> bool {
    c.is_whitespace() || c == '*' || c == '_'
}

pub(super) fn unemphasised(text: &str) -> &str {
    text.trim_matches(is_emphasis_or_space)
}

/// `text` without the emphasis, backticks and quotes around it.
pub(super) fn bare(text: &str) -> &str {
    text.trim_matches(|c| {
        is_emphasis_or_space(c) || QUOTE_MARKS.contains(&c) || "`'‘’\\".contains(c)
    })
}

/// `text` with the same offsets, but in which a no-break space after `#` does not undo a heading.
/// Some keyboards type one there.
pub(super) fn with_intended_headings(text: &str) -> String {
    text.replace("#\u{a0}", "#  ")
}

/// Whether `value` is empty, or only marks the place for one.
pub(super) fn is_placeholder(value: &str) -> bool {
    let value = bare(value);
    let from_first_word = value.trim_start_matches(|c: char| !c.is_alphanumeric());
    let length = from_first_word.find(|c: char| !c.is_alphanumeric());
    let (first, rest) = from_first_word.split_at(length.unwrap_or(from_first_word.len()));
    // In lower case it may start a real value: `todo-list-maker`, or Spanish prose.
    let is_marker = |marker: &&str| {
        first == *marker
            || (first.eq_ignore_ascii_case(marker) && (rest.is_empty() || rest.starts_with(COLONS)))
    };
    if first.is_empty() || ["TODO", "TBD", "FIXME"].iter().any(is_marker) {
        return true;
    }
    if value.len() > LONGEST_PLACEHOLDER_BYTES {
        return false;
    }
    let angled = enclosed(value, '<', '>');
    let words: Vec<String> = words(value).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["n", "a"] | ["none"] | ["none", "yet"] => true,
        ["source", number, "reference"] => number == "n" || number.parse::<u32>().is_ok(),
        _ => angled.is_some_and(|inner| !inner.contains('>') && !inner.contains("://")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_told_from_values() {
        for value in [
            "",
            "—",
            "?",
            "_TBD_",
            "- TODO ask",
            "todo",
            "N/A",
            "None yet.",
            "<a goal>",
            "[source-2 reference]",
        ] {
            assert!(is_placeholder(value), "{value}");
        }
        for value in
            ["todo-list-maker", "Todo el día", "None of it works", "<https://a.org>", "目標"]
        {
            assert!(!is_placeholder(value), "{value}");
        }
    }
}
