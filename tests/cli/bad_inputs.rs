//! The bad inputs that both the command line and the server must get through.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::bad_input::check;
use crate::sandbox::{BINARY, Sandbox};

/// Generous for a debug build: the caps turn a runaway into a failure, and measure nothing.
pub const CPU_SECONDS: u64 = 400;

/// The program, with its time and memory capped.
pub fn capped() -> Command {
    let mut command = Command::new("sh");
    let caps = format!("ulimit -t {CPU_SECONDS}; ulimit -d 2097152; exec \"$0\" \"$@\"");
    command.args(["-c", &caps, BINARY]);
    command
}

#[test]
fn unreadable_files() {
    UNREADABLE.iter().for_each(check);
}

#[test]
fn deep_nesting() {
    DEEP.iter().for_each(check);
}

#[test]
fn large_files() {
    LARGE.iter().for_each(check);
}

#[test]
fn large_playbooks() {
    PLAYBOOKS.iter().for_each(check);
}

pub struct BadInput {
    pub name: &'static str,
    pub write: fn(&Sandbox),
    /// Words that some finding must hold.
    pub says: &'static str,
}

const fn input(name: &'static str, says: &'static str, write: fn(&Sandbox)) -> BadInput {
    BadInput { name, write, says }
}

const SKILL: &str = ".claude/skills/odd/SKILL.md";
const TASK: &str = ".converge/playbooks/default/tasks/01-odd/TASK.md";
const HEAD: &str = "---\nname: odd\ndescription: Odd.\n";
const DEPTH: usize = 10_000;

const UNREADABLE: &[BadInput] = &[
    input("UTF-16", "UTF-16", |it| {
        it.write(
            SKILL,
            "\u{feff}---\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        )
    }),
    input("Latin-1", "byte 0xE9 on line 2", |it| it.write(TASK, b"---\ntitle: caf\xe9\n---\n")),
    input("a Latin-1 adapter", "not UTF-8", |it| {
        it.write("a.md", b"# \xe9\n## Activation Patterns\n## Reward Signal\n")
    }),
    input("an empty file", "TASK.md", |it| it.write(TASK, "")),
    input("20 MB", "limit of 4 MiB", |it| {
        it.write(SKILL, format!("{HEAD}---\n{}", "Some words.\n".repeat(1_750_000)))
    }),
    input("a folder", "it is a folder", |it| fs::create_dir_all(it.path(SKILL)).unwrap()),
    input("a pipe", "it is a pipe", |it| {
        fs::create_dir_all(it.path(".claude/skills/odd")).unwrap();
        let pipes = [SKILL, ".gitignore", "spec-lint.toml", "notes.md"].map(|path| it.path(path));
        assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    }),
    input("a name that is not UTF-8", "path is not UTF-8", |it| {
        it.write(OsStr::from_bytes(b".claude/agents/\xff.md"), HEAD)
    }),
    input("links that loop or leave", "", |it| {
        for (link, target) in [
            ("up", ".."),
            ("self.md", "self.md"),
            ("gone.md", "nowhere"),
            ("a", "b"),
            ("b", "a"),
            ("out", "../../.."),
        ] {
            symlink(target, it.path(".claude/agents").join(link)).unwrap();
        }
    }),
];

const DEEP: &[BadInput] = &[
    input("alias expansion", "limit of 100000 nodes", |it| {
        let levels = (1..10)
            .map(|n| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(",")));
        it.write(SKILL, format!("{HEAD}l0: &l0 x\n{}---\n", levels.collect::<String>()));
    }),
    input("a long text aliased", "aliases expanded it is past the limit of 4 MiB", |it| {
        it.write(
            TASK,
            format!(
                "---\na: &a {}\ninputs: [{}]\nchecks: [{1}]\n---\n",
                "x".repeat(1 << 20),
                "*a,".repeat(20_000)
            ),
        );
    }),
    input("deep YAML", "limit of 128", |it| {
        it.write(SKILL, format!("{HEAD}a: {}{}\n---\n", "[".repeat(DEPTH), "]".repeat(DEPTH)))
    }),
    input("deep JSON", "limit of 128", |it| it.write("a.md", adapter(&"[".repeat(DEPTH)))),
    input("deep Markdown", "gone.md", |it| {
        let nested = ["> ", "- ", "[", "*a "].map(|opener| opener.repeat(DEPTH) + "x\n\n").concat();
        let body = format!(
            "{nested}[a](gone.md)\n\n<!-- spec-lint: ignore gate -->\n::GATE:: id=a\n\n```sh\na\n```\n## Pains\n\n{nested}"
        );
        for path in [SKILL, TASK, "docs/personas/odd.md", ".claude/agents/odd.md"] {
            it.write(path, format!("{HEAD}slug: odd\n---\n{body}"));
        }
        it.write("a.md", adapter("{}") + &body);
    }),
    input("deep and unclosed shell", "", |it| {
        let commands = ["(", "{ ", "$(", "if ", "case a in a) "]
            .into_iter()
            .flat_map(|it| [it.repeat(40), it.repeat(DEPTH)]);
        let checks = commands
            .enumerate()
            .map(|(id, command)| format!("  - {{id: c{id}, cmd: '{command}'}}\n"));
        it.write(TASK, format!("---\nchecks:\n{}---\n", checks.collect::<String>()));
    }),
    input("globs built to explode", "", |it| {
        let globs = [
            "{a,b}".repeat(200),
            "*a".repeat(200),
            format!("**/*a{}", "?".repeat(60)),
            "{a,".repeat(DEPTH),
            "**/a/".repeat(200),
        ];
        let list = |end: &str| {
            globs.iter().map(|glob| format!("  - 'w/{glob}{end}'\n")).collect::<String>()
        };
        it.write(TASK, format!("---\noutputs:\n{}---\nWork.\n", list("b.md")));
        it.write(TASK.replace("01", "02"), format!("---\ninputs:\n{}---\nWork.\n", list("c.md")));
    }),
];

