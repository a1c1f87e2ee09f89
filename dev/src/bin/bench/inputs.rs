//! The projects that are measured. Generated ones are the same on every run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use spec_lint_core::files::{Disk, Overlay, path};
use spec_lint_core::workspace::{Options, Workspace};

const WORDS: &str = "trail ridge valley marker summit gradient drainage signage junction shelter weather \
    survey footpath bridge meadow boulder season walker permit erosion the a of and with before every";

const DECISIONS: &str = r###"
[kind.decision]
files = ["decisions/**/ADR-*.md"]
sections = ["## Status", "## Context"]

[item.adr]
file = '^ADR-\d+'

[link.adr]
line = '\bADR-\d+'

[link.successor]
line = '^Supersedes (ADR-\d+)'
to = "adr"

[check.circle]
each = "adr"
no-cycle = "successor"
"###;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Skills,
    /// Two fifths agents, two fifths skills, and commands.
    Mixed,
    /// Twenty skills; the size counts the other files, a tenth of them Markdown.
    FewSpecs,
    Chain,
    Globs,
    Personas,
    Adapters,
    Gates,
    /// Files of a declared kind, each an item that links to two others.
    Decisions,
    /// One Kiro spec; the size counts its requirements.
    Requirements,
    /// Agents with a fixable finding each, committed.
    Faulty,
    /// A playbook of 500 tasks, and skills up to the size.
    Workspace,
    /// [`Self::FewSpecs`], and 50 tasks that each read a glob that none of the files matches.
    UnmatchedGlobs,
    /// [`Self::FewSpecs`], and 50 tasks that hand files on.
    Application,
    /// 1,200 specs, a tenth of them with a finding, and other files up to the size. Committed and
    /// packed, as a clone is.
    Repository,
}

pub struct Inputs {
    folder: PathBuf,
    corpus: Option<PathBuf>,
    pub repository: Option<PathBuf>,
}

impl Inputs {
    pub fn new(folder: PathBuf, corpus: Option<PathBuf>, repository: Option<PathBuf>) -> Self {
        Self { folder, corpus, repository }
    }

    pub fn get(&self, shape: Shape, size: usize) -> Result<PathBuf> {
        self.made(&format!("{shape:?}-{size}"), |project| project.generate(shape, size))
    }

    /// The first 80 agents, 80 skills and 40 commands of the corpus by name, under one `.claude`.
    pub fn mixed(&self) -> Result<PathBuf> {
        let Some(corpus) = &self.corpus else { return self.get(Shape::Mixed, 200) };
        self.made("corpus", |project| {
            let workspace = Workspace::new(Overlay::over(Disk::new(corpus)), Options::default());
            for (kind, wanted) in [("agents", 80), ("skills", 80), ("commands", 40)] {
                let files = workspace.tree().files().filter_map(|file| {
                    let (_, name) = file.rsplit_once(&format!("/{kind}/"))?;
                    let rest = name.split_once('/').map(|(_, rest)| rest);
                    let is_spec = if kind == "skills" {
                        rest == Some("SKILL.md")
                    } else {
                        rest.is_none() && path::is_markdown(name)
                    };
                    is_spec.then_some((name, file))
                });
                let files = files.sorted().dedup_by(|a, b| a.0 == b.0).take(wanted).collect_vec();
                ensure!(files.len() == wanted, "the corpus has fewer than {wanted} {kind}");
                for (name, file) in files {
                    project
                        .write(&format!(".claude/{kind}/{name}"), workspace.tree().read(file)?)?;
                }
            }
            Ok(())
        })
    }

    /// A clone of the public repository.
    pub fn repository_to_edit(&self) -> Result<Option<PathBuf>> {
        let Some(repository) = &self.repository else { return Ok(None) };
        let name = repository.file_name().unwrap_or_default().to_string_lossy();
        let clone = self.folder.join(format!("clone-{name}"));
        if !clone.exists() {
            fs::create_dir_all(&clone)?;
            git(&clone, &["clone", "--quiet", "--shared", &repository.to_string_lossy(), "."])?;
        }
        Ok(Some(clone))
    }

    fn made(&self, name: &str, make: impl FnOnce(&mut Project) -> Result<()>) -> Result<PathBuf> {
        let root = self.folder.join(name);
        if !root.exists() {
            fs::create_dir_all(&root)?;
            git(&root, &["init", "--quiet"])?;
            make(&mut Project {
                root: root.clone(),
                rng: Rng::with_seed(1),
                words: WORDS.split(' ').collect(),
            })?;
        }
        Ok(root)
    }
}

pub fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let identity =
        ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];
    let output = Command::new("git").args(identity).args(args).current_dir(folder).output()?;
    ensure!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn skill_path(number: usize) -> String {
    format!(".claude/skills/skill-{number:05}/SKILL.md")
}

pub fn task_name(number: usize) -> String {
    format!("{number:05}-part")
}

pub fn task_path(number: usize) -> String {
    format!(".converge/playbooks/default/tasks/{}/TASK.md", task_name(number))
}

