//! From a tier to a model, by the levels of bassclef's precedence that files decide.

use std::fmt;

use super::{Tiers, Use, Written};
use crate::engine::Spec;
use crate::files::Place;
use crate::formats::agent::model::AgentFile;
use crate::formats::agent::model::tiers::Tier;
use crate::formats::tier::model::{PROVIDERS, Provider};
use crate::near;

/// Where a tier or provider comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Or a command.
    Skill,
    Agent,
    TierMap,
    ModelProvider,
    DefaultProvider,
    /// Someone asked what another provider would give.
    Flag,
}

#[derive(Clone)]
pub struct Choice<'a> {
    pub name: &'a str,
    pub level: Level,
    pub place: Option<Place>,
}

pub struct Resolution<'a> {
    pub provider: Option<Choice<'a>>,
    /// The tier's line in the provider's block.
    pub route: Option<Place>,
    pub model: Result<&'a str, Unresolved>,
    /// The tier that the model's family stands for. With no routing file it is the tier itself,
    /// unless another provider than Anthropic is set.
    pub like: Option<Tier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unresolved {
    BrokenFrontmatter,
    NoTier,
    Template,
    UnknownTier,
    NoRoutingFile,
    BrokenRoutingFile,
    NoProviders,
    NoProvider,
    UnknownProvider,
    UnreadableProvider,
    UnmappedTier,
}

impl<'p> Tiers<'p> {
    /// What `tier` gives with the active provider, or with `provider` instead.
    pub fn resolve<'a>(&'a self, tier: &str, provider: Option<&'a str>) -> Resolution<'a> {
        let asked = provider.map(|name| Choice { name, level: Level::Flag, place: None });
        let provider = asked.or_else(|| {
            let (level, written) = self.provider_settings().next()?;
            Some(Choice { name: written.text?, level, place: Some(written.place()) })
        });
        let route = self
            .block(tier, provider.as_ref())
            .and_then(|it| it.routes.get(tier).ok_or(Unresolved::UnmappedTier));
        let model = route.and_then(|it| it.model.as_deref().ok_or(Unresolved::UnreadableProvider));
        let is_anthropic =
            provider.as_ref().is_none_or(|it| near::same_but_for_case(it.name, "anthropic"));
        let like = match model {
            Ok(model) => Tier::of_model(model),
            Err(Unresolved::NoRoutingFile) if is_anthropic => Tier::named(tier),
            Err(_) => None,
        };
        let route = route.ok().zip(self.routing()).map(|(route, (file, _))| file.at(route.key));
        Resolution { provider, route, model, like }
    }

    /// [`Self::resolve`] for an agent or skill, whose tier may be absent or not yet filled in.
    pub fn resolve_for<'a>(
        &'a self,
        spec: Spec<'_, AgentFile>,
        provider: Option<&'a str>,
    ) -> Resolution<'a> {
        let unresolved =
            |why| Resolution { provider: None, route: None, model: Err(why), like: None };
        match self.tier_of(spec).map(|it| it.tier) {
            _ if spec.is_silenced() => unresolved(Unresolved::BrokenFrontmatter),
            None => unresolved(Unresolved::NoTier),
            Some(tier) if tier.is_template => unresolved(Unresolved::Template),
            Some(tier) => self.resolve(tier.text.unwrap_or_default(), provider),
        }
    }

    fn block(&self, tier: &str, provider: Option<&Choice<'_>>) -> Result<&Provider, Unresolved> {
        if !self.is_known(tier) {
            return Err(Unresolved::UnknownTier);
        }
        let (_, routing) = self.routing().ok_or_else(|| match self.broken_routing_keys() {
            Some(_) => Unresolved::BrokenRoutingFile,
            None => Unresolved::NoRoutingFile,
        })?;
        if routing.has_typo_for(PROVIDERS) {
            return Err(Unresolved::NoProviders);
        }
        let name = provider.ok_or(Unresolved::NoProvider)?.name;
        let block = routing.providers.get(name).ok_or(Unresolved::UnknownProvider)?;
        if block.is_readable { Ok(block) } else { Err(Unresolved::UnreadableProvider) }
    }

    /// The settings that name a provider. The first is the active one.
    pub(crate) fn provider_settings(&self) -> impl Iterator<Item = (Level, Written<'_>)> {
        let chosen = self
            .model_provider
            .as_ref()
            .map(|it| (Level::ModelProvider, Written::new(it.path, it.file, &it.value)));
        let default = self.routing().and_then(|(it, routing)| {
            Some((
                Level::DefaultProvider,
                Written::new(it.path, it.file, routing.default_provider.as_ref()?),
            ))
        });
        chosen.into_iter().chain(default)
    }
}

impl<'a> Use<'a> {
    pub fn choice(&self) -> Option<Choice<'a>> {
        Some(Choice { name: self.tier.text?, level: self.level, place: Some(self.tier.place()) })
    }
}

impl Level {
    /// Its rank in the standard, where 1 is highest. The tier map's is not documented.
    pub fn rank(self) -> Option<u8> {
        match self {
            Self::Skill => Some(3),
            Self::Agent => Some(4),
            Self::ModelProvider => Some(5),
            Self::DefaultProvider => Some(6),
            Self::TierMap | Self::Flag => None,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Skill => "the skill's `model_tier`",
            Self::Agent => "the agent's `model_tier`",
            Self::TierMap => "the tier map",
            Self::ModelProvider => "`model_provider`",
            Self::DefaultProvider => "`default_provider`",
            Self::Flag => "`--provider`",
        })?;
        self.rank().map_or(Ok(()), |rank| write!(formatter, " (level {rank})"))
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BrokenFrontmatter => "the frontmatter cannot be read",
            Self::NoTier => "there is no tier",
            Self::Template => "the tier is a template",
            Self::UnknownTier => "the tier is unknown",
            Self::NoRoutingFile => "the project has no routing file",
            Self::BrokenRoutingFile => "the routing file does not parse",
            Self::NoProviders => "the routing file has no `providers` key",
            Self::NoProvider => "no provider is set",
            Self::UnknownProvider => "the routing file has no such provider",
            Self::UnreadableProvider => {
                "the provider's block has a shape that spec-lint does not know"
            }
            Self::UnmappedTier => "the provider has no model for the tier",
        })
    }
}
