//! The Markdown files in a skill's folder. One is linted if the skill links to it.

use rustc_hash::FxHashSet;

use super::model::{Link, SKILL_FILE, links};
use crate::engine::{
    Assist, Check, Coverage, Document, Format, Input, Mention, Model, Project, Search,
};
use crate::files::{FilePath, path};
use crate::syntax::frontmatter;

pub(in crate::formats) struct SkillFolders(FxHashSet<Box<str>>);

/// A page that has links of its own.
pub struct Page {
    pub links: Vec<Link>,
}

impl Model for Page {
    fn text_needed(&self) -> usize {
        0
    }
}

/// Pages mean something only through their skill, whose index claims and judges them.
pub(in crate::formats) struct NoIndex;

impl Assist for NoIndex {
    fn mentions(&self, _search: Search<'_>) -> Vec<Mention<'_>> {
        Vec::new()
    }
}

impl Format for SkillFolders {
    type Role = ();
    type Model = Page;
    type Index<'p> = NoIndex;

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

    fn parse(input: &mut Input<'_>, (): &()) -> Option<Page> {
        let links = links::find(input.text, frontmatter::body_start(input.text));
        (!links.is_empty()).then_some(Page { links })
    }

    fn index<'p>(_project: &'p Project<'p>) -> NoIndex {
        NoIndex
    }

    fn scope(_project: &Project<'_>, _file: &Document) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    fn cover(_index: &NoIndex, _coverage: &mut Coverage) {}
}
