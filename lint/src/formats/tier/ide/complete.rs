//! Tiers, providers and agent names, in files that need not parse.

use itertools::Itertools;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::engine::{Completion, CompletionKind, Document, Icon};
use crate::formats::agent::model::tiers::{EMBEDDING, KEY};
use crate::formats::agent::model::{AgentFile, SpecKind};
use crate::formats::tier::index::Tiers;
use crate::formats::tier::model::{RoutingFile, SCHEMA, TierFile, purpose};
use crate::schema::yaml_cursor::{Cursor, Slot};
use crate::span::Span;

pub(super) fn at(tiers: &Tiers<'_>, file: &Document, offset: usize) -> Option<Vec<Completion>> {
    let text = file.text();
    if let Some(spec) =
        file.spec::<AgentFile>().filter(|it| it.host.reads_tiers() && tiers.assists())
    {
        let cursor = Cursor::in_frontmatter(text, offset).filter(|it| it.is_value_of(&[KEY]))?;
        return Some(tier_names(tiers, spec.kind, cursor.word));
    }
    match file.spec::<TierFile>()?.model {
        TierFile::Routing(routing) => in_routing_file(tiers, routing, text, offset),
        TierFile::Substrate(_) => {
            let line = Span::line_at(text, offset);
            let cursor = Cursor::in_document(&text[line], offset - line.start)?;
            cursor
                .is_value_of(&["model_provider"])
                .then(|| providers(tiers, cursor.word.shifted(line.start)))
        }
        TierFile::Configs(_) if tiers.assists() => in_tier_map(tiers, text, offset),
        _ => None,
    }
}

fn tier_names(tiers: &Tiers<'_>, holder: SpecKind, replaces: Span) -> Vec<Completion> {
    let names = tiers.known_tiers().filter(|name| holder != SpecKind::Agent || *name != EMBEDDING);
    let completions = names.map(|name| Completion {
        detail: tiers.resolve(name, None).model.ok().map(str::to_owned),
        documentation: purpose(name).map(str::to_owned),
        ..Completion::new(CompletionKind::Name(Icon::Choice), name, replaces)
    });
    completions.collect()
}

fn providers(tiers: &Tiers<'_>, replaces: Span) -> Vec<Completion> {
    let names = tiers.routing().into_iter().flat_map(|(_, routing)| routing.providers.keys());
    names.map(|name| Completion::new(CompletionKind::Name(Icon::Module), name, replaces)).collect()
}

fn in_routing_file(
    tiers: &Tiers<'_>,
    routing: &RoutingFile,
    text: &str,
    offset: usize,
) -> Option<Vec<Completion>> {
    // A file that has only been begun does not look like bassclef's yet.
    let is_begun = text.contains("default_provider") || !text.contains(':');
    let cursor = Cursor::in_document(text, offset)
        .filter(|_| is_begun || !matches!(routing, RoutingFile::Foreign))?;
    Some(match cursor.slot {
        Slot::Value if cursor.keys == ["default_provider"] => providers(tiers, cursor.word),
        _ => cursor.schema_completions(SCHEMA.shape()),
    })
}

/// Only inside a string, which editors open and close with one keystroke.
fn in_tier_map(tiers: &Tiers<'_>, text: &str, offset: usize) -> Option<Vec<Completion>> {
    let line = Span::line_at(text, offset);
    let (quotes, opening) = text[line.start..offset].match_indices('"').enumerate().last()?;
    let start = line.start + opening.0 + 1;
    let word = Span::new(
        start,
        text[offset..line.end].find(['"', ',']).map_or(line.end, |at| offset + at),
    );
    let keys = open_keys(&text[..start - 1]).filter(|_| quotes % 2 == 0)?;
    match &keys[..] {
        [Some(map), Some(_)] if map == KEY => Some(tier_names(tiers, SpecKind::Agent, word)),
        [Some(map), None] if map == KEY => {
            let unlisted = tiers
                .agents()
                .filter(|it| tiers.map_entry_of(*it).is_none_or(|it| it.name == &text[word]));
            let names = unlisted.map(|agent| agent.name()).unique();
            Some(
                names
                    .map(|name| Completion::new(CompletionKind::Name(Icon::Class), name, word))
                    .collect(),
            )
        }
        _ => None,
    }
}

/// For each object or list that is open at the end of `json`, the key whose value comes next.
fn open_keys(json: &str) -> Option<Vec<Option<String>>> {
    let mut scanner = Scanner::new(json, &ScannerOptions::default());
    let (mut open, mut last_string) = (Vec::new(), None);
    while let Some(token) = scanner.scan().ok()? {
        match token {
            Token::OpenBrace | Token::OpenBracket => open.push(None),
            Token::CloseBrace | Token::CloseBracket => _ = open.pop(),
            Token::Colon | Token::Comma => {
                *open.last_mut()? = last_string.take().filter(|_| token == Token::Colon)
            }
            Token::String(string) => last_string = Some(string.into_owned()),
            _ => {}
        }
    }
    Some(open)
}
