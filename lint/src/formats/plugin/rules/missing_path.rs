use crate::engine::Project;
use crate::engine::prelude::*;
use crate::files::{Kind, path};
use crate::formats::agent::model::{ManifestKind, component_paths};
use crate::formats::plugin::index::{Catalogue, Listing};
use crate::formats::plugin::shape::{COMPONENTS, is_well_formed};

pub static RULE: Rule = Rule {
    id: "plugin/missing-path",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A path in a manifest or a marketplace leads to nothing that Claude Code loads.",
    why: "A plugin whose `source` is missing cannot be installed. A component is left out if its \
          path is missing, is a glob or leaves the plugin, or if `skills` names a file and not its \
          folder. That is a warning if the skill loads all the same, as those in `skills/` do.",
    silent: "Git ignores the path, or it is in a submodule, `dist`, `build` or `node_modules`. The \
          plugin is fetched from elsewhere.",
    bad: r#"-- .claude-plugin/plugin.json --
{"name": "press", "commands": "./prompts"}
"#,
    good: "\
-- prompts/proofread.md --
Proofread the chapter.
",
};

const IS_FILE: &str = "is a file";
const ADD_IT: &str = "add it, or mend or remove the path";

pub fn check(catalogue: &Catalogue<'_>, report: &mut Report<'_>) {
    let project = catalogue.project;
    for marketplace in catalogue.manifests(ManifestKind::Marketplace) {
        for Listing { file, node, folder } in marketplace.listings() {
            let Some(source) = node.get("source") else { continue };
            let Some(written) = source.as_str().filter(|it| marketplace.manifest.takes_source(it))
            else {
                continue;
            };
            let cause = match folder {
                None => "leaves the marketplace",
                Some(it) if project.lacks(&it, &file.path) => "does not exist",
                Some(it) if project.tree().kind(&it) == Some(Kind::File) => "is not a folder",
                Some(_) => continue,
            };
            let message = format!("{} {cause}, so this plugin cannot be installed", code(written));
            report.add(file.at(source.span), message).help(
                "name the plugin's folder, as seen from the folder that holds `.claude-plugin`",
            );
        }
    }
    for listing in catalogue.listings() {
        let Some(folder) = listing.folder.as_ref().filter(|it| project.tree().is_folder(it)) else {
            continue;
        };
        for key in COMPONENTS {
            for node in component_paths(listing.node, key) {
                let Some(written) = node.as_str().filter(|it| is_well_formed(key, it)) else {
                    continue;
                };
                let Some((cause, help)) = fault(project, listing.file, folder, key, written) else {
                    continue;
                };
                let is_loaded = path::resolve("", written)
                    .is_some_and(|it| catalogue.is_loaded(&path::join(folder, &it)));
                let (severity, outcome) = match cause == IS_FILE && is_loaded {
                    true => (Severity::Warning, "shows an error for it, though the skill loads"),
                    false => (Severity::Error, "loads nothing from it"),
                };
                let message = format!("{} {cause}, so Claude Code {outcome}", code(written));
                report.add(listing.file.at(node.span), message).severity(severity).help(help);
            }
        }
    }
}

/// The cause and the help.
fn fault(
    project: &Project<'_>,
    manifest: &Document,
    plugin: &str,
    key: &str,
    written: &str,
) -> Option<(&'static str, &'static str)> {
    let Some(inside) = path::resolve("", written) else {
        return Some((
            "leaves the plugin",
            "move it into the plugin, which is copied when it is installed",
        ));
    };
    let target = path::join(plugin, &inside);
    if key == "skills" && project.tree().kind(&target) == Some(Kind::File) {
        Some((IS_FILE, "name the folder that holds the `SKILL.md`"))
    } else if !project.lacks(&target, &manifest.path) {
        None
    } else if written.contains('*') {
        Some(("is a glob", "name each file, or their folder"))
    } else {
        Some(("does not exist", ADD_IT))
    }
}
