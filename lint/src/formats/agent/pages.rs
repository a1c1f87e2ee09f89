//! The Markdown files in a skill's folder. One is linted if the skill links to it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::model::{Link, SKILL_FILE, links};
use crate::engine::{Check, Coverage, Document, Format, Input, Model, Project};
use crate::files::{FilePath, path};
use crate::syntax::frontmatter;

pub(in crate::formats) struct SkillFolders(FxHashSet<Box<str>>);

/// A page that may have links of its own. They are read only once a skill links to it.
pub struct Candidate;

impl Model for Candidate {
    fn text_needed(&self) -> usize {
        0
    }
}

/// A page that has links of its own.
pub struct Page<'p> {
    pub file: &'p Document,
    pub links: Arc<Vec<Link>>,
}

impl<'p> Page<'p> {
    pub fn at(project: &Project<'p>, path: &str) -> Option<Self> {
        let file = project.get::<Candidate>(path)?.file;
        if file.is_unreadable() {
            return Some(Self { file, links: Arc::default() });
        }
        let links = project.derive(path, |it| links::find(it, frontmatter::body_start(it)))?;
        (!links.is_empty()).then_some(Self { file, links })
    }
}

/// Pages mean something only through their skill, whose index claims and judges them.
impl Format for SkillFolders {
    type Role = ();
    type Model = Candidate;
    type Index<'p> = &'p Project<'p>;

    const CHECKS: &[Check<Self>] = &[];

    fn survey(project: &Project<'_>) -> Self {
        let skills = project.tree().files_where(|it| path::name(it) == SKILL_FILE);
        Self(skills.map(|it| path::parent(it).into()).collect())
    }

    fn role(&self, file: &FilePath) -> Option<()> {
        let is_page = path::is_markdown(file)
            && path::name(file) != SKILL_FILE
            && path::ancestors(file).any(|it| self.0.contains(it));
        is_page.then_some(())
    }

    fn parse(input: &mut Input<'_>, (): &()) -> Option<Candidate> {
        links::candidates(input.text, frontmatter::body_start(input.text)).next().map(|_| Candidate)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        project
    }

    fn scope(_project: &Project<'_>, _file: &Document) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    fn cover(_index: &Self::Index<'_>, _coverage: &mut Coverage) {}
}
