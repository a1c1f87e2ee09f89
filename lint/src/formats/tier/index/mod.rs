//! Who names which model tier, and the files that turn a tier into a model.

mod resolution;
mod uses;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use resolution::{Choice, Level, Unresolved};
pub(crate) use uses::misplaced_tier;
pub use uses::{Use, Written};

use crate::engine::{Coverage, Document, Project, Spec};
use crate::files::Place;
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::tiers::{KEY, Tier, standard_tiers};
use crate::formats::agent::model::{AgentFile, SpecKind};
use crate::formats::tier::model::{
    BASSCLEF_CONFIGS, GITIGNORE, IgnoredState, ROUTING_FILES, Routing, RoutingFile,
    SUBSTRATE_CONFIG, TierFile, TierMap, has_bassclef_marker, misspelled_provider_key,
};
use crate::near;
use crate::span::Span;
use crate::syntax::Node;

pub struct Tiers<'p> {
    pub project: &'p Project<'p>,
    pub mode: Mode,
    pub(crate) has_marker: bool,
    /// The agents, skills and commands in which a tier means something, in path order.
    pub definitions: Vec<Spec<'p, AgentFile>>,
    /// Those of them that have a `model_tier`.
    tiered: Vec<Spec<'p, AgentFile>>,
    routing_file: Option<Setting<'p, RoutingFile>>,
    model_provider: Option<Setting<'p, Arc<Node>>>,
    pub(crate) tier_map: Option<Setting<'p, Arc<TierMap>>>,
    in_use: OnceLock<FxHashSet<String>>,
}

/// Neither `model_tier` nor the routing file's name belongs to bassclef, so the rules first ask
/// whether its tiers are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// By `[model] enabled = false`.
    Off,
    Signalled,
    /// The routing file is some other tool's.
    Foreign,
    /// There are tiers, but nothing says whose.
    Unsignalled,
    Unused,
}

/// What one of the project's fixed files says.
pub struct Setting<'p, T> {
    pub path: &'static str,
    /// `None` if the walk does not reach it: it is then read, but not linted.
    pub file: Option<&'p Document>,
    pub value: T,
}

impl<'p, T> Setting<'p, T> {
    fn read(
        project: &Project<'p>,
        path: &'static str,
        pick: impl Fn(&TierFile) -> Option<T>,
    ) -> Option<Self> {
        let linted = project.get::<TierFile>(path);
        let value = match linted {
            Some(it) => pick(it.model)?,
            None => pick(Option::as_ref(
                &*project.derive(path, |text| TierFile::unlinted(path, text))?,
            )?)?,
        };
        Some(Self { path, file: linted.map(|it| it.file), value })
    }

    pub fn at(&self, span: Span) -> Place {
        Place { path: self.path.into(), span }
    }
}

/// Whether a rule can have anything to say about `spec` in some [`Mode`], which any agent of the
/// project may decide.
pub(super) fn may_concern(spec: Spec<'_, AgentFile>) -> bool {
    let model = Written::in_frontmatter(spec, "model").and_then(|it| it.text);
    spec.model.header.root.entries().iter().any(|it| uses::is_like_key(it.name()))
        || misplaced_tier(spec).is_some()
        || spec.kind == SpecKind::Agent
            && model.is_some_and(|it| it.contains(|c: char| c.is_ascii_digit()))
}

