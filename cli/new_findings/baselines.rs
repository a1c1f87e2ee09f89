//! Choosing, reading and writing baseline files.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use spec_lint_core::baseline::{BadBaseline, Baseline};
use spec_lint_core::files::path;
use spec_lint_core::prose::{code, count};

use super::covered;
use crate::args::CheckArgs;
use crate::failure::Failure;
use crate::git::Deletions;
use crate::paths::{common_folder, shown};
use crate::projects::Project;
use crate::replace;
use crate::staged::Staged;

/// Whoever holds a lock for longer is not another run, and may be waiting for this one.
const PATIENCE: Duration = Duration::from_secs(30);

/// The baseline of each project. One that configures none has that of the project around it.
pub fn of(
    projects: &[Project],
    args: &CheckArgs,
    staged: Option<&Staged>,
) -> Result<Vec<Option<Rc<Baseline>>>, Failure> {
    if args.no_baseline {
        return Ok(vec![None; projects.len()]);
    }
    let first = &projects[0];
    let shared =
        args.baseline.as_ref().or(args.write_baseline.as_ref()).map(|it| first.absolute(it));
    let given_config = first.options.config.baseline.clone().filter(|_| first.has_given_config);
    if let Some(file) = shared.or(given_config) {
        let baseline = read(&file, &around(projects), first)?;
        return Ok(vec![Some(baseline); projects.len()]);
    }
    let mut baselines: Vec<Option<Rc<Baseline>>> = Vec::new();
    for project in projects {
        let folder = &project.root.folder;
        let mut outer = projects.iter().zip(&baselines).rev();
        let outer = outer.find(|(outer, _)| folder.starts_with(&outer.root.folder));
        let baseline = match &project.options.config.baseline {
            Some(file) => Some(read_configured(file, project, staged)?),
            None => outer.and_then(|(_, baseline)| baseline.clone()),
        };
        baselines.push(baseline);
    }
    Ok(baselines)
}

/// Records the findings of `projects` in `given`, and says so in a sentence.
pub fn write(given: &Path, projects: &[Project]) -> Result<String, Failure> {
    let first = &projects[0];
    let (file, folder) = (first.absolute(given), around(projects));
    let unwritten = |error| {
        Failure::because(format!("cannot write the baseline {}", name(&file, first)), error)
    };
    // A link stays a link, and is followed only within the projects.
    let real = match file.is_symlink() {
        true => replace::real_inside(&folder, &shown(&file, &folder)).map_err(unwritten)?,
        false => file.clone(),
    };

    let _turn = wait_for_turn(&real);
    let before = match Baseline::text(&real) {
        Ok(text) => Some(text),
        Err(BadBaseline::Missing) => None,
        Err(bad) => return Err(failure(&bad, &file, first)),
    };
    let mut baseline = match before.as_deref() {
        // `mktemp` leaves it empty.
        None | Some("") => Baseline::new(&file, &folder),
        Some(text) => {
            Baseline::parse(text, &file, &folder).map_err(|bad| failure(&bad, &file, first))?
        }
    };
    let deletions = Deletions::default();
    let (mut findings, mut dropped) = (0, 0);
    for project in projects {
        let diagnostics = project.workspace.all_diagnostics();
        let is_deleted = |file: &Path| deletions.has(file);
        dropped += baseline.record(covered(project, &is_deleted), &diagnostics);
        findings += diagnostics.len();
    }
    replace::write(&real, &baseline.to_json(), before.as_deref()).map_err(unwritten)?;
    let (findings, file) = (count(findings, "finding"), code(given.to_string_lossy()));
    let dropped = match dropped {
        0 => "no entries".to_owned(),
        1 => "1 entry that no longer applies".to_owned(),
        many => format!("{many} entries that no longer apply"),
    };
    Ok(format!("Recorded {findings} in {file}, and dropped {dropped}."))
}

/// Locks the folder, since each write puts a new file in the place of `file`. Where that fails, a
/// write is still refused if the file has changed since it was read.
fn wait_for_turn(file: &Path) -> Option<File> {
    let (folder, start) = (File::open(file.parent()?).ok()?, Instant::now());
    while matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(5));
    }
    Some(folder)
}

fn around(projects: &[Project]) -> PathBuf {
    common_folder(projects.iter().map(|project| &project.root.folder))
}

fn read(file: &Path, folder: &Path, project: &Project) -> Result<Rc<Baseline>, Failure> {
    Baseline::read(file, folder).map(Rc::new).map_err(|bad| failure(&bad, file, project))
}

/// It is part of the project, and so of what is staged.
fn read_configured(
    file: &Path,
    project: &Project,
    staged: Option<&Staged>,
) -> Result<Rc<Baseline>, Failure> {
    let (file, folder) = (project.absolute(file), &project.root.folder);
    let text = staged.map(|it| it.text(&project.root, &file)).transpose()?.flatten();
    let baseline = match text {
        None => return read(&file, folder, project),
        Some(Ok(text)) => Baseline::parse(&text, &file, folder),
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => {
            return Err(Failure::new(format!(
                "the baseline {} is not staged",
                name(&file, project)
            ))
            .help("`git add` it, since `spec-lint.toml` names it"));
        }
        Some(Err(error)) => Err(BadBaseline::Unreadable(error)),
    };
    baseline.map(Rc::new).map_err(|bad| failure(&bad, &file, project))
}

fn name(file: &Path, project: &Project) -> String {
    code(project.shown(&path::slashed(file)))
}

fn failure(bad: &BadBaseline, file: &Path, project: &Project) -> Failure {
    let failure = Failure::new(format!("cannot use the baseline {}: {bad}", name(file, project)));
    match bad {
        BadBaseline::Missing => failure.help("record one with --write-baseline"),
        BadBaseline::Malformed(_) => failure.help(
            "check the name; if it is the baseline, settle any merge conflict, or delete it and \
             record a new one with --write-baseline",
        ),
        BadBaseline::Version(_) => failure.help("upgrade spec-lint"),
        BadBaseline::Unreadable(_) => failure,
    }
}
