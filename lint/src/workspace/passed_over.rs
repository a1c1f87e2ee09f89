//! What was not linted, and why, so that silence is never taken for a pass.

use itertools::Itertools;

use super::Workspace;
use crate::files::{FilePath, Skip, path};

const EXCLUDED: &str = "`exclude` lists it";
const NO_SPEC: &str = "neither its place nor its content is that of a spec";

impl Workspace {
    /// The named files that were not linted, each with the reason.
    pub fn named_but_passed_over(&self) -> Vec<(&FilePath, &'static str)> {
        let is_file = |path: &&FilePath| !self.tree().is_folder(path);
        self.with_reasons(self.options.named.iter().filter(is_file))
    }

    /// The Markdown files that were not linted and what the walk left out, each with the reason.
    pub fn passed_over(&self) -> Vec<(&FilePath, &'static str)> {
        let walked = self.tree().files().filter(|it| path::is_markdown(it) && self.is_named(it));
        let skipped = self.tree().skipped().filter_map(|(path, why)| match why {
            _ if !self.is_named(path) || path::name(path) == ".git" => None,
            Skip::Ignored => Some((path, "git ignores it: name it to check it")),
            Skip::Packages => Some((path, "it holds installed packages: name it to check it")),
            Skip::IdleLink => Some((path, "it is a link that is not followed")),
            // These are reported in their own right.
            Skip::Deferred | Skip::Nested | Skip::Unlisted(_) | Skip::Unreadable(_) => None,
        });
        self.with_reasons(walked).into_iter().merge(skipped).collect()
    }

    fn with_reasons<'w>(
        &self,
        files: impl Iterator<Item = &'w FilePath>,
    ) -> Vec<(&'w FilePath, &'static str)> {
        let unlinted = files.filter(|path| self.linted_spellings(path).next().is_none());
        let reason = |path: &str| match self.config().exclude.matches(path) {
            true => EXCLUDED,
            false => self.store.why_passed_over(path).unwrap_or(NO_SPEC),
        };
        unlinted.map(|path| (path, reason(path))).collect()
    }
}
