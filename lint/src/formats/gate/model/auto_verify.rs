//! Auto-verify markers. Real files write them in code, so there they count too.

use itertools::Itertools;

use super::body::Body;
use super::{Attributes, vocabulary};
use crate::span::Span;

pub const AUTO_OPENER: &str = "::AUTO-VERIFY::";
pub const AUTO_CLOSER: &str = "::ENDAUTO::";

pub struct AutoVerify {
    pub opener: Span,
    pub attributes: Attributes,
    /// Whether a closer appears before the next opener.
    pub is_closed: bool,
}

pub fn read(body: &Body<'_>) -> Vec<AutoVerify> {
    let mut blocks: Vec<AutoVerify> = Vec::new();
    for at in body.find(AUTO_OPENER).merge(body.find(AUTO_CLOSER)) {
        if body.text[at..].starts_with(AUTO_OPENER) {
            blocks.extend(opener(body, at));
        } else if let Some(block) = blocks.last_mut() {
            block.is_closed = true;
        }
    }
    blocks
}

fn opener(body: &Body<'_>, at: usize) -> Option<AutoVerify> {
    let opener = Span::new(at, at + AUTO_OPENER.len());
    let quote = body.text[..at].chars().next_back().filter(|c| matches!(c, '"' | '\''));
    let before_next_marker = body.text[opener.end..].split("::").next()?;
    let written =
        before_next_marker.split(|c| matches!(c, '\n' | '`') || Some(c) == quote).next()?;
    let attributes = Attributes::read(body.text, written, &vocabulary::AUTO_VERIFY);
    let counts = !attributes.set.is_empty() && !body.in_comment(at);
    counts.then_some(AutoVerify { opener, attributes, is_closed: false })
}
