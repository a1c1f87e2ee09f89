//! One contract: its type, the adapters it names and what its command proves.

use super::gate::{self, Gate};
use super::slug::{self, Name};
use super::verdict_file::{self, Access};
use super::{Dialect, mutation, words};
use crate::near;
use crate::span::{self, Span};
use crate::syntax::shell::{Script, Verdict};
use crate::syntax::{Entry, Node};
use crate::text::enclosed;

/// Placing a name in a string with escapes takes time in proportion to the string.
const MOST_NAMES_IN_A_STRING: usize = 64;

pub struct Contract {
    /// With both fence lines.
    pub block: Span,
    /// The `contract` key.
    pub key: Span,
    /// The value under it.
    pub object: Node,
    pub links: Vec<Link>,
    /// The scheme of each `kairos://` URI, whatever it leads to.
    pub old_schemes: Vec<Span>,
    /// Whether its command can fail. `None` unless it is required, and plain bash or sh.
    pub verdict: Option<Verdict>,
    pub gate: Option<Gate>,
    pub access: Access,
    /// What its command changes for good before it has read a verdict.
    pub mutation: Option<&'static str>,
    /// Its command has the word "verdict".
    pub reads_verdict: bool,
    /// Its command checks that a verdict is `PASS` or `FAIL`, as a critic's last layer does.
    pub issues_verdict: bool,
}

/// An adapter that a contract names.
pub struct Link {
    pub name: Name,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// The agent itself is sent there.
    Forward,
    /// A `forward` call in `subagent.mcp`.
    Call,
    /// An item of `subagent.mcp` that would be such a call, but for a typo in a key or the tool.
    Typo,
    /// `subagent.context` says to run it. A bare word here may be no slug at all.
    Context,
    Mention,
}

/// Why a live contract was surely not meant as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Example {
    InComment,
    InFence,
    /// The value that is nothing but a `<placeholder>`.
    Placeholder(Span),
}

impl Contract {
    pub(super) fn new(text: &str, block: Span, root: Node) -> Self {
        let Entry { key, value } = root.entry("contract").expect("a layer has a contract").clone();
        let mut contract = Self {
            block,
            key: key.span,
            object: value,
            links: Vec::new(),
            old_schemes: Vec::new(),
            verdict: None,
            gate: None,
            access: Access::default(),
            mutation: None,
            reads_verdict: false,
            issues_verdict: false,
        };
        contract.links = contract.find_links(text);
        contract.old_schemes = contract.find_old_schemes(text);
        contract.read_command();
        contract
    }

    /// The `type`, as written; empty if it is not a string.
    pub fn kind(&self) -> &str {
        self.object.get("type").map_or("shell", |it| it.as_str().unwrap_or_default())
    }

    /// The `type` value, or the `contract` key without one.
    pub fn kind_span(&self) -> Span {
        self.object.get("type").map_or(self.key, |it| it.span)
    }

    pub fn payload(&self) -> Option<&Entry> {
        self.object.entry(self.kind())
    }

    /// A value of the payload, if the contract has this type.
    pub fn field(&self, kind: &str, key: &str) -> Option<&Node> {
        self.payload().filter(|it| it.name() == kind)?.value.get(key)
    }

    pub fn cmd(&self) -> Option<&Node> {
        let outer = || self.object.get("cmd").filter(|_| self.kind() == "shell");
        self.field("shell", "cmd").or_else(outer).filter(|it| it.as_str().is_some())
    }

    pub fn is_required(&self) -> bool {
        self.object.get("required").and_then(Node::as_bool) != Some(false)
    }

    pub fn link(&self, via: Via) -> Option<&Name> {
        self.links.iter().find(|link| link.via == via).map(|link| &link.name)
    }

    /// The `prompt`, if it asks a person to approve something irreversible.
    pub fn approval_prompt(&self) -> Option<&Node> {
        self.field("user_input", "prompt")
            .filter(|it| it.as_str().is_some_and(mutation::asks_leave))
    }

    /// The file that the subagent is told to leave the verdict in.
    pub fn promised_file(&self) -> Option<String> {
        verdict_file::promised_in(self.field("subagent", "context")?.as_str()?)
    }

    /// Every variable and file that its strings name.
    pub fn named_files(&self) -> impl Iterator<Item = String> {
        self.strings().flat_map(|(_, value)| verdict_file::named_in(value))
    }

    /// The first thing in it that only KAIROS takes.
    pub fn legacy(&self) -> Option<Span> {
        let kind = matches!(self.kind(), "mcp" | "tensor").then(|| self.kind_span());
        let names = self.links.iter().map(|link| &link.name);
        let name =
            names.into_iter().find(|it| it.scheme == Some(Dialect::Kairos) || it.is_retired());
        kind.or(name.map(|it| it.span)).or(self.old_schemes.first().copied())
    }

    /// Whether it was meant to run a command, but a key or its type is wrong.
    pub(super) fn is_unreadable_shell(&self) -> bool {
        self.cmd().is_none() && (self.kind() == "shell" || self.object.get("shell").is_some())
    }

    pub(super) fn placeholder(&self) -> Option<Example> {
        let is_placeholder = |node: &&Node| {
            let value = node.as_str().unwrap_or_default().trim();
            let value = value
                .split_once(slug::URI_MIDDLE)
                .filter(|(scheme, _)| !scheme.contains(' '))
                .map_or(value, |(_, slug)| slug);
            let inner = enclosed(value, '<', '>');
            inner.is_some_and(|it| !it.is_empty() && !it.contains(['<', '>']))
        };
        let calls = self.calls().flat_map(|call| [call.get("tool_name"), forward_uri(call)]);
        let own = [("mcp", "tool_name"), ("user_input", "prompt"), ("subagent", "context")];
        let own = own.map(|(kind, key)| self.field(kind, key));
        let values = [self.cmd(), self.target()].into_iter().chain(own).chain(calls);
        values.flatten().find(is_placeholder).map(|node| Example::Placeholder(node.span))
    }

