use crate::engine::prelude::*;
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::allow_rules;
use crate::formats::agent::model::body::Program;

pub static RULE: Rule = Rule {
    id: "skill/unapproved-command",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "An injected command that no permission allows.",
    why: "Claude Code runs `` !`command` `` before the model sees the skill, even within a code \
          block, and never asks for permission. Unless the user has allowed the command, the \
          whole skill stops. This checks scripts, and `npm`, `npx`, `pnpm`, `yarn`, `uv`, \
          `make`, `cargo`, `go`, `gh` and `curl`.",
    silent: "A `Bash` rule of `allowed-tools`, or of the project's settings, is bare or starts with \
          the program. The command only asks for a version, or runs another program, which Claude \
          Code may know to be harmless.",
    bad: "\
-- .claude/commands/status.md --
Sum up these results: !`npm test`
",
    good: "\
-- .claude/commands/status.md --
---
allowed-tools: Bash(npm test)
---
Sum up these results: !`npm test`
",
};

const PROGRAMS: [&str; 10] =
    ["npm", "npx", "pnpm", "yarn", "uv", "make", "cargo", "go", "gh", "curl"];

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let mut by_settings = FxHashMap::default();
    for item in agents.read_by_claude_code().filter(|it| !it.body.injections.is_empty()) {
        if item.string("shell") == Some("powershell") {
            continue;
        }
        let words = item.list("allowed-tools").into_iter().flat_map(|list| list.words);
        let own = Allowed::by(words.map(|it| it.text));
        // A plugin's users have settings of their own.
        let shared = item.scope().filter(|_| item.plugin().is_none()).map(|claude| {
            &*by_settings
                .entry(claude)
                .or_insert_with(|| Allowed::by(allow_rules(agents.project, claude)))
        });
        let is_refused = |it: &&Program| {
            needs_approval(it) && !own.has(&it.name) && !shared.is_some_and(|all| all.has(&it.name))
        };
        let programs = item.body.injections.iter().flat_map(|it| &it.programs);
        for program in programs.filter(is_refused).unique_by(|it| &*it.name) {
            let message = format!(
                "nothing allows {}, so the {} stops here unless its user has allowed that",
                code(&*program.name),
                item.kind.noun()
            );
            let rule = code(format!("Bash({} *)", *program.name));
            report.add(item.file.at(program.name.span), message).help(format!(
                "add {rule}, or a narrower rule, to `allowed-tools`; in an example, put a character before the `!`"
            ));
        }
    }
}

fn needs_approval(program: &Program) -> bool {
    let is_own_script = program.script.as_ref().is_some_and(|it| !it.starts_with('/'));
    (is_own_script || PROGRAMS.contains(&program.name.as_str())) && !program.only_asks_version
}

/// The programs that some permission rules may allow.
#[derive(Default)]
struct Allowed {
    names: FxHashSet<String>,
    starts: FxHashSet<String>,
}

impl Allowed {
    fn by(rules: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut allowed = Self::default();
        rules.into_iter().for_each(|rule| allowed.add(rule.as_ref()));
        allowed
    }

    fn add(&mut self, rule: &str) {
        let pattern = rule.trim_start_matches(['[', '"', '\'']).strip_prefix("Bash");
        let Some(pattern) = pattern.or((rule == "*").then_some("")) else { return };
        let pattern = pattern.trim_matches(['(', ')']).replace(['"', '\''], "");
        let first = pattern.split([' ', ':']).next().unwrap_or_default();
        match first.split_once('*') {
            Some((start, _)) => self.starts.insert(start.to_owned()),
            None if first.is_empty() || first.contains('=') => self.starts.insert(String::new()),
            None => self.names.insert(first.to_owned()),
        };
    }

    fn has(&self, program: &str) -> bool {
        let mut starts = (0..=program.len()).filter_map(|length| program.get(..length));
        self.names.contains(program) || starts.any(|it| self.starts.contains(it))
    }
}
