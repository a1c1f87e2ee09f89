//! `--since`: the findings that each project had at a revision.

use itertools::Itertools;
use spec_lint_core::baseline::Known;
use spec_lint_core::config::Config;
use spec_lint_core::files::{Overlay, Tree};
use spec_lint_core::formats::declared::pack::Packs;
use spec_lint_core::workspace::Workspace;

use crate::failure::Failure;
use crate::git::{Revisions, Snapshot};
use crate::paths::named_folder;
use crate::projects::Project;

/// Projects must come outermost first, and be refreshed.
pub fn known(revisions: &Revisions, project: &Project) -> Result<Known, Failure> {
    let Project { root, options, workspace, .. } = project;
    let revision = revisions.of_project(&root.folder, &named_folder(root, &options.named))?;
    if workspace.all_diagnostics().is_empty() {
        return Ok(Known::default());
    }
    let snapshot = Snapshot::new(revisions, revision, root, Some(workspace.tree()))?;
    let unversioned = snapshot.unversioned().clone();

    let mut options = options.clone();
    let mut packs = Packs::of(&options.config.settings).clone();
    packs.named = packs.in_use(|path| workspace.tree().exists(path));
    // A finding may have come from a file that is not named today.
    options.named.insert(root.walked.clone());
    // Settings describe the project, so changing them can break it. Levels only choose what to hear.
    if !project.has_given_config
        && root.config_in(&snapshot).is_some()
        && let Ok(config) = Config::in_files(root, &snapshot)
    {
        options.config.settings = config.settings;
    }
    // Declarations are rules, and today's hold for both sides.
    options.config.settings = packs.into_settings(&options.config.settings);
    let mut earlier = Workspace::new(Overlay::over(snapshot), options);
    ignore_alike(&mut earlier, workspace.tree(), unversioned.iter());
    earlier.refresh();
    let known = Known::earlier(&earlier, &earlier.all_diagnostics());
    revisions.check_complete().map(|()| known)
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
