//! Whether a prompt needs a file that it names.

use super::occurrences;
use crate::text::{head, tail};

/// How far a sentence is read on each side of the path, in bytes.
const REACH: usize = 200;
const MOST_USES: usize = 50;
const LONGEST_PROMPT: usize = 64 << 10;
const FILE_TESTS: [&str; 5] = [" -f", " -e", " -s", " -r", "existssync("];
const CONDITIONS: [&str; 6] = ["if ", "when ", "unless ", "whether ", "where ", "should "];
const PRESENCE: [&str; 7] =
    ["exist", "present", "available", "missing", "absent", "is there", "there is"];
const OPTIONAL: [&str; 5] = ["optional", "if any", "may not exist", "2>/dev/null", ".exists("];
const PROHIBITIONS: [&str; 5] = ["do not ", "don't ", "never ", "must not ", "ignore "];

/// Whether `prompt` tests that `path` exists, calls it optional, or only ever forbids its use.
pub fn is_dispensable(prompt: &str, path: &str) -> bool {
    let mut is_only_forbidden = true;
    for span in occurrences(head(prompt, LONGEST_PROMPT), path).take(MOST_USES) {
        let before = last_sentence(tail(&prompt[..span.start], REACH)).to_lowercase();
        // In "if `a/` is missing, use `b.md`", the condition is about another file.
        let before = match before.rsplit_once(", ") {
            Some((earlier, clause)) if earlier.contains(['`', '/']) => clause,
            _ => &before,
        };
        let after = first_sentence(head(&prompt[span.end..], REACH)).to_lowercase();
        let has = |words: &[&str]| words.iter().any(|it| before.contains(it) || after.contains(it));
        let operator = before.trim_end_matches([' ', '"', '\'', '.', '/']);
        if FILE_TESTS.iter().any(|it| operator.ends_with(it)) && is_test(operator)
            || has(&OPTIONAL)
            || (has(&CONDITIONS) && has(&PRESENCE))
        {
            return true;
        }
        let clause = before.rsplit([',', ';', ':']).next().unwrap_or_default();
        is_only_forbidden &= PROHIBITIONS.iter().any(|it| clause.contains(it));
    }
    is_only_forbidden
}

/// `[ -f` is one, and `jq -r` is not.
fn is_test(operator: &str) -> bool {
    operator.contains('[') || operator.contains("test ") || operator.ends_with('(')
}

fn last_sentence(text: &str) -> &str {
    text.rsplit('\n').next().and_then(|it| it.rsplit(". ").next()).unwrap_or(text)
}

fn first_sentence(text: &str) -> &str {
    text.split('\n').next().and_then(|it| it.split(". ").next()).unwrap_or(text)
}
