use crate::engine::prelude::*;
use crate::formats::agent::model::ManifestKind;
use crate::formats::plugin::index::Catalogue;
use crate::formats::plugin::shape::{self, Objection};

pub static RULE: Rule = Rule {
    id: "plugin/invalid-manifest",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A `plugin.json` that Claude Code refuses.",
    why: "Nothing of the plugin loads if `name` is missing or has a space, `:`, `@` or `/`, if \
          `version` is not a string, or if a component is not a path that starts with `./`. \
          `agents` takes `.md` files and no folder; `hooks` and `mcpServers` take `.json` files. \
          The fix adds `./` to a path that exists, or lists a folder's agents. A wrong type in `author`, `keywords` or \
          `repository` is a warning, since only `claude plugin validate` objects.",
    silent: "The key is unknown. `version` is absent, or is any string. `skills` is `\".\"`.",
    bad: r#"-- .claude-plugin/plugin.json --
{"name": "press", "agents": "./agents"}
-- agents/archivist.md --
---
description: Files finished reports.
---
"#,
    good: r#"-- .claude-plugin/plugin.json --
{"name": "press", "agents": ["./agents/archivist.md"]}
"#,
};

const OUTCOME: &str = "Claude Code does not load the plugin";

pub fn check(catalogue: &Catalogue<'_>, report: &mut Report<'_>) {
    for listing in catalogue.manifests(ManifestKind::Plugin).flat_map(|it| it.listings()) {
        let (file, root) = (listing.file, listing.node);
        if !root.is_map() {
            Objection::mistyped("plugin.json", root, r#"{"name": "my-tools"}"#)
                .report(file, OUTCOME, report);
            continue;
        }
        let name = shape::name(root, &[' ', ':', '@', '/']);
        for objection in
            name.into_iter().chain(shape::essentials(catalogue.project.tree(), &listing))
        {
            objection.report(file, OUTCOME, report);
        }
        for objection in shape::descriptions(root) {
            objection
                .report(file, "`claude plugin validate` fails", report)
                .severity(Severity::Warning);
        }
    }
}
