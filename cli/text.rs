//! Keeping a user's text from acting on the terminal or build server that it is printed to.

use std::borrow::Cow;

use spec_lint_core::{prose, secret};

/// GitHub and Azure take these for the start of a command anywhere in a line of the log.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// `text` on one line, with control characters spelled out.
pub fn one_line(text: &str) -> String {
    without_commands(prose::printable(text).into(), "\\#").into_owned()
}

/// `text` with each active character swapped for a harmless one of the same length in bytes, so
/// that spans still hold. Credentials are masked in the same way.
pub fn inert(text: &str) -> Cow<'_, str> {
    let text = secret::masked(text);
    let is_active = |c: char| prose::is_control(c) && c != '\n' && c != '\t';
    let harmless =
        |c: char| if is_active(c) { ['?', '¿', '\u{fffd}'][c.len_utf8() - 1] } else { c };
    // Decoding each character of a whole file costs several times as much.
    let mut starts =
        text.bytes().enumerate().filter(|(_, it)| !matches!(it, b' '..=b'~' | 0x80..=0xbf));
    let has_active = starts.any(|(at, _)| text[at..].starts_with(is_active));
    let text = if has_active { text.chars().map(harmless).collect() } else { text };
    without_commands(text, "?")
}

/// A run of characters in a JSON string, with each active one written as an escape.
pub(super) fn inert_json(text: &str) -> Cow<'_, str> {
    // Most are keys, rule ids and paths.
    if text.bytes().all(|it| matches!(it, b' '..=b'~') && it != b'#') {
        return text.into();
    }
    let escaped =
        |c: char| if prose::is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    let text = match text.contains(prose::is_control) {
        true => text.chars().map(escaped).collect::<String>().into(),
        false => text.into(),
    };
    without_commands(text, "\\u0023")
}

/// `text` with `stand_in` for the second `#` of each log command.
fn without_commands<'a>(text: Cow<'a, str>, stand_in: &str) -> Cow<'a, str> {
    LOG_COMMANDS.iter().fold(text, |text, command| match text.contains(command) {
        true => text.replace(command, &format!("#{stand_in}{}", &command[2..])).into(),
        false => text,
    })
}