struct Project {
    root: PathBuf,
    rng: Rng,
    words: Vec<&'static str>,
}

impl Project {
    fn generate(&mut self, shape: Shape, size: usize) -> Result<()> {
        let mut each = |count: usize, write: fn(&mut Self, usize) -> Result<()>| {
            (0..count).try_for_each(|it| write(self, it))
        };
        match shape {
            Shape::Skills => each(size, Self::skill),
            Shape::Mixed => each(size * 2 / 5, Self::agent)
                .and(each(size * 2 / 5, Self::skill))
                .and(each(size / 5, Self::command)),
            Shape::FewSpecs => each(20, Self::skill).and(each(size, Self::other_file)),
            Shape::Chain => each(size, Self::chained_task),
            Shape::Globs => each(size, Self::task_with_globs),
            Shape::Workspace => each(500, Self::task_with_globs).and(each(size - 501, Self::skill)),
            Shape::Adapters => each(size, Self::adapter),
            Shape::Gates => each(size, Self::phase),
            Shape::Decisions => {
                each(size, Self::decision).and(self.write("spec-lint.toml", DECISIONS))
            }
            Shape::Requirements => self.requirements(size),
            Shape::Personas => self.personas(size),
            Shape::Faulty => {
                each(size, Self::faulty_agent)?;
                self.commit()
            }
            Shape::UnmatchedGlobs => {
                each(50, Self::task_with_unmatched_glob)?;
                self.generate(Shape::FewSpecs, size)
            }
            Shape::Application => {
                each(50, Self::task_with_globs)?;
                self.generate(Shape::FewSpecs, size)
            }
            Shape::Repository => {
                each(size - 1200, Self::other_file)?;
                self.generate(Shape::Mixed, 1200)?;
                (0..120).try_for_each(|it| self.faulty_agent(it))?;
                self.commit()?;
                git(&self.root, &["repack", "--quiet", "-a", "-d"]).map(drop)
            }
        }
    }

    fn commit(&self) -> Result<()> {
        git(&self.root, &["add", "."])?;
        git(&self.root, &["commit", "--quiet", "-m", "Add the files"]).map(drop)
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(self.root.join(path::parent(path)))?;
        Ok(fs::write(self.root.join(path), content)?)
    }

    fn sentence(&mut self, words: usize) -> String {
        (0..words).map(|_| self.words[self.rng.usize(..self.words.len())]).join(" ")
    }

    /// Headings, prose, a list, code and a web link, about 500 bytes to a section.
    fn markdown(&mut self, sections: usize) -> String {
        let mut section = || {
            let [title, prose, first, second, code] =
                [3, 36, 8, 8, 6].map(|words| self.sentence(words));
            format!(
                "## {title}\n\n{prose}.\n\n- **{first}**\n- [{second}](https://example.com/a)\n\n```python\nrun(\"{code}\")\n```\n"
            )
        };
        (0..sections).map(|_| section()).join("\n")
    }

    fn skill(&mut self, number: usize) -> Result<()> {
        let (description, body) = (self.sentence(24), self.markdown(10));
        let link = if number % 5 == 4 {
            format!("\nSee [the last skill](../skill-{:05}/SKILL.md).\n", number - 1)
        } else {
            String::new()
        };
        let head = format!("name: skill-{number:05}\ndescription: Use when {description}.");
        self.write(&skill_path(number), format!("---\n{head}\n---\n\n{body}{link}"))
    }

    fn decision(&mut self, number: usize) -> Result<()> {
        let (title, body) = (self.sentence(4), self.markdown(10));
        let status = match number.checked_sub(1) {
            Some(last) => format!("Supersedes ADR-{last}, and builds on ADR-{}.", number / 2),
            None => "Accepted.".to_owned(),
        };
        self.write(
            &format!("decisions/{}/ADR-{number}.md", number / 100),
            format!("# ADR-{number}: {title}\n\n## Status\n\n{status}\n\n## Context\n\n{title}.\n\n{body}"),
        )
    }

    fn requirements(&mut self, size: usize) -> Result<()> {
        let (mut requirements, mut tasks) = (String::new(), String::new());
        for number in 1..=size {
            requirements += &format!("### Requirement {number}\n\n");
            for criterion in 1..=3 {
                requirements += &format!("{criterion}. WHEN {}\n", self.sentence(8));
            }
            let title = self.sentence(5);
            tasks +=
                &format!("- [ ] {number}. {title}\n  - _Requirements: {number}.1-{number}.3_\n");
        }
        self.write(".kiro/specs/guide/requirements.md", requirements)?;
        self.write(".kiro/specs/guide/tasks.md", tasks)
    }

    fn agent_with(&mut self, number: usize, tool_line: &str) -> Result<()> {
        let (description, body) = (self.sentence(30), self.markdown(16));
        let head = format!(
            "name: agent-{number}\ndescription: Use when {description}.\n{tool_line}\nmodel: sonnet"
        );
        self.write(
            &format!(".claude/agents/agent-{number}.md"),
            format!("---\n{head}\n---\n\n{body}"),
        )
    }