impl<'p> Tiers<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let mut definitions = Agents::new(project).items;
        definitions.retain(|it| it.origin.reads_tiers() && !it.is_silenced());
        let has_key = |it: &Spec<'_, AgentFile>| {
            it.header.root.entries().iter().any(|it| uses::is_like_key(it.name()))
        };
        let mut tiered = definitions.iter().copied().filter(has_key).collect_vec();
        let has_any_key = !tiered.is_empty();
        tiered.retain(|it| it.entry(KEY).is_some());

        let routing_files = ROUTING_FILES.into_iter().filter_map(|path| {
            Setting::read(project, path, |it| {
                if let TierFile::Routing(it) = it { Some(it.clone()) } else { None }
            })
        });
        let routing_file = routing_files.min_by_key(|it| matches!(it.value, RoutingFile::Foreign));
        let is_foreign = routing_file.as_ref().map(|it| matches!(it.value, RoutingFile::Foreign));
        let has_marker = has_bassclef_marker(project.tree(), "");
        let names_cheap_fast = || {
            let mut names = tiered.iter().filter_map(|it| Written::in_frontmatter(*it, KEY)?.text);
            names.any(|name| near::squashed(name) == "cheapfast")
        };
        let mode = match project.settings().model.enabled {
            Some(false) => Mode::Off,
            Some(true) => Mode::Signalled,
            None if has_marker || is_foreign == Some(false) || names_cheap_fast() => {
                Mode::Signalled
            }
            None if is_foreign == Some(true) => Mode::Foreign,
            None if has_any_key => Mode::Unsignalled,
            None => Mode::Unused,
        };
        let model_provider = Setting::read(project, SUBSTRATE_CONFIG, |it| {
            if let TierFile::Substrate(it) = it { it.clone() } else { None }
        });
        let tier_map = Setting::read(project, BASSCLEF_CONFIGS, |it| {
            if let TierFile::Configs(it) = it { Some(it.clone()) } else { None }
        });
        Self {
            project,
            mode,
            has_marker,
            definitions,
            tiered,
            routing_file,
            model_provider,
            tier_map,
            in_use: OnceLock::new(),
        }
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        let has_marker = self.has_marker;
        for spec in self.project.all::<TierFile>() {
            let kind = match spec.model {
                TierFile::Hook(_) => "hook",
                TierFile::Gitignore(_) if has_marker || self.ignored_state().next().is_some() => {
                    "ignore file"
                }
                TierFile::Routing(RoutingFile::Read(_) | RoutingFile::Broken(_)) if self.runs() => {
                    "routing file"
                }
                TierFile::Substrate(_) | TierFile::Configs(_) if self.runs() => {
                    "bassclef settings file"
                }
                _ => continue,
            };
            coverage.claim(spec.file, kind);
        }
        let tiered = self.tiered.iter().map(|it| &it.file.path);
        match self.mode {
            Mode::Off => coverage.note(
                tiered,
                "model tier",
                "not checked, as spec-lint.toml sets `[model] enabled = false`",
            ),
            Mode::Foreign => coverage.note(
                tiered,
                "model tier",
                "not checked, as config/model-routing.yaml is not bassclef's; \
                 to check them, set `[model] enabled = true` in spec-lint.toml",
            ),
            _ if self.has_open_vocabulary() => coverage.note(
                self.tiered.iter().filter(|it| self.has_own_tier(**it)).map(|it| &it.file.path),
                "model tier",
                "not checked, as nothing shows that bassclef's tiers are meant; \
                 to check them, set `[model] enabled = true` in spec-lint.toml",
            ),
            _ if self.is_map_lost() || self.broken_routing_keys().is_some() => {
                coverage.unsure.extend(self.definitions.iter().map(|it| it.file.path.clone()));
                coverage.unsure.extend([SUBSTRATE_CONFIG.into(), BASSCLEF_CONFIGS.into()]);
            }
            _ => {}
        }
    }

    /// Whether any name may be a tier, as nothing says which tiers the project has.
    pub(crate) fn has_open_vocabulary(&self) -> bool {
        self.mode == Mode::Unsignalled && self.project.settings().model.tiers.is_empty()
    }

    /// Whether a file names a tier that is not known, nor a typo for one that is.
    fn has_own_tier(&self, spec: Spec<'_, AgentFile>) -> bool {
        let name = Written::in_frontmatter(spec, KEY).and_then(|it| it.literal());
        name.is_some_and(|name| !self.is_known(name) && !self.is_near_known(name))
    }

    pub(crate) fn tiers_in_use(&self) -> &FxHashSet<String> {
        self.in_use
            .get_or_init(|| self.uses().filter_map(|it| it.tier.text).map(str::to_owned).collect())
    }

    pub(crate) fn is_near_known(&self, name: &str) -> bool {
        let name = near::squashed(name);
        let is_near = |tier: &str| {
            near::within_edits(&name, &near::squashed(tier), if tier.len() > 6 { 2 } else { 1 })
        };
        self.known_tiers().any(is_near)
    }

    /// The key in `substrate.config.md` that was meant as `model_provider`.
    pub(crate) fn misspelled_provider_key(&self) -> Option<(&'p Document, Span)> {
        let file = self.project.get::<TierFile>(SUBSTRATE_CONFIG)?.file;
        Some((file, (*self.project.derive(SUBSTRATE_CONFIG, misspelled_provider_key)?)?))
    }

    /// Whether the `model/` rules speak.
    pub fn runs(&self) -> bool {
        matches!(self.mode, Mode::Signalled | Mode::Unsignalled)
    }

    /// A marker alone is not enough: older bassclef projects have no tiers.
    pub(crate) fn routes_by_tier(&self) -> bool {
        let has_any_part = self.routing().is_some()
            || self.model_provider.is_some()
            || self.tier_map.as_ref().is_some_and(|it| it.value.is_present)
            || !self.tiered.is_empty();
        self.mode == Mode::Signalled
            && (has_any_part || self.project.settings().model.enabled == Some(true))
    }

    /// The definitions that the rules look at.
    pub(crate) fn linted(&self) -> impl Iterator<Item = Spec<'p, AgentFile>> {
        self.definitions[..if self.runs() { self.definitions.len() } else { 0 }].iter().copied()
    }

    pub(crate) fn linted_agents(&self) -> impl Iterator<Item = Spec<'p, AgentFile>> {
        self.linted().filter(|it| it.kind == SpecKind::Agent)
    }

    pub fn routing(&self) -> Option<(&Setting<'p, RoutingFile>, &Routing)> {
        let file = self.routing_file.as_ref()?;
        if let RoutingFile::Read(routing) = &file.value { Some((file, routing)) } else { None }
    }

    fn broken_routing_keys(&self) -> Option<&FxHashSet<String>> {
        if let RoutingFile::Broken(keys) = &self.routing_file.as_ref()?.value {
            Some(keys)
        } else {
            None
        }
    }

    pub(crate) fn is_map_lost(&self) -> bool {
        self.tier_map.as_ref().is_some_and(|it| it.value.is_lost)
    }

    /// The four, then the project's own.
    pub(crate) fn known_tiers(&self) -> impl Iterator<Item = &str> {
        let routed = self.routing().into_iter().flat_map(|(_, it)| &it.own_tiers);
        let own = self.project.settings().model.tiers.iter().chain(routed).map(String::as_str);
        standard_tiers().map(|name| name as &str).chain(own).unique()
    }

    pub(crate) fn is_known(&self, name: &str) -> bool {
        Tier::named(name).is_some()
            || self.project.settings().model.tiers.iter().any(|it| it == name)
            || self
                .routing()
                .is_some_and(|(_, it)| it.own_tiers.binary_search_by(|it| (**it).cmp(name)).is_ok())
            || self.broken_routing_keys().is_some_and(|keys| keys.contains(name))
    }

    /// Each piece of session state that the root `.gitignore` ignores, after the deciding pattern.
    pub(crate) fn ignored_state(&self) -> impl Iterator<Item = (Place, &'static str)> {
        let is_meant = |text: &str| self.has_marker || IgnoredState::names_session_state(text);
        let spec = self.project.get::<TierFile>(GITIGNORE).filter(|it| is_meant(it.file.text()));
        spec.into_iter().flat_map(move |Spec { file, model }| {
            let ignored = if let TierFile::Gitignore(it) = model {
                it.session_state(file.text())
            } else {
                &[]
            };
            let meant = ignored.iter().filter(move |(pattern, _)| is_meant(&file.text()[*pattern]));
            meant.map(|(pattern, state)| (file.at(*pattern), *state))
        })
    }
}
