//! Tiers, providers and agent names, in files that need not parse.

use crate::engine::ide_prelude::*;
use crate::formats::agent::model::tiers::{EMBEDDING, KEY};
use crate::formats::agent::model::{AgentFile, SpecKind};
use crate::formats::tier::index::Tiers;
use crate::formats::tier::model::{RoutingFile, SCHEMA, TierFile, purpose};

pub(super) fn at(tiers: &Tiers<'_>, file: &Document, offset: usize) -> Option<Vec<Completion>> {
    let text = file.text();
    if let Some(spec) =
        file.spec::<AgentFile>().filter(|it| it.origin.reads_tiers() && tiers.assists())
    {
        let cursor = Cursor::in_frontmatter(text, offset).filter(|it| it.is_value_of(&[KEY]))?;
        return Some(tier_names(tiers, spec.kind, &cursor));
    }
    match file.spec::<TierFile>()?.model {
        TierFile::Routing(routing) => in_routing_file(tiers, routing, text, offset),
        TierFile::Substrate(_) => {
            let cursor = Cursor::in_yaml_line(text, offset)?;
            cursor.is_value_of(&["model_provider"]).then(|| providers(tiers, &cursor))
        }
        TierFile::Configs(_) if tiers.assists() => in_tier_map(tiers, text, offset),
        _ => None,
    }
}

fn tier_names(tiers: &Tiers<'_>, holder: SpecKind, cursor: &Cursor<'_>) -> Vec<Completion> {
    let names = tiers.known_tiers().filter(|name| holder != SpecKind::Agent || *name != EMBEDDING);
    let completions = names.map(|name| Completion {
        detail: tiers.resolve(name, None).model.ok().map(str::to_owned),
        documentation: purpose(name).map(str::to_owned),
        ..cursor.name(Icon::Choice, name)
    });
    completions.collect()
}

fn providers(tiers: &Tiers<'_>, cursor: &Cursor<'_>) -> Vec<Completion> {
    let names = tiers.routing().into_iter().flat_map(|(_, routing)| routing.providers.keys());
    names.map(|name| cursor.name(Icon::Module, name)).collect()
}

fn in_routing_file(
    tiers: &Tiers<'_>,
    routing: &RoutingFile,
    text: &str,
    offset: usize,
) -> Option<Vec<Completion>> {
    // A file that has only been begun does not look like bassclef's yet.
    let is_begun = text.contains("default_provider") || !text.contains(':');
    let cursor = Cursor::in_yaml(text, offset)
        .filter(|_| is_begun || !matches!(routing, RoutingFile::Foreign))?;
    Some(match cursor.slot {
        Slot::Value if cursor.keys == ["default_provider"] => providers(tiers, &cursor),
        _ => cursor.schema_completions(SCHEMA.root(), |_| true),
    })
}

fn in_tier_map(tiers: &Tiers<'_>, text: &str, offset: usize) -> Option<Vec<Completion>> {
    let cursor = Cursor::in_json(text, Span::new(0, text.len()), offset)?;
    match (cursor.slot, &cursor.keys[..]) {
        (Slot::Value, [KEY, _]) => Some(tier_names(tiers, SpecKind::Agent, &cursor)),
        (Slot::Key, [KEY]) => {
            let unlisted = tiers.agents().filter(|it| {
                tiers.map_entry_of(*it).is_none_or(|it| it.name == cursor.word_text())
            });
            let names = unlisted.map(|agent| agent.name()).unique();
            Some(names.map(|it| cursor.name(Icon::Class, it)).collect())
        }
        _ => None,
    }
}
