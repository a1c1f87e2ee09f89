use std::cell::RefCell;

use crate::engine::prelude::*;
use crate::formats::agent::index::Lookup;
use crate::formats::claude::index::{NameKind, Site, Wiring};
use crate::formats::claude::model::{
    Event, Group, HOOKS, Matcher, Objection, ToolRule, add_string, excerpt,
};
use crate::formats::claude::rules::{known_tools, respell};
use crate::prose::one_of;

pub static RULE: Rule = Rule {
    id: "hook/dead-matcher",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A matcher, or a name in it, that can never match.",
    why: "A matcher of letters, digits, `_`, `-`, `,`, `|` and spaces is a list of exact \
          names; any other is a JavaScript regular expression. On a tool event it sees only \
          the tool's name, so `Bash(git *)` and `mcp__server` match nothing. It is an error on \
          `PreToolUse` and `PermissionRequest`, where the call goes unguarded, and otherwise a \
          warning. The fix mends a name, adds `__.*`, or moves a permission rule to `if`.",
    silent: "The name is merely unknown, or the right one is listed too. An older name such as \
          `MultiEdit` stands beside a current one, or another entry matches its successor.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PreToolUse": [
  {"matcher": "Bash(git commit *)", "hooks": [{"type": "command", "command": "make test"}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make test", "if": "Bash(git commit *)"}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, hooks) in &wiring.hooks {
        for (event, groups) in
            hooks.events.iter().filter(|(it, _)| !it.matches("nothing") && !it.matches("files"))
        {
            let judge =
                Judge { wiring, site: *site, event: *event, groups, covered: RefCell::default() };
            groups.iter().for_each(|group| judge.check(group, report));
        }
    }
}

struct Judge<'a, 'p> {
    wiring: &'a Wiring<'p>,
    site: Site<'a>,
    event: Event,
    groups: &'a [Group],
    /// Whether some group matches each tool that was asked about.
    covered: RefCell<FxHashMap<&'static str, bool>>,
}

impl Judge<'_, '_> {
    fn check(&self, group: &Group, report: &mut Report<'_>) {
        let Some(node) = group.matcher() else { return };
        let (file, text) = (self.site.file, node.as_str().unwrap_or_default());
        let matcher = Matcher::new(text);
        let mut dead = Vec::new();
        if let Matcher::Names(names) = &matcher {
            dead.extend(names.iter().filter_map(|name| Some((*name, self.of_name(name)?))));
            let names: FxHashSet<&str> = names.iter().copied().collect();
            dead.retain(|(_, it)| !it.meant.as_deref().is_some_and(|meant| names.contains(meant)));
        }
        if dead.is_empty() {
            dead.extend(self.of_whole(&matcher, text).map(|it| (text, it)));
        }
        let moved = if dead.is_empty() { None } else { self.moved_to_if(group, text) };
        for (part, objection) in dead {
            let written = excerpt(file.text(), node, part);
            let outcome = if part == text {
                "these hooks never run"
            } else {
                "these hooks do not run for it"
            };
            report
                .add(
                    file.at(written.span),
                    format!("{} never matches, so {outcome}: {}", code(part), objection.cause),
                )
                .severity(if self.event.is_guard() { Severity::Error } else { Severity::Warning })
                .help(objection.help)
                .fix(objection.meant.map(|it| respell(file, [written], &it)))
                .fix(moved.clone());
        }
    }

    fn of_name(&self, name: &str) -> Option<Objection> {
        if self.event.matches("agents") {
            let Lookup::Mistaken(meant) = self.wiring.look_up(self.site, NameKind::Agent, name)
            else {
                return None;
            };
            return Some(Objection::meaning("no agent has that name", meant.into_iter().next()?));
        }
        if !self.event.matches("tools") {
            let values = self.event.matcher_values();
            let meant = near::near_miss(name, values.iter().copied())
                .filter(|_| !values.contains(&name))?;
            return Some(Objection::meaning("the event has no such value", meant.to_owned()));
        }
        let tools = || known_tools(self.site.file);
        if tools().any(|it| it == name) {
            None
        } else if name
            .strip_prefix("mcp__")
            .is_some_and(|it| it.split_once("__").is_none_or(|(_, tool)| tool.is_empty()))
        {
            let server = name.trim_end_matches('_');
            let meant =
                if server == "mcp" { "mcp__.*".to_owned() } else { format!("{server}__.*") };
            Some(Objection::meaning("a name must be that of one tool", meant))
        } else if name.contains(' ') {
            Some(Objection::new(
                "no tool's name has a space",
                "part names with `|`, and put a condition on the call in the hook's `if`",
            ))
        } else {
            Some(Objection::meaning(
                "no tool has that name",
                near::near_miss(name, tools())?.to_owned(),
            ))
        }
    }

    fn of_whole(&self, matcher: &Matcher<'_>, text: &str) -> Option<Objection> {
        let tools = || known_tools(self.site.file);
        let is_about_input = || {
            let follows = |tool| {
                text.strip_prefix(tool)
                    .is_some_and(|it: &str| it.starts_with(['(', ':']) || it.contains(' '))
            };
            !text.contains("mcp_") && (text.contains("==") || tools().any(follows))
        };
        let values = self.event.matcher_values();
        match matcher {
            Matcher::Pattern(_) | Matcher::Invalid
                if self.event.matches("tools") && is_about_input() =>
            {
                let help = "name the tool here, and put the rule in the hook's `if`";
                (!tools().any(|it| matcher.matches(it)))
                    .then(|| Objection::new("a matcher sees only the tool's name", help))
            }
            Matcher::Invalid => Some(Objection::new(
                "it is not a valid regular expression",
                "write `.*` for any text, and `\\` before a literal bracket",
            )),
            Matcher::Names(names) if self.event.matches("tools") => self.of_former(names),
            _ if values.is_empty() || values.iter().any(|it| matcher.matches(it)) => None,
            _ => Some(Objection::new(
                "the event has no such value",
                format!("write {}", one_of(values)),
            )),
        }
    }

    fn of_former(&self, names: &[&str]) -> Option<Objection> {
        let successor = |name: &&str| HOOKS.root().keyword("x-successors")?.get(*name)?.as_str();
        let successors: Vec<&'static str> = names.iter().map(successor).collect::<Option<_>>()?;
        let mut others = self.groups.iter().filter_map(|it| it.matcher()?.as_str());
        let first = successors.first()?;
        let search = || others.any(|it| it.contains(first) && Matcher::new(it).matches(first));
        let is_covered = *self.covered.borrow_mut().entry(first).or_insert_with(search);
        (!is_covered).then(|| {
            Objection::meaning("Claude Code no longer has that tool", successors.join("|"))
        })
    }

    fn moved_to_if(&self, group: &Group, matcher: &str) -> Option<Fix> {
        let file = self.site.file;
        let rule = ToolRule::parse_one(matcher)
            .filter(|it| it.specifier.is_some() && self.event.matches("tools"))?;
        let is_regex = matcher.contains(".*") || matcher.contains(['|', '\\']);
        if is_regex || known_tools(file).all(|it| it != rule.name) {
            return None;
        }
        let mut edits = vec![edit::set_string(group.matcher()?, rule.name)?];
        for handler in &group.handlers {
            edits.push(
                add_string(file.text(), &handler.node, "if", matcher)
                    .filter(|_| handler.node.get("if").is_none())?,
            );
        }
        Some(Fix::new("Move the rule to `if`", file, edits))
    }
}