    fn agent(&mut self, number: usize) -> Result<()> {
        self.agent_with(number, "tools: Read, Grep, Bash")
    }

    fn faulty_agent(&mut self, number: usize) -> Result<()> {
        self.agent_with(number, "disallowedTools: Edit, grep")
    }

    fn command(&mut self, number: usize) -> Result<()> {
        let (description, body) = (self.sentence(10), self.markdown(30));
        self.write(
            &format!(".claude/commands/command-{number}.md"),
            format!("---\ndescription: {description}\n---\n\n{body}"),
        )
    }

    fn other_file(&mut self, number: usize) -> Result<()> {
        let (extension, sections) = if number.is_multiple_of(10) { ("md", 8) } else { ("py", 1) };
        let text = self.markdown(sections);
        self.write(
            &format!("src/part{}/unit{}/file{number}.{extension}", number / 500, number / 20),
            text,
        )
    }

    fn task(&mut self, number: usize, fields: &str, output: &str) -> Result<()> {
        self.write(".converge/playbooks/default/playbook.yml", "name: default\n")?;
        let checks =
            format!("checks:\n  - id: made\n    cmd: ls {output} && grep -q trail {output}");
        let body = self.markdown(2);
        self.write(
            &task_path(number),
            format!(
                "---\ntitle: Part {number}\n{fields}outputs:\n  - {output}\n{checks}\n---\n\n{body}"
            ),
        )
    }

    fn chained_task(&mut self, number: usize) -> Result<()> {
        let inputs =
            number.checked_sub(1).map(|last| format!("inputs:\n  - work/part-{last}.json\n"));
        self.task(
            number,
            &format!("mode: task\n{}", inputs.unwrap_or_default()),
            &format!("work/part-{number}.json"),
        )
    }

    fn task_with_globs(&mut self, number: usize) -> Result<()> {
        let earlier = [number.checked_sub(1), (number > 2).then_some(number / 2)];
        let edges = earlier.iter().flatten().map(|it| task_name(*it)).join(", ");
        let inputs = earlier
            .iter()
            .flatten()
            .map(|it| format!("\"work/part-{it}/**/*.{{json,md}}\""))
            .join(", ");
        self.task(
            number,
            &format!("depends_on: [{edges}]\ninputs: [{inputs}]\n"),
            &format!("work/part-{number}/*.json"),
        )
    }

    fn task_with_unmatched_glob(&mut self, number: usize) -> Result<()> {
        let inputs = format!("inputs: [\"src/**/walker{number}*.py\"]\n");
        self.task(number, &inputs, &format!("work/part-{number}.json"))
    }

    fn personas(&mut self, count: usize) -> Result<()> {
        let mut research = String::new();
        for number in 1..=count {
            let (quote, filler) =
                (format!("walker{number} says {}", self.sentence(12)), self.sentence(1400));
            research += &format!("## {number}. Interview\n\n{filler}.\n\n{quote}.\n\n");
            let fields = ["goal", "tasks", "approach", "context", "knowledge", "biography"];
            let fields = fields.map(|key| format!("{key}: {}\n", self.sentence(8))).concat();
            let paraphrase = quote.split(' ').rev().join(" ");
            let pains = [quote, paraphrase].map(|it| {
                format!(
                    "- A pain.\n  > *Source trace: docs/research/all.md §{number} — \"{it}\"*\n"
                )
            });
            let text = format!(
                "---\nslug: walker-{number}\nname: Walker {number}\n{fields}---\n\n## Pain points\n\n{}",
                pains.concat()
            );
            self.write(&format!("docs/personas/walker-{number}.md"), text)?;
        }
        self.write("docs/research/all.md", research)
    }

    fn adapter(&mut self, number: usize) -> Result<()> {
        let contracts = [
            format!(
                r#""shell","shell":{{"interpreter":"bash","cmd":"test -s out/{number}.md && make check"}}"#
            ),
            format!(
                r#""forward","forward":{{"target":"squadrules://adapter/routine-{}"}}"#,
                number + 1
            ),
        ];
        let steps = contracts.map(|it| {
            format!("{}\n```json\n{{\"contract\":{{\"type\":{it}}}}}\n```\n", self.markdown(2))
        });
        let text = format!(
            "# Routine {number}\n\n## Activation Patterns\n\nAlways.\n\n{}\n## Reward Signal\n\nDone.\n",
            steps.join("\n")
        );
        self.write(&format!("adapters/routine-{number}.md"), text)
    }

    fn phase(&mut self, number: usize) -> Result<()> {
        self.write(".claude/agents/guide.md", "---\nname: guide\ndescription: Leads.\n---\nRead specific_instructions/guide/phases/phase-0.md.\n")?;
        let (body, gate) = (
            self.markdown(6),
            format!("::GATE:: id=guide-{number} phase={number}\nGo on?\n::ENDGATE::"),
        );
        let text =
            format!("{body}\nThis follows phase-{}.md.\n\n{gate}\n", number.saturating_sub(1));
        self.write(
            &format!(".claude/agents/specific_instructions/guide/phases/phase-{number}.md"),
            text,
        )
    }
}
