//! Files whose path differs from one that Claude Code reads only in letter case.

use crate::engine::prelude::*;
use crate::engine::{Check, Coverage, Format, Input, Model, Project};
use crate::files::{FilePath, path};
use crate::formats::agent::model::{Plugins, is_about_folder};
use crate::text::tail;

static RULE: Rule = Rule {
    id: "settings/miscased-path",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A file of memory, settings, hooks or servers, or a manifest, named in the wrong case.",
    why: "Claude Code asks for each by its exact path. `claude.md` may work for its author on \
          macOS or Windows, and is passed over without a word on Linux, as in most CI. Its text is \
          checked once it has the right name. A project's agent, command or rule that ends in `.MD` \
          is passed over on any system.",
    silent: "The right path exists too. The file is not in a project's or plugin's own folder, so \
          that it may be a page about Claude.",
    bad: "\
-- claude.md --
Use the serial comma.
",
    good: "\
-- CLAUDE.md --
Use the serial comma.
",
};

const ANYWHERE: [&str; 5] = [
    ".claude/CLAUDE.md",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
];
const IN_PROJECT: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", ".mcp.json"];
const IN_PLUGIN: [&str; 2] = ["hooks/hooks.json", ".mcp.json"];
const RULES: &str = ".claude/rules";

/// Each such file, with the path that was meant.
pub(in crate::formats) struct MiscasedPaths(FxHashMap<FilePath, String>);

pub(in crate::formats) struct Miscased {
    meant: String,
}

impl Model for Miscased {}

impl Format for MiscasedPaths {
    type Role = String;
    type Model = Miscased;
    type Index<'p> = &'p Project<'p>;

    const CHECKS: &[Check<Self>] = &[Check::File(&RULE, check)];

    fn survey(project: &Project<'_>) -> Self {
        let files = project.tree().files_where(may_be_miscased);
        Self(files.filter_map(|it| Some((it.clone(), meant(project, it)?))).collect())
    }

    fn role(&self, file: &FilePath) -> Option<String> {
        self.0.get(file).cloned()
    }

    fn parse(_input: &mut Input<'_>, meant: &String) -> Option<Miscased> {
        Some(Miscased { meant: meant.clone() })
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        project
    }

    fn cover(project: &Self::Index<'_>, coverage: &mut Coverage) {
        for miscased in project.all::<Miscased>() {
            coverage.claim(miscased.file, "misnamed file");
        }
    }
}

fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<Miscased>() else { return };
    let message = match with_suffix_lowered(&file.path) {
        Some(_) => "Claude Code does not load this file: it reads only those that end in `.md`",
        None => "Claude Code does not find this file where letter case counts, as on Linux",
    };
    report
        .add(file.first_line(), message)
        .subject("file")
        .help(format!("move it to {}", code(&spec.meant)));
}

fn may_be_miscased(file: &str) -> bool {
    let mut places = ANYWHERE.iter().chain(&IN_PROJECT).chain(&IN_PLUGIN);
    (path::is_markdown(file) || tail(file, ".json".len()).eq_ignore_ascii_case(".json"))
        && (places.any(|it| miscased_below(file, it).is_some())
            || among_rules(file).or_else(|| with_suffix_lowered(file)).is_some())
}

fn meant(project: &Project<'_>, file: &str) -> Option<String> {
    let (tree, plugins) = (project.tree(), || Plugins::of(project));
    let is_project = |it: &str| it.is_empty() || tree.is_folder(&path::join(it, ".claude"));
    let among = |places: &[&str], is_owner: &dyn Fn(&str) -> bool| {
        places.iter().find_map(|place| {
            let owner = miscased_below(file, place).filter(|it| is_owner(it))?;
            Some((owner, path::join(owner, place)))
        })
    };
    let (owner, meant) = among(&ANYWHERE, &|_| true)
        .or_else(|| among(&IN_PROJECT, &is_project))
        .or_else(|| among(&IN_PLUGIN, &|it| plugins().is_plugin(it)))
        .or_else(|| among_rules(file))
        .or_else(|| with_suffix_lowered(file))?;
    let is_sample = Plugins::samples(project).hide(file, owner);
    (!is_sample && !tree.exists(&meant)).then_some(meant)
}

fn among_rules(file: &str) -> Option<(&str, String)> {
    let (owner, rest) = path::dot_folders(file).find_map(|claude| {
        let (_, rest) = path::below(file, claude)?.split_once('/')?;
        Some((miscased_below(file.strip_suffix(rest)?.strip_suffix('/')?, RULES)?, rest))
    })?;
    let meant = path::join(&path::join(owner, RULES), rest);
    path::is_markdown(file).then_some((owner, meant))
}

/// A plugin's files may end in `.MD`, and a project's may not.
fn with_suffix_lowered(file: &str) -> Option<(&str, String)> {
    if file.ends_with(".md") || !path::is_markdown(file) || is_about_folder(file) {
        return None;
    }
    let claude = path::dot_folders(file).find(|it| path::name(it) == ".claude")?;
    let (place, _) = path::below(file, claude)?.split_once('/')?;
    let meant = format!("{}.md", &file[..file.len() - ".md".len()]);
    matches!(place, "agents" | "commands" | "rules").then_some((path::parent(claude), meant))
}

/// The folder from which `file` is `place` in another case.
fn miscased_below<'f>(file: &'f str, place: &str) -> Option<&'f str> {
    let (before, end) = file.split_at_checked(file.len().checked_sub(place.len())?)?;
    if end == place || !end.eq_ignore_ascii_case(place) {
        return None;
    }
    if before.is_empty() { Some(before) } else { before.strip_suffix('/') }
}
