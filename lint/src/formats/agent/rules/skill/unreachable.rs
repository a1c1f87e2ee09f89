use std::cell::LazyCell;

use crate::engine::prelude::*;
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::{Link, SpecKind, links};
use crate::syntax::frontmatter;

pub static RULE: Rule = Rule {
    id: "skill/unreachable",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill or command that neither the user nor the model may start.",
    why: "`disable-model-invocation: true` hides it from the model, and from agents that would \
          preload it. `user-invocable: false` hides it from the user. With both it never runs.",
    silent: "Only one of the two is set. Another skill, command or agent beside it links to the file, so that \
          the model reads it as a page.",
    bad: "\
-- .claude/skills/house-style/SKILL.md --
---
description: How we write.
user-invocable: false
disable-model-invocation: true
---
",
    good: "\
-- .claude/skills/house-style/SKILL.md --
---
description: How we write.
user-invocable: false
---
",
};

const KEY: &str = "user-invocable";

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let linked = LazyCell::new(|| linked_files(agents));
    for spec in agents.read_by_claude_code().filter(|it| it.kind != SpecKind::Agent) {
        let is_linked = || linked.contains(&(spec.scope(), spec.file.path.to_string()));
        if !spec.is_manual() || spec.flag(KEY) != Some(false) || is_linked() {
            continue;
        }
        let message = format!("neither the user nor the model may start this {}", spec.kind.noun());
        report
            .add(spec.place_of(KEY), message)
            .subject(KEY)
            .related(spec.place_of("disable-model-invocation"), "hidden from the model here")
            .help("remove `user-invocable` or `disable-model-invocation`");
    }
}

/// A model has its links only if its own findings are wanted.
struct Links(Vec<Link>);

/// What agents, skills and commands send the model to read, each with the scope of the sender.
fn linked_files<'p>(agents: &Agents<'p>) -> FxHashSet<(Option<&'p str>, String)> {
    let mut files = FxHashSet::default();
    for item in agents.read_by_claude_code() {
        let find = |text: &str| Links(links::find(text, frontmatter::body_start(text)));
        let Some(links) = agents.project.derive(&item.file.path, find) else { continue };
        let linked = links.0.iter().flat_map(|it| agents.link_targets(item, &it.target));
        let bundled = item.model.body.paths.iter().filter_map(|it| item.bundled_file(it));
        let others = linked.chain(bundled).filter(|it| **it != *item.file.path);
        files.extend(others.map(|it| (item.scope(), it)));
    }
    files
}
