//! Whether a reference that is neither an address nor a file names something that a reader could
//! check: an attributed interview, a metric with its timeframe, or a publication.

use super::{Source, language};
use crate::files::path;
use crate::text::{head, is_digits, runs};

/// No reference is longer; what follows is commentary.
const LONGEST_REFERENCE: usize = 1000;

const HEARSAY: [&str; 22] = [
    "common knowledge",
    "general knowledge",
    "common sense",
    "well known",
    "everyone knows",
    "seen this before",
    "intuition",
    "gut feel",
    "my experience",
    "our experience",
    "personal experience",
    "assumption",
    "assumed",
    "anecdotal",
    "i think",
    "we think",
    "i believe",
    "we believe",
    "guess",
    "hunch",
    "made up",
    "brainstorm",
];
const INVENTED: [&str; 4] =
    ["synthetic user", "synthetic interview", "simulated interview", "ai generated"];

// Each of these is a list of words.
const MODELS: &str = "chatgpt gpt claude gemini copilot llm ai perplexity grok deepseek llama bard";
const ABOUT_MODELS: &str = "openai anthropic google opus sonnet haiku pro flash code model asked \
    generated output answer response suggested suggestion said says prompt analysis deep summary";
const CONTACTS: &str = "interview interviews interviewed call calls conversation conversations chat \
    visit visits session sessions observation observations shadowing test tests testing workshop \
    diary ticket tickets email emails phone meeting transcript recording participant respondent";
const METRICS: &str = "analytics dashboard dashboards metric metrics telemetry logs funnel retention \
    conversion churn rate nps csat cohort mixpanel amplitude posthog hotjar ga4 datadog grafana";
const PUBLICATIONS: &str = "report study survey poll book journal paper article census review \
    handbook guide guidelines whitepaper proceedings press magazine thesis podcast";
const LOCATORS: &str = "chapter ch page pp vol volume edition isbn issn doi arxiv al";
const PERIODS: &str = "day days daily week weeks weekly month months monthly quarter quarters \
    quarterly year years yearly annual ytd yesterday spring summer autumn winter";
const MONTHS: &str = "january february march april may june july august september october november \
    december jan feb mar apr jun jul aug sep sept oct nov dec";
/// They say nothing about who or what.
const VAGUE: &str = "a an the of in on at to and or with by from for per via see as our my we i some \
    several many most various multiple few other last past this recent previous prior early \
    general internal industry market user users customer customers client clients people someone \
    stakeholder stakeholders team product founder operator pm ux sales support feedback research \
    data notes note experience knowledge opinion input insights best practice practices source \
    sources trust me above below same unknown persona personas lorem ipsum foo bar";
