//! Permission rules: their form, and which of them Claude Code skips.

use crate::engine::Severity;
use crate::prose::code;
use crate::syntax::Node;

const PATH_TOOLS: [&str; 6] = ["Read", "Edit", "Write", "Glob", "NotebookRead", "NotebookEdit"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum List {
    Allow,
    Ask,
    Deny,
}

impl List {
    pub fn key(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }

    /// Of a rule that does nothing.
    pub fn severity(self) -> Severity {
        if self == Self::Deny { Severity::Error } else { Severity::Warning }
    }

    /// What a rule that does nothing fails to do.
    pub fn loss(self) -> &'static str {
        match self {
            Self::Allow => "it allows nothing",
            Self::Ask => "it asks for nothing",
            Self::Deny => "it denies nothing",
        }
    }
}

/// An item of `permissions.allow`, `ask` or `deny`.
#[derive(Clone, Copy)]
pub struct Permission<'a> {
    pub list: List,
    pub node: &'a Node,
}

/// `Tool` or `Tool(specifier)`, as slices of its text.
#[derive(Clone, Copy)]
pub struct ToolRule<'t> {
    pub name: &'t str,
    pub specifier: Option<&'t str>,
}

/// What is wrong with a rule, and how to write it.
pub struct Objection {
    pub cause: String,
    pub help: String,
    pub meant: Option<String>,
    /// In `deny` and `ask` the rule stops some of the calls that it describes.
    pub is_leaky: bool,
}

impl Objection {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: help.into(), meant: None, is_leaky: false }
    }

    pub fn meaning(cause: impl Into<String>, meant: String) -> Self {
        let help = format!("write {}", code(&meant));
        Self { meant: Some(meant), ..Self::new(cause, help) }
    }
}

impl<'t> ToolRule<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        let Some((name, rest)) = text.split_once('(') else {
            let is_name = !text.trim().is_empty() && !text.contains(')');
            return is_name.then_some(Self { name: text, specifier: None });
        };
        let specifier = rest.strip_suffix(')').filter(|it| !it.is_empty() && !name.is_empty())?;
        Some(Self { name, specifier: Some(specifier) })
    }

    /// `None` also for several rules in one text, as in `Edit|Write` or `Bash(a) || Bash(b)`.
    pub fn parse_one(text: &'t str) -> Option<Self> {
        let rule = Self::parse(text).filter(|it| !it.name.contains([' ', '|', ',', '&', '=']))?;
        let is_joined = |rest: &str| {
            let next = rest.trim_start_matches([' ', '|', ',', '&']);
            let next = ["or ", "OR ", "and ", "AND "]
                .iter()
                .find_map(|it| next.strip_prefix(it))
                .unwrap_or(next);
            next.split_once('(').is_some_and(|(name, _)| {
                name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphabetic)
            })
        };
        (!rule.specifier.unwrap_or_default().split(')').skip(1).any(is_joined)).then_some(rule)
    }

    /// The same rule for another tool.
    pub fn renamed(self, name: &str) -> String {
        self.specifier.map_or_else(|| name.to_owned(), |it| format!("{name}({it})"))
    }

    /// The tool of `Bash:*`, which is how some think that a whole tool is written.
    pub fn starred_tool(self) -> Option<&'t str> {
        let tool = self.name.strip_suffix(":*").filter(|_| self.specifier.is_none())?;
        tool.chars().all(char::is_alphabetic).then_some(tool)
    }
}

impl<'a> Permission<'a> {
    /// Those of a settings file, less the strings that stand in for comments.
    pub fn all(settings: &'a Node) -> impl Iterator<Item = Self> {
        let lists = [List::Allow, List::Ask, List::Deny].into_iter();
        let all = lists.flat_map(move |list| {
            let items = settings.get("permissions").and_then(|it| it.get(list.key()));
            items.map_or(&[][..], Node::items).iter().map(move |node| Self { list, node })
        });
        all.filter(|it| !it.text().trim_start().starts_with('#') && !it.text().starts_with("//"))
    }

    pub fn text(self) -> &'a str {
        self.node.as_str().unwrap_or_default()
    }

    /// The rule that Claude Code loads, or why it skips the item.
    pub fn rule<'k>(self, tools: impl Iterator<Item = &'k str>) -> Result<ToolRule<'a>, Objection> {
        let Some(rule) = ToolRule::parse(self.text()) else {
            let help = "write `Tool` or `Tool(specifier)`, as in `Bash(npm test *)`";
            return Err(Objection::new("it has neither form of a rule", help));
        };
        self.objection(rule, tools).map_or(Ok(rule), Err)
    }

    fn objection<'k>(
        self,
        rule: ToolRule<'_>,
        mut tools: impl Iterator<Item = &'k str>,
    ) -> Option<Objection> {
        let name = rule.name;
        if name.starts_with(char::is_lowercase) && !name.contains('_') {
            let cause = "a tool's name starts with a capital";
            return Some(match tools.find(|it| it.eq_ignore_ascii_case(name)) {
                Some(tool) => Objection::meaning(cause, rule.renamed(tool)),
                None => Objection::new(cause, "name a tool; a shell command goes in `Bash(…)`"),
            });
        }
        let server = name.strip_prefix("mcp__").and_then(|it| it.split_once("__"));
        let is_within_server = server.is_some_and(|(server, _)| !server.contains('*'));
        if self.list == List::Allow && name.contains('*') && !is_within_server {
            let cause = "in `allow`, a name takes `*` only after `mcp__server__`";
            return Some(match rule.starred_tool() {
                Some(tool) => Objection::meaning(cause, tool.to_owned()),
                None => Objection::new(cause, "list each tool or server"),
            });
        }
        let specifier = rule.specifier?;
        if name.starts_with("mcp__") && (self.list == List::Allow || !specifier.contains(':')) {
            let cause = "a rule for an MCP tool takes no specifier";
            return Some(Objection::new(cause, format!("write {}", code(name))));
        }
        if PATH_TOOLS.contains(&name) && specifier.contains(":*") {
            return Some(Objection::new(
                "`:*` is only for commands",
                "write a glob, as in `src/**`",
            ));
        }
        let is_domain = specifier.starts_with("domain:") && !specifier.contains("://");
        if name == "WebFetch" && specifier != "*" && !is_domain {
            let cause = "`WebFetch` takes `domain:` and a host";
            return Some(match host_in(specifier) {
                Some(host) => Objection::meaning(cause, format!("WebFetch(domain:{host})")),
                None => Objection::new(cause, "write `WebFetch(domain:example.com)`"),
            });
        }
        None
    }
}

fn host_in(address: &str) -> Option<&str> {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let host = address.split(['/', ':']).next()?;
    let is_plain = host.chars().all(|c| c.is_alphanumeric() || ".-*".contains(c));
    (is_plain && (host.contains('.') || host == "localhost")).then_some(host)
}
