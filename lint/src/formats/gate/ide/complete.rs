//! Completion, from the text before the cursor: a half-typed marker is in no model yet.

use super::hover;
use crate::engine::ide_prelude::*;
use crate::files::Tree;
use crate::formats::gate::index::{File, Root};
use crate::formats::gate::model::vocabulary;
use crate::formats::gate::model::{
    AUTO_CLOSER, AUTO_OPENER, Attributes, Base, CHECKLIST, CLOSER, OPENER,
    consultation_value_start, phases, undecorated,
};
use crate::syntax::frontmatter;

struct Line<'r, 'p> {
    root: &'r Root<'p>,
    file: &'r File<'p>,
    /// The line up to the cursor, and from there on.
    before: &'r str,
    after: &'r str,
    offset: usize,
}

pub fn at<'p>(tree: &Tree, root: &Root<'p>, file: &File<'p>, offset: usize) -> Vec<Completion> {
    let text = file.document.text();
    if !text.is_char_boundary(offset) || offset < frontmatter::body_start(text) {
        return Vec::new();
    }
    let line = Span::line_at(text, offset);
    let line = Line {
        root,
        file,
        before: &text[line.start..offset],
        after: &text[offset..line.end],
        offset,
    };
    let in_marker = || line.attributes().or_else(|| line.markers());
    line.agents().or_else(in_marker).or_else(|| line.paths(tree)).unwrap_or_default()
}

impl Line<'_, '_> {
    /// The word that starts with `typed`, which ends at the cursor.
    fn word(&self, typed: &str) -> Span {
        let rest =
            self.after.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
        Span::new(self.offset - typed.len(), self.offset + self.after.len() - rest.len())
    }

    fn agents(&self) -> Option<Vec<Completion>> {
        let word = self.word(&self.before[consultation_value_start(self.before)?..]);
        let agents = self.root.agents().map(|agent| Completion {
            documentation: agent.profile.description.as_deref().map(hover::summary),
            ..Completion::name(Icon::Class, agent.name(), word)
        });
        Some(agents.collect())
    }

    fn attributes(&self) -> Option<Vec<Completion>> {
        let markers = [(OPENER, *vocabulary::GATE), (AUTO_OPENER, *vocabulary::AUTO_VERIFY)];
        let (written, vocabulary) = markers.into_iter().find_map(|(marker, vocabulary)| {
            let (_, written) = self.before.rsplit_once(marker)?;
            (written.starts_with([' ', '\t']) && !written.contains('`'))
                .then_some((written, vocabulary))
        })?;
        let typed = written.rsplit([' ', '\t']).next()?;
        if let Some((key, value)) = typed.split_once('=') {
            return Some(self.values(key, self.word(value)));
        }
        let (text, word) = (self.file.document.text(), self.word(typed));
        let line = &text[self.offset - written.len()..self.offset + self.after.len()];
        let attributes = Attributes::read(text, line, vocabulary);
        let is_taken = |name| attributes.get(name).is_some_and(|it| it.key.span != word);
        let equals = if text[word.end..].starts_with('=') { "" } else { "=" };
        let keys = vocabulary.keys.iter().filter(|key| !is_taken(&key.name)).map(|key| {
            Completion::new(CompletionKind::Key, &key.name, word)
                .writing(format!("{}{equals}", key.name))
                .with_documentation(key.description())
        });
        Some(keys.collect())
    }

    fn values(&self, key: &str, word: Span) -> Vec<Completion> {
        let value = |label: &str| Completion::new(CompletionKind::Value, label, word);
        match key {
            "id" => vec![value(&self.root.unused_id(self.file)).with_detail("an unused id")],
            "phase" => {
                phases::of_file(&self.file.document.path).iter().map(|it| value(it)).collect()
            }
            "agent" => self.root.agents().map(|agent| value(agent.name())).collect(),
            "kind" => {
                let kinds = vocabulary::KIND.values.iter();
                kinds
                    .map(|it| value(&it.name).with_documentation(hover::describe_kind(it)))
                    .collect()
            }
            "validates" => {
                let checklists = self
                    .root
                    .files
                    .iter()
                    .filter_map(|it| it.specific)
                    .filter(|it| path::name(it) == CHECKLIST);
                let folders = checklists.map(path::parent).filter(|it| !it.is_empty()).map(value);
                folders.chain([value("none").with_detail("no validation")]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whole markers, on a line that holds nothing but the start of one.
    fn markers(&self) -> Option<Vec<Completion>> {
        let (typed, label) = undecorated(self.before);
        let name = typed.trim_start_matches(':').to_uppercase();
        let is_begun = |marker: &str| marker.trim_start_matches(':').starts_with(&name);
        // Without a colon, the first letters of a line are more likely prose.
        let is_meant =
            typed.starts_with(':') || typed.len() >= "gate".len() || self.before.is_empty();
        if label.is_some() || !self.after.trim().is_empty() || !is_meant {
            return None;
        }
        let phase = phases::of_file(&self.file.document.path).unwrap_or_else(|| "1".to_owned());
        let gate = || {
            let (id, kinds) =
                (self.root.unused_id(self.file), vocabulary::KIND.allowed().join(","));
            format!(
                "{OPENER} id=${{1:{id}}} phase=${{2:{phase}}} kind=${{3|{kinds}|}}\n\
                 ${{4:What the user is to confirm.}}\n{CLOSER}"
            )
        };
        let auto = format!(
            "{AUTO_OPENER} agent=${{1:name}} phase=${{2:{phase}}}\n\
             ${{3:The read-only checks.}}\n{AUTO_CLOSER}"
        );
        // Any indentation is replaced too: the hook wants column 1.
        let line = self.word(if self.before.trim_start() == typed { self.before } else { typed });
        let mut offered = Vec::new();
        if is_begun(OPENER) {
            offered.push(Completion::snippet(OPENER, &gate(), line).with_detail("a gate"));
        }
        if is_begun(AUTO_OPENER) {
            let snippet = Completion::snippet(AUTO_OPENER, &auto, line);
            offered.push(snippet.with_detail("an auto-verify block"));
        }
        let closers =
            [CLOSER, AUTO_CLOSER].into_iter().filter(|it| !typed.is_empty() && is_begun(it));
        offered.extend(closers.map(|closer| Completion::new(CompletionKind::Value, closer, line)));
        (!offered.is_empty()).then_some(offered)
    }

    /// The next segment of a path.
    fn paths(&self, tree: &Tree) -> Option<Vec<Completion>> {
        let typed =
            self.before.rsplit(|c: char| c.is_whitespace() || "`\"'([*@|".contains(c)).next()?;
        let bare_phase = || typed.starts_with("phase-").then_some((Base::Phases, 0));
        let (base, rest) = Base::of(typed).or_else(bare_phase)?;
        let (within, name) = (path::parent(&typed[rest..]), path::name(typed));
        let mut word = self.word(name);
        let extension = [".md", ".json"]
            .into_iter()
            .find(|it| self.after[word.end - self.offset..].starts_with(it));
        word.end += extension.map_or(0, str::len);
        let folders =
            self.root.folders_of(base, self.file).filter_map(|it| path::resolve(it, within));
        let entries = folders.flat_map(|folder| {
            tree.names_in(&folder).into_iter().filter(|name| !name.starts_with('.')).map(
                move |name| {
                    let slash = if tree.is_folder(&path::join(&folder, &name)) { "/" } else { "" };
                    Completion::name(Icon::File, name + slash, word)
                },
            )
        });
        Some(entries.collect())
    }
}
