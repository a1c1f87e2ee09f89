//! Converge playbooks.

use anyhow::Result;

use super::{CHECK, DIFF, Project, Shape, repeated, word, words};

const CHECKS: &str = "checks:\n  - id: made\n    cmd: test -s out.md\n";

pub const SHAPES: &[Shape] = &[
    Shape {
        work: "The picture of a chain of N tasks that all wait for the first",
        size: 20,
        args: &["graph", "--format", "svg"],
        proof: "0019-t",
        write: |project, size| {
            (0..size).try_for_each(|at| {
                let wait = if at > 0 { "depends_on: [0000-t]\n" } else { "" };
                let keys = format!("{wait}inputs: [o{at}.md]\noutputs: [o{}.md]\n", at + 1);
                project.task("main", &format!("{at:04}-t"), &keys, "Work.\n")
            })
        },
    },
    Shape {
        work: "N tasks with a glob that fits none of 10 N files",
        size: 200,
        args: CHECK,
        proof: "task/unproduced-input",
        write: |project, size| {
            for (at, word) in words(size).enumerate() {
                let keys = format!("inputs: [\"src/**/{word}*.ts\"]\noutputs: [o{at}.md]\n");
                project.task("main", &format!("{at:04}-t"), &keys, "Work.\n")?;
            }
            (0..size * 10)
                .try_for_each(|at| project.file(&format!("src/d{}/f{at}.ts", at / 50), ""))
        },
    },
    Shape {
        work: "N playbooks that hand on the same files",
        size: 200,
        args: CHECK,
        proof: "task/orphan-output",
        write: |project, size| {
            words(size).try_for_each(|word| {
                let keys = format!("inputs: [brief.md]\noutputs: [work/a.md, work/{word}.md]\n");
                project.task(&word, "01-a", &keys, "Work.\n")?;
                project.task(&word, "02-b", "inputs: [work/a.md]\noutputs: [out.md]\n", "Work.\n")
            })
        },
    },
    Shape {
        work: "N playbooks that each misspell one of N skills",
        size: 100,
        args: CHECK,
        proof: "task/unknown-skill",
        write: |project, size| {
            words(size).try_for_each(|word| {
                project.skill(".converge/skills", &word, "Work.\n")?;
                project.task(&word, "01-a", &format!("skill: {word}x\noutputs: [out.md]\n"), "")
            })
        },
    },
    Shape {
        work: "Fixing N misspelled inputs of one task",
        size: 1000,
        args: DIFF,
        proof: "+  - work/",
        write: |project, size| {
            let list = |typo: &str| repeated(size, |word| format!("  - work/{word}{typo}.md\n"));
            project.task("main", "01-a", &format!("outputs:\n{}", list("")), "Work.\n")?;
            let keys = format!("inputs:\n{}outputs: [out.md]\n", list("x"));
            project.task("main", "02-b", &keys, "Work.\n")
        },
    },
    Shape {
        work: "Fixing a misspelled dependency in each of N tasks",
        size: 200,
        args: DIFF,
        proof: "+depends_on",
        write: |project, size| {
            project.task("main", &word(0), "outputs: [out.md]\n", "Work.\n")?;
            (1..size).try_for_each(|at| {
                let keys = format!("depends_on: [{}x]\noutputs: [out.md]\n", word(at - 1));
                project.task("main", &word(at), &keys, "Work.\n")
            })
        },
    },
    Shape {
        work: "N spawns that pass none of a template's N vars",
        size: 500,
        args: CHECK,
        proof: "task/missing-spawn-var",
        write: |project, size| {
            let spawns = repeated(size, |word| {
                format!(
                    "converge spawn template --path templates/t/TASK.md --id {word} --var k=1\n"
                )
            });
            let body = format!("```bash\n{spawns}```\n");
            project.task("main", "01-a", "mode: spawner\noutputs: [out.md]\n", &body)?;
            let vars = repeated(size, |word| format!("  {word}:\n"));
            let template = format!("---\nvars:\n{vars}outputs: [x.md]\n{CHECKS}---\nWork.\n");
            project.file(".converge/playbooks/main/templates/t/TASK.md", &template)
        },
    },
    Shape {
        work: "A chain of N tasks that write one file, beside one that is out of order",
        size: 600,
        args: CHECK,
        proof: "task/output-collision",
        write: |project, size| {
            project.task("main", "stray", "outputs: [out.md]\n", "Work.\n")?;
            (0..size).try_for_each(|at| {
                let wait = at.checked_sub(1).map(|it| format!("depends_on: [{it:04}-t]\n"));
                let keys = wait.unwrap_or_default() + "outputs: [out.md]\n";
                project.task("main", &format!("{at:04}-t"), &keys, "Work.\n")
            })
        },
    },
    Shape {
        work: "N projects that each lack an input, beside N CI files",
        size: 200,
        args: CHECK,
        proof: "task/unproduced-input",
        write: |project, size| {
            words(size).try_for_each(|word| {
                project.file(&format!(".github/workflows/{word}.yml"), "run: date > now.txt\n")?;
                let keys = "inputs: [work/brief.md]\noutputs: [out.md]\n";
                Project(&project.0.join(word)).task("main", "01-a", keys, "Work.\n")
            })
        },
    },
];

impl Project<'_> {
    fn task(&self, playbook: &str, name: &str, keys: &str, body: &str) -> Result<()> {
        let folder = format!(".converge/playbooks/{playbook}");
        self.file(&format!("{folder}/playbook.yml"), &format!("name: {playbook}\n"))?;
        self.file(
            &format!("{folder}/tasks/{name}/TASK.md"),
            &format!("---\n{keys}{CHECKS}---\n{body}"),
        )
    }
}
