//! The places where a tier is named: frontmatter, and the tier map.

use super::{Level, Tiers};
use crate::engine::{Document, Spec};
use crate::files::Place;
use crate::formats::agent::model::tiers::{EMBEDDING, KEY, Tier, is_template, standard_tiers};
use crate::formats::agent::model::{AgentFile, SpecKind};
use crate::near;
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Entry, Node};

/// A tier, provider or model, as some file has it.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub path: &'a str,
    /// `None` if the walk does not reach the file.
    pub file: Option<&'a Document>,
    pub node: &'a Node,
    /// `None` unless it is a scalar that is not empty.
    pub text: Option<&'a str>,
    pub span: Span,
    pub(crate) is_template: bool,
    /// Claude Code's second parse took a comment for part of the value, so `span` is less than the node.
    is_cut: bool,
}

#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub tier: Written<'a>,
    /// `Skill`, `Agent` or `TierMap`.
    pub(crate) level: Level,
    /// The agent or skill that it is for.
    pub name: &'a str,
}

impl<'a> Written<'a> {
    pub(super) fn new(path: &'a str, file: Option<&'a Document>, node: &'a Node) -> Self {
        // A block scalar ends in a line break that nobody means.
        let text =
            node.as_text().map(|it| it.trim_end_matches('\n')).filter(|it| !it.trim().is_empty());
        Self {
            path,
            file,
            node,
            text,
            span: node.span,
            is_template: text.is_some_and(is_template),
            is_cut: false,
        }
    }

    pub fn in_frontmatter(spec: Spec<'a, AgentFile>, key: &str) -> Option<Self> {
        let (entry, source) = (spec.model.entry(key)?, spec.file.text());
        let whole = Self::new(&spec.file.path, Some(spec.file), &entry.value);
        let written = &source[entry.value.span];
        if !spec.is_repaired(&entry.value) {
            // Unquoted, `{{tier}}` is a mapping to YAML.
            let is_template = whole.is_template || written.starts_with("{{");
            return Some(Self { span: entry.value_or_key(source), is_template, ..whole });
        }
        let is_comment = |at: &usize| *at == 0 || written[..*at].ends_with([' ', '\t']);
        let end =
            written.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(written.len());
        let value = written[..end].trim_end().trim_matches(['"', '\'']);
        let text = Some(value).filter(|it| !it.is_empty());
        let span = text.map_or(entry.key.span, |it| Span::of(it, source));
        Some(Self { text, span, is_template: is_template(value), is_cut: true, ..whole })
    }

    /// The text, unless it is a template, which every rule skips.
    pub fn literal(&self) -> Option<&'a str> {
        self.text.filter(|_| !self.is_template)
    }

    pub fn place(&self) -> Place {
        Place { path: self.path.into(), span: self.span }
    }

    /// The edit that writes `value` instead.
    pub fn set(&self, value: &str) -> Option<Edit> {
        if self.is_cut {
            Some(Edit::replace(self.span, value))
        } else {
            edit::set_string(self.node, value)
        }
    }
}

impl Use<'_> {
    /// Whether an agent is given the tier that cannot hold a conversation.
    pub(crate) fn cannot_converse(&self) -> bool {
        !self.allows(EMBEDDING) && self.tier.text == Some(EMBEDDING)
    }

    pub(crate) fn allows(&self, tier: &str) -> bool {
        self.level == Level::Skill || tier != EMBEDDING
    }
}

impl Tiers<'_> {
    /// Every tier that the rules look at.
    pub(crate) fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        let declared = self.tiered.iter().filter_map(|spec| declared(*spec));
        let entries = self.tier_map.iter().flat_map(|map| &map.value.entries);
        declared.chain(entries.filter_map(|entry| self.mapped(entry))).take_while(|_| self.runs())
    }

    /// An agent's own `model_tier`, or else its entry in the tier map; a skill's own.
    pub fn tier_of<'a>(&'a self, spec: Spec<'a, AgentFile>) -> Option<Use<'a>> {
        declared(spec).or_else(|| self.map_entry_of(spec))
    }

    pub(crate) fn map_entry_of(&self, spec: Spec<'_, AgentFile>) -> Option<Use<'_>> {
        let map = self.tier_map.as_ref().filter(|_| spec.kind == SpecKind::Agent)?;
        self.mapped(map.value.entry_for(spec.name())?)
    }

    fn mapped<'a>(&'a self, entry: &'a Entry) -> Option<Use<'a>> {
        let map = self.tier_map.as_ref()?;
        Some(Use {
            tier: Written::new(map.path, map.file, &entry.value),
            level: Level::TierMap,
            name: entry.name(),
        })
    }
}

fn declared(spec: Spec<'_, AgentFile>) -> Option<Use<'_>> {
    let level = if spec.kind == SpecKind::Agent { Level::Agent } else { Level::Skill };
    Some(Use { tier: Written::in_frontmatter(spec, KEY)?, level, name: spec.name() })
}

/// Whether `key` is `model_tier`, but for its case, its separator and one typo.
pub(super) fn is_like_key(key: &str) -> bool {
    matches!(key.len(), 9..=11)
        && key.starts_with(['m', 'M'])
        && near::within_edits(&near::squashed(key), "modeltier", 1)
}

/// In a file without `model_tier`, the entry that has a tier under another key, and that tier.
pub fn misplaced_tier<'a>(spec: Spec<'a, AgentFile>) -> Option<(&'a Entry, &'a str)> {
    let entries = spec.model.header.root.entries();
    let variant = entries.iter().rfind(|entry| is_like_key(entry.name()));
    let mut suspects = variant.into_iter().chain(spec.model.entry("tier"));
    let found = suspects.find_map(|entry| {
        let value = Written::in_frontmatter(spec, entry.name())?.text?;
        let is_tier = match entry.name() {
            "tier" => Tier::named(value).is_some(),
            _ => standard_tiers().any(|tier| near::squashed(tier) == near::squashed(value)),
        };
        is_tier.then_some((entry, value))
    });
    found.filter(|_| spec.entry(KEY).is_none())
}
