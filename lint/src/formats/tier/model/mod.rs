//! The files around bassclef's model tiers and ephemeral sessions. Agents and skills themselves are
//! read by the `agent` format.

mod ignores;
mod marker;
mod routing;
mod settings;

use std::sync::Arc;

pub use ignores::IgnoredState;
pub use marker::{BASSCLEF_CONFIGS, SUBSTRATE_CONFIG, has_bassclef_marker};
pub use routing::{DEFAULT_PROVIDER, PROVIDERS, Provider, Route, Routing, RoutingFile, Typo};
pub use settings::{MODEL_PROVIDER, TierMap, misspelled_provider_key};

use crate::engine::{Input, Model};
use crate::files::path;
use crate::formats::agent::model::tiers::Tier;
use crate::formats::agent::model::tmp_marker;
use crate::schema::Schema;
use crate::span::Span;
use crate::syntax::{Fault, Node};

pub static SCHEMA: Schema =
    Schema::embedded(include_str!("../../../../../schemas/model-routing.json"));

pub const ROUTING_FILES: [&str; 2] = ["config/model-routing.yaml", "config/model-routing.yml"];
pub const GITIGNORE: &str = ".gitignore";

/// What a tier of the standard is for, as a sentence.
pub fn purpose(tier: &str) -> Option<&'static str> {
    Some(SCHEMA.root().descend(&["providers", "any", Tier::named(tier)?.name])?.description())
}

pub enum TierFile {
    Routing(RoutingFile),
    /// `substrate.config.md`, with its `model_provider`.
    Substrate(Option<Arc<Node>>),
    /// `.claude/bassclef-configs.jsonc`
    Configs(Arc<TierMap>),
    Gitignore(IgnoredState),
    /// A hook that keeps its marker only in `/tmp`, and where it first names it.
    Hook(Span),
}

impl Model for TierFile {}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Routing,
    Substrate,
    Configs,
    Gitignore,
    Hook,
}

pub(super) fn role_of(file: &str) -> Option<Role> {
    let is_in_hooks = || {
        let holder = path::parent(file).strip_suffix(".claude/hooks");
        holder.is_some_and(|it| it.is_empty() || it.ends_with('/'))
    };
    match file {
        SUBSTRATE_CONFIG => Some(Role::Substrate),
        BASSCLEF_CONFIGS => Some(Role::Configs),
        GITIGNORE => Some(Role::Gitignore),
        _ if ROUTING_FILES.contains(&file) => Some(Role::Routing),
        _ => (file.ends_with(".sh") && is_in_hooks()).then_some(Role::Hook),
    }
}

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<TierFile> {
    // Git and the shell take any bytes, so these two are at no fault for not being UTF-8.
    if input.is_unreadable && matches!(role, Role::Gitignore | Role::Hook) {
        return None;
    }
    read(*role, input.text, &mut input.faults)
}

impl TierFile {
    /// The model of a file that the walk does not reach: it is not linted, but its runtime still reads it.
    pub fn unlinted(path: &str, text: &str) -> Option<Self> {
        read(role_of(path)?, text, &mut Vec::new())
    }
}

fn read(role: Role, text: &str, faults: &mut Vec<Fault>) -> Option<TierFile> {
    Some(match role {
        Role::Routing => TierFile::Routing(RoutingFile::read(text, faults)),
        Role::Substrate => TierFile::Substrate(settings::model_provider(text).map(Arc::new)),
        Role::Configs => TierFile::Configs(Arc::new(TierMap::read(text, faults))),
        Role::Gitignore => TierFile::Gitignore(IgnoredState::default()),
        Role::Hook => TierFile::Hook(tmp_marker(text)?),
    })
}
