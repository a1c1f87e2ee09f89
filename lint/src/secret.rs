//! What a credential looks like. Every output masks what this finds.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::span::{self, Span};
use crate::text::{Needle, around, head, runs, tail};

const SHORTEST_TOKEN: usize = 20;
const SHORTEST_PASSWORD: usize = 6;
/// Of a value without digits, unless it is called a password.
const SHORTEST_WORD: usize = 12;
const FEWEST_DISTINCT: usize = 10;
/// How far a value may stand from its key.
const LONGEST_GAP: usize = 80;
/// A value is judged by this much of it, or a long run of keys would cost its square.
const LONGEST_VALUE: usize = 200;
/// A message may cut a credential short, so it is known by this much of its start.
const TELLING_BYTES: usize = 16;

const PREFIXES: &[&str] = &[
    "sk-ant-",
    "sk-proj-",
    "sk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
];
const DOUBTFUL_PREFIXES: &[&str] = &["sk-", "sk_test_", "eyJ", "hf_", "npm_", "ASIA"];
const KEY_ENDINGS: &[&str] =
    &["token", "secret", "password", "apikey", "api_key", "api-key", "authorization", "bearer"];
const DOUBTFUL_KEY_ENDINGS: &[&str] =
    &["_key", "-key", "accesskey", "secretkey", "privatekey", "passwd", "_pass", "_pat"];
const SCHEMES: [&str; 4] = ["Bearer ", "Basic ", "Token ", "token "];
const PLACEHOLDERS: [&str; 5] = ["your", "example", "test", "here", "xxxx"];

/// Each of the endings above has one of these.
static KEY_SIGNS: [Needle; 7] = [
    Needle::new("token"),
    Needle::new("secret"),
    Needle::new("pass"),
    Needle::new("key"),
    Needle::new("authorization"),
    Needle::new("bearer"),
    Needle::new("_pat"),
];
static SCHEME_END: Needle = Needle::new("://");

#[derive(Debug)]
pub(crate) struct Secret<'t> {
    pub span: Span,
    /// The name that it stands under, if that is what gives it away.
    pub key: Option<&'t str>,
    /// Others are worth hiding, but not an alarm.
    pub is_sure: bool,
}

/// The credentials in `text`, in order and apart.
pub(crate) fn find(text: &str) -> Vec<Secret<'_>> {
    let mut found: Vec<Secret<'_>> = Vec::new();
    let (mut read, mut judged) = (0, 0);
    for at in suspects(text) {
        if at < judged {
            continue;
        }
        let span = word_at(text.as_bytes(), at);
        judged = span.end;
        if span.len() < 4 || span.start < read {
            continue;
        }
        let word = &text[span];
        let secret = by_prefix(text, word).or_else(|| under_key(text, word));
        if let Some(secret) = secret.or_else(|| in_url(text, word)) {
            read = secret.span.end;
            found.push(secret);
        }
    }
    found
}

/// `text` with `*` for each byte of a credential, so that spans still hold.
pub fn masked(text: &str) -> Cow<'_, str> {
    let secrets = Secrets::of(text);
    if secrets.0.is_empty() { text.into() } else { secrets.masked(text).into() }
}

/// The credentials of one file, which are also masked where they stand without their key.
pub(crate) struct Secrets(FxHashSet<Box<str>>);

impl Secrets {
    pub fn of(file: &str) -> Self {
        Self(find(file).iter().map(|it| head(&file[it.span], TELLING_BYTES).into()).collect())
    }

    /// Where `text` holds one of these or any other, in order and apart.
    pub fn spans_in(&self, text: &str) -> Vec<Span> {
        let mut spans = find(text).into_iter().map(|it| it.span).collect_vec();
        if !self.0.is_empty() {
            let values = runs(text, |c| !ends_value(c));
            let parts = values.flat_map(|it| it.split(['=', ':', '(']).chain([it]));
            let known = parts.filter(|it| self.0.contains(head(it, TELLING_BYTES)));
            spans.extend(known.map(|it| Span::of(it, text)));
        }
        span::merged(spans)
    }

    pub fn masked(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for span in self.spans_in(text) {
            masked.replace_range(span.range(), &"*".repeat(span.len()));
        }
        masked
    }
}