const LARGE: &[BadInput] = &[
    input("a 2 MB line", "gone.md", |it| {
        let line = format!("{}[a](gone.md) ", "wörd/x.md ".repeat(200)).repeat(900);
        for path in [SKILL, TASK, ".claude/agents/odd.md"] {
            it.write(path, format!("{HEAD}---\n{line}\n"));
        }
        it.write("a.md", adapter("{}") + &line);
    }),
    input("20,000 findings in one file", "`rEAD999`", |it| {
        it.write(
            ".claude/agents/odd.md",
            format!(
                "{HEAD}tools:\n  - Read\n{}---\n",
                (0..20_000).map(|n| format!("  - rEAD{n}\n")).collect::<String>()
            ),
        );
    }),
    input("20,000 fixes in one file", "`grep`", |it| {
        it.write(
            ".claude/agents/odd.md",
            format!("{HEAD}tools: [Read{}]\n---\n", ", grep".repeat(20_000)),
        );
    }),
    input("20,000 inputs that nothing produces", "w/900.md", |it| {
        let list = |folder: &str| {
            (0..20_000).map(|n| format!("  - {folder}/{n}.md\n")).collect::<String>()
        };
        it.write(
            TASK,
            format!("---\ninputs:\n{}outputs:\n{}---\nWork.\n", list("w"), list("out/a")),
        );
    }),
];

const PLAYBOOKS: &[BadInput] = &[
    input("a chain of 10,000 tasks", "", |it| ring(it, "depends_on: []")),
    input("a cycle of 10,000 tasks", "cycle", |it| ring(it, "depends_on: [t9999]")),
];

fn adapter(payload: &str) -> String {
    let contract = format!(
        "```json\n{{\"contract\": {{\"type\": \"comment\", \"comment\": {payload}}}}}\n```"
    );
    format!("# A\n\n## Activation Patterns\n\n## Step\n\n{contract}\n\n## Reward Signal\n\n")
}

fn ring(sandbox: &Sandbox, first_edge: &str) {
    for number in 0..10_000usize {
        let edge = number.checked_sub(1).map_or(first_edge.into(), |last| {
            format!("depends_on: [t{last}]\ninputs: [w/{last}.md]")
        });
        let text = format!(
            "---\n{edge}\noutputs: [w/{number}.md]\nchecks: [{{id: a, cmd: ls w/{number}.md}}]\n---\nWork.\n"
        );
        sandbox.write(TASK.replace("01-odd", &format!("t{number}")), text);
    }
}
