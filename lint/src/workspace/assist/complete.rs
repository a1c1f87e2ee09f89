//! Completion: what the formats offer, and what belongs to none of them.

use itertools::Itertools;

use super::{Workspace, config, link, suppression};
use crate::engine::{Completion, Icon};
use crate::files::{CONFIG_FILE, path};
use crate::rules::Catalog;
use crate::span::Span;

impl Workspace {
    /// What may be written at `offset` of any file, best first. `is_pack` tells that the
    /// configuration names the file as one.
    pub fn complete(&self, path: &str, offset: usize, is_pack: bool) -> Vec<Completion> {
        let Some(source) = self.source(path) else { return Vec::new() };
        let text = source.text();
        if path::name(path) == CONFIG_FILE {
            return config::in_config(self, text, offset).unwrap_or_default();
        } else if is_pack && path::extension(path) == "toml" {
            return config::in_pack(text, offset).unwrap_or_default();
        }
        let is_spec = self.document(path).is_some();
        if is_spec && let Some(rules) = suppression::at(self, path, text, offset) {
            return rules;
        }
        let mut offered = Vec::from_iter(self.skeleton_completion(path, text, offset));
        let answers = self.ask(path, |format, file| format.complete(file, offset));
        offered.extend(answers.into_iter().flatten());
        if offered.iter().all(|it| it.is_on_request) && (is_spec || self.is_skill_page(path)) {
            return link::at(self, path, text, offset).unwrap_or(offered);
        }
        offered
    }

    /// The ids of the project's rules, then their groups.
    pub(super) fn rule_completions(&self, replaces: Span) -> Vec<Completion> {
        let rules = Catalog::of(&self.store.settings).in_use(|it| self.tree().exists(it));
        let ids = rules.iter().map(|rule| {
            Completion::name(Icon::Choice, rule.id(), replaces)
                .with_detail(rule.default_level())
                .with_documentation(format!("{}\n\n{}", rule.summary(), rule.why()))
        });
        let groups = rules.iter().map(|it| it.group()).unique();
        ids.chain(
            groups.map(|it| Completion::name(Icon::Module, it, replaces).with_detail("group")),
        )
        .collect()
    }
}
