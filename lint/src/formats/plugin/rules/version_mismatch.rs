use crate::engine::prelude::*;
use crate::formats::agent::model::ManifestKind;
use crate::formats::plugin::index::Catalogue;

pub static RULE: Rule = Rule {
    id: "plugin/version-mismatch",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A marketplace entry's `version` is not that of its plugin.",
    why: "The version in `plugin.json` wins, and users get an update only when that one changes. \
          The fix copies it into the entry, and is unsafe because the entry may be the right one.",
    silent: "One of the two has no `version`.",
    bad: r#"-- .claude-plugin/marketplace.json --
{"name": "house", "owner": {"name": "House"}, "plugins": [{"name": "press", "source": "./", "version": "1.1.0"}]}
-- .claude-plugin/plugin.json --
{"name": "press", "version": "1.0.0"}
"#,
    good: r#"-- .claude-plugin/plugin.json --
{"name": "press", "version": "1.1.0"}
"#,
};

pub fn check(catalogue: &Catalogue<'_>, report: &mut Report<'_>) {
    for entry in catalogue.manifests(ManifestKind::Marketplace).flat_map(|it| it.listings()) {
        let Some(plugin) = entry.folder.and_then(|it| catalogue.manifest_in(&it)) else { continue };
        let (Some(listed), Some(own)) =
            (entry.node.get("version"), plugin.model.manifest.root.get("version"))
        else {
            continue;
        };
        let Some((shown, real)) = listed.as_str().zip(own.as_str()).filter(|(a, b)| a != b) else {
            continue;
        };
        let message = format!(
            "this entry says {}, but users get {}, since `plugin.json` wins",
            code(shown),
            code(real)
        );
        let title = format!("Write {}", code(real));
        report
            .add(entry.file.at(listed.span), message)
            .subject(plugin.folder())
            .related(plugin.file.at(own.span), "the version that counts")
            .help("keep the version in `plugin.json` alone, or change both together")
            .fix(Fix::new(title, entry.file, edit::set_string(listed, real)));
    }
}
