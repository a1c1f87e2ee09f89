//! The packs of a configuration: its own tables, and those that `packs` names.

use std::path::Path;
use std::sync::Arc;

use path_clean::PathClean;

use super::Mistake;
use super::file::{BadConfig, Read, text_of};
use crate::files::{Source, path};
use crate::formats::declared::pack::{
    MOST_BYTES, PROJECT, Pack, Packs, SHIPPED, Shipped, Written, is_name,
};
use crate::prose::code;
use crate::rules;
use crate::secret::Secrets;
use crate::syntax::{Node, toml};

const MOST_PACKS: usize = 50;

/// A TOML file that declares or names packs.
pub(super) struct Declaring<'a> {
    pub file: &'a Path,
    pub source: &'a Source,
    pub read: Read<'a>,
}

impl Declaring<'_> {
    pub fn packs(&self) -> Result<Packs, Box<BadConfig>> {
        let root = self.root()?;
        let mut packs = Packs::default();
        if Written::has_tables(&root) {
            packs.named.push(self.compile(PROJECT, &root, |it| it.tables())?);
        }
        for (number, node) in root.get("packs").into_iter().flat_map(Node::one_or_many).enumerate()
        {
            let refuse = |message: String| self.bad(Mistake::new(node.span, message));
            let written = node.as_str().ok_or_else(|| refuse("a pack is named by text".into()))?;
            let is_file = path::extension(written).eq_ignore_ascii_case("toml");
            let name = if is_file { path::stem(written) } else { written };
            if number == MOST_PACKS {
                return Err(refuse(format!("this is past the limit of {MOST_PACKS} packs")));
            } else if name == PROJECT || rules::all().any(|rule| rule.group() == name) {
                return Err(refuse(format!(
                    "a pack cannot be named {}: that is a group of rules already",
                    code(name)
                )));
            } else if packs.is_named(name) {
                return Err(refuse(format!("the pack {} is named twice", code(name))));
            }
            packs.named.push(if is_file {
                self.in_file(written, node)?
            } else {
                self.shipped(written, node)?
            });
        }
        Ok(packs)
    }

    fn shipped(&self, name: &str, at: &Node) -> Result<Arc<Pack>, Box<BadConfig>> {
        let unknown = || {
            let message =
                format!("{} is neither a shipped pack nor the path of a `.toml` file", code(name));
            self.bad(Mistake::new(at.span, message).nearest(name, SHIPPED.iter().map(|it| it.name)))
        };
        Ok(Shipped::named(name).ok_or_else(unknown)?.pack().clone())
    }

    fn in_file(&self, written: &str, at: &Node) -> Result<Arc<Pack>, Box<BadConfig>> {
        let name = path::stem(written);
        if !is_name(name) {
            let mistake =
                Mistake::new(at.span, format!("{} is no valid name for a pack", code(name)));
            return Err(self.bad(
                mistake.help("name its file with `a-z`, `0-9` and `-`, starting with a letter"),
            ));
        }
        let source =
            self.beside(written).map_err(|cause| self.bad(Mistake::new(at.span, cause)))?;
        let file = &self.file.with_file_name("").join(written).clean();
        let pack = Declaring { file, source: &source, read: self.read };
        pack.compile(name, &pack.root()?, |it| it.whole_file())
    }

    fn compile(
        &self,
        name: &str,
        root: &Node,
        compile: fn(&Written<'_>) -> Result<Pack, Mistake>,
    ) -> Result<Arc<Pack>, Box<BadConfig>> {
        let read = &|schema: &str| match path::resolve("", schema) {
            Some(_) => Ok(self.beside(schema)?.text().to_owned()),
            None => Err(format!("{} is not beside or below this file", code(schema))),
        };
        let pack = compile(&Written { name, text: self.source.text(), root, read });
        pack.map(Arc::new).map_err(|mistake| self.bad(mistake))
    }

    /// A pack or schema, by its path from this file.
    fn beside(&self, path: &str) -> Result<Source, String> {
        let content = (self.read)(&self.file.with_file_name("").join(path).clean());
        if content.as_ref().is_ok_and(|it| it.len() > MOST_BYTES) {
            return Err(format!("{} is past the limit of {} KiB", code(path), MOST_BYTES >> 10));
        }
        text_of(content).map_err(|error| format!("{} cannot be read: {error}", code(path)))
    }

    fn root(&self) -> Result<Node, Box<BadConfig>> {
        let parsed = toml::parse(self.source.text());
        parsed.map_err(|fault| {
            self.bad(Mistake::new(fault.span, fault.cause).advised(self.source.text()))
        })
    }

    pub fn bad(&self, mistake: Mistake) -> Box<BadConfig> {
        let source = Source::new(self.source.stored().to_owned());
        let message = Secrets::of(source.text()).masked(&mistake.message);
        let mistake = Mistake { message, ..mistake };
        Box::new(BadConfig { file: self.file.to_owned(), source, mistake })
    }
}
