//! The skeletons of a playbook's files, and the checks that one lacks.

use super::Site;
use crate::engine::ide_prelude::*;
use crate::formats::task::model::{Content, Role};
use crate::syntax::{Style, frontmatter, yaml};

const TASK: &str = "\
---
title: «TODO a short title»
outputs:
  - «TODO the path of the file that it writes»
checks:
  - id: written
    cmd: test -s «TODO the path of the file that it writes»
---
«TODO what to do and what the file must hold»
";

const MANIFEST: &str = "\
name: {name}
description: «TODO what the playbook delivers»
# Each task is a tasks/NAME/TASK.md in this folder.
goals:
  - id: delivered
    checks:
      - id: result
        cmd: test -s «TODO the path of the final file»
";

const GOAL: &str = "\
---
id: {name}
checks:
  - id: met
    cmd: «TODO a command that fails until the goal is met»
---
«TODO what must be true when the playbook is done»
";

const COMMAND: &str = "«TODO a command that fails until the work is right»";

pub(in crate::formats::task) fn skeleton(role: &Role, file: &str) -> Option<Skeleton> {
    let folder = path::name(path::parent(file));
    match role {
        Role::Task(..) | Role::Lone(_) => Some(Skeleton::new("task", TASK, folder)),
        Role::Manifest(_) => Some(Skeleton::new("playbook", MANIFEST, folder)),
        Role::Goal(_) => Some(Skeleton::new("goal", GOAL, path::stem(file))),
        Role::Params(_) | Role::Unread(_) => None,
    }
}

impl Site<'_, '_> {
    /// Adds a check to the task or goal that has a finding at `finding`.
    pub(super) fn add_check(&self, finding: Span) -> Option<Action> {
        let text = self.text();
        let root = match &self.spec.content {
            Content::Manifest(_) => yaml::parse(text, 0).ok()?,
            _ => {
                let inner = frontmatter::find(text).ok()??.inner;
                yaml::parse(&text[inner], inner.start).ok()?
            }
        };
        let holder = match &self.spec.content {
            Content::Manifest(_) => {
                let lists = ["goals", "tasks"].into_iter().filter_map(|it| root.get(it));
                lists.flat_map(Node::items).find(|it| it.span.touches(finding.start))?
            }
            _ => &root,
        };
        let in_flow = format!("{{id: done, cmd: {COMMAND}}}");
        let in_block = format!("\n  - id: done\n    cmd: {COMMAND}");
        let edit = match holder.entry("checks") {
            None if holder.style == Style::Flow => {
                edit::add_entry(text, holder, &format!("checks: [{in_flow}]"))
            }
            None => edit::add_entry(text, holder, &format!("checks:{in_block}")),
            Some(entry) if !entry.value.one_or_many().is_empty() => None,
            Some(entry) if entry.value.is_list() => edit::append(text, &entry.value, &in_flow),
            Some(entry) => Some(edit::Edit::replace(entry.span(), format!("checks: [{in_flow}]"))),
        };
        Some(Action::editing("Add a check to fill in", &self.spec.file.path, edit?))
    }
}
