//! Awkward projects: each has many of one thing, and most have a finding in every one.

mod claude;
mod others;
mod playbooks;

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use spec_lint_core::files::path;

use crate::process::{Job, side_by_side};
use crate::table::{Table, figure};

const MOST_GROWTH: f64 = 13.0;
const MOST_MIB: f64 = 512.0;

const CHECK: &[&str] = &["--show", "info", "--format", "concise"];
const DIFF: &[&str] = &["--diff", "--unsafe-fixes"];

struct Shape {
    /// With `N` for the size.
    work: &'static str,
    size: usize,
    args: &'static [&'static str],
    /// Text that the output must hold.
    proof: &'static str,
    write: fn(&Project<'_>, usize) -> Result<()>,
}

struct Project<'a>(&'a Path);

pub fn growth(ours: &Path) -> Result<Table> {
    let mut table = Table::new(
        "Awkward shapes",
        &[
            "Work",
            "N",
            "CPU, ms",
            "CPU at ten times N, ms",
            &format!("CPU grows by (target: at most {MOST_GROWTH})"),
            &format!("Memory at ten times N, MiB (target: at most {MOST_MIB})"),
            "Result",
        ],
    );
    for shape in [playbooks::SHAPES, claude::SHAPES, others::SHAPES].into_iter().flatten() {
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        for (folder, size) in folders.iter().zip([shape.size, shape.size * 10]) {
            let project = Project(folder.path());
            project.file("spec-lint.toml", "")?;
            (shape.write)(&project, size)?;
        }
        let jobs = folders.each_ref().map(|it| Job::new(ours, shape.args, it.path(), shape.proof));
        let [small, large] = side_by_side(jobs)?;
        let growth = large.cpu_ms / small.cpu_ms;
        let is_met = growth <= MOST_GROWTH && large.peak_mib <= MOST_MIB;
        table.all_met &= is_met;
        let figures = [small.cpu_ms, large.cpu_ms, growth, large.peak_mib].map(figure).join(" | ");
        let result = if is_met { "met" } else { "**missed**" };
        table.row(&[shape.work, &shape.size.to_string(), &figures, result]);
    }
    Ok(table)
}

impl Project<'_> {
    fn file(&self, name: &str, text: &str) -> Result<()> {
        fs::create_dir_all(self.0.join(path::parent(name)))?;
        Ok(fs::write(self.0.join(name), text)?)
    }

    fn agent(&self, name: &str, keys: &str, body: &str) -> Result<()> {
        let text = format!("---\nname: {name}\ndescription: Use when asked.\n{keys}---\n{body}");
        self.file(&format!(".claude/agents/{name}.md"), &text)
    }

    fn skill(&self, skills: &str, name: &str, body: &str) -> Result<()> {
        let text = format!("---\nname: {name}\ndescription: Use when asked.\n---\n{body}");
        self.file(&format!("{skills}/{name}/SKILL.md"), &text)
    }
}

/// Eight letters, so that no two are near each other.
fn word(seed: usize) -> String {
    let mut random = Rng::with_seed(seed as u64);
    (0..8).map(|_| random.lowercase()).collect()
}

/// What `each` makes of the first `count` words, in a row.
fn repeated(count: usize, each: impl Fn(&str) -> String) -> String {
    words(count).map(|it| each(&it)).collect()
}

fn words(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(word)
}
