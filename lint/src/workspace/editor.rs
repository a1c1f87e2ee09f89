//! An editor on a project in memory, for tests.

use itertools::Itertools;

use crate::config::Config;
use crate::engine::{AnyFormat, Assist, Change, Completion, Document};
use crate::files::{Overlay, Place, Root};
use crate::rules::files_of;
use crate::syntax::edit::Edit;
use crate::workspace::{Options, Usage, Workspace};

pub struct Editor {
    pub workspace: Workspace,
    format: &'static AnyFormat,
    path: String,
    pub text: String,
    pub offset: usize,
}

impl Editor {
    /// `files` are written as in a case, with `‸` for the cursor. Only `format` is asked, except about names.
    pub fn new(format: &'static AnyFormat, files: &str) -> Self {
        let files = files_of(files);
        let (path, marked) = *files.iter().find(|(_, text)| text.contains('‸')).unwrap();
        Self::typing(format, files, path, marked)
    }

    /// `project`, with `marked` as the text of `path`. Without a `‸`, the cursor is at the top.
    pub fn typing<'a>(
        format: &'static AnyFormat,
        project: impl IntoIterator<Item = (&'a str, &'a str)>,
        path: &str,
        marked: &str,
    ) -> Self {
        let (text, offset) = (marked.replace('‸', ""), marked.find('‸').unwrap_or(0));
        let mut files: Vec<(&str, &str)> = project.into_iter().collect_vec();
        files.retain(|(other, _)| *other != path);
        files.push((path, &text));
        let files = Overlay::from_iter(files);
        let config = Config::in_files(&Root::at("/project"), &files).unwrap_or_default();
        let workspace = Workspace::new(files, Options { config, ..Options::default() });
        Self { workspace, format, path: path.to_owned(), text, offset }
    }

    pub fn ask<T>(&self, question: impl FnOnce(&dyn Assist, &Document) -> T) -> T {
        let project = self.workspace.project();
        question(&*(self.format.assist)(&project), self.workspace.document(&self.path).unwrap())
    }

    pub fn completions(&self) -> Vec<Completion> {
        self.ask(|assist, file| assist.complete(file, self.offset))
    }

    pub fn labels(&self) -> String {
        self.completions().iter().map(|it| &it.label).join(" ")
    }

    /// The file after the first completion is accepted.
    pub fn accepted(&self) -> String {
        let first = self.completions().remove(0);
        self.edited(&Edit::replace(first.replaces, first.text))
    }

    pub fn edited(&self, edit: &Edit) -> String {
        let mut text = self.text.clone();
        text.replace_range(edit.span.range(), &edit.text);
        text
    }

    pub fn hover(&self) -> String {
        self.ask(|assist, file| assist.hover(file, self.offset)).unwrap().markdown
    }

    pub fn usage_at(&self, offset: usize) -> Option<Usage> {
        self.workspace.usage(&self.path, offset)
    }

    pub fn usage(&self) -> Usage {
        self.usage_at(self.offset).unwrap()
    }

    pub fn rename(&self, new: &str) -> Result<Change, String> {
        self.workspace.rename(&self.path, self.offset, new).unwrap()
    }

    /// Each place as `path:line text`.
    pub fn shown(&self, places: &[Place]) -> Vec<String> {
        let shown = places.iter().map(|Place { path, span }| {
            let source = self.workspace.source(path).unwrap();
            format!("{path}:{} {}", source.position(span.start).line, &source.text()[*span])
        });
        shown.collect()
    }
}

/// Asks everything at the end of each beginning of the last of `files`, as if it were being typed.
/// Returns how many answers there were.
pub fn type_out(format: &'static AnyFormat, files: &str) -> usize {
    let start = files.len() - files_of(files).last().unwrap().1.len();
    let answers =
        (start..=files.len()).filter(|end| files.is_char_boundary(*end)).flat_map(|end| {
            [&files[end..], ""]
                .map(|rest| Editor::new(format, &format!("{}‸{rest}", &files[..end])))
        });
    let typed = answers.filter(|it| it.workspace.document(&it.path).is_some()).map(|editor| {
        let at = editor.offset;
        editor.ask(|assist, file| {
            let completions = assist.complete(file, at);
            assert!(
                completions
                    .iter()
                    .all(|it| it.replaces.touches(at) && !file.text()[it.replaces].contains('\n'))
            );
            let outline = assist.outline(file);
            assert!(outline.iter().all(|it| it.span.join(it.name_span) == it.span));
            completions.len()
                + assist.actions(file, crate::span::Span::empty(at)).len()
                + assist.hints(file).len()
                + usize::from(assist.hover(file, at).is_some())
                + usize::from(editor.usage_at(at).is_some())
        })
    });
    typed.sum()
}
