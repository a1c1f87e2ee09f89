//! From a file's text and role to its model.

use super::body::Body;
use super::recognition::{self, Recognised};
use super::{AgentFile, Flaw, Header, Origin, Role, SpecKind, ToolReview, links, models};
use crate::engine::Input;
use crate::files::path;
use crate::formats::agent::hosts::Reader;
use crate::span::Span;
use crate::syntax::{Fault, FaultKind, Node};
use crate::text::Needle;

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<AgentFile> {
    let text = input.text;
    if role.origin == Origin::Library && !recognition::may_be_agent(text) {
        return None;
    }
    let (header, fault) = read(input, role);
    let Recognised { origin, needs_neighbours } = recognition::recognise(input, role, &header)?;
    input.reading.frontmatter = header.frontmatter();
    let has_body = (origin.is_claude_code() || origin == Origin::Portable) && !header.is_lost();
    let has_links = has_body && !input.is_background();
    let links = if has_links { links::find(text, header.body) } else { Vec::new() };
    let body =
        if has_body { Body::read(text, header.body, role.kind, origin) } else { Body::default() };
    let tmp_marker =
        (origin.reads_tiers() && !header.is_lost()).then(|| tmp_marker(text)).flatten();
    let (kind, (mut tool_review, mut model_doubt)) = (role.kind, Default::default());
    if origin.is_claude_code() {
        let name = header.root.get("name").and_then(Node::as_str);
        let main_agent = role.main_agent.as_deref().and_then(|it| it.rsplit(':').next());
        let is_main = main_agent == Some(name.unwrap_or(path::stem(input.path)));
        tool_review = ToolReview::of(text, &header.root, kind, is_main, input.settings);
        let model = header.root.get("model");
        model_doubt =
            model.and_then(|it| models::doubt(text, it, kind, input.settings, role.has_gateway));
    }
    let file = AgentFile {
        kind,
        origin,
        header,
        links,
        body,
        tool_review,
        model_doubt,
        tmp_marker,
        needs_neighbours,
        names_stamp: Default::default(),
        role: role.clone(),
    };
    if file.has_known_syntax() {
        input.faults.extend(fault.map(|fault| fault.with_consequence(file.loss(text).1)));
        input.faults.extend(file.header.root.duplicate_keys());
    }
    Some(file)
}

fn read(input: &Input<'_>, role: &Role) -> (Header, Option<Fault>) {
    let owner =
        role.owner.filter(|_| !matches!(role.origin, Origin::Portable | Origin::Undiscovered(_)));
    let reader = match role.origin {
        Origin::Library => Reader::Claude,
        _ => owner.map_or(Reader::Portable, |it| it.reader),
    };
    if input.has_byte_order_mark && owner.is_some_and(|it| it.refuses_byte_order_mark) {
        let cause = "the file starts with a byte order mark";
        let fault = Fault::new(FaultKind::ByteOrderMark, Span::empty(0), cause);
        return (Header::unread(None, 0, Some(Flaw::Unparsed)), Some(fault));
    }
    let (header, fault) = Header::read(input.text, reader);
    if (role.kind, role.origin) == (SpecKind::Agent, Origin::Project) && header.block.is_none() {
        return (Header::unfenced(input.text, path::stem(input.path)).unwrap_or(header), fault);
    }
    (header, fault)
}

/// The first `/tmp/claude-verify` in a text that never mentions `state/markers/`.
pub(crate) fn tmp_marker(text: &str) -> Option<Span> {
    static MARKER: Needle = Needle::new("/tmp/claude-verify");
    let at = MARKER.starts_in(text).next()?;
    (!text.contains("state/markers/")).then_some(Span::new(at, at + MARKER.text.len()))
}
