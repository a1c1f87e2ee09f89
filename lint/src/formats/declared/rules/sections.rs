//! `KIND-sections`: a section is missing, misnamed or empty.

use itertools::Itertools;

use super::Voice;
use crate::engine::{Fix, Spec};
use crate::formats::declared::model::{Declared, Heading};
use crate::formats::declared::pack::{Kind, Section};
use crate::prose::{all_of, code};
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::text::runs;

/// A shorter word is one edit away from too many others.
const SHORTEST_MISSPELLED: usize = 4;

pub(super) fn check(spec: Spec<'_, Declared>, kind: &Kind, voice: &mut Voice<'_>) {
    let (file, text) = (spec.file, spec.file.text());
    let mut missing = Vec::new();
    for section in &kind.sections {
        let mut fitting = spec.headings.iter().filter(|it| it.fits(text, section));
        if let Some(first) = fitting.next() {
            if first.is_empty && fitting.all(|it| it.is_empty) {
                let name = section.written();
                voice.say(
                    file.at(first.span),
                    &name,
                    format!("the section {} is empty", code(&name)),
                    None,
                );
            }
            continue;
        }
        let name = section.written();
        let Some((heading, words)) = misnamed(spec, section) else {
            missing.push(name);
            continue;
        };
        let marks = Span::new(heading.span.start, heading.span.start + heading.level);
        let mut edits = Vec::new();
        if let Some(level) = section.level.filter(|it| *it != heading.level) {
            edits.push(Edit::replace(marks, "#".repeat(level)));
        }
        if text[words] != section.words {
            edits.push(Edit::replace(words, &section.words));
        }
        let message = format!("this heading should be {}", code(&name));
        let fix = Fix::writing(&name, file, edits);
        voice.say(file.at(heading.span), &name, message, None).fix(fix);
    }
    if !missing.is_empty() {
        let noun = if missing.len() == 1 { "section" } else { "sections" };
        let message = format!("this {} file lacks the {noun} {}", kind.name, all_of(&missing));
        voice
            .say(file.first_line(), &missing.join(", "), message, None)
            .subject("missing")
            .parts(&missing);
    }
}

/// The one heading that has the section's words at another level, or else one edit away, with
/// those words.
fn misnamed<'s>(spec: Spec<'s, Declared>, section: &Section) -> Option<(&'s Heading, Span)> {
    let text = spec.file.text();
    let kinds = spec
        .readings
        .iter()
        .flat_map(|it| it.member.kinds.iter().map(|at| &it.member.pack.kinds[*at]));
    let asked_for = kinds.flat_map(|kind| &kind.sections).collect_vec();
    let most_edits = usize::from(section.words.chars().count() >= SHORTEST_MISSPELLED);
    for edits in 0..=most_edits {
        let alike = spec
            .model
            .headings
            .iter()
            .filter_map(|it| Some((it, it.starts_like(text, section, edits)?)));
        let candidates = alike.filter(|(heading, words)| {
            runs(&text[*words], char::is_numeric).eq(runs(&section.words, char::is_numeric))
                && !asked_for.iter().any(|it| heading.fits(text, it))
                && (edits == 0 || !is_about_something_else(heading, *words, section, text))
        });
        match candidates.at_most_one() {
            Ok(None) => {}
            found => return found.ok().flatten(),
        }
    }
    None
}

/// Whether `heading` only starts with `words` like those of `section`, as `### Risk: fire` and
/// `### Risk 2` do for `## Risks`.
fn is_about_something_else(heading: &Heading, words: Span, section: &Section, text: &str) -> bool {
    let rest = &text[Span::new(words.end, heading.span.end)];
    let is_label = text[words].ends_with([':', '：']) || rest.starts_with([':', '：']);
    rest.contains(char::is_alphanumeric) && (is_label || !heading.is_at_level_of(section))
}
