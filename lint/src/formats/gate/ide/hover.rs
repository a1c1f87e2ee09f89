//! What the hook makes of a marker, and what a name or path leads to.

use crate::engine::ide_prelude::*;
use crate::formats::gate::index::{File, Root};
use crate::formats::gate::model::{Attributes, AutoVerify, Gate, vocabulary};
use crate::prose::{count, markdown_code, markdown_text};
use crate::schema::Key;

pub fn at(root: &Root<'_>, file: &File<'_>, offset: usize) -> Option<Hover> {
    if let Some(gate) = file.gates.iter().find(|gate| gate.head().touches(offset)) {
        return Some(marker(gate.head(), &gate.attributes, offset, describe_gate(root, gate)));
    }
    let head = |block: &AutoVerify| block.opener.join(block.attributes.span);
    if let Some(block) = file.auto_verifies.iter().find(|block| head(block).touches(offset)) {
        return Some(marker(head(block), &block.attributes, offset, describe_block(block)));
    }
    if let Some(name) = file.consultations.iter().find(|name| name.span.touches(offset)) {
        let agent = root.agent(name)?;
        let at = markdown_code(&agent.file.document.path);
        let title = format!("Agent {}, in {at}", markdown_code(agent.name()));
        let markdown = [title]
            .into_iter()
            .chain(agent.profile.description.as_deref().map(summary))
            .join("\n\n");
        return Some(Hover { span: name.span, markdown });
    }
    let link = root.links(file).find(|link| link.written.span.touches(offset))?;
    let is_news = link.target != link.written.value && !root.is_missing(&link);
    is_news.then(|| Hover {
        span: link.written.span,
        markdown: format!("Resolves to {}", markdown_code(&link.target)),
    })
}

/// The first line of an agent's description.
pub fn summary(description: &str) -> String {
    markdown_text(description.lines().next().unwrap_or_default())
}

/// On a key, its meaning comes before what is said of the whole marker.
fn marker(head: Span, attributes: &Attributes, offset: usize, whole: String) -> Hover {
    let written = attributes.set.iter().map(|it| &it.key).find(|key| key.span.touches(offset));
    match written.and_then(|it| Some((it.span, attributes.vocabulary.get(it)?))) {
        Some((span, key)) => {
            Hover { span, markdown: format!("`{}`: {}\n\n{whole}", key.name, key.description()) }
        }
        None => Hover { span: head, markdown: whole },
    }
}

fn describe_gate(root: &Root<'_>, gate: &Gate) -> String {
    let written = gate.attributes.get("kind");
    if written.is_some_and(|it| it.is_placeholder()) {
        return format!("**Gate.** {}", vocabulary::GATE.description());
    }
    // As written, with any quotes: that is what the hook gets.
    let kind = vocabulary::effective_kind(written.map(|it| it.value.as_str()));
    let validation = root.checklist(gate).map(|checklist| match vocabulary::advances(kind) {
        true => format!("The phase is validated against {}.", markdown_code(&checklist.target)),
        false => "`validates` is ignored for this kind.".to_owned(),
    });
    [format!("**`{}` gate.** {}", kind.name, describe_kind(kind))]
        .into_iter()
        .chain(validation)
        .join("\n\n")
}

pub fn describe_kind(kind: &Key) -> String {
    let effect = if vocabulary::advances(kind) { "advances" } else { "does not advance" };
    format!("{} Confirming it {effect} the phase.", kind.description())
}

fn describe_block(block: &AutoVerify) -> String {
    let effective = |key: &str, noun: &str| {
        let limit = vocabulary::Limit::of(vocabulary::AUTO_VERIFY.get(key)?)?;
        Some(match block.attributes.get(key) {
            None => format!("{} (the default)", count(limit.default as usize, noun)),
            Some(it) if it.is_placeholder() => {
                format!("at most {}", count(limit.most as usize, noun))
            }
            Some(it) => count(limit.effective(&it.value) as usize, noun),
        })
    };
    let limits = [effective("tool_budget", "call"), effective("ttl_minutes", "minute")];
    let (about, limits) =
        (vocabulary::AUTO_VERIFY.description(), limits.into_iter().flatten().join(" or "));
    format!("**Auto-verify.** {about}\n\nIt closes by itself after {limits}.")
}
