//! Claude Code's settings, hooks, MCP servers, plugins and memory files.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{CHECK, DIFF, Project, Shape, repeated, words};

const SETTINGS: &str = ".claude/settings.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

pub const SHAPES: &[Shape] = &[
    Shape {
        work: "Fixing a permission in the settings of each of N packages",
        size: 100,
        args: DIFF,
        proof: "\"Read\"",
        write: |project, size| {
            let settings = json!({"permissions": {"deny": ["Raed"]}});
            words(size).try_for_each(|word| project.json(&format!("{word}/{SETTINGS}"), &settings))
        },
    },
    Shape {
        work: "Settings on one line, with N values of a wrong type",
        size: 2000,
        args: CHECK,
        proof: "settings/invalid-value",
        write: |project, size| {
            project.json(SETTINGS, &json!({"enabledPlugins": map(size, "@shop", |_| json!("yes"))}))
        },
    },
    Shape {
        work: "N hooks that each misspell one of N scripts",
        size: 200,
        args: CHECK,
        proof: "hook/missing-script",
        write: |project, size| {
            words(size).try_for_each(|word| project.file(&format!("bin/{word}.sh"), ""))?;
            project.hooks(words(size).map(|word| format!("bash bin/{word}x.sh")))
        },
    },
    Shape {
        work: "N hooks that run one script with N exits that do not block",
        size: 300,
        args: CHECK,
        proof: "hook/cannot-block",
        write: |project, size| {
            let script = repeated(size, |word| format!("echo 'Blocked: {word}'; exit 1\n"));
            project.file(".claude/hooks/guard.sh", &script)?;
            project.hooks(words(size).map(|word| format!("bash .claude/hooks/guard.sh {word}")))
        },
    },
    Shape {
        work: "Fixing N misspelled tools in one matcher",
        size: 2000,
        args: DIFF,
        proof: "Read|Read",
        write: |project, size| {
            let hooks = [json!({"type": "command", "command": "true"})];
            let group = json!({"matcher": vec!["Raed"; size].join("|"), "hooks": hooks});
            project.json(SETTINGS, &json!({"hooks": {"PreToolUse": [group]}}))
        },
    },
    Shape {
        work: "Fixing an agent's N tools that each misspell one of N MCP servers",
        size: 500,
        args: DIFF,
        proof: "+tools: mcp__",
        write: |project, size| {
            let servers = map(size, "", |word| json!({"command": word}));
            project.json(".mcp.json", &json!({"mcpServers": servers}))?;
            let tools = words(size).map(|word| format!("mcp__{word}x__find")).join(", ");
            project.agent("helper", &format!("tools: {tools}\n"), "Help.\n")
        },
    },
    Shape {
        work: "N enabled plugins that each misspell one of a marketplace's N",
        size: 500,
        args: CHECK,
        proof: "settings/unknown-name",
        write: |project, size| {
            let source = json!({"source": "github", "repo": "shop/tools"});
            project.marketplace(size, |word| json!({"name": word, "source": source}))?;
            project.json(SETTINGS, &json!({"enabledPlugins": map(size, "x@shop", |_| json!(true))}))
        },
    },
    Shape {
        work: "N plugins that each pick one skill from a shared folder",
        size: 300,
        args: CHECK,
        proof: "no findings",
        write: |project, size| {
            words(size).try_for_each(|word| project.skill("skills", &word, "Work.\n"))?;
            project.marketplace(size, |word| {
                json!({"name": word, "source": "./", "skills": [format!("./skills/{word}")]})
            })
        },
    },
    Shape {
        work: "N skills that run a command, beside N permissions",
        size: 300,
        args: CHECK,
        proof: "skill/unapproved-command",
        write: |project, size| {
            let allowed = words(size).map(|word| format!("Bash({word} *)")).collect_vec();
            project.json(SETTINGS, &json!({"permissions": {"allow": allowed}}))?;
            words(size)
                .try_for_each(|word| project.skill(".claude/skills", &word, "See !`npm test`\n"))
        },
    },
    Shape {
        work: "Fixing N imports of one memory file",
        size: 300,
        args: DIFF,
        proof: "+Follow @../docs/",
        write: |project, size| {
            words(size)
                .try_for_each(|word| project.file(&format!("docs/{word}.md"), "Be kind.\n"))?;
            project
                .file(".claude/CLAUDE.md", &repeated(size, |it| format!("Follow @docs/{it}.md\n")))
        },
    },
];

/// The first `size` words, with `suffix`, as keys.
fn map(size: usize, suffix: &str, value: impl Fn(&str) -> Value) -> Map<String, Value> {
    words(size).map(|word| (format!("{word}{suffix}"), value(&word))).collect()
}

impl Project<'_> {
    fn json(&self, name: &str, value: &Value) -> Result<()> {
        self.file(name, &format!("{value}\n"))
    }

    fn hooks(&self, commands: impl Iterator<Item = String>) -> Result<()> {
        let hooks = commands.map(|it| json!({"type": "command", "command": it})).collect_vec();
        self.json(SETTINGS, &json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}}))
    }

    fn marketplace(&self, size: usize, entry: impl Fn(&str) -> Value) -> Result<()> {
        let plugins = words(size).map(|word| entry(&word)).collect_vec();
        self.json(
            MARKETPLACE,
            &json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins}),
        )
    }
}
