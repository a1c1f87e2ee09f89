//! `--since`: the findings that each project had at a revision.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use spec_lint_core::baseline::Known;
use spec_lint_core::config::Config;
use spec_lint_core::files::{FilePath, Files, Overlay, Source, Tree, path};
use spec_lint_core::prose::code;
use spec_lint_core::workspace::Workspace;

use crate::failure::Failure;
use crate::git::{self, Revision, Snapshot};
use crate::projects::{Project, common_folder};

/// The revision of each repository met so far.
pub struct Since<'a> {
    name: &'a str,
    revisions: Vec<Arc<Revision>>,
}

impl<'a> Since<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, revisions: Vec::new() }
    }

    /// Projects must come outermost first.
    pub fn known(&mut self, project: &Project) -> Result<Known, Failure> {
        let revision = self.revision(project)?;
        let today = project.workspace.tree();
        let snapshot = Snapshot::new(revision.clone(), &project.root, today)?;
        let unversioned = snapshot.unversioned().clone();

        let mut options = project.options.clone();
        // A finding may have come from a file that is not named today.
        options.named.insert(project.root.walked.clone());
        // Settings describe the project, so changing them can break it. Levels only choose what to hear.
        if let Some(config) = earlier_config(project, &snapshot) {
            options.config.settings = config.settings;
        }
        let mut earlier = Workspace::new(Overlay::over(snapshot), options);
        ignore_alike(&mut earlier, today, unversioned.iter());
        earlier.refresh();
        let mut diagnostics = earlier.all_diagnostics();
        // An ignored file is linted only when named, and no revision had its findings.
        diagnostics.retain(|it| {
            let path = &it.location.path;
            !(path::prefixes(path).any(|it| unversioned.contains(it)) && today.is_ignored(path))
        });
        let known = Known::earlier(&earlier, &diagnostics);
        revision.check_complete().map(|()| known)
    }

    fn revision(&mut self, project: &Project) -> Result<Arc<Revision>, Failure> {
        let named = project.options.named.iter().map(|path| project.root.folder.join(&**path));
        let named = common_folder(named);
        let top = git::top_of(&named).ok_or_else(|| {
            let folder = code(project.root.folder.to_string_lossy());
            Failure::new(format!("--since needs a git repository, and {folder} is not in one"))
                .help("use a baseline instead: --write-baseline FILE, then --baseline FILE")
        })?;
        if let Some(opened) = self.revisions.iter().find(|it| it.top() == top) {
            return Ok(opened.clone());
        }
        let revision = Arc::new(Revision::open(top, self.name_in(top))?);
        self.revisions.push(revision.clone());
        Ok(revision)
    }

    /// The revision's name means nothing in a repository nested in the one that it was given for.
    fn name_in(&self, top: &Path) -> &str {
        let mut outer = self.revisions.iter().rev();
        let outer = outer.find_map(|it| Some((it, FilePath::under(it.top(), top)?)));
        outer.map_or(self.name, |(outer, path)| outer.submodule(&path).unwrap_or("HEAD"))
    }
}

/// `None` if there was none, it no longer parses, or `--config` replaces it.
fn earlier_config(project: &Project, snapshot: &Snapshot) -> Option<Config> {
    if project.has_given_config {
        return None;
    }
    let file = project.root.config_file().and_then(|it| FilePath::under(&project.root.folder, &it));
    let file = file.unwrap_or_else(|| spec_lint_core::files::CONFIG_FILE.into());
    let bytes = snapshot.read(&snapshot.resolve(&file)?.path?).ok()?;
    Config::parse(Source::new(String::from_utf8(bytes).ok()?).text()).ok()
}

/// Keeps out of the earlier walk what only today's `.gitignore` files keep out.
fn ignore_alike<'a>(
    earlier: &mut Workspace,
    today: &Tree,
    paths: impl Iterator<Item = &'a String>,
) {
    let only_earlier =
        |it: &&String| earlier.tree().entry(it).is_some() && today.entry(it).is_none();
    let escape = |c: char| if "\\*?[]{} ".contains(c) { format!("\\{c}") } else { c.into() };
    let patterns =
        paths.filter(only_earlier).map(|it| format!("\n/{}", it.chars().map(escape).join("")));
    let patterns: String = patterns.collect();
    if !patterns.is_empty() {
        let mut gitignore = earlier.tree().read(".gitignore").unwrap_or_default();
        gitignore.extend(patterns.bytes());
        earlier.set_buffer(&".gitignore".into(), Some(gitignore));
    }
}
