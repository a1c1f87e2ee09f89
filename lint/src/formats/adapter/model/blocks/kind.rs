//! What the author meant by a block, and what the server makes of it.

use super::super::vocabulary;
use super::{Block, FENCE, LIVE_OPENER, Placement, Scan};
use crate::span::{self, Span};
use crate::syntax::{Entry, Fault, Node, json};
use crate::text::is_name_character;

const KEYS: [&str; 2] = ["contract", "challenge"];
/// Only the server's own replies have these.
const REPLY_KEYS: [&str; 2] = ["nonce", "proof_hash"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Nothing like a contract, or commented out.
    Code,
    Live,
    /// A prefixed sample in a file that has no live contract.
    StandIn,
    /// It shows a contract, or a server's reply, without making a layer.
    Sample,
    /// Meant as a contract, but not JSON.
    Broken,
    /// Meant as a contract, but passed over.
    Ignored(Lapse),
}

impl BlockKind {
    pub fn is_dropped(self) -> bool {
        matches!(self, Self::Broken | Self::Ignored(_))
    }
}

/// Why the server passes over a block. Several may hold; with none, an earlier block that is
/// never closed took its opening fence for a closer, or this one is never closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lapse {
    pub has_wrong_fence: bool,
    /// The key `challenge`.
    pub older_key: Option<Span>,
    pub has_backticks: bool,
    /// It has comments or trailing commas.
    pub is_loose: bool,
    /// `contract` is a type's name where an object belongs.
    pub is_flat: bool,
}

impl Lapse {
    /// The chief cause, and its remedy.
    pub fn explain(self) -> (&'static str, &'static str) {
        if self.is_flat {
            (
                "`contract` holds a type's name, not an object",
                r#"write `{"contract": {"type": …}}`"#,
            )
        } else if self.has_backticks {
            ("three backticks in a string end the block early", r"write each backtick as `\u0060`")
        } else if self.is_loose {
            (
                "it is not strict JSON in a `json` fence",
                "remove comments and trailing commas, and use a `json` fence",
            )
        } else if self.older_key.is_some() {
            (
                "`challenge` is the KAIROS 3 name of `contract`",
                "use the key `contract`, in a `json` fence",
            )
        } else if self.has_wrong_fence {
            (
                "its fence is not exactly three backticks and `json`",
                "correct the fence, or indent the block if it is a sample",
            )
        } else {
            (
                "this block, or the `json` block before it, is never closed",
                "close each block with three backticks",
            )
        }
    }
}

impl Scan {
    pub(super) fn interpret_blocks(&mut self, text: &str) {
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let content = &text[block.content];
            if span::any_contains(&self.comments, block.span.start) {
                continue;
            }
            if let Ok(at) = self.layers.binary_search_by_key(&block.span.start, |it| it.span.start)
            {
                (block.kind, block.is_typed) = (BlockKind::Live, is_typed(&self.layers[at].root));
            } else if content.trim_start().starts_with('{')
                && KEYS.iter().any(|it| content.contains(it))
            {
                match json::parse(content, block.content.start) {
                    Ok(root) => {
                        (block.kind, block.is_typed) =
                            (kind_of(text, block, &root, false), is_typed(&root));
                        if block.is_typed && block.placement == Placement::Prefixed {
                            self.typed_samples.push((index, root));
                        }
                    }
                    Err(fault) => {
                        block.kind = kind_of_unparsed(text, block, fault, &mut self.faults)
                    }
                }
            }
        }
    }
}

fn is_typed(root: &Node) -> bool {
    root.get("contract").and_then(|it| it.get("type")).is_some_and(names_a_type)
}

fn names_a_type(node: &Node) -> bool {
    node.as_str().and_then(vocabulary::payload).is_some()
}

fn has_live_fence(text: &str, block: &Block) -> bool {
    text[block.opener].trim_end() == LIVE_OPENER
}

fn kind_of(text: &str, block: &Block, root: &Node, is_loose: bool) -> BlockKind {
    let Some(entry @ Entry { key, value }) = KEYS.iter().find_map(|key| root.entry(key)) else {
        return BlockKind::Code;
    };
    let is_older = entry.name() != "contract";
    let is_flat = !is_older && names_a_type(value);
    let is_reply = REPLY_KEYS.iter().any(|key| root.get(key).or(value.get(key)).is_some());
    let is_meant = block.placement == Placement::Margin
        && block.has_language(text, &["", "json", "jsonc", "json5"])
        && (is_flat || value.get("type").is_some());
    if !is_meant || is_reply {
        return BlockKind::Sample;
    }
    BlockKind::Ignored(Lapse {
        has_wrong_fence: !has_live_fence(text, block),
        older_key: is_older.then_some(key.span),
        has_backticks: text[block.content].contains(FENCE),
        is_loose,
        is_flat,
    })
}

fn kind_of_unparsed(text: &str, block: &Block, fault: Fault, faults: &mut Vec<Fault>) -> BlockKind {
    let content = &text[block.content];
    let first_key = content.trim_start()[1..].trim_start().trim_start_matches(['"', '\'', '“']);
    let first_key = first_key.split(|c| !is_name_character(c)).next();
    if !KEYS.contains(&first_key.unwrap_or_default()) {
        return BlockKind::Code;
    }
    if !has_live_fence(text, block) {
        let root = json::parse_with_comments(content, block.content.start);
        return root.map_or(BlockKind::Sample, |root| kind_of(text, block, &root, true));
    }
    if REPLY_KEYS.iter().any(|key| content.contains(&format!("\"{key}\":"))) {
        return BlockKind::Sample;
    }
    faults
        .push(fault.with_consequence("the server drops this contract, so its step needs no proof"));
    BlockKind::Broken
}
