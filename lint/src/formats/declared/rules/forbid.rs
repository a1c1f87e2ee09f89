//! `forbid`: text that must not be there.

use itertools::Itertools;

use super::Voice;
use crate::engine::Document;
use crate::formats::declared::model::{Reading, Trial};
use crate::prose::code;
use crate::span::{self, Span};

pub(super) fn check(file: &Document, reading: &Reading, trial: &Trial, voice: &mut Voice<'_>) {
    if trial.matches.is_empty() {
        return;
    }
    // Extents nest, and a match is reported once.
    let mut checked = 0;
    for extent in trial.subjects.iter().map(|it| reading.extent(*it)).sorted() {
        let rest = Span::new(extent.start.max(checked), extent.end.max(checked));
        for found in span::starting_in(&trial.matches, rest, |it| it.start) {
            let text = &file.text()[*found];
            voice.say(file.at(*found), text, format!("{} is not allowed here", code(text)), None);
        }
        checked = rest.end;
    }
}
