use std::cell::LazyCell;

use crate::engine::Names;
use crate::engine::prelude::*;
use crate::formats::agent::index::Lookup;
use crate::formats::agent::model::Plugins;
use crate::formats::claude::index::{NameKind, NameUse, Site, Wiring};
use crate::formats::claude::model::{SETTINGS, effective, is_remark};
use crate::formats::claude::rules::{respell, rewrite};
use crate::prose::one_of;
use crate::syntax::{Entry, Node};

pub static RULE: Rule = Rule {
    id: "settings/unknown-name",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A setting just misses an agent, skill, output style or plugin of the project.",
    why: "Names must match exactly, and an agent or output style goes by its `name`, not by \
          its file. A rule with a wrong name matches nothing, and a wrong `agent` or \
          `outputStyle` is not used. A key of `enabledPlugins` is `plugin@marketplace`. The \
          fix writes the name.",
    silent: "The name is like none in the project: it may be personal or installed.",
    bad: r#"-- .claude/settings.json --
{"permissions": {"deny": ["Agent(Pilot)"]}}
-- .claude/agents/pilot.md --
---
name: pilot
description: Guides ships in.
---
"#,
    good: r#"-- .claude/settings.json --
{"permissions": {"deny": ["Agent(pilot)"]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for NameUse { site, kind, written } in wiring.names_in_settings() {
        let Lookup::Mistaken(meant) = wiring.look_up(site, kind, written.text) else { continue };
        let noun = if kind == NameKind::Agent { "agent" } else { "skill" };
        let message = format!("no {noun} is called {}, so this has no effect", code(written.text));
        report
            .add(site.file.at(written.span), message)
            .help(format!("did you mean {}?", one_of(&meant)))
            .fix(near::only(&meant).map(|it| respell(site.file, [written], it)));
    }
    let offers = LazyCell::new(|| Offers::of(wiring));
    for (site, settings) in wiring.settings() {
        if let Some(style) = settings.root.get("outputStyle") {
            check_style(wiring, site, style, report);
        }
        let plugins = settings.root.get("enabledPlugins").map(effective).unwrap_or_default();
        for entry in plugins.into_iter().filter(|it| !is_remark(it.name())) {
            check_plugin(site.file, entry, &offers, report);
        }
    }
}

fn check_style(wiring: &Wiring<'_>, site: Site<'_>, node: &Node, report: &mut Report<'_>) {
    let Some((written, root)) = node.as_str().zip(site.root) else { return };
    let styles = wiring.output_styles(root);
    let mut built_in =
        SETTINGS.root().get("outputStyle").into_iter().flat_map(|it| it.strings("examples"));
    if styles.iter().any(|(name, _)| name == written)
        || built_in.any(|it| it.eq_ignore_ascii_case(written))
    {
        return;
    }
    let is_meant = |(name, file): &&(String, &str)| {
        near::is_near_miss(written, name) || [path::stem(file), path::name(file)].contains(&written)
    };
    if let Some((name, _)) = styles.iter().find(is_meant) {
        let message =
            format!("no output style is called {}, so the default one is used", code(written));
        report
            .add(site.file.at(node.span), message)
            .help(did_you_mean(name))
            .fix(rewrite(site.file, node, name));
    }
}

/// The plugins of the project's marketplaces.
#[derive(Default)]
struct Offers {
    by_marketplace: FxHashMap<String, Names<'static, ()>>,
    /// The marketplaces of each plugin.
    by_plugin: Names<'static, String>,
}

impl Offers {
    fn of(wiring: &Wiring<'_>) -> Self {
        let name = |node: &Node| Some(node.get("name")?.as_str()?.to_owned());
        let mut offers = Self::default();
        for manifest in &Plugins::of(wiring.project).marketplaces {
            let Some(marketplace) = name(&manifest.root) else { continue };
            let plugins = offers.by_marketplace.entry(marketplace.clone()).or_default();
            for plugin in manifest.entries().iter().filter_map(name) {
                plugins.add(plugin.clone(), ());
                offers.by_plugin.add(plugin, marketplace.clone());
            }
        }
        offers
    }
}

fn check_plugin(file: &Document, entry: &Entry, offers: &Offers, report: &mut Report<'_>) {
    let key = entry.name();
    let (cause, help, meant) = match key.split_once('@') {
        None => {
            let meant = near::only(offers.by_plugin.get(key)).map(|it| format!("{key}@{it}"));
            (format!("{} names no marketplace", code(key)), "write `plugin@marketplace`", meant)
        }
        Some((plugin, marketplace)) => {
            let plugins = offers.by_marketplace.get(marketplace);
            let Some(plugins) = plugins.filter(|it| !it.contains(plugin)) else { return };
            let meant = plugins.near_miss(plugin).map(|it| format!("{it}@{marketplace}"));
            let cause =
                format!("the marketplace {} has no plugin {}", code(marketplace), code(plugin));
            (cause, "add the plugin to the marketplace, or remove this key", meant)
        }
    };
    report
        .add(file.at(entry.key.span), format!("{cause}, so this key has no effect"))
        .help(meant.as_ref().map_or(help.to_owned(), did_you_mean))
        .fix(meant.map(|it| rewrite(file, &entry.key, &it)));
}
