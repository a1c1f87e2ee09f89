//! Telling a sentence from a command, without knowing which programs are installed.

use super::Command;
use crate::text::is_any;

/// They open sentences, and no program has their name.
const OPENERS: &str = "a all an each ensure every it must no should the there these this";
/// Sentences about finished work are hard to write without one of these.
const LINKS: &str = "all an and are be been by contain contains each every exist exists for has \
    have in is least must no not of on pass passed passes should succeeds that the to was were with";
const CAPITALISED_PROGRAMS: [&str; 6] = ["Rscript", "Rcmd", "Xvfb", "Xorg", "Unity", "Godot"];
const DATA_ENDINGS: [&str; 7] = [".md", ".json", ".txt", ".csv", ".yml", ".yaml", ".html"];

pub(super) fn is_sentence(command: &Command) -> bool {
    let (name, rest) = (command.name(), command.arguments());
    let is_flag = |word: &str| word.starts_with('-') && word.len() > 1;
    if !command.assignments.is_empty() || rest.iter().any(|it| is_flag(&it.text)) {
        return false;
    }
    let is_word = |word: &str| word.trim_end_matches(['.', ',']).chars().all(char::is_alphabetic);
    let has_link = rest.iter().any(|it| is_among(it.text.trim_end_matches(['.', ',']), LINKS));
    let is_capitalised = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.len() > 1
        && name.chars().skip(1).all(char::is_lowercase)
        && !CAPITALISED_PROGRAMS.contains(&name);

    if is_any(name.trim_end_matches(':'), &["TODO", "TBD", "FIXME"]) {
        name.starts_with(char::is_uppercase)
    } else if is_among(name, OPENERS) {
        rest.len() > 1
    } else if is_capitalised {
        has_link || (rest.len() > 2 && rest.iter().all(|it| is_word(&it.text)))
    } else if DATA_ENDINGS.iter().any(|it| name.ends_with(it)) {
        has_link
    } else {
        // Programs are named in ASCII. A script without spaces makes one long word of a sentence.
        name.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii())
            && !name.contains(['/', '$'])
            && (rest.len() > 1 || (rest.is_empty() && name.chars().count() > 5))
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}
