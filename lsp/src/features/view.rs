//! A project, and a file in it, for the length of one answer.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use spec_lint_core::engine::{Assist, Document};
use spec_lint_core::files::FilePath;
use spec_lint_core::span::Span;
use tower_lsp_server::ls_types::{Location, Range, Uri};

use crate::session::{Project, Session, path_of};
use crate::text::{BOM, Text};

pub struct View<'s> {
    pub session: &'s Session,
    pub project: &'s Project,
    texts: RefCell<HashMap<FilePath, Option<Rc<Text>>>>,
}

impl<'s> View<'s> {
    pub fn new(session: &'s Session, project: &'s Project) -> Self {
        Self { session, project, texts: RefCell::default() }
    }

    /// `None` if the file cannot be read, or has changed since it was analysed.
    pub fn text(&self, path: &FilePath) -> Option<Rc<Text>> {
        let read = || {
            let (source, encoding) =
                (self.project.workspace.source(path)?, self.session.editor.abilities.encoding);
            Some(Rc::new(Text::new(source, self.project.is_open(path), encoding)))
        };
        self.texts.borrow_mut().entry(path.clone()).or_insert_with(read).clone()
    }

    /// The start of the file, if there is no text to count in.
    pub fn range(&self, path: &FilePath, span: Span) -> Range {
        self.text(path).map(|text| text.range(span)).unwrap_or_default()
    }

    pub fn uri(&self, path: &FilePath) -> Option<Uri> {
        self.session.uri(&self.project.absolute(path))
    }

    pub fn location(&self, path: &FilePath, span: Span) -> Option<Location> {
        Some(Location::new(self.uri(path)?, self.range(path, span)))
    }

    /// Of the paths that lead to one real file, the one that is open, or else the real one.
    pub fn spelling(&self, path: &str) -> FilePath {
        let mut spellings = self.project.workspace.tree().spellings(path);
        let open = spellings.iter().position(|it| self.project.is_open(it));
        spellings.swap_remove(open.unwrap_or(0))
    }
}

pub struct File<'s> {
    pub view: View<'s>,
    pub path: FilePath,
    pub text: Rc<Text>,
}

impl File<'_> {
    /// `None` if `uri` is no file of any project, or one that nothing can be said about.
    pub fn with<T>(
        session: &mut Session,
        uri: &Uri,
        question: impl FnOnce(&File<'_>) -> T,
    ) -> Option<T> {
        let (project, path) = session.locate(&path_of(uri)?)?;
        if !project.workspace.assists(&path) {
            return None;
        }
        let root = project.root.clone();
        // The analysis keeps a file's whole text only while it lies in a buffer.
        let is_closed =
            !project.workspace.tree().spellings(&path).iter().any(|it| project.is_open(it));
        if is_closed {
            let stored = project.workspace.source(&path)?.stored().trim_start_matches(BOM).into();
            let workspace = session.projects.get_mut(&root)?.changing();
            workspace.set_buffer(&path, Some(stored));
            session.analyse();
        }
        let view = View::new(session, &session.projects[&root]);
        let answer =
            view.text(&path).map(|text| question(&File { view, path: path.clone(), text }));
        if is_closed {
            session.projects.get_mut(&root)?.changing().set_buffer(&path, None);
        }
        answer
    }

    /// What all of the file's formats say.
    pub fn ask<A: IntoIterator>(
        &self,
        question: impl Fn(&dyn Assist, &Document) -> A,
    ) -> Vec<A::Item> {
        self.view.project.workspace.ask(&self.path, question).into_iter().flatten().collect()
    }
}