const KEYBOARD_ROWS: &str = "qwertyuiop qwertzuiop azertyuiop asdfghjkl qsdfghjklm zxcvbnm";
const TOP_DOMAINS: &str = "com org net io gov edu dev co uk";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadSource {
    Hearsay(&'static str),
    /// A language model, or a user that one plays.
    Invented,
    Persona,
    Unattributed,
    OnlyAQuote,
    NoTimeframe,
    /// None of the kinds that count.
    Unrecognised,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

struct Reference<'t> {
    text: &'t str,
    words: Vec<&'t str>,
}

/// `is_english` is said of the persona, as a few words do not show their language.
pub(super) fn judged(text: &str, is_english: bool) -> Source {
    let text = head(text, LONGEST_REFERENCE);
    let reference = Reference { text, words: runs(text, char::is_alphanumeric).collect() };
    match reference.fault() {
        None => Source::Elsewhere,
        Some(BadSource::Hearsay(phrase)) => Source::Unacceptable(BadSource::Hearsay(phrase)),
        Some(BadSource::Invented) => Source::Unacceptable(BadSource::Invented),
        Some(_) if language::has_foreign_word(text) => Source::Elsewhere,
        Some(BadSource::Unrecognised) if !is_english && !is_keyboard_run(text) => Source::Elsewhere,
        Some(fault) => Source::Unacceptable(fault),
    }
}

/// Neighbouring keys, which are no word in any language.
fn is_keyboard_run(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    text.len() >= 4 && KEYBOARD_ROWS.split(' ').any(|row| row.starts_with(&text))
}

impl Reference<'_> {
    fn fault(&self) -> Option<BadSource> {
        let phrase = format!(" {}", self.words.join(" ").to_lowercase());
        let says = |it: &&str| phrase.contains(&format!(" {it}"));
        if self.is_a_model() || INVENTED.iter().any(says) {
            return Some(BadSource::Invented);
        }
        // A dated interview is a source, whatever it was about and however its guest is described.
        let is_dated_interview = self.has_timeframe() && phrase.starts_with(" interview ");
        if let Some(hearsay) = HEARSAY.into_iter().find(says)
            && !is_dated_interview
            && !self.has_locator()
        {
            return Some(BadSource::Hearsay(hearsay));
        }
        if self.has_locator() || self.is_a_place() || self.is_attributed() || self.is_dated() {
            None
        } else if self.has("persona personas") {
            Some(BadSource::Persona)
        } else if self.has(PUBLICATIONS)
            && self.names().count() > usize::from(self.starts_with_name())
        {
            None
        } else if self.has(METRICS) {
            Some(BadSource::NoTimeframe)
        } else if self.names().count() > 1 || self.is_titled() {
            None
        } else if self.has(CONTACTS) || self.particulars().next().is_none() {
            Some(BadSource::Unattributed)
        } else {
            Some(BadSource::Unrecognised)
        }
    }

    fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }

    /// The words that say who or what.
    fn particulars(&self) -> impl Iterator<Item = &&str> {
        let lists = [VAGUE, CONTACTS, METRICS, PUBLICATIONS, PERIODS, MONTHS];
        self.words.iter().filter(move |word| {
            !word.contains(char::is_numeric) && !lists.iter().any(|list| is_in(list, word))
        })
    }

    fn names(&self) -> impl Iterator<Item = &&str> {
        self.particulars().filter(|word| word.starts_with(char::is_uppercase))
    }

    /// A first word may have its capital only for being first, unless it is an acronym or an owner.
    fn starts_with_name(&self) -> bool {
        let Some(first) = self.names().next().filter(|it| self.words.first() == Some(*it)) else {
            return false;
        };
        let rest = self.text.split_once(first).map_or("", |(_, rest)| rest);
        first.contains(char::is_lowercase) && !rest.starts_with([',', '\'', '’'])
    }

    fn is_a_model(&self) -> bool {
        self.has(MODELS)
            && self.particulars().all(|it| is_in(MODELS, it) || is_in(ABOUT_MODELS, it))
            && !self.has(METRICS)
            && !self.has(PUBLICATIONS)
            && !self.has("user users customer customers")
    }

    fn has_timeframe(&self) -> bool {
        let is_date = |word: &&str| {
            let (letters, digits) =
                word.split_at(word.find(char::is_numeric).unwrap_or(word.len()));
            is_year(word)
                || (is_in("q h w fy", letters) && is_digits(digits))
                || word.strip_suffix(['d', 'w']).is_some_and(is_digits)
        };
        let is_month = |word: &&str| is_in(MONTHS, word) && *word != "may";
        self.has(PERIODS)
            || self.words.iter().any(|word| is_date(word) || is_month(word))
            || (self.has("sprint") && self.has_number())
    }

    /// A count, a day or an id such as `P3`, but not a year or a quarter.
    fn has_number(&self) -> bool {
        let is_number = |word: &&str| word.contains(char::is_numeric) && !is_year(word);
        self.words.iter().any(|word| is_number(word) && !word.starts_with(['Q', 'q']))
    }

    fn has_locator(&self) -> bool {
        (self.has(LOCATORS) || self.text.contains("p. "))
            && self.text.contains(char::is_numeric)
            && (self.particulars().count() > 1 || self.has("isbn doi arxiv"))
    }

    fn is_titled(&self) -> bool {
        self.text.contains('*') && self.names().next().is_some() && self.words.len() > 2
    }

    /// A site, a recording or folder of research, or a record in a tracker such as `HELP-204`.
    fn is_a_place(&self) -> bool {
        runs(self.text, |c| c.is_alphanumeric() || "./-_#".contains(c)).any(|token| {
            let token = token.trim_end_matches('.');
            let extension = path::extension(token);
            let is_path = token.contains('/')
                && (extension.starts_with(char::is_alphabetic)
                    || path::parent(token)
                        .split('/')
                        .any(|it| is_in("research interview interviews", it)));
            let is_record = token.rsplit_once(['-', '#']).is_some_and(|(key, number)| {
                is_digits(number)
                    && (token.contains('#') || key.chars().all(|c| c.is_ascii_uppercase()))
            });
            let is_participant = token.strip_prefix('P').is_some_and(is_digits);
            is_path || is_record || is_participant || is_in(TOP_DOMAINS, extension)
        })
    }

    /// A contact with people that says who, or on which day.
    fn is_attributed(&self) -> bool {
        let has_particulars = self.particulars().next().is_some();
        let has_name = self.names().count() > usize::from(self.starts_with_name());
        let says_who = has_particulars && (self.has("with by from") || self.has_timeframe());
        let is_of_one = self.has("interview call") && self.names().next().is_some();
        self.has(CONTACTS) && (has_name || says_who || is_of_one || self.has_number())
    }

    /// A metric or a publication, with its time.
    fn is_dated(&self) -> bool {
        let is_named = self.names().next().is_some() || self.particulars().count() > 1;
        let is_counted = self.has("survey poll tickets") || self.has(METRICS);
        (self.has_timeframe() && (is_named || is_counted) && !self.has("persona personas"))
            || (self.has("survey poll") && self.has_number())
    }
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && is_digits(word) && (word.starts_with("19") || word.starts_with("20"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(text: &str) -> Option<BadSource> {
        if let Source::Unacceptable(fault) = judged(text, true) { Some(fault) } else { None }
    }

    #[test]
    fn what_a_reader_could_check_is_accepted() {
        for text in [
            "interview with Ada",
            "Ada Brandt",
            "Interview, Claude Martin",
            "interviews with six rangers",
            "usability test, participant 4",
            "Interview 2026-03-05",
            "P3",
            "support ticket #4521",
            "HELP-204",
            "customer survey, March 2026",
            "survey (n=40)",
            "Copilot usage dashboard, last 30 days",
            "Amplitude funnel, 90d",
            "Gartner 2024",
            "NHS staff survey",
            "Upland Trust, State of the Paths",
            "Ivo Marsh, *Common Sense on the Fells*, chapter 5",
            "OpenAI, How People Use ChatGPT, 2025",
            "example.org",
            "recordings/ada.mp4",
            "entrevista con una guarda",
            "Kundenbefragung",
            "利用者への聞き取り",
            "опрос лесников",
        ] {
            assert_eq!(fault(text), None, "{text}");
        }
    }

    #[test]
    fn the_rest_is_refused_for_its_own_reason() {
        use BadSource::*;
        for (text, expected) in [
            ("ChatGPT", Invented),
            ("conversation with Claude Opus 4.7, 2026-03-05", Invented),
            ("GPT-4o", Invented),
            ("synthetic user run, March 2026", Invented),
            ("educated guess", Hearsay("guess")),
            ("see the Ranger persona", Persona),
            ("User Interviews", Unattributed),
            ("interviews with some customers", Unattributed),
            ("customer interviews, 2026", Unattributed),
            ("Product Team", Unattributed),
            ("industry report", Unattributed),
            ("Mixpanel Retention Dashboard", NoTimeframe),
            ("conversion rate of 40%", NoTimeframe),
            ("asdf", Unrecognised),
            ("asdf 2026", Unrecognised),
            ("Reddit", Unrecognised),
            ("it stands to reason", Unrecognised),
        ] {
            assert_eq!(fault(text), Some(expected), "{text}");
        }
    }
}
