//! The CI jobs and scripts around a playbook, which may write its inputs before it runs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Playbook, Playbooks};
use crate::files::path;
use crate::formats::task::model::ScriptUse;
use crate::formats::task::model::paths::{self, NamedPaths, PathPattern, ProsePath, Voice};
use crate::span::Span;
use crate::text::{is_name_character, runs, tail};

/// Of the repository's, of one project root's, and of one playbook's.
const MOST_FILES: usize = 1000;
/// A longer line is bundled code.
const LONGEST_LINE: usize = 2000;
const CI_FOLDERS: [&str; 5] =
    [".github/workflows", ".github/actions", ".circleci", ".buildkite", ".ci"];
const CI_FILES: [&str; 4] =
    [".gitlab-ci.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile"];
const SCRIPT_FOLDERS: [&str; 6] = ["scripts", "script", "bin", "tools", "ci", ".converge/scripts"];
const RECIPE_FILES: [&str; 7] = [
    "Makefile",
    "justfile",
    "Justfile",
    "Taskfile.yml",
    "package.json",
    ".converge/project.yml",
    ".converge/project.yaml",
];
/// Directly before a path, each of these means that it is written.
const BEFORE_TARGET: [&str; 9] =
    [">", " -o", " -O", "-out", "-output", "-outfile", "-output-file", "-out-dir", "-output-dir"];
/// A word that starts so writes the files that its line names.
const WRITING_WORDS: [&str; 8] =
    ["write", "append", "dump", "save", "copy", "rename", "touch", "tee"];
/// These write their last argument.
const COPIERS: [&str; 6] = ["cp", "mv", "ln", "rsync", "scp", "clone"];

/// What `Project::derive` keeps of such a file: the paths that it seems to write.
struct Written(Vec<ProsePath>);

impl<'p> Playbooks<'p> {
    /// `items` without those whose path a CI job or script around their playbook writes.
    pub(crate) fn not_written_outside<'s, T>(
        &'s self,
        items: Vec<T>,
        path_of: impl Fn(&T) -> (&'s Playbook<'p>, &PathPattern),
    ) -> Vec<T> {
        let paths = items.iter().map(path_of).collect_vec();
        let mut is_written = vec![false; items.len()];
        let mut mark = |positions: &[usize], files: &[String]| {
            if files.is_empty() || positions.is_empty() {
                return;
            }
            let named = NamedPaths::new(positions.iter().map(|at| paths[*at].1));
            let written =
                files.iter().take(MOST_FILES).filter_map(|it| self.project.derive(it, Written::of));
            let written = written.collect_vec();
            for mention in written.iter().flat_map(|it| &it.0).unique_by(|it| &it.word) {
                named.named_by(mention).for_each(|at| is_written[positions[at]] = true);
            }
        };
        mark(&(0..paths.len()).collect_vec(), &self.ci_files(""));
        for (root, positions) in (0..paths.len()).into_group_map_by(|at| &paths[*at].0.home.root) {
            let ci = if root.is_empty() { Vec::new() } else { self.ci_files(root) };
            mark(&positions, &[ci, self.scripts_at(root)].concat());
            for own in positions.chunk_by(|a, b| paths[*a].0.id == paths[*b].0.id) {
                let files = self.project.tree().files_below(paths[own[0]].0.folder());
                let scripts = files.filter(|it| ScriptUse::has_script_extension(it));
                mark(own, &scripts.map(|it| it.to_string()).collect_vec());
            }
        }
        items.into_iter().zip(is_written).filter(|(_, it)| !it).map(|(item, _)| item).collect()
    }

    pub(super) fn ci_files(&self, root: &str) -> Vec<String> {
        self.files_in(root, &CI_FOLDERS, &CI_FILES)
    }

    fn scripts_at(&self, root: &str) -> Vec<String> {
        let names = self.project.tree().names_in(root).into_iter();
        let loose = names.filter(|it| ScriptUse::has_script_extension(it));
        let mut files = self.files_in(root, &SCRIPT_FOLDERS, &RECIPE_FILES);
        files.retain(|it| !path::is_markdown(it));
        files.extend(loose.map(|name| path::join(root, &name)));
        files
    }

    fn files_in(&self, root: &str, folders: &[&str], names: &[&str]) -> Vec<String> {
        let tree = self.project.tree();
        let named = names.iter().map(|name| path::join(root, name));
        let mut files: Vec<String> = named.filter(|it| tree.entry(it).is_some()).collect();
        for folder in folders {
            files.extend(tree.files_below(&path::join(root, folder)).map(|it| it.to_string()));
        }
        files
    }
}

impl Written {
    fn of(text: &str) -> Self {
        let text = text.replace("\\\n", " ");
        let downloads = text.contains("download-artifact");
        let lines = text.lines().map(str::trim);
        let lines = lines.filter(|it| {
            it.len() <= LONGEST_LINE && !it.starts_with(['#', '*']) && !it.starts_with("//")
        });
        let (mut written, mut assigned) = (Vec::new(), Vec::new());
        let mut targets: FxHashSet<&str> = FxHashSet::default();
        for line in lines {
            let is_download = downloads && line.starts_with("path:");
            let variables = paths::variables(line).filter(|it| writes(line, it.clone().into()));
            targets.extend(variables.flat_map(|it| names(&line[it])));
            for mention in paths::mentions(line, Voice::Command) {
                let is_target = is_download || writes(line, mention.span);
                match (mention.has_path_sign(), is_target) {
                    (true, true) => written.push(mention),
                    (true, false) => {
                        let name = assigned_name(&line[..mention.span.start]);
                        assigned.extend(name.map(|name| (name, mention)));
                    }
                    (false, true) => _ = targets.insert(&line[mention.span]),
                    (false, false) => {}
                }
            }
        }
        // A folder in a variable says nothing of which files are written in it.
        assigned
            .retain(|(name, it)| targets.contains(name) && !path::extension(&it.word).is_empty());
        written.extend(assigned.into_iter().map(|(_, mention)| mention));
        Self(written)
    }
}

/// Whether `line`, in a shell or any common language, seems to write to the path at `span`.
pub(super) fn writes(line: &str, span: Span) -> bool {
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let before = tail(before, LONGEST_LINE).trim_end_matches([' ', '"', '\'', '\\', '=']);
    let command = before.rsplit([';', '|', '&', '\n']).next().unwrap_or_default();
    let after = after.trim_start_matches([' ', '"', '\'']);
    let is_last = after.is_empty() || after.starts_with([';', '|', '&', '\n']);
    let is_writing = |word: &str| {
        word.starts_with("to_")
            || word.contains("Write")
            || WRITING_WORDS.iter().any(|it| word.starts_with(it))
    };
    let is_make_target = before.is_empty() && after.starts_with(':');

    BEFORE_TARGET.iter().any(|it| before.ends_with(it))
        || names(command).any(|it| is_writing(it) || (is_last && COPIERS.contains(&it)))
        || is_make_target
        || [", \"w", ", 'w", ", \"a", ", 'a", ").write", ".write"]
            .iter()
            .any(|it| after.starts_with(it))
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    runs(text, is_name_character)
}

/// The variable that a line starting with `before` sets.
fn assigned_name(before: &str) -> Option<&str> {
    let (left, _) = before.split_once(['=', ':'])?;
    names(left).last()
}
