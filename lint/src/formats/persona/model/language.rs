//! Whether words are English, which is all that sources are judged in.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::text::{is_any, runs};

const ENGLISH: &str = "the and of to with for is are on when they their that from it";
/// Common words of other languages in Latin letters, which English does not have.
const OTHER: &str = "de del la las los el una con por para que y le les des du une avec et dans \
    der das und mit von ein eine im aus bei zu auf ist di della che il uma da dos em het een van \
    och att med ett og af til ja na nie jest ve ile bir dan dengan yang dari";
/// Word parts by which those languages name a source.
const OTHER_SOURCES: &str = "entrevist entretien intervist intervju haastattel wywiad wawancara \
    gesprek befragung umfrage kunden nutzer encuesta enquete sondage sondaggio pesquisa ankiet \
    informe relatorio onderzoek bericht";

fn is_foreign(word: &str) -> bool {
    static OTHER_WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| OTHER.split_whitespace().collect());
    let is_unaccented_script = |c: char| c.is_alphabetic() && c > '\u{24f}';
    // A capital may start a name, and names keep their accents in English.
    word.contains(is_unaccented_script)
        || (word.starts_with(char::is_lowercase)
            && (!word.is_ascii() || OTHER_WORDS.contains(word)))
}

/// Whether a whole text is English, or too short to tell.
pub(super) fn is_english(text: &str) -> bool {
    let english: Vec<&str> = ENGLISH.split(' ').collect();
    let (mut own, mut foreign) = (0, 0);
    for word in runs(text, char::is_alphanumeric).take(WORDS_READ) {
        own += usize::from(is_any(word, &english));
        foreign += usize::from(is_foreign(word));
    }
    foreign <= own.max(2)
}

const WORDS_READ: usize = 400;

/// Whether a reference has any sign of another language.
pub(super) fn has_foreign_word(reference: &str) -> bool {
    let lower = reference.to_lowercase();
    !lower.chars().filter(|c| c.is_alphabetic()).all(|c| c.is_ascii())
        || runs(reference, char::is_alphanumeric).any(is_foreign)
        || OTHER_SOURCES.split_whitespace().any(|part| lower.contains(part))
}
