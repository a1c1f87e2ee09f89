//! One glob without braces, and the exact test of whether two can match the same path.

use std::cell::Cell;
use std::str::Split;

/// Segments of literal text, `*` and `?`, or `**` for any number of segments, none included.
/// It is stored between two slashes, so that its literal ends stop at segment boundaries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glob {
    text: Box<str>,
    /// Where its first wildcard is, or its end.
    head: usize,
}

pub(super) const WILDCARDS: [char; 2] = ['*', '?'];

impl Glob {
    pub(super) fn new<'s>(segments: impl IntoIterator<Item = &'s str>) -> Self {
        let mut text = String::from("/");
        for segment in segments {
            text.extend([segment, "/"]);
        }
        Self { head: text.find(WILDCARDS).unwrap_or(text.len()), text: text.into() }
    }

    pub(super) fn segments(&self) -> Split<'_, char> {
        self.text[1..self.text.len() - 1].split('/')
    }

    /// What `/PATH/` starts with, for every path that matches.
    pub(super) fn head(&self) -> &str {
        &self.text[..self.head]
    }

    /// What `/PATH/` ends with, for every path that matches.
    pub(super) fn tail(&self) -> &str {
        &self.text[self.text.rfind(WILDCARDS).map_or(0, |at| at + 1)..]
    }

    /// The innermost literal path that every match is, or lies below.
    pub fn base(&self) -> &str {
        self.head()[1..].rsplit_once('/').map_or("", |(base, _)| base)
    }

    pub fn below_base(&self) -> &str {
        self.text[1 + self.base().len()..].trim_start_matches('/')
    }

    /// The pieces of text that every match has below the base.
    pub fn literals(&self) -> Vec<&str> {
        let pieces = self.below_base().split(WILDCARDS).map(|it| it.trim_matches('/'));
        pieces.filter(|it| !it.is_empty()).collect()
    }

    /// Whether its base, whether a file or a folder, is a match.
    pub fn matches_base(&self) -> bool {
        matches!(&self.text[self.head().len()..], "" | "**/")
    }

    /// One path that matches.
    pub fn example(&self) -> String {
        let segments: Vec<&str> = self.segments().filter(|it| *it != "**").collect();
        segments.join("/").replace(WILDCARDS, "x")
    }

    pub fn matches(&self, path: &str) -> bool {
        paths_meet(self.segments(), path.split('/'), &Cell::default())
    }

    /// `steps` is raised by the number of comparisons that it took.
    pub(super) fn overlaps(&self, other: &Self, steps: &Cell<usize>) -> bool {
        steps.set(steps.get() + self.text.len() + other.text.len());
        self == other || paths_meet(self.segments(), other.segments(), steps)
    }
}

fn paths_meet<'s>(a: Split<'s, char>, b: Split<'s, char>, steps: &Cell<usize>) -> bool {
    let characters_agree = |a: char, b: char| {
        steps.set(steps.get() + 1);
        a == b || a == '?' || b == '?'
    };
    meet(a, b, "**", |a, b| a == b || meet(a.chars(), b.chars(), '*', characters_agree))
}

/// Whether some sequence fits both, where `star` stands for any run and every other item for one.
fn meet<T: Copy + PartialEq, I: DoubleEndedIterator<Item = T> + Clone>(
    a: I,
    b: I,
    star: T,
    agree: impl Fn(T, T) -> bool,
) -> bool {
    let has_star = |items: &I| items.clone().any(|it| it == star);
    match (has_star(&a), has_star(&b)) {
        // Each one's star can absorb the other's middle, so only the ends can clash.
        (true, true) => {
            let is_fixed = |(a, b): &(T, T)| *a != star && *b != star;
            let front = a.clone().zip(b.clone()).take_while(is_fixed);
            front.chain(a.rev().zip(b.rev()).take_while(is_fixed)).all(|(a, b)| agree(a, b))
        }
        (_, false) => fits(a, b, star, agree),
        (false, true) => fits(b, a, star, agree),
    }
}

/// Only the latest star is ever retried, so this is at worst quadratic.
fn fits<T: Copy + PartialEq, I: Iterator<Item = T> + Clone>(
    mut pattern: I,
    mut fixed: I,
    star: T,
    agree: impl Fn(T, T) -> bool,
) -> bool {
    let mut retry: Option<(I, I)> = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some(star) {
            retry = Some((pattern.clone(), fixed.clone()));
            continue;
        }
        match (wanted, fixed.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if agree(wanted, found) => {}
            (Some(_), None) => return false,
            _ => {
                let Some((after_star, rest)) = &mut retry else { return false };
                rest.next();
                (pattern, fixed) = (after_star.clone(), rest.clone());
            }
        }
    }
}
