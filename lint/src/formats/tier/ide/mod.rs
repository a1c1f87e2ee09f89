//! Editor answers about model tiers, providers and the tier map.

mod complete;
mod hover;
mod map_keys;
#[cfg(test)]
mod tests;

use crate::engine::ide_prelude::*;
use crate::formats::agent::model::{AgentFile, SpecKind};
use crate::formats::tier::index::{Level, Mode, Tiers, Use};
use crate::formats::tier::model::Provider;
use crate::prose::printable;

const TIER: SymbolKind = SymbolKind::new("tier");
const PROVIDER: SymbolKind = SymbolKind::new("provider");

impl Assist for Tiers<'_> {
    fn mentions(&self, _: Search<'_>) -> Vec<Mention<'_>> {
        if !self.assists() {
            return Vec::new();
        }
        let mut found = self.keys();
        for Use { tier, .. } in self.uses() {
            let Some(name) = tier.literal() else { continue };
            let target = self.resolve(name, None).route;
            found.push(Mention { target, ..Mention::new(TIER.symbol("", name), tier.place()) });
        }
        for (_, setting) in self.provider_settings() {
            found.extend(
                setting.text.map(|it| Mention::new(PROVIDER.symbol("", it), setting.place())),
            );
        }
        let Some((file, routing)) = self.routing() else { return found };
        for (name, provider) in &routing.providers {
            let mention = Mention::new(PROVIDER.symbol("", name), file.at(provider.key));
            found.push(mention.listed_as(Icon::Module, name));
            let written = provider.routes.iter().filter(|(_, route)| !route.is_borrowed);
            for (tier, route) in written.filter(|(tier, _)| self.is_known(tier)) {
                let mention = Mention::new(TIER.symbol("", tier), file.at(route.key));
                found.push(Mention { target: Some(file.at(route.key)), ..mention.defining() });
            }
        }
        found
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        self.rename_keys(rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::at(self, file, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        complete::at(self, file, offset).unwrap_or_default()
    }

    fn hints(&self, file: &Document) -> Vec<Hint> {
        let hints = self.uses_in(file).filter(|it| !it.cannot_converse()).filter_map(|used| {
            let model = self.resolve(used.tier.literal()?, None).model.ok()?;
            Some(Hint { offset: used.tier.span.end, label: format!("→ {}", printable(model)) })
        });
        hints.chain(self.hint_from_map(file)).collect()
    }

    fn outline(&self, file: &Document) -> Vec<Outline> {
        let routing = self.routing().filter(|(it, _)| *it.path == *file.path);
        let mut providers: Vec<Outline> =
            routing.into_iter().flat_map(|(_, it)| &it.providers).map(provider_outline).collect();
        providers.sort_by_key(|it| it.span);
        providers
    }
}

impl<'p> Tiers<'p> {
    /// Unlike the rules, an editor also helps with a project's very first tier.
    fn assists(&self) -> bool {
        !matches!(self.mode, Mode::Off | Mode::Foreign)
    }

    fn agents(&self) -> impl Iterator<Item = Spec<'p, AgentFile>> {
        self.definitions.iter().copied().filter(|it| it.kind == SpecKind::Agent)
    }

    fn uses_in<'a>(&'a self, file: &'a Document) -> impl Iterator<Item = Use<'a>> {
        self.uses().filter(|it| *it.tier.path == *file.path)
    }

    /// An agent whose tier is only in the tier map shows it beside its name.
    fn hint_from_map(&self, file: &Document) -> Option<Hint> {
        let agent = file.spec::<AgentFile>().filter(|it| self.runs() && it.origin.reads_tiers())?;
        let used = self.tier_of(agent).filter(|it| it.level == Level::TierMap)?;
        let tier = used.tier.literal().filter(|it| self.is_known(it))?;
        let label = self
            .resolve(tier, None)
            .model
            .map_or(tier.to_owned(), |model| format!("{tier} → {model}"));
        Some(Hint { offset: agent.place_of("name").span.end, label: printable(&label) })
    }
}

fn provider_outline((name, provider): (&String, &Provider)) -> Outline {
    // A tier that is merged in is written in some other block.
    let own = provider.routes.iter().filter(|(_, route)| provider.span.contains(route.key.start));
    let mut children: Vec<Outline> = own
        .map(|(tier, it)| Outline {
            detail: it.model.clone(),
            ..Outline::new(Icon::Choice, tier, it.key, it.key)
        })
        .collect();
    children.sort_by_key(|it| it.span);
    Outline::new(Icon::Module, name, provider.span, provider.key).holding(children)
}
