//! The references that nobody could check: hearsay, no name, no date.

use super::{Source, words};

const HEARSAY: [&str; 10] = [
    "common knowledge",
    "common sense",
    "well known",
    "everyone knows",
    "seen this before",
    "intuition",
    "gut feel",
    "my experience",
    "assumption",
    "anecdotal",
];
const UNATTRIBUTED: [&str; 5] = ["user feedback", "users", "research", "interviews", "various"];
const PERIODS: [&str; 6] = ["day", "daily", "week", "month", "quarter", "year"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadSource {
    Hearsay(&'static str),
    Unattributed(&'static str),
    OnlyAQuote,
    NoTimeframe,
}

/// The verdict on a reference that is neither an address nor a file.
pub(super) fn judged(reference: &str) -> Source {
    let words: Vec<String> = words::words(reference).collect();
    let phrase = format!(" {}", words.join(" "));
    let has_timeframe = phrase.contains(char::is_numeric)
        || words::has_any(&words, &MONTHS)
        || words.iter().any(|word| PERIODS.iter().any(|period| word.contains(period)));
    let is_metric = words::has_any(&words, &["analytics", "dashboard", "dashboards"]);
    let hearsay =
        HEARSAY.into_iter().find(|it| phrase.contains(&format!(" {it}"))).map(BadSource::Hearsay);
    // A dated interview is a source, whatever it was about and however its guest is described.
    let is_interview = has_timeframe && words.first().is_some_and(|it| it == "interview");
    let hearsay = hearsay.filter(|_| !is_interview);
    let unattributed =
        UNATTRIBUTED.into_iter().find(|it| phrase[1..] == **it).map(BadSource::Unattributed);
    let undated = (is_metric && !has_timeframe).then_some(BadSource::NoTimeframe);
    hearsay.or(unattributed).or(undated).map_or(Source::Elsewhere, Source::Unacceptable)
}
