//! Choosing, reading and writing baseline files.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use spec_lint_core::baseline::{BadBaseline, Baseline};
use spec_lint_core::files::path;
use spec_lint_core::prose::code;

use crate::args::CheckArgs;
use crate::failure::Failure;
use crate::projects::{Project, common_folder, shown};
use crate::replace;

/// The baseline of each project. One that configures none has that of the project around it.
pub fn of(projects: &[Project], args: &CheckArgs) -> Result<Vec<Option<Rc<Baseline>>>, Failure> {
    let Some(first) = projects.first().filter(|_| !args.no_baseline) else {
        return Ok(vec![None; projects.len()]);
    };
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
            Some(file) => Some(read(file, folder, project)?),
            None => outer.and_then(|(_, baseline)| baseline.clone()),
        };
        baselines.push(baseline);
    }
    Ok(baselines)
}

/// Records the findings of `projects` in `file`. Returns how many there are.
pub fn write(file: &Path, projects: &[Project]) -> Result<usize, Failure> {
    let Some(first) = projects.first() else { return Ok(0) };
    let (file, folder) = (first.absolute(file), around(projects));
    // As `mktemp` leaves it.
    let is_empty = file.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
    let mut baseline = match Baseline::read(&file, &folder) {
        Ok(baseline) => baseline,
        Err(bad) if is_empty || matches!(bad, BadBaseline::Missing) => {
            Baseline::new(&file, &folder)
        }
        Err(bad) => return Err(failure(&bad, &file, first)),
    };
    let mut recorded = 0;
    for project in projects {
        let diagnostics = project.workspace.all_diagnostics();
        baseline.record(project.covered(), &diagnostics);
        recorded += diagnostics.len();
    }
    save(&baseline, &file, &folder).map(|()| recorded).map_err(|error| {
        Failure::because(format!("cannot write the baseline {}", name(&file, first)), error)
    })
}

/// A link stays a link, and is followed only within `folder`.
fn save(baseline: &Baseline, file: &Path, folder: &Path) -> io::Result<()> {
    let real = match file.is_symlink() {
        true => replace::real_inside(folder, &shown(file, folder))?,
        false => file.to_owned(),
    };
    replace::write(&real, &baseline.to_json(), None)
}

fn around(projects: &[Project]) -> PathBuf {
    common_folder(projects.iter().map(|project| &project.root.folder))
}

fn read(file: &Path, folder: &Path, project: &Project) -> Result<Rc<Baseline>, Failure> {
    Baseline::read(file, folder).map(Rc::new).map_err(|bad| failure(&bad, file, project))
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
