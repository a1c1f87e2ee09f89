//! What Claude Code demands of a `plugin.json` and of a marketplace entry alike.

use super::index::Listing;
use crate::engine::{Document, Finding, Fix, Report};
use crate::files::{Tree, path};
use crate::formats::agent::model::{component_paths, is_about_folder};
use crate::prose::code;
use crate::span::Span;
use crate::syntax::Node;
use crate::syntax::edit::{self, Edit};

/// The keys whose values are paths.
pub const COMPONENTS: [&str; 8] = [
    "agents",
    "commands",
    "skills",
    "hooks",
    "mcpServers",
    "lspServers",
    "outputStyles",
    "workflows",
];

/// Something that Claude Code refuses.
pub struct Objection {
    span: Span,
    cause: String,
    help: String,
    subject: Option<String>,
    fix: Option<(&'static str, Edit)>,
}

impl Objection {
    pub fn new(span: Span, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), help: help.into(), subject: None, fix: None }
    }

    /// `object` has no `key`.
    pub fn lacking(object: &Node, key: &str, example: &str) -> Self {
        let brace = Span::new(object.span.start, object.span.start + 1);
        let (cause, help) = (format!("there is no `{key}`"), format!("add `\"{key}\": {example}`"));
        Self { subject: Some(key.into()), ..Self::new(brace, cause, help) }
    }

    pub fn mistyped(key: &str, value: &Node, example: &str) -> Self {
        let cause = format!("`{key}` is {}", value.describe());
        let help = format!("write it like `{example}`");
        Self { subject: Some(key.into()), ..Self::new(value.span, cause, help) }
    }

    /// The path in `node` does not start with `./`. It starts from `folder`, if that is in the
    /// project, and a bare name may mean something in its subfolder `usual`.
    pub fn unanchored(tree: &Tree, node: &Node, folder: Option<&str>, usual: &str) -> Self {
        let written = node.as_str().unwrap_or_default();
        let cause = format!("{} does not start with `./`", code(written));
        let bare = written.strip_prefix("${CLAUDE_PLUGIN_ROOT}/").unwrap_or(written);
        let Some(found) = meant_path(tree, folder, usual, bare) else {
            return Self::new(
                node.span,
                cause,
                "name a path within the folder that holds `.claude-plugin`, starting with `./`",
            );
        };
        let meant = if found == "." { "./".to_owned() } else { format!("./{found}") };
        let fix = edit::set_string(node, &meant).map(|edit| ("Start it with `./`", edit));
        Self { fix, ..Self::new(node.span, cause, format!("write {}", code(meant))) }
    }

    pub fn report<'r>(
        self,
        file: &Document,
        outcome: &str,
        report: &'r mut Report<'_>,
    ) -> &'r mut Finding {
        let finding = report.add(file.at(self.span), format!("{}, so {outcome}", self.cause));
        finding.subject = self.subject;
        let fix = self.fix.map(|(title, edit)| Fix::new(title, file, [edit]));
        finding.help(self.help).fix(fix)
    }
}

fn meant_path(tree: &Tree, folder: Option<&str>, usual: &str, bare: &str) -> Option<String> {
    if bare.is_empty() || bare.contains([':', '$', '~', '\\']) {
        return None;
    }
    let inside = path::resolve("", bare)?;
    let Some(folder) = folder.filter(|it| !tree.exists(&path::join(it, &inside))) else {
        return Some(bare.to_owned());
    };
    let guesses = [format!("{usual}/{inside}"), format!("{usual}/{inside}.md")];
    guesses.into_iter().find(|it| tree.exists(&path::join(folder, it)))
}

pub fn name(object: &Node, refused: &[char]) -> Option<Objection> {
    const EXAMPLE: &str = "\"my-tools\"";
    let Some(node) = object.get("name") else {
        return Some(Objection::lacking(object, "name", EXAMPLE));
    };
    let Some(name) = node.as_str() else { return Some(Objection::mistyped("name", node, EXAMPLE)) };
    let cause = match name.chars().find(|c| refused.contains(c)) {
        Some(' ') => "`name` has a space".to_owned(),
        Some(c) => format!("`name` has a `{c}`"),
        None if name.is_empty() => "`name` is empty".to_owned(),
        None => return None,
    };
    Some(Objection::new(node.span, cause, "use letters, digits and `-`"))
}

