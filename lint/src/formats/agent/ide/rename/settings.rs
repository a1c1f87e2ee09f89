//! Following a name into the settings of hosts other than Claude Code, which are not linted.

use crate::engine::TextFile;
use crate::engine::ide_prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::SpecKind;
use crate::syntax::paths::fits;
use crate::syntax::{json, toml};

/// Where a host's settings have names. In a place, `*` is any key or item; a mapping there has
/// the names as its keys.
struct Places {
    folder: &'static str,
    /// As seen from that folder.
    files: &'static [&'static str],
    agents: &'static [&'static str],
    commands: &'static [&'static str],
    skills: &'static [&'static str],
}

const OPENCODE: Places = Places {
    folder: ".opencode",
    files: &["opencode.json", "opencode.jsonc", "../opencode.json", "../opencode.jsonc"],
    agents: &[
        "agent",
        "default_agent",
        "command.*.agent",
        "permission.task",
        "agent.*.permission.task",
    ],
    commands: &["command"],
    skills: &["permission.skill", "agent.*.permission.skill"],
};
const CODEX: Places = Places {
    folder: ".codex",
    files: &["config.toml"],
    agents: &["agents"],
    commands: &[],
    skills: &[],
};
const GEMINI: Places = Places {
    folder: ".gemini",
    files: &["settings.json"],
    agents: &["agents.overrides"],
    commands: &[],
    skills: &["skills.disabled.*"],
};

pub(super) fn follow<'p>(
    agents: &Agents<'p>,
    target: Item<'p>,
    rename: &mut Rename<'_>,
) -> Result<(), String> {
    let is_hidden = |it: &&str| path::name(it).starts_with('.');
    let Some(home) = path::ancestors(&target.file.path).find(is_hidden) else { return Ok(()) };
    let (old, new) = rename.respelled(&target.local_name());
    let names = Names { old: &old, new: &new };
    for host in [OPENCODE, CODEX, GEMINI] {
        let folder = path::join(path::parent(home), host.folder);
        let places = match target.kind {
            // Hosts share skills, and keep the rest to themselves.
            SpecKind::Skill
                if folder == home
                    || !agents.project.tree().exists(&format!("{folder}/skills/{old}")) =>
            {
                host.skills
            }
            SpecKind::Agent if folder == home => host.agents,
            SpecKind::Command if folder == home => host.commands,
            _ => continue,
        };
        let files = host.files.iter().filter_map(|it| path::resolve(&folder, it));
        for file in files.filter_map(|it| TextFile::read(agents.project.tree(), &it.into())) {
            let root = match path::extension(&file.path) {
                "toml" => toml::parse(file.text()),
                _ => json::parse_with_comments(file.text(), 0),
            };
            match root {
                Ok(root) => names.follow(&file.path, file.text(), &root, places, rename)?,
                Err(_) if file.text().contains(&old) => {
                    return Err(format!("Mend {} first: it does not parse.", code(&file.path)));
                }
                Err(_) => {}
            }
        }
        // An agent's own fields are those that the settings have for it.
        let own: Vec<&str> = places.iter().filter_map(|it| it.strip_prefix("agent.*.")).collect();
        for item in agents.items.iter().filter(|it| it.scope() == Some(&folder)) {
            names.follow(&item.file.path, item.file.text(), &item.header.root, &own, rename)?;
        }
    }
    Ok(())
}

struct Names<'a> {
    old: &'a str,
    new: &'a str,
}

impl Names<'_> {
    fn follow(
        &self,
        file: &str,
        text: &str,
        root: &Node,
        places: &[&str],
        rename: &mut Rename<'_>,
    ) -> Result<(), String> {
        let Self { old, new } = *self;
        for node in places.iter().flat_map(|it| nodes_at(root, it)) {
            let keys = node.entries().iter().map(|it| &it.key);
            let written: Vec<_> = keys.chain([node]).filter_map(Excerpt::whole).collect();
            for name in &written {
                if name.text == old {
                    if written.iter().any(|it| it.text == new) {
                        return Err(format!(
                            "{} has an entry for {} already.",
                            code(file),
                            code(new)
                        ));
                    }
                    let edit = name.replace(text, new);
                    rename.edit(
                        file,
                        edit.ok_or_else(|| format!("{} cannot be edited.", code(file)))?,
                    );
                } else if name.text.contains('*') && fits(name.text, old) != fits(name.text, new) {
                    return Err(rename.changed_match(name.text, file));
                }
            }
        }
        Ok(())
    }
}

fn nodes_at<'n>(root: &'n Node, place: &str) -> Vec<&'n Node> {
    let mut nodes = vec![root];
    for key in place.split('.') {
        let inside = |node: &'n Node| {
            let entries = node.entries().iter().filter(move |it| fits(key, it.name()));
            entries.map(|it| &it.value).chain(node.items().iter().filter(move |_| key == "*"))
        };
        nodes = nodes.into_iter().flat_map(inside).collect();
    }
    nodes
}
