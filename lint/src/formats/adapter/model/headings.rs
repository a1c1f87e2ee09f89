//! H1s and H2s, and the check that `train` makes of them.

use super::blocks::{Placement, Scan};
use crate::span::Span;

/// The two sections that every adapter has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixed {
    Opening,
    Closing,
}

impl Fixed {
    pub fn title(self) -> &'static str {
        match self {
            Self::Opening => "Activation Patterns",
            Self::Closing => "Reward Signal",
        }
    }

    fn older_title(self) -> &'static str {
        match self {
            Self::Opening => "Natural Language Triggers",
            Self::Closing => "Completion Rule",
        }
    }

    /// The section whose title, today's or the older one, starts `text`; and that title.
    pub(super) fn starting(text: &str) -> Option<(Self, &'static str)> {
        // Every heading of every Markdown file is asked, and its initial rules out most.
        let initial = text.as_bytes().first()?.to_ascii_uppercase();
        let starts = |title: &str| {
            title.as_bytes()[0] == initial
                && text.get(..title.len()).is_some_and(|it| it.eq_ignore_ascii_case(title))
        };
        [Self::Opening, Self::Closing].into_iter().find_map(|it| {
            let title = [it.title(), it.older_title()].into_iter().find(|title| starts(title))?;
            Some((it, title))
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub level: usize,
    pub line: Span,
    pub title: Span,
    pub fixed: Option<Fixed>,
    /// It has a fixed section's KAIROS 3 title, which no server takes any more.
    pub is_older: bool,
}

impl Heading {
    pub(super) fn on(line: &str, text: &str) -> Option<Self> {
        let rest = line.trim_start_matches('#');
        let (level, title) = (line.len() - rest.len(), rest.trim());
        let is_heading = rest.starts_with(char::is_whitespace)
            && (level == 1 || (level == 2 && !title.is_empty()));
        is_heading.then(|| {
            let known =
                Fixed::starting(title).filter(|(_, it)| level == 2 && it.len() == title.len());
            Self {
                level,
                line: Span::of(line.trim_end(), text),
                title: Span::of(title, text),
                fixed: known.map(|(fixed, _)| fixed),
                is_older: known.is_some_and(|(fixed, title)| title != fixed.title()),
            }
        })
    }

    fn is(&self, fixed: Fixed) -> bool {
        self.fixed == Some(fixed) && !self.is_older
    }
}

pub enum Structure {
    /// The parts that `train` refuses; none in a sound file.
    Parts(Vec<Part>),
    /// The headings are right, but `train` takes some of them for code.
    Unbalanced {
        /// The line that puts it out of step.
        fence: Span,
        hidden: Option<Heading>,
    },
}

/// An H1 and its H2s: one adapter, to the server.
pub struct Part {
    pub title: Option<Heading>,
    pub sections: Vec<Heading>,
}

impl Part {
    /// Each fixed section that is not in its place, and the heading that is there instead.
    pub fn misplaced(&self) -> impl Iterator<Item = (Fixed, Option<&Heading>)> {
        let places =
            [(Fixed::Opening, self.sections.first()), (Fixed::Closing, self.sections.last())];
        places.into_iter().filter(|(fixed, found)| !found.is_some_and(|it| it.is(*fixed)))
    }
}

impl Structure {
    pub(super) fn of(text: &str, scan: &Scan, has_stand_ins: bool) -> Self {
        let as_written = refused_parts(&scan.headings);
        if has_stand_ins {
            return Self::Parts(as_written);
        }
        let trained = headings_for_train(text);
        let refused = refused_parts(&trained);
        if refused.is_empty() || !as_written.is_empty() {
            return Self::Parts(refused);
        }
        let is_seen = |it: &Heading| trained.binary_search_by_key(&it.line, |it| it.line).is_ok();
        let hidden = scan.headings.iter().filter(|it| !is_seen(it));
        let hidden = hidden.min_by_key(|it| it.fixed.is_none()).copied();
        match misread_fence(text, scan) {
            Some(fence) => Self::Unbalanced { fence, hidden },
            None => Self::Parts(refused),
        }
    }
}

fn flips(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// `train` knows no fence lengths, tildes, comments or frontmatter.
fn headings_for_train(text: &str) -> Vec<Heading> {
    let mut in_code = false;
    let prose = text.lines().filter(|line| {
        in_code ^= flips(line);
        !in_code
    });
    prose.filter_map(|line| Heading::on(line, text)).collect()
}

fn refused_parts(headings: &[Heading]) -> Vec<Part> {
    let Some(first) = headings.iter().position(|it| it.level == 1) else {
        return vec![Part { title: None, sections: headings.to_vec() }];
    };
    let parts = headings[first..].chunk_by(|_, next| next.level == 2);
    let mut parts: Vec<Part> =
        parts.map(|part| Part { title: Some(part[0]), sections: part[1..].to_vec() }).collect();
    if matches!(&parts[..], [_, .., last] if last.sections.is_empty()) {
        parts.pop();
    }
    parts.retain(|part| part.misplaced().next().is_some());
    parts
}

/// The first line at which `train` and the author disagree about what is code.
fn misread_fence(text: &str, scan: &Scan) -> Option<Span> {
    let is_odd = |span: Span| text[span].lines().filter(|it| flips(it)).count() % 2 == 1;
    let (samples, others): (Vec<_>, Vec<_>) =
        scan.blocks.iter().partition(|it| it.placement == Placement::Prefixed);
    let sample = samples.first().map(|it| it.opener);
    let left_open = others.iter().find(|it| is_odd(it.span)).map(|it| it.opener);
    let stray = || {
        let lines = text.lines().filter(|line| flips(line)).map(|line| Span::of(line, text));
        lines.into_iter().find(|line| scan.block_at(line.start).is_none())
    };
    let leaks_heading = || {
        let has_heading = |span: Span| text[span].lines().any(|it| Heading::on(it, text).is_some());
        others.iter().find(|it| has_heading(it.content)).map(|it| it.opener)
    };
    let odd_sample = sample.filter(|_| samples.len() % 2 == 1);
    odd_sample.or(left_open).or_else(stray).or(sample).or_else(leaks_heading)
}