/// The faults in `version` and in the paths of components.
pub fn essentials(tree: &Tree, listing: &Listing<'_>) -> Vec<Objection> {
    let version = listing.node.get("version").filter(|it| it.as_str().is_none());
    let mut objections =
        Vec::from_iter(version.map(|it| Objection::mistyped("version", it, "\"1.0.0\"")));
    for key in COMPONENTS {
        let Some(value) = listing.node.get(key) else { continue };
        let is_inline = |it: &Node| it.is_map() && is_configuration(key);
        let items = if value.is_list() { value.items() } else { std::slice::from_ref(value) };
        let is_named = key == "commands" && value.is_map();
        if let Some(odd) =
            items.iter().find(|it| it.as_str().is_none() && !is_inline(it) && !is_named)
        {
            let cause = format!("`{key}` holds no path here, but is {}", odd.describe());
            let help =
                "list paths that start with `./`, or leave the key out to load the default folder";
            objections.push(Objection {
                subject: Some(key.into()),
                ..Objection::new(odd.span, cause, help)
            });
            continue;
        }
        let paths = component_paths(listing.node, key).into_iter();
        objections.extend(paths.filter_map(|node| path_objection(tree, listing, key, node)));
    }
    objections
}

/// The faults in the fields that only describe a plugin.
pub fn descriptions(object: &Node) -> Vec<Objection> {
    let mut objections = Vec::new();
    let mut expect = |key: &str, is_right: fn(&Node) -> bool, example: &str| {
        let wrong = object.get(key).filter(|it| !is_right(it));
        objections.extend(wrong.map(|it| Objection::mistyped(key, it, example)));
    };
    expect("author", Node::is_map, "{\"name\": \"…\"}");
    expect("keywords", Node::is_list, "[\"…\"]");
    expect("repository", |it| it.as_str().is_some(), "\"https://…\"");
    objections
}

/// Whether Claude Code takes `written` for a path under `key`, be there a file or not.
pub fn is_well_formed(key: &str, written: &str) -> bool {
    is_anchored(key, written) && wanted_ending(key, written).is_none()
}

fn is_anchored(key: &str, written: &str) -> bool {
    written.starts_with("./") || (key, written) == ("skills", ".")
}

fn is_configuration(key: &str) -> bool {
    matches!(key, "hooks" | "mcpServers" | "lspServers")
}

fn is_bundle(key: &str, written: &str) -> bool {
    key == "mcpServers" && matches!(path::extension(written), "mcpb" | "dxt")
}

/// The ending that `written` must have and has not.
fn wanted_ending(key: &str, written: &str) -> Option<&'static str> {
    let ending = match key {
        "agents" => ".md",
        _ if is_configuration(key) && !is_bundle(key, written) => ".json",
        _ => return None,
    };
    (!written.ends_with(ending)).then_some(ending)
}

fn path_objection(tree: &Tree, listing: &Listing<'_>, key: &str, node: &Node) -> Option<Objection> {
    let written = node.as_str()?;
    if is_bundle(key, written) && written.contains("://") {
        return None;
    }
    let Some(ending) = wanted_ending(key, written) else {
        return (!is_anchored(key, written))
            .then(|| Objection::unanchored(tree, node, listing.folder.as_deref(), key));
    };
    let cause = format!("{} in `{key}` is not a `{ending}` file", code(written));
    let objection = Objection::new(
        node.span,
        cause,
        "name each file, or leave the key out to load the default ones",
    );
    let edit = if key == "agents" { listing_agents(tree, listing, node) } else { None };
    Some(Objection { fix: edit.map(|it| ("List the files", it)), ..objection })
}

/// Writes the agents of the folder that `node` names in its place.
fn listing_agents(tree: &Tree, listing: &Listing<'_>, node: &Node) -> Option<Edit> {
    let (plugin, inside) = (listing.folder.as_ref()?, path::resolve("", node.as_str()?)?);
    let files = tree.files_below(&path::join(plugin, &inside));
    let agents = files.filter(|it| it.ends_with(".md") && !is_about_folder(it));
    let paths: Vec<String> = agents
        .filter_map(|it| Some(edit::double_quoted(&format!("./{}", path::below(it, plugin)?))))
        .collect();
    if paths.is_empty() || inside.is_empty() {
        return None;
    }
    let (paths, is_in_list) = (paths.join(", "), listing.node.get("agents")?.is_list());
    Some(Edit::replace(node.span, if is_in_list { paths } else { format!("[{paths}]") }))
}
