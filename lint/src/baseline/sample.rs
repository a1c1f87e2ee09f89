//! Recognising a file by its text after it was renamed.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

const DIGITS: usize = 4;

/// Sorted hashes of a file's lines. Baselines store these, so how one is computed never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Sample(Vec<u16>);

impl Sample {
    /// Fences and bare keys are left out, since unrelated files share them.
    pub fn of(text: &str) -> Self {
        let is_telling = |line: &&str| line.contains(char::is_alphanumeric) && !line.ends_with(':');
        let lines = text.lines().map(str::trim).filter(is_telling);
        Self(
            lines
                .map(|line| XxHash3_64::oneshot(line.as_bytes()) as u16)
                .sorted_unstable()
                .dedup()
                .collect(),
        )
    }

    /// At most `most` lines, which few edits change.
    pub fn thinned(mut self, most: usize) -> Self {
        self.0.truncate(most);
        self
    }

    pub fn lines(&self) -> &[u16] {
        &self.0
    }

    /// The percentage of these lines that `whole` has.
    pub fn share_in(&self, whole: &Self) -> usize {
        let kept = self.0.iter().filter(|line| whole.0.binary_search(line).is_ok()).count();
        (100 * kept).checked_div(self.0.len()).unwrap_or(if whole.0.is_empty() { 100 } else { 0 })
    }
}

impl From<Sample> for String {
    fn from(sample: Sample) -> Self {
        sample.0.iter().map(|line| format!("{line:0DIGITS$x}")).collect()
    }
}

impl TryFrom<String> for Sample {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        let line = |at: usize| u16::from_str_radix(digits.get(at..at + DIGITS)?, 16).ok();
        let lines = (0..digits.len()).step_by(DIGITS).map(line).collect::<Option<_>>();
        lines.map(Self).ok_or("not hexadecimal")
    }
}
