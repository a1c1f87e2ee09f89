//! The two bassclef settings that bear on routing: `model_provider`, and the tier of each agent.

use rustc_hash::FxHashMap;

use super::routing::is_typo_for;
use crate::formats::agent::model::tiers::KEY;
use crate::near;
use crate::span::Span;
use crate::syntax::markdown::Regions;
use crate::syntax::{Entry, Fault, Node, ScalarKind, Style, Value, json};

pub const MODEL_PROVIDER: &str = "model_provider";

/// The value of the first `model_provider:` line of `substrate.config.md`, which is Markdown with
/// loose `key: value` lines.
pub(super) fn model_provider(text: &str) -> Option<Node> {
    let mut values =
        text.lines().filter_map(|line| line.strip_prefix("model_provider:")).peekable();
    values.peek()?;
    let regions = Regions::of(text, 0);
    let value = values.find(|value| !regions.in_comment(Span::of(value, text).start))?;
    let uncommented = value.split('#').next()?.split("<!--").next()?;
    let name = uncommented.trim_matches(|c: char| c.is_whitespace() || "\"'`*".contains(c));
    let value = Value::Scalar(ScalarKind::String, name.into());
    (!["", "null", "~"].contains(&name)).then(|| Node {
        value,
        span: Span::of(name, text),
        style: Style::Plain,
    })
}

/// The key of a line that was meant to set `model_provider`, in a text where none does.
pub fn misspelled_provider_key(text: &str) -> Option<Span> {
    let keys = text.lines().filter_map(|line| Some(line.split_once(':')?.0));
    let mut keys = keys.filter(|key| is_typo_for(key, MODEL_PROVIDER)).peekable();
    keys.peek()?;
    let regions = Regions::of(text, 0);
    let keys: Vec<Span> =
        keys.map(|key| Span::of(key, text)).filter(|it| !regions.in_comment(it.start)).collect();
    // With a space, it is the start of a sentence.
    let is_set = keys.iter().any(|key| &text[*key] == MODEL_PROVIDER);
    keys.into_iter().find(|key| !is_set && !text[*key].contains(' '))
}

/// The `model_tier` object of `.claude/bassclef-configs.jsonc`.
#[derive(Default)]
pub struct TierMap {
    /// From an agent's name to its tier.
    pub entries: Vec<Entry>,
    pub is_present: bool,
    /// The file does not parse, so any agent may have an entry.
    pub is_lost: bool,
    by_agent: FxHashMap<String, usize>,
}

impl TierMap {
    pub(super) fn read(text: &str, faults: &mut Vec<Fault>) -> Self {
        let root = match json::parse_with_comments(text, 0) {
            Ok(root) => root,
            Err(fault) => {
                faults.push(fault.with_consequence("bassclef cannot read its settings"));
                return Self { is_lost: true, ..Self::default() };
            }
        };
        faults.extend(root.duplicate_keys());
        let map = root.get(KEY).filter(|it| it.is_map());
        let is_agent = |entry: &&Entry| !entry.name().starts_with(['_', '$', '/']);
        let entries: Vec<Entry> =
            map.into_iter().flat_map(Node::entries).filter(is_agent).cloned().collect();
        let by_agent = entries.iter().map(|entry| near::squashed(entry.name())).zip(0..).collect();
        Self { entries, is_present: map.is_some(), is_lost: false, by_agent }
    }

    /// Names match whatever their case and separators.
    pub fn entry_for(&self, agent: &str) -> Option<&Entry> {
        self.entries.first()?;
        self.by_agent.get(&near::squashed(agent)).map(|index| &self.entries[*index])
    }
}
