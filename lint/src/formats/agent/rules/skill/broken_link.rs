use rustc_hash::FxHashSet;

use crate::engine::prelude::*;
use crate::files::{Tree, path};
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::Link;
use crate::near;

pub static RULE: Rule = Rule {
    id: "skill/broken-link",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A relative link in an agent, skill or command leads to no file.",
    why: "The model follows such links to load what the file leaves out, and goes on without \
          it when that fails. A link may start from the file's folder, the plugin's or the \
          project's. Letter case counts. This also checks the pages that a skill links to within \
          its folder, but for templates and examples.",
    silent: "The link is in code or a comment, is a URL, starts with `/`, `~` or a dot-folder, \
          has no extension, or holds a placeholder such as `{name}` or `path/to/`. It goes up \
          with `../` to something other than Markdown, leaves the project, or leads to a path that git ignores.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
Follow [the style guide](style.md).
",
    good: "\
-- .claude/skills/proofread/style.md --
Use the serial comma.
",
};

/// How many files beside a missing one are searched for a similar name.
const MOST_NEIGHBOURS: usize = 50;

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let (tree, mut seen) = (agents.project.tree(), FxHashSet::default());
    for &spec in &agents.items {
        for link in &spec.model.links {
            check_link(tree, spec.file, link, agents.link_targets(spec, &link.target), report);
        }
        for page in agents.pages_of(spec).into_iter().filter(|it| seen.insert(&it.file.path)) {
            for link in &page.model.links {
                let targets = agents.page_link_targets(spec, &page.file.path, &link.target);
                check_link(tree, page.file, link, targets.into_iter(), report);
            }
        }
    }
}

fn check_link(
    tree: &Tree,
    file: &Document,
    link: &Link,
    mut targets: impl Iterator<Item = String>,
    report: &mut Report<'_>,
) {
    let may_exist = |it: &str| tree.exists(it) || tree.is_ignored_beside(it, &file.path);
    let Some(target) = targets.next() else { return };
    if may_exist(&target) || targets.any(|it| may_exist(&it)) {
        return;
    }
    let help = match similar_name(tree, &target) {
        Some(name) => did_you_mean(path::join(path::parent(&link.target), name)),
        None => "add the file, or mend or remove the link".to_owned(),
    };
    let message =
        format!("{} does not exist, so the model cannot follow this link", code(&link.target));
    report.add(file.at(link.span), message).subject(&*link.target).help(help);
}

fn similar_name<'t>(tree: &'t Tree, missing: &str) -> Option<&'t str> {
    let folder = path::parent(missing);
    let neighbours =
        tree.files_below(folder).take(MOST_NEIGHBOURS).filter(|it| path::parent(it) == folder);
    near::near_miss(path::name(missing), neighbours.map(|it| path::name(it)))
}
