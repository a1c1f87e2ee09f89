//! A Markdown table that knows whether its targets were met.

use std::fmt;

pub struct Table {
    title: &'static str,
    rows: Vec<String>,
    pub all_met: bool,
}

impl Table {
    pub fn new(title: &'static str, headings: &[&str]) -> Self {
        let rows =
            vec![format!("| {} |", headings.join(" | ")), "|---".repeat(headings.len()) + "|"];
        Self { title, rows, all_met: true }
    }

    /// A table whose rows come from [`Self::judge`].
    pub fn with_targets(title: &'static str, headings: &[&str]) -> Self {
        Self::new(title, &[headings, &["Target", "Result"]].concat())
    }

    pub fn row(&mut self, cells: &[&str]) {
        self.rows.push(format!("| {} |", cells.join(" | ")));
    }

    /// A row of `cells`, then `values`, each of which should be at most `target`.
    pub fn judge(&mut self, cells: &[&str], values: &[f64], target: Option<f64>) {
        let is_met = target.is_none_or(|target| values.iter().all(|value| *value <= target));
        self.all_met &= is_met;
        let (target, result) = match target {
            Some(target) => (
                format!("at most {}", (target * 100.0).round() / 100.0),
                if is_met { "met" } else { "**missed**" },
            ),
            None => ("none".to_owned(), ""),
        };
        let values: Vec<String> = values.iter().copied().map(figure).collect();
        self.row(&[cells, &[&values.join(" | "), &target, result]].concat());
    }
}

/// About three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().take_while(|bound| value < **bound).count();
    format!("{value:.decimals$}")
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "### {}\n", self.title)?;
        self.rows.iter().try_for_each(|row| writeln!(formatter, "{row}"))
    }
}
