//! The command line: beside its peers, and as its input grows.

use std::fs;
use std::path::Path;

use anyhow::Result;
use spec_lint_core::rules;

use crate::Programs;
use crate::inputs::{self, Inputs, Shape};
use crate::process::{Cost, Job, Reset, side_by_side};
use crate::table::{Table, figure};

/// Leaves agnix only its agent and skill rules, less one that lists every skill for each skill.
const AGNIX_CONFIG: &str = r#"tools = ["claude-code"]
[rules]
disabled_rules = ["CC-SK-025", "VER-001"]
disabled_validators = ["CrossPlatformValidator", "ImportsValidator", "XmlValidator"]
agents_md = false
cross_platform = false
hooks = false
imports = false
mcp = false
memory = false
output_styles = false
plugins = false
prompt_engineering = false
xml = false
"#;

const CHECK: [&str; 2] = ["--format", "json"];
const READ_ALL: [&str; 6] = ["--hidden", "--type", "md", "--stats", "--quiet", "absent-word"];

pub fn beside_peers(ours: &Path, peers: &Programs, inputs: &Inputs) -> Result<Vec<Table>> {
    let config = toml_file(AGNIX_CONFIG)?;
    let config = config.path().to_string_lossy();
    let mut cpu = Table::with_targets(
        "CPU time beside agnix",
        &["Work", "spec-lint, ms", "agnix, ms", "ripgrep, ms", "spec-lint ÷ agnix"],
    );
    let mut wall = Table::new("Wall time", &["Work", "spec-lint, ms", "agnix, ms", "ripgrep, ms"]);
    let mut memory =
        Table::new("Peak memory", &["Work", "spec-lint, MiB", "agnix, MiB", "ripgrep, MiB"]);
    let mut largest = Table::with_targets("50,000 skills", &["Measure", "spec-lint"]);
    let (named, few_specs) = (inputs::skill_path(0), inputs.get(Shape::FewSpecs, 50_000)?);
    for (work, folder, path, files, target) in [
        ("One skill", inputs.get(Shape::Skills, 1)?, ".", 1, Some(0.5)),
        ("200 agents, skills and commands", inputs.mixed()?, ".", 200, Some(0.1)),
        ("50,000 skills", inputs.get(Shape::Skills, 50_000)?, ".", 50_000, Some(0.1)),
        ("One named skill of 5,000", inputs.get(Shape::Skills, 5_000)?, &named, 1, None),
        ("20 skills among 50,000 other files", few_specs.clone(), ".", 20, None),
        ("One named skill among 50,000 other files", few_specs, &named, 1, Some(1.0)),
    ] {
        let agnix = ["--max-files", "0", "--format", "json", "-c", &config];
        let mut jobs = [
            Job::new(ours, &CHECK, &folder, &format!("\"files\": {files},")),
            Job::new(&peers.agnix, &agnix, &folder, "\"files_checked\""),
            Job::new(&peers.ripgrep, &READ_ALL, &folder, "files searched"),
        ];
        if target.is_some() {
            jobs[1].proof += &format!(": {files},");
        }
        jobs.iter_mut().for_each(|job| job.args.push(path));
        let costs @ [ours, agnix, _] = side_by_side(jobs)?;
        let cells = |of: fn(Cost) -> f64| costs.map(of).map(figure).join(" | ");
        cpu.judge(&[work, &cells(|it| it.cpu_ms)], &[ours.cpu_ms / agnix.cpu_ms], target);
        wall.row(&[work, &cells(|it| it.wall_ms)]);
        memory.row(&[work, &cells(|it| it.peak_mib)]);
        if files == 50_000 {
            largest.judge(&["Peak memory, MiB"], &[ours.peak_mib], Some(256.0));
            largest.judge(&["Wall time ÷ CPU time"], &[ours.wall_ms / ours.cpu_ms], Some(0.75));
        }
    }
    Ok(vec![cpu, wall, memory, largest])
}

