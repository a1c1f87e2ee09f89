//! What a key means, what a name stands for, and what a matcher matches.

use crate::engine::ide_prelude::*;
use crate::formats::agent::index::Lookup;
use crate::formats::agent::model::CLAUDE_CODE;
use crate::formats::agent::summary;
use crate::formats::claude::index::{Declared, Site, Wiring};
use crate::formats::claude::model::Matcher;
use crate::prose::{markdown_code, series};

pub(super) fn hover(wiring: &Wiring<'_>, file: &Document, offset: usize) -> Option<Hover> {
    let is_here = |site: Site<'_>, span: Span| site.file.path == file.path && span.touches(offset);
    let meaning = || {
        let spot = wiring.spot(file, offset)?;
        spot.cursor.schema_hover(spot.part.schema()?)
    };
    of_name(wiring, &is_here)
        .or_else(|| of_server(wiring, &is_here))
        .or_else(|| of_matcher(wiring, &is_here))
        .or_else(meaning)
}

type IsHere<'a> = &'a dyn Fn(Site<'_>, Span) -> bool;

fn of_name(wiring: &Wiring<'_>, is_here: IsHere<'_>) -> Option<Hover> {
    let mut uses = wiring.names_in_matchers().into_iter().chain(wiring.names_in_settings());
    let usage = uses.find(|it| is_here(it.site, it.written.span))?;
    let Lookup::Found(item) = wiring.look_up(usage.site, usage.kind, usage.written.text) else {
        return None;
    };
    Some(Hover { span: usage.written.span, markdown: summary(item) })
}

/// It shows nothing of how the server is started, since that is where credentials are.
fn of_server(wiring: &Wiring<'_>, is_here: IsHere<'_>) -> Option<Hover> {
    let describe = |span, it: &Declared<'_>| {
        let [name, file, tools] =
            [it.server.name(), &it.site.file.path, &format!("mcp__{}__…", it.prefix)]
                .map(markdown_code);
        Hover {
            span,
            markdown: format!("The MCP server {name}, in {file}\n\nIts tools are {tools}."),
        }
    };
    let directory = wiring.server_directory()?;
    if let Some(usage) = wiring.server_uses().iter().find(|it| is_here(it.site, it.written.span)) {
        return Some(describe(usage.written.span, directory.resolve(usage)?));
    }
    let declared =
        wiring.declared().into_iter().find(|it| is_here(it.site, it.server.entry.key.span))?;
    Some(describe(declared.server.entry.key.span, &declared))
}

fn of_matcher(wiring: &Wiring<'_>, is_here: IsHere<'_>) -> Option<Hover> {
    let groups = wiring.groups().filter(|(_, event, _)| event.matches("tools"));
    let mut matchers = groups.filter_map(|(site, _, group)| Some((site, group.matcher()?)));
    let (_, node) = matchers.find(|(site, node)| is_here(*site, node.span))?;
    let matcher = Matcher::new(node.as_str()?);
    let reading = match matcher {
        Matcher::Names(_) => "A list of exact names",
        Matcher::Pattern(_) => "A regular expression, which may match any part of a name",
        Matcher::Any | Matcher::Invalid => return None,
    };
    let is_matched = |tool: &&str| matcher.matches(tool) && !CLAUDE_CODE.is_retired(tool);
    let tools = CLAUDE_CODE.known_tools().filter(is_matched).map(|it| CLAUDE_CODE.current_name(it));
    let tools = tools.unique().map(markdown_code).collect_vec();
    let tools = if tools.is_empty() { "none".to_owned() } else { series(tools, "and") };
    Some(Hover {
        span: node.span,
        markdown: format!("{reading}. Of the built-in tools it matches {tools}."),
    })
}
