use super::prelude::*;
use crate::engine::Spec;

pub static RULE: Rule = Rule {
    id: "adapter/duplicate-slug",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Adapters with different titles declare the same `slug`.",
    why: "A slug is unique on a server. The second adapter to be trained is refused or replaces the \
          first, and links reach only one of them.",
    silent: "The files have the same H1: one is a copy of the other.",
    bad: "\
-- adapters/daily.md --\n---\nslug: report\ninherits: base\n---\n# Daily\n## Activation Patterns\n## Reward Signal
-- adapters/weekly.md --\n---\nslug: report\ninherits: base\n---\n# Weekly\n## Activation Patterns\n## Reward Signal\n",
    good: "\
-- adapters/weekly.md --\n---\nslug: weekly\ninherits: base\n---\n# Weekly\n## Activation Patterns\n## Reward Signal\n",
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for namesakes in adapters.namesakes() {
        let declaring = namesakes.iter().filter_map(|it| Some((it, it.header.slug.as_ref()?.span)));
        let Some(first) = declaring.clone().next() else { continue };
        let Some(second) = declaring.clone().find(|(it, _)| title(it) != title(first.0)) else {
            continue;
        };
        for (adapter, span) in declaring {
            let (other, other_span) = if title(adapter) == title(first.0) { second } else { first };
            let message = format!(
                "{} declares the slug {} too, and a server can hold only one of them",
                code(&other.file.path),
                code(&adapter.slug)
            );
            report
                .add(adapter.file.at(span), message)
                .related(other.file.at(other_span), "also declared here")
                .help("give each adapter a slug of its own");
        }
    }
}

fn title<'p>(adapter: &Spec<'p, Adapter>) -> Option<&'p str> {
    adapter.model.title.as_ref().map(|title| title.as_str())
}
