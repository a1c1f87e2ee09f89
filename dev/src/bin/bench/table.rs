//! A Markdown table that knows whether its targets were met.

use std::fmt;

pub struct Table {
    rows: Vec<String>,
    pub all_met: bool,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let rows =
            vec![format!("| {} |", headings.join(" | ")), "|---".repeat(headings.len()) + "|"];
        Self { rows, all_met: true }
    }

    pub fn row(&mut self, cells: &[&str]) {
        self.rows.push(format!("| {} |", cells.join(" | ")));
    }

    /// A cell for `value`, which should be at most `limit`.
    pub fn against(&mut self, value: f64, limit: f64) -> String {
        self.all_met &= value <= limit;
        let verdict = if value <= limit { "" } else { ", **missed**" };
        format!("{} (≤ {}{verdict})", figure(value), (limit * 100.0).round() / 100.0)
    }
}

/// About three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().take_while(|bound| value < **bound).count();
    format!("{value:.decimals$}")
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(formatter, "{row}"))
    }
}
