//! What whole processes cost.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use wait4::Wait4;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 41;
const PATIENCE: Duration = Duration::from_secs(3);

pub type Reset = fn(&Path) -> Result<()>;

pub struct Job<'a> {
    pub program: &'a Path,
    pub args: Vec<&'a str>,
    pub folder: PathBuf,
    /// The output must hold each line of this, to show that the whole job was done.
    pub proof: String,
    /// Puts back what a run changed.
    pub reset: Option<Reset>,
    pub variables: Vec<(&'a str, OsString)>,
    pub input: String,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub peak_mib: f64,
}

/// The median cost of each job. They take turns, so that a busy moment hits them all.
pub fn side_by_side<const N: usize>(jobs: [Job<'_>; N]) -> Result<[Cost; N]> {
    let mut costs: [Vec<Cost>; N] = std::array::from_fn(|_| Vec::new());
    let start = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && start.elapsed() > PATIENCE {
            break;
        }
        for (job, costs) in jobs.iter().zip(&mut costs) {
            costs.push(job.run().with_context(|| {
                format!("running {} {}", job.program.display(), job.args.join(" "))
            })?);
        }
    }
    Ok(costs.map(|costs| {
        let median = |of: fn(&Cost) -> f64| percentile(costs.iter().map(of), 50);
        Cost {
            cpu_ms: median(|it| it.cpu_ms),
            wall_ms: median(|it| it.wall_ms),
            peak_mib: median(|it| it.peak_mib),
        }
    }))
}

impl<'a> Job<'a> {
    pub fn new(program: &'a Path, args: &[&'a str], folder: &Path, proof: &str) -> Self {
        Self {
            program,
            args: args.to_vec(),
            folder: folder.to_owned(),
            proof: proof.to_owned(),
            reset: None,
            variables: Vec::new(),
            input: String::new(),
        }
    }

    fn run(&self) -> Result<Cost> {
        self.reset.map_or(Ok(()), |reset| reset(&self.folder))?;
        let log = tempfile::NamedTempFile::new()?;
        let output: File = log.reopen()?;
        let input = tempfile::NamedTempFile::new()?;
        fs::write(&input, &self.input)?;
        let mut command = Command::new(self.program);
        command
            .args(&self.args)
            .current_dir(&self.folder)
            .envs(self.variables.iter().cloned())
            .stdin(input.reopen()?)
            .stdout(output.try_clone()?)
            .stderr(output);
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let wall_ms = milliseconds(start.elapsed());
        ensure!(
            matches!(ended.status.code(), Some(0 | 1)),
            "{}: {}",
            ended.status,
            fs::read_to_string(log.path())?
        );
        for proof in self.proof.lines() {
            // Line by line: a child's peak memory is reported as at least this process's own.
            let mut lines = BufReader::new(log.reopen()?).lines();
            let is_shown = lines.any(|line| line.is_ok_and(|it| it.contains(proof)));
            ensure!(is_shown, "its output lacks `{proof}`");
        }
        let cpu_ms = milliseconds(ended.rusage.utime + ended.rusage.stime);
        Ok(Cost { cpu_ms, wall_ms, peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20) })
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let sorted = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    sorted[(sorted.len() - 1) * percent / 100]
}
