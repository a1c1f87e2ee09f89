//! Editing settings, hooks and MCP servers.

mod complete;
mod hover;
mod mentions;
mod patterns;
#[cfg(test)]
mod tests;

use super::index::{Site, Wiring};
use super::model::{ClaudeFile, HOOKS, Role, SERVER, SETTINGS};
use crate::engine::ide_prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::schema::Key;

impl Assist for Wiring<'_> {
    fn mentions(&self, search: Search<'_>) -> Vec<Mention<'_>> {
        mentions::find(self, search)
    }

    fn rename(&self, rename: &mut Rename<'_>) -> Result<(), String> {
        mentions::rename(self, rename)
    }

    fn hover(&self, file: &Document, offset: usize) -> Option<Hover> {
        hover::hover(self, file, offset)
    }

    fn complete(&self, file: &Document, offset: usize) -> Vec<Completion> {
        self.spot(file, offset).map(|it| complete::complete(self, &it, offset)).unwrap_or_default()
    }
}

/// A cursor whose keys start from the part of the file that one schema describes.
struct Spot<'p> {
    site: Site<'p>,
    part: Part,
    cursor: Cursor<'p>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Settings,
    Hooks,
    Server,
    /// The top of a file that has only this key.
    Wrapper(&'static str),
}

impl Part {
    fn schema(self) -> Option<&'static Key> {
        match self {
            Self::Settings => Some(SETTINGS.root()),
            Self::Hooks => Some(HOOKS.root()),
            Self::Server => Some(SERVER.root()),
            Self::Wrapper(_) => None,
        }
    }
}

impl<'p> Wiring<'p> {
    fn spot(&self, file: &Document, offset: usize) -> Option<Spot<'p>> {
        let (site, role, mut cursor) = match self.project.get::<ClaudeFile>(&file.path) {
            Some(spec) => {
                let text = spec.file.text();
                let cursor = Cursor::in_json(text, Span::new(0, text.len()), offset)?;
                (Site::of_file(spec), Some(&spec.model.role), cursor)
            }
            None => {
                let item = self.project.get::<AgentFile>(&file.path)?;
                (Site::of_item(item), None, Cursor::in_frontmatter(item.file.text(), offset)?)
            }
        };
        let (part, depth) = match (role, &cursor.keys[..]) {
            (Some(Role::Script | Role::Stray(_)), _) => return None,
            (Some(Role::Manifest), ["plugins", "hooks", ..]) => (Part::Hooks, 2),
            (_, ["hooks", ..]) => (Part::Hooks, 1),
            (Some(Role::Settings), _) => (Part::Settings, 0),
            (_, ["mcpServers", _, ..]) => (Part::Server, 2),
            (Some(Role::Hooks { .. }), []) => (Part::Wrapper("hooks"), 0),
            (Some(Role::Servers { .. }), []) => (Part::Wrapper("mcpServers"), 0),
            (Some(Role::Servers { plugin: Some(_), .. }), [name, ..]) if *name != "mcpServers" => {
                (Part::Server, 1)
            }
            _ => return None,
        };
        cursor.keys.drain(..depth);
        Some(Spot { site, part, cursor })
    }
}
