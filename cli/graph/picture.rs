//! What is drawn, in terms that every format shares.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::text::one_line;

const LONGEST_TEXT: usize = 56;

pub const INK: &str = "#1f2328";
pub const FAINT: &str = "#59636e";
pub const BLUE: &str = "#0550ae";
pub const RED: &str = "#cf222e";
pub const PALE_RED: &str = "#ffebe9";
pub const PALE: &str = "#f6f8fa";
pub const BORDER: &str = "#afb8c1";

pub struct Picture {
    pub title: String,
    /// One for each task.
    pub cards: Vec<Card>,
    pub arrows: Vec<Arrow>,
}

pub struct Card {
    pub name: String,
    pub parent: Option<usize>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub text: String,
    pub is_defect: bool,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: ArrowKind,
    pub label: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ArrowKind {
    /// Only files pass along it.
    Files,
    /// The next task waits for this one, and may also read its files.
    Order,
    Cycle,
}

/// A step of a walk through nested containers.
#[derive(Clone)]
pub enum Step {
    Enter(usize),
    Card(usize),
    Leave,
}

impl Picture {
    /// Each card, between the `Enter` and `Leave` of its containers. A container's own card comes
    /// last in it, as its work does.
    pub fn walk(&self) -> Vec<Step> {
        let (mut children, mut pending) = (vec![Vec::new(); self.cards.len()], Vec::new());
        for (at, card) in self.cards.iter().enumerate().rev() {
            card.parent.map_or(&mut pending, |parent| &mut children[parent]).push(Step::Card(at));
        }
        let mut steps = Vec::new();
        while let Some(step) = pending.pop() {
            match step {
                Step::Card(at) if !children[at].is_empty() => {
                    steps.push(Step::Enter(at));
                    pending.extend([Step::Leave, Step::Card(at)]);
                    pending.append(&mut children[at]);
                }
                step => steps.push(step),
            }
        }
        steps
    }
}

impl Row {
    pub fn plain(text: String) -> Self {
        Self { text, is_defect: false }
    }

    pub fn defect(text: &str) -> Self {
        Self { text: format!("! {text}"), is_defect: true }
    }

    /// At most `most` of `rows`, each once, with the defects first.
    pub fn listed(rows: Vec<Self>, most: usize) -> Vec<Self> {
        let rows = rows.into_iter().unique_by(|row| row.text.clone());
        at_most(rows.sorted_by_key(|row| !row.is_defect).collect(), most, Self::plain)
    }
}

impl Card {
    pub fn has_defect(&self) -> bool {
        self.rows.iter().any(|row| row.is_defect)
    }

    /// The colours of its outline and its inside.
    pub fn colours(&self) -> (&'static str, &'static str) {
        if self.has_defect() { (RED, PALE_RED) } else { (FAINT, "#ffffff") }
    }
}

impl ArrowKind {
    /// Keeps the run order shorter and straighter than the arrows that only carry files.
    pub fn weight(self) -> u32 {
        if self == Self::Files { 1 } else { 8 }
    }

    pub fn colour(self) -> &'static str {
        match self {
            Self::Files => BLUE,
            Self::Order => INK,
            Self::Cycle => RED,
        }
    }

    pub fn label_colour(self) -> &'static str {
        if self == Self::Cycle { RED } else { BLUE }
    }
}

/// A user's text on one line. A long one loses its middle, since paths differ at either end.
pub fn short(text: &str) -> String {
    // XML has no way to write these two.
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let length = text.chars().count();
    if length <= LONGEST_TEXT {
        return text;
    }
    let (head, tail) =
        (text.chars().take(LONGEST_TEXT / 2), text.chars().skip(length - LONGEST_TEXT / 2));
    head.chain(['…']).chain(tail).collect()
}

/// At most `most` lines, the last of which counts those left out.
pub fn at_most<T>(mut lines: Vec<T>, most: usize, line: impl Fn(String) -> T) -> Vec<T> {
    if lines.len() > most {
        let left_out = lines.split_off(most - 1).len();
        lines.push(line(format!("and {left_out} more")));
    }
    lines
}

/// The width of the longest line, in cells of a monospaced font.
pub fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> usize {
    lines.into_iter().map(|line| line.width()).max().unwrap_or(0)
}

/// `text` as the content of an XML element.
pub fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
