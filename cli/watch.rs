//! `--watch`: keeps the projects up with the disk, and runs the same command without the flag
//! whenever its result may differ. So a report is that of a plain run, and leaves no memory behind.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use spec_lint_core::config::{Config, Selection, read_near};
use spec_lint_core::files::{Disk, FilePath, Root};
use spec_lint_core::workspace::Workspace;
use spec_lint_lsp::watch::{DiskChanges, Effect, SettingsFiles, Stamps, Watch, Watched};

use crate::Verdict;
use crate::args::CheckArgs;
use crate::failure::Failure;
use crate::projects::{Opener, Project};
use crate::terminal::{Terminal, takes_escapes};

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// Ends only if the first run cannot start, or by a signal.
pub fn run(args: &CheckArgs, terminal: Terminal) -> Result<Verdict, Failure> {
    let cannot_run = |error| Failure::because("cannot run spec-lint again", error);
    let mut check = Command::new(env::current_exe().map_err(cannot_run)?);
    check.args(other_arguments());
    let mut watch = Watch::default();
    let mut projects = open(args)?;
    // Why the projects cannot be opened again. The last that could be are watched meanwhile.
    let mut failure: Option<String> = None;
    let mut is_due = true;
    loop {
        let refusal = watch.cover(&mut projects);
        for project in &mut projects {
            is_due |= project.refresh() && failure.is_none();
        }
        if std::mem::take(&mut is_due) {
            if takes_escapes(&io::stdout()) {
                terminal.print(|out| out.write_all(CLEAR_SCREEN))?;
            }
            check.status().map_err(cannot_run)?;
            terminal.say(refusal.map(|cause| {
                format!("note: the system reports no changes ({cause}), so they are looked for every few seconds")
            }));
            terminal.say(["Watching for changes. Ctrl-C stops.".to_owned()]);
        }
        let changes = watch.wait(&mut projects);
        let mut is_outdated = failure.is_some();
        for project in &mut projects {
            is_outdated |= !project.follow(&changes);
        }
        if is_outdated {
            let reopened = open(args).map(|new| projects = new);
            let now = reopened.err().map(|it| it.render(false));
            is_due = now.is_none() || now != failure;
            failure = now;
        }
    }
}

fn other_arguments() -> impl Iterator<Item = OsString> {
    let mut are_paths = false;
    env::args_os().skip(1).filter(move |argument| {
        are_paths |= argument == "--";
        are_paths || argument != "--watch"
    })
}

fn open(args: &CheckArgs) -> Result<Vec<Followed>, Failure> {
    let selection = Selection { select: args.select.clone(), ignore: args.ignore.clone() };
    let projects = Opener::new(args.config.as_deref(), selection)?.open(&args.paths)?;
    let followed = projects.into_iter().map(|project| {
        let baselines = args.baseline.iter().chain(&project.options.config.baseline);
        let mut files: Vec<PathBuf> = baselines.map(|it| project.absolute(it)).collect();
        let given = args.config.as_ref().map(|it| project.absolute(it));
        if let Some(config) = given.or_else(|| project.root.config_file()) {
            files.extend(packs_of(&config, &project.root));
            files.push(config);
        }
        let settings_files = SettingsFiles::new(&project.root, files);
        Followed { project, settings_files, stamps: Stamps::default(), specs: BTreeSet::new() }
    });
    Ok(followed.collect())
}

/// The packs and schemas that the configuration in `file` reads.
fn packs_of(file: &Path, project: &Root) -> Vec<PathBuf> {
    let (root, packs) = (Root::of(file, &project.folder), RefCell::new(Vec::new()));
    _ = Config::from_file(file, fs::read(file), &|pack: &Path| {
        packs.borrow_mut().push(pack.to_owned());
        read_near(&root, &Disk::new(&root.folder), pack)
    });
    packs.into_inner()
}

struct Followed {
    project: Project,
    settings_files: SettingsFiles,
    stamps: Stamps,
    specs: BTreeSet<FilePath>,
}

impl Followed {
    /// False if it must be opened again.
    fn follow(&mut self, changes: &DiskChanges) -> bool {
        match changes.effect_on(self) {
            Effect::None => true,
            Effect::Reopen => false,
            Effect::Files(paths) => {
                let workspace = &mut self.project.workspace;
                let nested: Vec<FilePath> = workspace.nested_projects().cloned().collect();
                workspace.files_changed(paths);
                workspace.nested_projects().eq(&nested)
            }
        }
    }

    /// Whether a spec or its findings changed. Other files do not count: one may be our own output.
    fn refresh(&mut self) -> bool {
        let changed = self.project.workspace.refresh();
        if changed.is_empty() {
            return false;
        }
        let specs = self.project.workspace.specs().into_iter().map(|(path, _)| path.clone());
        let before = std::mem::replace(&mut self.specs, specs.collect());
        !changed.is_disjoint(&before) || !changed.is_disjoint(&self.specs)
    }
}

impl Watched for Followed {
    fn root(&self) -> &Root {
        &self.project.root
    }

    fn settings_files(&self) -> &SettingsFiles {
        &self.settings_files
    }

    fn stamps(&mut self) -> &mut Stamps {
        &mut self.stamps
    }

    fn workspace(&self) -> &Workspace {
        &self.project.workspace
    }

    fn changing(&mut self) -> &mut Workspace {
        &mut self.project.workspace
    }
}
