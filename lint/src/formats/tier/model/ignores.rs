//! The patterns of the root `.gitignore` that keep session state out of git.

use std::sync::OnceLock;

use crate::files::{self, path};
use crate::span::Span;

/// What must be committed to outlive a sandbox, and a file that stands for it.
const SESSION_STATE: [(&str, &str); 2] = [
    ("state/markers/verify/", "state/markers/verify/some-branch"),
    (".claude/iteration-state", ".claude/iteration-state"),
];

/// Compiling the patterns takes time that most projects have no use for, so it waits to be asked.
#[derive(Default)]
pub struct IgnoredState(OnceLock<Vec<(Span, &'static str)>>);

impl IgnoredState {
    /// Whether `text` spells out bassclef's session state.
    pub fn names_session_state(text: &str) -> bool {
        text.contains("state/markers") || text.contains("iteration-state")
    }

    /// Each piece of session state that `text`, this file, ignores, after the pattern that decides.
    pub fn session_state(&self, text: &str) -> &[(Span, &'static str)] {
        self.0.get_or_init(|| {
            let patterns = files::gitignore(text);
            let ignored = SESSION_STATE.into_iter().filter_map(|(state, sample)| {
                // Git never looks inside an ignored folder, so the outermost match decides.
                let mut verdicts =
                    path::prefixes(sample).map(|it| patterns.matched(it, it != sample));
                let pattern =
                    verdicts.find(|verdict| verdict.is_ignore())?.inner()?.original().trim_end();
                let line = text.lines().map(str::trim_end).rfind(|line| *line == pattern)?;
                Some((Span::of(line, text), state))
            });
            ignored.collect()
        })
    }
}
