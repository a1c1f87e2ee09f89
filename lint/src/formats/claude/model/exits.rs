//! How a hook's command or script ends, read from its text in any language.

use crate::span::Span;
use crate::text::{around, head, is_name_character, runs};

const REFUSALS: [&str; 6] = ["block", "denied", "forbid", "refus", "reject", "not allowed"];
/// These speak of blocking, and refuse nothing.
const DISCLAIMERS: [&str; 7] =
    ["non-block", "nonblock", "non_block", "not block", "n't block", "unblock", "code block"];
const LINES_AFTER_REFUSAL: usize = 5;
/// Enough to hold the status after an `exit`.
const STATUS_BYTES: usize = 40;

#[derive(Default)]
pub struct Exits {
    /// Each `exit 1` soon after a refusal, up to its `1`.
    pub lenient: Vec<Span>,
    pub has_exit_2: bool,
    /// It may block in another way: by a status that it computes, or by printing a decision.
    pub may_decide: bool,
}

impl Exits {
    pub fn read(text: &str) -> Self {
        let mut exits = Self::default();
        let mut last_refusal = None;
        for (number, line) in text.lines().enumerate() {
            let line = without_comment(line);
            let lower = line.to_ascii_lowercase();
            exits.may_decide |= lower.contains("decision") || lower.contains("exitcode");
            let is_disclaimer = DISCLAIMERS.iter().any(|it| lower.contains(it));
            let refusal =
                REFUSALS.iter().filter_map(|it| lower.find(it)).min().filter(|_| !is_disclaimer);
            for word in
                runs(line, is_name_character).filter(|it| matches!(*it, "exit" | "SystemExit"))
            {
                let is_after_refusal = refusal.is_some_and(|at| at < Span::of(word, line).start)
                    || last_refusal.is_some_and(|it| number - it <= LINES_AFTER_REFUSAL);
                let rest = head(around(line, word).1, STATUS_BYTES);
                let argument = rest.trim_start_matches([' ', '(']);
                let status = argument.split(|c| !is_name_character(c)).next().unwrap_or_default();
                match status {
                    "1" if is_after_refusal => {
                        exits.lenient.push(Span::of(word, text).join(Span::of(status, text)));
                    }
                    "2" => exits.has_exit_2 = true,
                    "0" | "1" => {}
                    "" => exits.may_decide |= argument.trim_start_matches('"').starts_with('$'),
                    _ => exits.may_decide |= rest.starts_with('('),
                }
            }
            last_refusal = refusal.map(|_| number).or(last_refusal);
        }
        exits
    }
}

fn without_comment(line: &str) -> &str {
    if ["#", "//", "/*", "* "].iter().any(|it| line.trim_start().starts_with(it)) {
        return &line[..0];
    }
    [" # ", " // "].iter().fold(line, |line, opener| line.split(opener).next().unwrap_or(line))
}
