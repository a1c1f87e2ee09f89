//! The command line: beside its peers, and as its input grows.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::Programs;
use crate::inputs::{self, Inputs, Shape};
use crate::process::{Job, Reset, side_by_side};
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

pub fn beside_peers(ours: &Path, peers: &Programs, inputs: &Inputs) -> Result<Table> {
    let config = tempfile::Builder::new().suffix(".toml").tempfile()?;
    fs::write(&config, AGNIX_CONFIG)?;
    let config = config.path().to_string_lossy();
    let mut table = Table::new(&["Work", "spec-lint", "agnix", "ripgrep", "CPU, ours ÷ agnix"]);
    let named = inputs::skill_path(0);
    for (work, folder, path, files, target) in [
        ("One skill", inputs.get(Shape::Skills, 1)?, ".", 1, Some(0.5)),
        ("200 agents, skills and commands", inputs.mixed()?, ".", 200, Some(0.1)),
        ("50,000 skills", inputs.get(Shape::Skills, 50_000)?, ".", 50_000, Some(0.1)),
        ("One named skill of 5,000", inputs.get(Shape::Skills, 5_000)?, &named, 1, None),
        ("20 skills among 50,000 other files", inputs.get(Shape::FewSpecs, 50_000)?, ".", 20, None),
    ] {
        let job = |program, args: &[&'static str], proof| Job {
            program,
            args: args.to_vec(),
            folder: folder.clone(),
            proof,
            reset: None,
        };
        let mut jobs = [
            job(ours, &CHECK, format!("\"files\": {files},")),
            job(
                &peers.agnix,
                &["--max-files", "0", "--format", "json", "-c"],
                "\"files_checked\"".to_owned(),
            ),
            job(&peers.ripgrep, &READ_ALL, "files searched".to_owned()),
        ];
        jobs[1].args.push(&config);
        if target.is_some() {
            jobs[1].proof += &format!(": {files},");
        }
        jobs.iter_mut().for_each(|job| job.args.push(path));
        let [ours, agnix, ripgrep] = side_by_side(jobs)?;
        let ratio = ours.cpu_ms / agnix.cpu_ms;
        let ratio = target.map_or(figure(ratio), |target| table.against(ratio, target));
        table.row(&[work, &ours.cell(), &agnix.cell(), &ripgrep.cell(), &ratio]);
        if files == 50_000 {
            let memory = table.against(ours.peak_mib, 256.0);
            let spread = table.against(ours.wall_ms / ours.cpu_ms, 0.75);
            table.row(&[
                "… its peak MiB, and wall ÷ CPU",
                &format!("{memory}, {spread}"),
                "",
                "",
                "",
            ]);
        }
    }
    Ok(table)
}

/// Declared kinds are held to what reading their files costs.
pub fn declared(ours: &Path, peers: &Programs, inputs: &Inputs) -> Result<Table> {
    let mut table = Table::new(&["Work", "spec-lint", "ripgrep", "CPU, ours ÷ ripgrep"]);
    let folder = inputs.get(Shape::Decisions, 10_000)?;
    let job = |program, args: &[&'static str], proof: &str| Job {
        program,
        args: args.to_vec(),
        folder: folder.clone(),
        proof: proof.to_owned(),
        reset: None,
    };
    let [ours, ripgrep] = side_by_side([
        job(ours, &CHECK, "(10000 decision files): no findings"),
        job(&peers.ripgrep, &[&READ_ALL[..], &["."]].concat(), "10000 files searched"),
    ])?;
    let ratio = table.against(ours.cpu_ms / ripgrep.cpu_ms, 3.0);
    table.row(&["10,000 files of a declared kind", &ours.cell(), &ripgrep.cell(), &ratio]);
    Ok(table)
}

pub fn growth(ours: &Path, inputs: &Inputs) -> Result<Table> {
    let mut table = Table::new(&[
        "Work",
        "Size",
        "Cost",
        "Cost at ten times the size",
        "CPU grows",
        "Memory grows",
    ]);
    let checked: fn(usize) -> String = |files| format!("Checked {files} files");
    let with_manifest: fn(usize) -> String = |tasks| format!("Checked {} files", tasks + 1);
    let restore: Reset = |folder| inputs::git(folder, &["checkout", "--quiet", "."]);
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
            Ok(Job {
                program: ours,
                args: args.to_vec(),
                folder: inputs.get(shape, size)?,
                proof: proof(size),
                reset,
            })
        };
        let [small, large] = side_by_side([job(size)?, job(size * 10)?])?;
        let cpu = table.against(large.cpu_ms / small.cpu_ms, 12.0);
        let memory = table.against(large.peak_mib / small.peak_mib, 12.0);
        table.row(&[work, &size.to_string(), &small.cell(), &large.cell(), &cpu, &memory]);
    }
    Ok(table)
}
