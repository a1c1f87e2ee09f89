use crate::engine::prelude::*;
use crate::files::Tree;
use crate::formats::agent::model::ManifestKind;
use crate::formats::plugin::index::{Catalogue, File, Listing};
use crate::formats::plugin::shape::{self, Objection};

pub static RULE: Rule = Rule {
    id: "plugin/invalid-marketplace",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A marketplace, or one of its entries, that Claude Code refuses.",
    why: "A marketplace cannot be added without a `name` that has no space, an `owner` object and a \
          `plugins` list. A plugin cannot be installed if its entry lacks `name` or `source`, \
          repeats a name, has a `source` that does not start with `./`, or breaks a rule of \
          `plugin.json`. Nor does it load if the entry has `strict: false` and components while \
          the plugin has a `plugin.json`. The fix adds `./` to a path that exists, or lists a folder's agents.",
    silent: "`source` is `.` or an object, or is a bare name and `metadata.pluginRoot` is set.",
    bad: r#"-- .claude-plugin/marketplace.json --
{"name": "house", "owner": {"name": "House"}, "plugins": [{"name": "press", "source": "press"}]}
-- press/.claude-plugin/plugin.json --
{"name": "press"}
"#,
    good: r#"-- .claude-plugin/marketplace.json --
{"name": "house", "owner": {"name": "House"}, "plugins": [{"name": "press", "source": "./press"}]}
"#,
};

const NOT_INSTALLED: &str = "this plugin cannot be installed";

pub fn check(catalogue: &Catalogue<'_>, report: &mut Report<'_>) {
    for marketplace in catalogue.manifests(ManifestKind::Marketplace) {
        let (file, manifest) = (marketplace.file, &marketplace.model.manifest);
        for objection in whole(&manifest.root) {
            objection.report(file, "Claude Code cannot add the marketplace", report);
        }
        let mut names = FxHashMap::default();
        for listing in marketplace.listings() {
            for objection in entry(catalogue, marketplace, &listing) {
                objection.report(file, NOT_INSTALLED, report);
            }
            if let Some(objection) = conflict(catalogue, &listing) {
                objection.report(file, "Claude Code does not load the plugin", report);
            }
            let Some(node) = listing.node.get("name") else { continue };
            let Some(name) = node.as_str() else { continue };
            let first = *names.entry(name).or_insert(node.span);
            if first != node.span {
                let cause = format!("an earlier entry is named {}", code(name));
                Objection::new(node.span, cause, "rename or remove one of them")
                    .report(file, NOT_INSTALLED, report)
                    .related(file.at(first), "named so first");
            }
        }
    }
}

fn whole(root: &Node) -> Vec<Objection> {
    if !root.is_map() {
        let example = r#"{"name": "…", "owner": {…}, "plugins": […]}"#;
        return vec![Objection::mistyped("marketplace.json", root, example)];
    }
    let required = |key: &str, is_right: fn(&Node) -> bool, example: &str| match root.get(key) {
        None => Some(Objection::lacking(root, key, example)),
        Some(value) if !is_right(value) => Some(Objection::mistyped(key, value, example)),
        Some(_) => None,
    };
    let owner = required("owner", Node::is_map, r#"{"name": "…"}"#);
    let plugins = required("plugins", Node::is_list, "[…]");
    [shape::name(root, &[' ']), owner, plugins].into_iter().flatten().collect()
}

fn entry(
    catalogue: &Catalogue<'_>,
    marketplace: File<'_>,
    listing: &Listing<'_>,
) -> Vec<Objection> {
    let node = listing.node;
    if !node.is_map() {
        let help = r#"write it like `{"name": "my-tools", "source": "./my-tools"}`"#;
        return vec![Objection::new(node.span, format!("this entry is {}", node.describe()), help)];
    }
    let mut objections = Vec::from_iter(shape::name(node, &[' ']));
    objections.extend(source(catalogue.project.tree(), marketplace, node));
    objections.extend(shape::essentials(catalogue.project.tree(), listing));
    objections.extend(shape::descriptions(node));
    objections
}

fn source(tree: &Tree, marketplace: File<'_>, entry: &Node) -> Option<Objection> {
    const EXAMPLE: &str = "\"./my-tools\"";
    let Some(node) = entry.get("source") else {
        return Some(Objection::lacking(entry, "source", EXAMPLE));
    };
    match node.as_str() {
        Some(written) if marketplace.model.manifest.takes_source(written) => None,
        Some(_) => Some(Objection::unanchored(tree, node, Some(marketplace.folder()), "plugins")),
        None if node.is_map() => None,
        None => Some(Objection::mistyped("source", node, EXAMPLE)),
    }
}

fn conflict(catalogue: &Catalogue<'_>, listing: &Listing<'_>) -> Option<Objection> {
    let strict = listing.node.get("strict").filter(|it| it.as_bool() == Some(false))?;
    let key = ["agents", "commands", "skills", "hooks", "outputStyles"]
        .into_iter()
        .find(|key| listing.node.get(key).is_some())?;
    catalogue.manifest_in(listing.folder.as_ref()?)?;
    let cause = format!(
        "`strict` is false and the entry has `{key}`, though the plugin has a `plugin.json`"
    );
    Some(Objection::new(
        strict.span,
        cause,
        "remove `strict`, or move the components to `plugin.json`",
    ))
}
