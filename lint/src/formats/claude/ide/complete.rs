//! Completion of keys, events, matcher values, tools and names, in text that need not parse.

use super::{Part, Spot};
use crate::engine::ide_prelude::*;
use crate::formats::agent::model::{CLAUDE_CODE, SpecKind, built_in_agents};
use crate::formats::agent::summary;
use crate::formats::claude::index::{NameKind, Wiring};
use crate::formats::claude::model::{Event, SERVER_LISTS};

pub(super) fn complete(wiring: &Wiring<'_>, spot: &Spot<'_>, offset: usize) -> Vec<Completion> {
    let Spot { site, part, cursor } = spot;
    let mut offered =
        part.schema().map(|it| cursor.schema_completions(it, |_| true)).unwrap_or_default();
    if cursor.slot == Slot::Key {
        if let Part::Wrapper(key) = part
            && cursor.siblings.is_empty()
        {
            offered.push(
                Completion::new(CompletionKind::Key, *key, cursor.word)
                    .writing(cursor.written_key(key)),
            );
        }
        return offered;
    }
    let typing = Typing { wiring, spot, offset };
    let values = |words: Vec<&str>| {
        words.into_iter().map(|it| typing.offer(CompletionKind::Value, it)).collect_vec()
    };
    offered.extend(match (part, &cursor.keys[..]) {
        (Part::Settings, ["agent"]) => typing.names(NameKind::Agent),
        (Part::Settings, ["model"]) => {
            let configured = site.file.settings.agent.models.iter().map(String::as_str);
            values(
                SpecKind::Skill
                    .model_aliases()
                    .map(|it| -> &str { it })
                    .filter(|it| *it != "inherit")
                    .chain(configured)
                    .collect(),
            )
        }
        (Part::Settings, ["outputStyle"]) => {
            let built_in = part
                .schema()
                .and_then(|it| it.get("outputStyle"))
                .into_iter()
                .flat_map(|it| it.strings("examples"));
            let own = wiring.output_styles(site.root.unwrap_or_default());
            own.iter()
                .map(|(name, _)| cursor.value(name))
                .chain(built_in.map(|it| cursor.value(it)))
                .collect()
        }
        (Part::Settings, [key]) if SERVER_LISTS.contains(key) => {
            let declared = wiring
                .declared()
                .into_iter()
                .filter(|it| !it.is_of_plugin && it.is_seen_from(*site));
            declared.map(|it| cursor.name(Icon::Module, it.server.name())).collect()
        }
        (Part::Settings, ["permissions", "allow" | "ask" | "deny"])
        | (Part::Hooks, [_, "hooks", "if"]) => match typing.typed().split_once('(') {
            None => typing.tools(""),
            Some(("Agent" | "Task", _)) => typing.names(NameKind::Agent),
            Some(("Skill", _)) => typing.names(NameKind::Skill),
            Some(_) => Vec::new(),
        },
        (Part::Hooks, [event, "matcher"]) => match Event::named(event) {
            Some(event) if event.matches("tools") => typing.tools("__.*"),
            Some(event) if event.matches("agents") => typing.names(NameKind::Agent),
            event => values(event.map(Event::matcher_values).unwrap_or_default()),
        },
        _ => Vec::new(),
    });
    offered
}

struct Typing<'a, 'p> {
    wiring: &'a Wiring<'p>,
    spot: &'a Spot<'a>,
    offset: usize,
}

impl Typing<'_, '_> {
    /// The value, up to the cursor.
    fn typed(&self) -> &str {
        &self.spot.site.file.text()[self.spot.cursor.word.start..self.offset]
    }

    /// Writes the whole value or, in a list or between parentheses, the part at the cursor.
    fn offer(&self, kind: CompletionKind, label: &str) -> Completion {
        let cursor = &self.spot.cursor;
        let part = Span::word_at(cursor.word_text(), self.typed().len(), |c| !"|() ".contains(c));
        if part.len() == cursor.word.len() {
            return Completion { kind, ..cursor.value(label) };
        }
        Completion::new(kind, label, part.shifted(cursor.word.start))
    }

    /// `all_tools` follows a server's name to mean all its tools.
    fn tools(&self, all_tools: &str) -> Vec<Completion> {
        let site = self.spot.site;
        let tools = CLAUDE_CODE.tools.iter().chain(&site.file.settings.agent.tools);
        let declared = self.wiring.declared().into_iter().filter(|it| it.is_seen_from(site));
        let servers = declared.map(|it| format!("mcp__{}{all_tools}", it.prefix)).unique();
        let servers = servers.map(|it| {
            self.offer(CompletionKind::Name(Icon::Module), &it).with_detail("MCP server")
        });
        tools.map(|it| self.offer(CompletionKind::Value, it)).chain(servers).collect()
    }

    fn names(&self, kind: NameKind) -> Vec<Completion> {
        let icon = CompletionKind::Name(if kind == NameKind::Agent {
            Icon::Class
        } else {
            Icon::Function
        });
        let own = self.wiring.in_reach(self.spot.site, kind).map(|item| {
            self.offer(icon, &item.identity())
                .with_detail(item.kind.noun())
                .with_documentation(summary(item))
        });
        let built_in = built_in_agents().filter(|_| kind == NameKind::Agent);
        let built_in = built_in.map(|it| self.offer(icon, it).with_detail("built in"));
        own.chain(built_in).unique_by(|it| it.label.clone()).collect()
    }
}
