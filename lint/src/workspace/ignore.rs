//! Ignoring a finding in a file that takes no comment, through `spec-lint.toml`.

use super::{Diagnostic, Workspace};
use crate::config::Config;
use crate::files::{CONFIG_FILE, FilePath, TOOL_FOLDERS, path};
use crate::span::Span;
use crate::syntax::edit::{Edit, double_quoted};

/// An addition to the configuration.
pub struct Override {
    pub title: String,
    pub config: FilePath,
    /// The configuration file must be created first.
    pub is_new: bool,
    pub edit: Edit,
}

/// Whether a comment would make its runtime drop the file.
pub(super) fn takes_no_comment(file: &str) -> bool {
    path::extension(file) == "json"
}

impl Workspace {
    /// The `[[overrides]]` table that turns the rule of `diagnostic` off for its JSON file.
    pub fn override_for(&self, diagnostic: &Diagnostic) -> Option<Override> {
        let (file, rule) = (&diagnostic.location.path, diagnostic.rule.id());
        if !takes_no_comment(file) {
            return None;
        }
        let folders = std::iter::once("").chain(TOOL_FOLDERS);
        let found = folders.map(|it| path::join(it, CONFIG_FILE)).find(|it| self.tree().exists(it));
        let text = match &found {
            Some(config) => self.source(config)?.text().to_owned(),
            None => String::new(),
        };
        let gap = match text.chars().next_back() {
            None => "",
            Some('\n') => "\n",
            Some(_) => "\n\n",
        };
        // Without the slash, `.mcp.json` would match at any depth.
        let pattern = double_quoted(&format!("/{}", globset::escape(file)));
        let table = format!(
            "{gap}[[overrides]]\nfiles = [{pattern}]\nrules = {{ \"{rule}\" = \"off\" }}\n"
        );
        // It cannot follow `overrides = […]`, or a mistake.
        Config::parse(&format!("{text}{table}")).ok()?;
        Some(Override {
            title: format!("Ignore `{rule}` for this file, in `{CONFIG_FILE}`"),
            is_new: found.is_none(),
            config: found.unwrap_or_else(|| path::join(&self.options.walked, CONFIG_FILE)).into(),
            edit: Edit::replace(Span::empty(text.len()), table),
        })
    }
}
