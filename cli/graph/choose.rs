//! Which playbook the user means.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use spec_lint_core::files::path;
use spec_lint_core::formats::task::index::Playbooks;
use spec_lint_core::prose::{all_of, code, one_of};

use crate::failure::Failure;
use crate::projects::{Opener, Project};

struct Candidate {
    name: String,
    folder: PathBuf,
    /// The folder, from the current one.
    shown: String,
}

impl Candidate {
    fn is_called(&self, name: &Path) -> bool {
        Path::new(&self.name) == name || self.folder.file_name() == Some(name.as_os_str())
    }
}

/// The folder of the playbook that `wanted` names, lies in, or holds, and its project. That is
/// opened by the folder, so that it has the findings of all the playbook's files.
pub fn playbook(opener: &Opener, wanted: Option<&Path>) -> Result<(PathBuf, Project), Failure> {
    let (folder, searched) = find(opener, wanted)?;
    let project = opener.open(std::slice::from_ref(&folder))?.swap_remove(0);
    if let Some(same) = searched.iter().find(|it| it.root == project.root) {
        project.workspace.share_parses(&same.workspace, |_| true);
    }
    Ok((folder, project))
}

/// With the projects in which it was found.
fn find(opener: &Opener, wanted: Option<&Path>) -> Result<(PathBuf, Vec<Project>), Failure> {
    let could_be_name = |it: &&Path| !it.exists() || it.file_name() == Some(it.as_os_str());
    if let Some(name) = wanted.filter(could_be_name) {
        let projects = opener.open(&[])?;
        let known = candidates(&projects);
        let called = known.iter().filter(|it| it.is_called(name)).collect_vec();
        if !called.is_empty() {
            return Ok((only(&called)?, projects));
        } else if !name.exists() {
            let failure =
                Failure::new(format!("there is no playbook or path {}", code(path::slashed(name))));
            let names = all_of(known.iter().map(|it| &it.name).unique());
            let help = (!known.is_empty()).then(|| format!("this project has {names}"));
            return Err(failure.help_if(help));
        }
    }
    let projects = opener.open(&Vec::from_iter(wanted.map(Path::to_owned)))?;
    let (known, place) =
        (candidates(&projects), projects[0].absolute(wanted.unwrap_or(Path::new("."))));
    if let Some(around) =
        known.iter().filter(|it| place.starts_with(&it.folder)).max_by_key(|it| &it.folder)
    {
        return Ok((around.folder.clone(), projects));
    }
    let mut choices = known.iter().filter(|it| it.folder.starts_with(&place)).collect_vec();
    if choices.is_empty() && wanted.is_none() {
        choices.extend(&known);
    }
    if choices.is_empty() {
        let failure =
            Failure::new(format!("there is no playbook at {}", code(path::slashed(&place))));
        return Err(failure.help(
            "a playbook is a folder in `.converge/playbooks`, or one with a `playbook.yml` and a \
             TASK.md below it; name its path if git ignores it",
        ));
    }
    let default = choices.iter().filter(|it| it.is_called(Path::new("default"))).exactly_one();
    let folder = default.map_or_else(|_| only(&choices), |it| Ok(it.folder.clone()))?;
    Ok((folder, projects))
}

fn only(choices: &[&Candidate]) -> Result<PathBuf, Failure> {
    match choices {
        [one] => Ok(one.folder.clone()),
        _ => Err(Failure::new(format!("there are {} playbooks to choose from", choices.len()))
            .help(format!("pass {}", one_of(choices.iter().map(|it| &it.shown))))),
    }
}

fn candidates(projects: &[Project]) -> Vec<Candidate> {
    let of_project = |project: &Project| {
        let view = project.workspace.project();
        let playbooks = Playbooks::new(&view);
        let each = playbooks.playbooks.iter().map(|it| Candidate {
            name: it.name.to_owned(),
            folder: project.root.folder.join(it.folder()),
            shown: project.shown(it.folder()),
        });
        each.collect_vec()
    };
    projects.iter().flat_map(of_project).collect()
}
