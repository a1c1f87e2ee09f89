//! Agents, skills, suppressions, other hosts, gates and declared kinds.

use std::fs;
use std::os::unix::fs::symlink;

use super::{CHECK, DIFF, Shape, repeated, words};

const NOTES: &str = r#"
[kind.note]
files = ["notes/*.md"]

[link.page]
line = '^See (\S+)'
to = "path"
"#;

pub const SHAPES: &[Shape] = &[
    Shape {
        work: "N idle suppressions in a row",
        size: 2000,
        args: CHECK,
        proof: "syntax/unused-suppression",
        write: |project, size| {
            let comments = "# spec-lint: ignore agent/invalid-model\n".repeat(size);
            project.agent("helper", &(comments + "model: sonnet\n"), "Help.\n")
        },
    },
    Shape {
        work: "N suppressions for the whole file, and N findings",
        size: 3000,
        args: CHECK,
        proof: "no findings",
        write: |project, size| {
            let comment = "<!-- spec-lint: ignore-file skill/broken-link -->";
            project.agent(
                "helper",
                "",
                &repeated(size, |it| format!("{comment}\nSee [x]({it}.md).\n\n")),
            )
        },
    },
    Shape {
        work: "N suppressions of unknown rules on one line",
        size: 300,
        args: CHECK,
        proof: "is not a rule",
        write: |project, size| {
            let comments =
                repeated(size, |word| format!(" <!-- spec-lint: ignore skill/{word} -->"));
            project.agent("helper", "", &format!("Help.{comments}\n"))
        },
    },
    Shape {
        work: "N links to one skills folder",
        size: 300,
        args: CHECK,
        proof: "skill/broken-link",
        write: |project, size| {
            project.skill(".claude/skills", "s", "[x](gone.md)\n")?;
            words(size).try_for_each(|word| {
                let claude = project.0.join(word).join(".claude");
                fs::create_dir_all(&claude)?;
                Ok(symlink("../../.claude/skills", claude.join("skills"))?)
            })
        },
    },
    Shape {
        work: "N findings in one file, as SARIF",
        size: 20_000,
        args: &["--format", "sarif"],
        proof: "agent/unknown-tool",
        write: |project, size| {
            project.agent("helper", &format!("tools: Read{}\n", ",grep".repeat(size)), "Help.\n")
        },
    },
    Shape {
        work: "N Codex agents that its settings declare",
        size: 300,
        args: CHECK,
        proof: "no findings",
        write: |project, size| {
            words(size).try_for_each(|word| {
                project
                    .file(&format!(".codex/agents/{word}.toml"), "sandbox_mode = \"read-only\"\n")
            })?;
            let tables = repeated(size, |word| {
                format!(
                    "[agents.{word}]\ndescription = \"Helps.\"\nconfig_file = \"agents/{word}.toml\"\n"
                )
            });
            project.file(".codex/config.toml", &tables)
        },
    },
    Shape {
        work: "Fixing N references that each misspell one of N phase files",
        size: 300,
        args: DIFF,
        proof: "+Read `specific_instructions",
        write: |project, size| {
            let folder = "specific_instructions/scout";
            words(size).try_for_each(|word| {
                project.file(&format!(".claude/agents/{folder}/{word}.md"), "Check the route.\n")
            })?;
            project.agent(
                "scout",
                "",
                &repeated(size, |word| format!("Read `{folder}/{word}xy.md`.\n")),
            )
        },
    },
    Shape {
        work: "Fixing a misspelled path in each of N files of a declared kind",
        size: 300,
        args: DIFF,
        proof: "+See ",
        write: |project, size| {
            project.file("spec-lint.toml", NOTES)?;
            words(size).try_for_each(|word| {
                project.file(&format!("notes/{word}.md"), &format!("See {word}x.md\n"))
            })
        },
    },
    Shape {
        work: "N agents that each have an override",
        size: 300,
        args: CHECK,
        proof: "info[agent/invalid-model]",
        write: |project, size| {
            let rules = "rules = { \"agent/invalid-model\" = \"info\" }";
            let table = |word: &str| {
                format!("[[overrides]]\nfiles = [\".claude/agents/{word}.md\"]\n{rules}\n")
            };
            project.file("spec-lint.toml", &repeated(size, table))?;
            words(size).try_for_each(|word| project.agent(&word, "model: sonet\n", "Help.\n"))
        },
    },
];