/// What no peer checks is held to what reading its files costs.
pub fn beside_ripgrep(ours: &Path, peers: &Programs, inputs: &Inputs) -> Result<Table> {
    let mut table = Table::with_targets(
        "CPU time beside ripgrep",
        &["Work", "spec-lint, ms", "ripgrep, ms", "spec-lint ÷ ripgrep"],
    );
    let mut compare = |work: &str, job: Job<'_>, searched: &str, target: f64| -> Result<()> {
        let read_all = [&READ_ALL[..], &["."]].concat();
        let reading = Job::new(&peers.ripgrep, &read_all, &job.folder, searched);
        let [ours, ripgrep] = side_by_side([job, reading])?.map(|it| it.cpu_ms);
        table.judge(&[work, &figure(ours), &figure(ripgrep)], &[ours / ripgrep], Some(target));
        Ok(())
    };
    let decisions = inputs.get(Shape::Decisions, 10_000)?;
    let job = Job::new(ours, &CHECK, &decisions, "(10000 decision files): no findings");
    compare("10,000 files of a declared kind", job, "10000 files searched", 3.0)?;
    if let Some(repository) = &inputs.repository {
        let off = rules::all().filter(|rule| rule.severity.is_none());
        let levels: String = off.map(|rule| format!("\"{}\" = \"warning\"\n", rule.id)).collect();
        let config = toml_file(&format!("[rules]\n{levels}"))?;
        let config = config.path().to_string_lossy();
        let args = [&CHECK[..], &["--config", &config]].concat();
        let job = Job::new(ours, &args, repository, "Checked ");
        compare("The public repository, every rule on", job, "files searched", 1.5)?;
    }
    Ok(table)
}

fn toml_file(text: &str) -> Result<tempfile::NamedTempFile> {
    let file = tempfile::Builder::new().suffix(".toml").tempfile()?;
    fs::write(&file, text)?;
    Ok(file)
}

pub fn growth(ours: &Path, inputs: &Inputs) -> Result<Table> {
    let mut table = Table::with_targets(
        "Ten times the input",
        &[
            "Work",
            "Size",
            "CPU, ms",
            "CPU at ten times the size, ms",
            "Memory, MiB",
            "Memory at ten times the size, MiB",
            "CPU grows by",
            "Memory grows by",
        ],
    );
    let checked: fn(usize) -> String = |files| format!("Checked {files} files");
    let with_manifest: fn(usize) -> String = |tasks| format!("Checked {} files", tasks + 1);
    let restore: Reset = |folder| inputs::git(folder, &["checkout", "--quiet", "."]).map(drop);
    for (work, shape, size, args, proof) in [
        ("Skills", Shape::Skills, 5_000, &CHECK[..], checked),
        ("Chained tasks", Shape::Chain, 300, &CHECK, with_manifest),
        ("Tasks with globs and declared edges", Shape::Globs, 300, &CHECK, with_manifest),
        ("Personas citing one file, 10 KB for each", Shape::Personas, 30, &CHECK, checked),
        ("Adapters", Shape::Adapters, 200, &CHECK, checked),
        ("Phase files with gates", Shape::Gates, 200, &CHECK, with_manifest),
        ("Files of a declared kind", Shape::Decisions, 1_000, &CHECK, checked),
        ("Kiro requirements in one spec", Shape::Requirements, 1_000, &CHECK, |_| {
            "Checked 2 files".to_owned()
        }),
        ("A finding in each agent, `pretty`", Shape::Faulty, 200, &[], checked),
        ("`--fix` on those", Shape::Faulty, 200, &["--fix"], |files| {
            format!("Fixed {files} findings")
        }),
        ("`--since HEAD` on those", Shape::Faulty, 200, &["--since", "HEAD"], checked),
        ("`graph`", Shape::Globs, 300, &["graph"], |tasks| inputs::task_name(tasks - 1)),
        ("`graph --format svg`", Shape::Globs, 15, &["graph", "--format", "svg"], |tasks| {
            inputs::task_name(tasks - 1)
        }),
    ] {
        let job = |size: usize| -> Result<Job<'_>> {
            let reset = (shape == Shape::Faulty).then_some(restore);
            Ok(Job { reset, ..Job::new(ours, args, &inputs.get(shape, size)?, &proof(size)) })
        };
        let [small, large] = side_by_side([job(size)?, job(size * 10)?])?;
        let costs = [small.cpu_ms, large.cpu_ms, small.peak_mib, large.peak_mib].map(figure);
        let growth = [large.cpu_ms / small.cpu_ms, large.peak_mib / small.peak_mib];
        table.judge(&[work, &size.to_string(), &costs.join(" | ")], &growth, Some(12.0));
    }
    Ok(table)
}
