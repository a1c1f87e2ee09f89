use crate::engine::prelude::*;
use crate::engine::{Project, Respeller};
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::Link;

pub static RULE: Rule = Rule {
    id: "skill/broken-link",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A relative link in an agent, skill or command leads to no file.",
    why: "The model follows such links to load what the file leaves out, and goes on without \
          it when that fails. A link may start from the file's folder, the plugin's or the \
          project's. Letter case counts. This also checks the pages that a skill links to within \
          its folder, but for templates and examples. The fix mends a name that is one letter off, \
          or in the wrong case.",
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

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let (project, mut seen) = (agents.project, FxHashSet::default());
    let respeller = &mut Respeller::new(project.tree());
    for &spec in agents.items.iter().filter(|it| !it.links.is_empty()) {
        project.check_once(&[spec.file], report, |report| {
            for link in &spec.model.links {
                let targets = agents.link_targets(spec, &link.target);
                check_link(project, spec.file, link, targets, respeller, report);
            }
        });
        for page in agents.pages_of(spec).into_iter().filter(|it| seen.insert(&it.file.path)) {
            project.check_once(&[spec.file, page.file], report, |report| {
                for link in page.links.iter() {
                    let targets = agents.page_link_targets(spec, &page.file.path, &link.target);
                    check_link(project, page.file, link, targets.into_iter(), respeller, report);
                }
            });
        }
    }
}

fn check_link(
    project: &Project<'_>,
    file: &Document,
    link: &Link,
    targets: impl Iterator<Item = String>,
    respeller: &mut Respeller<'_>,
    report: &mut Report<'_>,
) {
    let (tree, mut missing) = (project.tree(), Vec::new());
    for target in targets {
        if tree.exists(&target) || tree.is_ignored_beside(&target, &file.path) {
            return;
        }
        missing.push(target);
    }
    if missing.is_empty() {
        return;
    }
    let message =
        format!("{} does not exist, so the model cannot follow this link", code(&link.target));
    let finding = report.add(file.at(link.span), message).subject(&*link.target);
    let Some(meant) = respeller.meant(&link.target, missing) else {
        finding.help("add the file, or mend or remove the link");
        return;
    };
    let text = project.derive(&file.path, |text| WholeText(text.into()));
    let edit = text.and_then(|text| rewrite(&text.0, link, &meant));
    let fix = Fix::writing(&meant, file, edit);
    finding.help(did_you_mean(&meant)).fix(fix);
}

/// A file's model keeps no more than its frontmatter.
struct WholeText(Box<str>);

/// `None` for a link by reference, whose path is written elsewhere.
fn rewrite(text: &str, link: &Link, meant: &str) -> Option<Edit> {
    let is_bracketed = text.get(..link.span.start)?.ends_with('<');
    let spelled =
        |path: &str| if is_bracketed { path.to_owned() } else { path.replace(' ', "%20") };
    let old = spelled(&link.target);
    let span = Span::new(0, old.len()).shifted(link.span.start);
    text.get(link.span.range())?.starts_with(&old).then(|| Edit::replace(span, spelled(meant)))
}
