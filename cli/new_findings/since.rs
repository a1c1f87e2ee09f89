//! `--since`: the findings that each project had at a revision.

use itertools::Itertools;
use spec_lint_core::baseline::Known;
use spec_lint_core::config::Config;
use spec_lint_core::files::{Files, Overlay, Tree};
use spec_lint_core::formats::declared::pack::Packs;
use spec_lint_core::workspace::Workspace;

use crate::failure::Failure;
use crate::git::{Revisions, Snapshot};
use crate::paths::named_folder;
use crate::projects::Project;

/// One for each of `projects`, which must come outermost first and be refreshed. With `will_fix`
/// it covers every file, since a fix can bring an old finding back in any.
pub fn known(
    revisions: &Revisions,
    projects: &[Project],
    will_fix: bool,
) -> Result<Vec<Known>, Failure> {
    if projects.iter().any(|it| it.workspace.has_findings()) {
        return projects.iter().map(|it| known_in(revisions, it, will_fix)).collect();
    }
    let places =
        projects.iter().map(|it| (&*it.root.folder, named_folder(&it.root, &it.options.named)));
    revisions.check_name(places)?;
    Ok(projects.iter().map(|_| Known::default()).collect())
}

fn known_in(revisions: &Revisions, project: &Project, will_fix: bool) -> Result<Known, Failure> {
    let Project { root, options, workspace, versions, .. } = project;
    let revision = revisions.of_project(&root.folder, &named_folder(root, &options.named))?;
    if !workspace.has_findings() {
        return Ok(Known::default());
    }
    let snapshot = Snapshot::new(revisions, revision, root, Some(workspace))?;
    let is_same = |path: &str| versions.as_ref().is_some_and(|it| it.is_same_in(&snapshot, path));

    let mut options = options.clone();
    let mut packs = Packs::of(&options.config.settings).clone();
    packs.named = packs.in_use(|path| workspace.tree().exists(path));
    // A finding may have come from a file that is not named today.
    options.named.insert(root.walked.clone());
    // Settings describe the project, so changing them can break it. Levels only choose what to hear.
    let is_todays = |config: &String| {
        versions.as_ref().and_then(|it| it.config_of(root)).as_ref() == Some(config)
            && snapshot.resolve(config).and_then(|it| it.path).is_some_and(|it| *it == **config)
            && is_same(config)
    };
    let mut has_same_settings = true;
    if !project.has_given_config
        && root.config_in(&snapshot).is_some_and(|it| !is_todays(&it))
        && let Ok(config) = Config::in_files(root, &snapshot)
    {
        (options.config.settings, has_same_settings) = (config.settings, false);
    }
    // Declarations are rules, and today's hold for both sides.
    options.config.settings = packs.into_settings(&options.config.settings);
    let mut earlier = Workspace::new(Overlay::over(snapshot.clone()), options);
    ignore_alike(&mut earlier, workspace.tree(), snapshot.unversioned().iter());
    if has_same_settings {
        earlier.share_parses(workspace, is_same);
    }
    let diagnostics = if will_fix {
        earlier.refresh();
        earlier.all_diagnostics()
    } else {
        earlier.diagnostics_behind(workspace)
    };
    let known = Known::earlier(&earlier, &diagnostics, workspace);
    // Freeing it would cost as much as walking it, and what is large in it is today's too.
    std::mem::forget(earlier);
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
