//! A project whose files can be swapped for a moment.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use regex::Regex;
use spec_lint_core::config::{BadConfig, Config};
use spec_lint_core::files::{Disk, FilePath, Files, Overlay, Root, path};
use spec_lint_core::rules;
use spec_lint_core::span::Span;
use spec_lint_core::syntax::{Node, frontmatter, json, yaml};
use spec_lint_core::workspace::{Diagnostic, Options, Workspace};

pub struct Project {
    pub name: String,
    workspace: Workspace,
}

pub struct File {
    pub path: FilePath,
    /// What it is read as: `task`, `agent`, `adapter` and so on.
    pub kinds: Vec<String>,
    pub text: String,
}

/// The project at `folder`, those nested in it, and its `.case` files.
pub fn all_in(folder: &Path) -> Result<Vec<Project>> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let refuse = |bad: Box<BadConfig>| anyhow!("{}: {}", bad.file.display(), bad.mistake.message);
    let project =
        Project::open(folder, Disk::new(folder), Config::of(&Root::at(folder)).map_err(refuse)?);
    let mut projects = Vec::new();
    for nested in project.workspace.nested_projects() {
        projects.extend(all_in(&folder.join(&**nested))?);
    }
    let tree = project.workspace.tree();
    for case in tree.files().filter(|file| path::extension(file) == "case") {
        let (name, text) = (folder.join(&**case), String::from_utf8(tree.read(case)?)?);
        let files = Overlay::from_iter(
            rules::files_of(&text).into_iter().filter(|(path, _)| !path.starts_with("fixed: ")),
        );
        let config = Config::in_files(&Root::at(&name), &files).map_err(refuse)?;
        projects.push(Project::open(&name, files, config));
    }
    projects.push(project);
    Ok(projects)
}

impl Project {
    fn open(name: &Path, files: impl Files + 'static, config: Config) -> Self {
        let workspace =
            Workspace::new(Overlay::over(files), Options { config, ..Options::default() });
        Self { name: path::slashed(name), workspace }
    }

    /// The spec files that parse.
    pub fn files(&mut self) -> Vec<File> {
        self.workspace.refresh();
        let files = self.workspace.specs().into_iter().filter_map(|(path, kinds)| {
            self.workspace.document(path).filter(|file| file.faults.is_empty())?;
            Some(File {
                path: path.clone(),
                kinds: kinds.into_iter().map(str::to_owned).collect(),
                text: self.workspace.source(path)?.text().to_owned(),
            })
        });
        files.collect()
    }

    pub fn lint(&mut self) -> Vec<Diagnostic> {
        self.workspace.refresh();
        self.workspace.all_diagnostics()
    }

    /// The diagnostics that the project would have with these texts.
    pub fn lint_with(&mut self, texts: &[(&FilePath, String)]) -> Vec<Diagnostic> {
        texts.iter().for_each(|(path, text)| self.workspace.replace_text(path, Some(text)));
        let diagnostics = self.lint();
        texts.iter().for_each(|(path, _)| self.workspace.replace_text(path, None));
        diagnostics
    }
}

impl File {
    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|it| it.split(' ').any(|word| word == kind))
    }

    /// The YAML of a manifest or frontmatter, and where it stands. See [`unmask`].
    pub fn yaml(&self) -> Option<(Span, Node)> {
        let span = match path::extension(&self.path) {
            "yml" | "yaml" => Span::new(0, self.text.len()),
            _ if self.is("adapter") && !self.is("skill") => return None,
            _ => frontmatter::find(&self.text).ok()??.inner,
        };
        let written = &self.text[span.range()];
        let text = if self.is("template") { mask(written) } else { written.to_owned() };
        let root = yaml::parse(&text, span.start).ok()?;
        // Anywhere else, a bare `{{name}}` is for an installer to fill in and has no meaning yet.
        let is_unfilled = root.descendants().flat_map(Node::entries).any(|it| it.key.is_map());
        (!is_unfilled).then_some((span, root))
    }

    /// The JSON of each contract.
    pub fn contracts(&self) -> Vec<Node> {
        let blocks = self.text.split("\n```json\n").skip(1).filter(|_| self.is("adapter"));
        let parsed = blocks.filter_map(|rest| {
            let body = rest.split("```").next()?;
            json::parse(body, Span::of(body, &self.text).start).ok()
        });
        parsed.filter(|root| root.get("contract").is_some()).collect()
    }
}

/// Two letters of the same length in bytes stand for the braces of a template's `{{name}}`.
const MASKS: [(&str, &str); 2] = [("{{", "ǁ"), ("}}", "ǂ")];

pub fn mask(text: &str) -> String {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{([\w .]+)\}\}").expect("a valid pattern"));
    PLACEHOLDER.replace_all(text, format!("{}${{1}}{}", MASKS[0].1, MASKS[1].1)).into_owned()
}

/// Gives text from [`File::yaml`] its placeholders back.
pub fn unmask(text: &str) -> String {
    MASKS.iter().fold(text.to_owned(), |text, (braces, letter)| text.replace(letter, braces))
}
