//! Arrows that would bury the picture, written on their cards instead. Each rank that an arrow
//! passes costs as much to lay out as a card, and every arrow may pass nearly all of them.

use itertools::Itertools;

use super::picture::{Arrow, ArrowKind, Picture, Row};
use super::ranks::Ranks;

/// The ranks that long arrows may pass in all: so many, and more for each card.
const RANKS_PASSED: usize = 1000;
const RANKS_PASSED_FOR_A_CARD: usize = 12;
const MOST_ROWS: usize = 8;

pub fn write_out(picture: &mut Picture, ranks: &Ranks) {
    let length = |arrow: &Arrow| ranks.of_card(arrow.from).abs_diff(ranks.of_card(arrow.to));
    let allowed = RANKS_PASSED + RANKS_PASSED_FOR_A_CARD * picture.cards.len();
    let mut passed = 0;
    let mut lengths = picture.arrows.iter().filter(|it| ranks.is_long(it)).map(length).sorted();
    let too_long = lengths.find(|length| {
        passed += length;
        passed > allowed
    });
    let Some(too_long) = too_long else { return };

    let mut rows: Vec<Vec<Row>> = picture.cards.iter().map(|_| Vec::new()).collect();
    for arrow in picture.arrows.extract_if(.., |it| ranks.is_long(it) && length(it) >= too_long) {
        let Arrow { from, to, kind, label } = arrow;
        let (start, end) = (&picture.cards[from].name, &picture.cards[to].name);
        match kind {
            ArrowKind::Files => {}
            ArrowKind::Order => rows[to].push(Row::plain(format!("after: {start}"))),
            ArrowKind::Cycle => rows[to].push(Row::defect(&format!("cycle: after {start}"))),
        }
        if kind != ArrowKind::Files {
            rows[from].push(Row::plain(format!("before: {end}")));
        }
        // The label of a cycle begins with that word.
        for file in label.iter().skip(usize::from(kind == ArrowKind::Cycle)) {
            rows[to].push(Row::plain(format!("in: {file} (from {start})")));
            rows[from].push(Row::plain(format!("out: {file}")));
        }
    }
    for (card, rows) in picture.cards.iter_mut().zip(rows) {
        card.rows.extend(Row::listed(rows, MOST_ROWS));
    }
}
