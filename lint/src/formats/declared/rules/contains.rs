//! `contains`: a part is missing.

use super::Voice;
use crate::engine::Document;
use crate::formats::declared::model::{Reading, Trial};
use crate::formats::declared::pack::Pattern;
use crate::prose::code;

pub(super) fn check(
    file: &Document,
    reading: &Reading,
    trial: &Trial,
    pattern: &Pattern,
    voice: &mut Voice<'_>,
) {
    for subject in &trial.subjects {
        if !reading.holds_any(*subject, &trial.matches) {
            let predicate = format!("has no line that matches {}", code(pattern.as_str()));
            voice.say_of(file, reading, *subject, &predicate);
        }
    }
}
