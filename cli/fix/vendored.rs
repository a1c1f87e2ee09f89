//! Files that another project keeps: those in `node_modules`, a submodule or a nested clone.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use spec_lint_core::files::path;
use spec_lint_core::prose::code;
use spec_lint_core::workspace::{Diagnostic, Workspace};

use crate::args::CheckArgs;
use crate::git;
use crate::projects::Project;

/// Withholds the fixes to such files, unless the user named them.
pub struct Vendored {
    /// The real paths of what the command line names.
    named: Vec<PathBuf>,
    /// By the folder of a file that has a fix.
    homes: RefCell<HashMap<PathBuf, Option<Home>>>,
    /// Whether each folder that was asked about is a nested repository.
    nested: RefCell<HashMap<PathBuf, bool>>,
    /// The tops of those that had a fix withheld.
    left: RefCell<BTreeSet<PathBuf>>,
}

/// Where a folder of another project's really is.
struct Home {
    real: PathBuf,
    /// The innermost `node_modules` or nested repository around it.
    top: PathBuf,
}

impl Vendored {
    pub fn new(args: &CheckArgs) -> Self {
        let here = [PathBuf::from(".")];
        let paths: &[PathBuf] = match &args.stdin_filename {
            // A piped file is not written, so no fix is withheld.
            Some(_) => &[],
            None if args.paths.is_empty() => &here,
            None => &args.paths,
        };
        let named = paths.iter().flat_map(dunce::canonicalize).collect();
        Self {
            named,
            homes: RefCell::default(),
            nested: RefCell::default(),
            left: RefCell::default(),
        }
    }

    /// Takes those fixes from a `diagnostic` of the project at `root`.
    pub fn withhold(&self, root: &Path, workspace: &Workspace, diagnostic: &mut Diagnostic) {
        diagnostic.fixes.retain(|fix| {
            let file = root.join(workspace.tree().real(&fix.edits[0].location.path));
            let Some(top) = self.unnamed_top(&file) else { return true };
            self.left.borrow_mut().insert(top);
            false
        });
    }

    /// For a run that was asked to fix. `project` may be any of the run.
    pub fn notes(&self, project: &Project) -> Vec<String> {
        let note = |top: &PathBuf| {
            let top = code(project.shown(&path::slashed(top)));
            format!("note: fixes leave {top} alone, as another project keeps it: name it to fix it")
        };
        self.left.borrow().iter().map(note).collect()
    }

    fn unnamed_top(&self, file: &Path) -> Option<PathBuf> {
        let mut homes = self.homes.borrow_mut();
        let home = homes.entry(file.parent()?.to_owned()).or_insert_with_key(|it| self.home_of(it));
        let Home { real, top } = home.as_ref()?;
        let file = real.join(file.file_name()?);
        let is_inside = |named: &PathBuf| named.starts_with(top);
        // A run that stays inside is that project's own, and its fixes may reach any of its files.
        let is_named = self.named.iter().all(is_inside)
            || self.named.iter().any(|named| is_inside(named) && file.starts_with(named));
        (!is_named).then(|| top.clone())
    }

    fn home_of(&self, folder: &Path) -> Option<Home> {
        let real = dunce::canonicalize(folder).ok()?;
        let top = real.ancestors().find(|it| it.ends_with("node_modules") || self.is_nested(it));
        Some(Home { top: top?.to_owned(), real })
    }

    fn is_nested(&self, folder: &Path) -> bool {
        let find =
            || folder.join(".git").exists() && folder.parent().and_then(git::top_of).is_some();
        *self.nested.borrow_mut().entry(folder.to_owned()).or_insert_with(find)
    }
}