/// In order, an offset in each word that may give a credential away, and in a few others. Every
/// file that has a finding is searched, and judging each word would cost more than linting it.
fn suspects(text: &str) -> Vec<usize> {
    let (lower, text) = (text.to_ascii_lowercase(), text.as_bytes());
    let mut suspects = KEY_SIGNS.iter().flat_map(|it| it.starts_in(&lower)).collect_vec();
    let schemes = SCHEME_END.starts_in(&lower).filter_map(|at| at.checked_sub(1));
    suspects.extend(schemes.filter(|at| is_word_byte(text[*at])));
    // A token fills at least one window, and few other words do. Both steps take 16 bytes at once.
    const WINDOW: usize = 16;
    let in_word = lower.into_bytes().into_iter().map(is_word_byte).collect_vec();
    let starts = (0..text.len()).step_by(SHORTEST_TOKEN - WINDOW + 1);
    suspects.extend(starts.filter(|at| in_word[*at..].first_chunk() == Some(&[true; WINDOW])));
    suspects.sort_unstable();
    suspects
}

fn word_at(text: &[u8], offset: usize) -> Span {
    let before = text[..offset].iter().rev().take_while(|it| is_word_byte(**it)).count();
    let after = text[offset..].iter().take_while(|it| is_word_byte(**it)).count();
    Span::new(offset - before, offset + after)
}

fn by_prefix<'t>(text: &'t str, word: &'t str) -> Option<Secret<'t>> {
    if word.len() < SHORTEST_TOKEN {
        return None;
    }
    // The `n` of a `\n` and the `-` of `${X:-…}` are no part of it.
    let is_escaped = around(text, word).0.ends_with('\\');
    let word = word.get(usize::from(is_escaped)..)?.trim_start_matches('-');
    let has = |prefixes: &[&str]| prefixes.iter().any(|it| word.starts_with(it));
    let is_random = word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    if !is_random || !has(PREFIXES) && !has(DOUBTFUL_PREFIXES) {
        return None;
    }
    let mut span = Span::of(word, text);
    if word.starts_with("eyJ") {
        span = Span::word_at(text, span.start, |c| is_word_character(c) || c == '.');
        span.start = Span::of(word, text).start;
    }
    Some(Secret { span, key: None, is_sure: has(PREFIXES) && is_real(word) })
}

/// `key: value`, `KEY=value`, `--key value` or `Bearer value`, in any quoting.
fn under_key<'t>(text: &'t str, key: &'t str) -> Option<Secret<'t>> {
    let after = around(text, key).1;
    let is_gap =
        |it| matches!(it, b' ' | b'\t' | b'\n' | b'\r' | b'"' | b'\'' | b'\\' | b':' | b'=' | b',');
    let gap = &after[..after.bytes().take(LONGEST_GAP).position(|it| !is_gap(it))?];
    let is_flag = key.starts_with("--") || gap == " " && key.eq_ignore_ascii_case("bearer");
    let is_assigned = gap.contains([':', '=']) && !gap.contains([',', '\n']);
    if !is_flag && !is_assigned {
        return None;
    }
    let is_credential = has_ending(key, KEY_ENDINGS);
    if !is_credential && !has_ending(key, DOUBTFUL_KEY_ENDINGS) {
        return None;
    }
    let rest = &after[gap.len()..];
    let rest = SCHEMES.iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest);
    if rest.starts_with(['$', '<', '{', '[', '%', '.', '/', '~', '*']) || rest.starts_with("--") {
        return None;
    }
    let value = head(rest, LONGEST_VALUE).split(ends_value).next()?.trim_start_matches('-');
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_mixed = has_digit && value.contains(char::is_alphabetic);
    let is_literal = is_credential && gap.ends_with(['"', '\'', '=']);
    let is_word = is_literal && (has_ending(key, &["password"]) || value.len() >= SHORTEST_WORD);
    let is_sure = is_credential && is_mixed && is_token(value) && is_real(value);
    let is_sure = is_sure || by_prefix(text, value).is_some_and(|it| it.is_sure);
    let is_hidden = is_sure || value.len() >= SHORTEST_PASSWORD && (is_mixed || is_word);
    if !is_hidden {
        return None;
    }
    let whole = text[Span::of(value, text).start..].split(ends_value).next()?;
    Some(Secret { span: Span::of(whole, text), key: Some(key), is_sure })
}

/// `endings` are in lower case.
fn has_ending(key: &str, endings: &[&str]) -> bool {
    endings.iter().any(|it| tail(key, it.len()).eq_ignore_ascii_case(it))
}