    /// Where the agent itself is sent.
    fn target(&self) -> Option<&Node> {
        let call =
            || self.payload().filter(|it| it.name() == "mcp").and_then(|it| forward_uri(&it.value));
        self.field("forward", "target").or_else(call)
    }

    pub fn calls(&self) -> impl Iterator<Item = &Node> {
        self.field("subagent", "mcp").into_iter().flat_map(Node::one_or_many)
    }

    fn strings(&self) -> impl Iterator<Item = (&Node, &str)> {
        self.object.descendants().filter_map(|node| Some((node, node.as_str()?)))
    }

    fn find_links(&self, text: &str) -> Vec<Link> {
        let span_of = |node: &Node| node.span;
        let (target, context) =
            (self.target().map(span_of), self.field("subagent", "context").map(span_of));
        let calls: Vec<Span> = self.calls().filter_map(forward_uri).map(span_of).collect();
        let typos =
            self.calls().filter(|call| forward_uri(call).is_none() && is_like_forward(call));
        let typos: Vec<Span> = typos.map(span_of).collect();
        let mut links = Vec::new();
        for (node, value) in self.strings() {
            let whole = |via| Name::whole(value).map(|name| vec![Link { name, via }]);
            let found = match Some(node.span) {
                span if span == target => whole(Via::Forward),
                span if span == context => Some(links_in_context(value)),
                _ if value.contains(slug::URI_MIDDLE)
                    && span::any_contains(&typos, node.span.start) =>
                {
                    whole(Via::Typo)
                }
                _ => calls.binary_search(&node.span).ok().and_then(|_| whole(Via::Call)),
            };
            let mentions =
                || slug::uris(value).map(|name| Link { name, via: Via::Mention }).collect();
            for Link { name, via } in
                found.unwrap_or_else(mentions).into_iter().take(MOST_NAMES_IN_A_STRING)
            {
                let place = |span: Span| node.span_of(text, span.range());
                if let Some((span, slug_span)) = place(name.span).zip(place(name.slug_span)) {
                    links.push(Link { name: Name { span, slug_span, ..name }, via });
                }
            }
        }
        links
    }

    fn find_old_schemes(&self, text: &str) -> Vec<Span> {
        let length = Dialect::Kairos.scheme().len();
        let schemes = self.strings().flat_map(|(node, value)| {
            let found = value.match_indices("kairos://").take(MOST_NAMES_IN_A_STRING);
            found.filter_map(move |(at, _)| node.span_of(text, at..at + length))
        });
        schemes.collect()
    }

    fn read_command(&mut self) {
        let Some(cmd) = self.cmd().and_then(Node::as_str) else { return };
        let setting = |key| self.field("shell", key).or(self.object.get(key));
        let interpreter = setting("interpreter").map_or(Some("bash"), Node::as_str);
        let is_shell = matches!(interpreter.map(str::trim), Some("bash" | "sh"));
        let script = is_shell.then(|| Script::parse(cmd));
        let args = setting("args").into_iter().flat_map(Node::items).filter_map(Node::as_str);
        let gate =
            args.chain([cmd]).any(gate::is_about_verdict).then(|| match self.is_required() {
                true => Gate::of(cmd, script.as_ref()),
                false => Gate::Optional,
            });
        let has_flags = setting("flags").is_some_and(|it| !it.one_or_many().is_empty());
        let reads_verdict = gate::names_verdict(cmd);
        let issues_verdict = reads_verdict && gate::takes_either(cmd);
        if let Some(script) = &script {
            self.access = Access::of(cmd, script);
            self.mutation = unguarded_mutation(script);
        }
        self.verdict = script.filter(|_| self.is_required() && !has_flags).map(|it| it.verdict);
        (self.gate, self.reads_verdict, self.issues_verdict) =
            (gate, reads_verdict, issues_verdict);
    }
}

/// The `arguments.uri` of a call to the `forward` tool.
fn forward_uri(call: &Node) -> Option<&Node> {
    call.get("tool_name").and_then(Node::as_str).filter(|tool| *tool == "forward")?;
    call.get("arguments")?.get("uri")
}

/// Whether a call is to the `forward` tool, however its key and name are spelled.
pub fn is_like_forward(call: &Node) -> bool {
    let mut values = call.entries().iter().filter_map(|entry| entry.value.as_str());
    values.any(|it| it == "forward" || near::is_near_miss(it, "forward"))
}

fn unguarded_mutation(script: &Script) -> Option<&'static str> {
    for command in &script.commands {
        let words = command.words.iter().map(|word| word.text.as_str());
        if let Some(mutation) = mutation::in_words(words.clone()) {
            return Some(mutation);
        }
        if words.into_iter().any(gate::is_about_verdict) {
            break;
        }
    }
    None
}

fn links_in_context(context: &str) -> Vec<Link> {
    let bare = words::objects_of_running(context).filter_map(|word| Name::bare(word, context));
    let names = slug::uris(context).chain(bare).take(MOST_NAMES_IN_A_STRING);
    let links = names.map(|name| {
        let via = if words::is_negated(&context[..name.span.start]) {
            Via::Mention
        } else {
            Via::Context
        };
        Link { name, via }
    });
    links.collect()
}
