//! How a host loads one kind of file, and what a mistake in it costs.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{Client, Host, SpecKind};
use crate::engine::Severity;
use crate::files::path;
use crate::schema::Key;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Loader {
    /// What the summary calls such a file, if not by its kind alone.
    noun: Option<String>,

    /// Inside the host's folder.
    pub folders: Vec<String>,
    pub suffix: String,
    /// Enough for a file that lies in no subfolder.
    top_suffix: Option<String>,
    pub is_nested: bool,
    /// A file whose name starts so is a draft.
    pub skips: Option<String>,
    /// Even a README is loaded.
    pub takes_notes: bool,
    /// One of these shows that a Markdown file which is not loaded was meant to be.
    pub stray_keys: Vec<String>,
    /// Files that are loaded too, but whose keys are not known.
    pub other_names: Vec<String>,
    /// If set, a file without a `name` is known by its path, with this for each `/`.
    pub path_joint: Option<String>,

    pub reader: Reader,
    pub refuses_byte_order_mark: bool,
    pub refuses_null: bool,
    pub takes_quoted_booleans: bool,
    /// The schema lists only some of the keys, so one that it lacks proves nothing.
    pub has_unlisted_keys: bool,
    /// What marks an agent that runs elsewhere, and has other keys.
    pub remote: Option<Remote>,
    pub tools: Option<ToolStyle>,
    /// The keys that limit what an agent may do.
    pub restricting_keys: Vec<String>,

    /// What a new file starts from: see `engine::Skeleton`. All skills share one.
    pub skeleton: Option<String>,
    pub costs: Costs,
    schema: Option<Json>,
    #[serde(skip)]
    keys: OnceLock<Key>,
}

/// How the fields are parsed.
#[derive(Deserialize, Default, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Reader {
    /// Ends the block at any `---`, and quotes each value with a special character if it must.
    Claude,
    /// The same repair, between whole lines of dashes: the most that a skill may count on.
    #[default]
    Portable,
    /// YAML 1.2 with no repeated key.
    Strict,
    /// Strict; failing that, it takes each value that holds a `:` for text.
    OpenCode,
    /// Takes for text each value that is not YAML by itself.
    Lines,
    Toml,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum ToolStyle {
    /// A list in which an unknown name is a mistake.
    Closed,
    /// A list in which any name may be an extension's.
    Open,
    /// Mappings that turn tools on or off by name.
    Switches,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remote {
    pub kind: String,
    pub keys: Vec<String>,
}

/// A mistake with no cost is not reported.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Costs {
    pub unreadable: Option<Cost>,
    /// Of frontmatter that it passes over, where that differs from `unreadable`.
    pub fieldless: Option<Cost>,
    pub missing: Option<Cost>,
    pub bad_value: Option<Cost>,
    pub unknown_key: Option<Cost>,
    pub bad_tool: Option<Cost>,
    pub bad_model: Option<Cost>,
    pub bad_agent: Option<Cost>,
    pub duplicate: Option<Cost>,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    #[serde(default)]
    pub effect: Effect,
    severity: Option<Severity>,
    /// The only client that it holds for.
    client: Option<String>,
    /// A clause, with `{host}` for the name and version.
    says: String,
}

#[derive(Deserialize, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// The file loads without the field.
    #[default]
    Loses,
    Drops,
    /// The host does not start.
    Stops,
}

impl Cost {
    pub(crate) fn severity(&self) -> Severity {
        let usual = if self.effect == Effect::Loses { Severity::Warning } else { Severity::Error };
        self.severity.unwrap_or(usual)
    }

    pub(crate) fn holds_for(&self, client: &Client) -> bool {
        self.client.as_ref().is_none_or(|id| *id == client.id)
    }
}

impl Loader {
    /// Whether it loads the file at `rest`, a path from one of its folders. Not for skills.
    pub(crate) fn loads(&self, rest: &str) -> bool {
        let is_top = !rest.contains('/');
        (is_top || self.is_nested)
            && self.without_suffix(rest).is_some()
            && !self.skips.as_ref().is_some_and(|it| path::name(rest).starts_with(it))
    }

    /// `rest`, a path from one of its folders, less the end that makes it one of its files.
    pub(crate) fn without_suffix<'r>(&self, rest: &'r str) -> Option<&'r str> {
        let top = self.top_suffix.iter().filter(|_| !rest.contains('/'));
        [&self.suffix].into_iter().chain(top).find_map(|suffix| {
            let (name, end) = rest.split_at_checked(rest.len().checked_sub(suffix.len())?)?;
            end.eq_ignore_ascii_case(suffix).then_some(name)
        })
    }
}

/// The host that judges a file, with its loader for that kind.
#[derive(Clone, Copy)]
pub struct Owner {
    pub host: &'static Host,
    pub kind: SpecKind,
    pub(super) loader: &'static Loader,
}

impl Owner {
    pub(crate) fn noun(self) -> &'static str {
        self.loader.noun.as_deref().unwrap_or(self.kind.noun())
    }

    /// Claude Code's are in `schemas/`.
    pub(crate) fn schema(self) -> &'static Key {
        match &self.loader.schema {
            Some(json) => self.loader.keys.get_or_init(|| Key::root(json)),
            None => self.kind.schema(),
        }
    }

    pub(crate) fn loader(self) -> &'static Loader {
        self.loader
    }

    pub(crate) fn costs(self) -> &'static Costs {
        &self.loader.costs
    }

    /// What the host does, as a clause that names it.
    pub(crate) fn outcome(self, cost: &Cost) -> String {
        cost.says.replace("{host}", &self.host.title(cost.client.as_deref()))
    }
}

impl Deref for Owner {
    type Target = Loader;

    fn deref(&self) -> &Loader {
        self.loader
    }
}

impl PartialEq for Owner {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.loader, other.loader)
    }
}