/// The password of `scheme://user:password@host`.
fn in_url<'t>(text: &'t str, scheme: &'t str) -> Option<Secret<'t>> {
    let rest = head(around(text, scheme).1.strip_prefix("://")?, 2 * LONGEST_GAP);
    let authority = rest.split(|c| c == '/' || ends_value(c)).next()?;
    let password = authority.rsplit_once('@')?.0.split_once(':')?.1;
    let secret = by_prefix(text, password);
    let is_sure = secret.is_some_and(|it| it.is_sure);
    let is_written = !password.is_empty() && !password.starts_with(['$', '<', '{', '*']);
    is_written.then_some(Secret { span: Span::of(password, text), key: None, is_sure })
}

/// Whether `value` is one token, and not the name of a file that holds one.
fn is_token(value: &str) -> bool {
    let is_file = value.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 4);
    !is_file && value.chars().all(|c| is_word_character(c) || "+/=.".contains(c))
}

fn is_real(token: &str) -> bool {
    let lower = token.to_lowercase();
    token.len() >= SHORTEST_TOKEN
        && !PLACEHOLDERS.iter().any(|it| lower.contains(it))
        && token.chars().unique().count() >= FEWEST_DISTINCT
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'-')
}

fn is_word_character(c: char) -> bool {
    u8::try_from(c).is_ok_and(is_word_byte)
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '\\' | '&' | ',' | ';' | ')' | '}' | '…')
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: &str = "q7Zk2mV9xR4tB8nL3wC6yH1d";

    #[test]
    fn a_credential_is_found_however_it_is_written() {
        for form in [
            r#""API_TOKEN": "@""#,
            r#""Authorization": "Bearer @""#,
            "\"--api-key\",\n    \"@\"",
            r#"curl -H \"Authorization: token @\""#,
            "https://host/mcp?apiKey=@&x=1",
            "${API_TOKEN:-@}",
            "clientSecret: @ # old",
        ] {
            let text = form.replace('@', TOKEN);
            assert_eq!(masked(&text), form.replace('@', &"*".repeat(TOKEN.len())));
            assert!(find(&text)[0].is_sure, "{form}");
        }
        assert!(find(&format!(r"a\nghp_{TOKEN}"))[0].is_sure);
    }

    #[test]
    fn a_credential_is_found_at_any_offset() {
        let shortest = format!("ghp_{}", &TOKEN[..SHORTEST_TOKEN - 4]);
        for (lead, secret) in
            [("", &*shortest), ("BEARER ", "abc123"), ("BeArEr ", "abc123"), ("--token ", "abc123")]
        {
            for offset in 0..=2 * SHORTEST_TOKEN {
                let text = format!("{}{lead}{secret}", " ".repeat(offset));
                assert_eq!(masked(&text), text.replace(secret, &"*".repeat(secret.len())));
            }
        }
    }

    #[test]
    fn every_ending_of_a_key_is_sought() {
        for ending in KEY_ENDINGS.iter().chain(DOUBTFUL_KEY_ENDINGS) {
            let key = format!("A{}", ending.to_uppercase());
            assert_eq!(masked(&format!("{key}=abc123")), format!("{key}=******"));
        }
    }

    #[test]
    fn a_doubtful_one_is_masked_without_an_alarm() {
        for (text, shown) in [
            (r#""DB_PASSWORD": "swordfish""#, r#""DB_PASSWORD": "*********""#),
            (r"TOKEN=\ключ-от-двери-7", &*format!(r"TOKEN=\{}", "*".repeat(26))),
            ("postgres://ada:pw@db/x", "postgres://ada:**@db/x"),
            ("TOKEN=your-token-goes-here-123", "TOKEN=************************"),
        ] {
            assert_eq!(masked(text), shown);
            assert!(!find(text)[0].is_sure, "{text}");
        }
    }

    #[test]
    fn other_text_stays() {
        for text in [
            r#""API_TOKEN": "${API_TOKEN_2}""#,
            "the token abc123def is read",
            r#"["token", "tasks/01-survey/report"]"#,
            "max_token: 409600",
            "password: required",
            "secret: ./keys/2024.pem",
            "task-01-survey-the-whole-valley https://host:8080/a@b",
        ] {
            assert_eq!(masked(text), text);
        }
    }

    #[test]
    fn a_message_hides_what_only_the_file_gives_away() {
        let secrets = Secrets::of(&format!("token: {TOKEN}"));
        let message = format!("`{}…` is no tool", &TOKEN[..18]);
        assert_eq!(secrets.masked(&message), "`******************…` is no tool");
    }
}
