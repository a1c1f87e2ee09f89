//! What a schema offers at a cursor.

use super::Key;
use crate::engine::{Completion, CompletionKind, Hover, Icon};
use crate::prose::{self, markdown_code};
use crate::syntax::cursor::{Cursor, Slot};

impl Cursor<'_> {
    /// The keys, enum values and booleans that `root`, the schema of the whole text, allows here.
    /// A key is offered only if it `is_wanted`.
    pub fn schema_completions(
        &self,
        root: &Key,
        is_wanted: impl Fn(&Key) -> bool,
    ) -> Vec<Completion> {
        let Some(parent) = root.descend(&self.keys) else { return Vec::new() };
        let mut offered = Vec::new();
        if self.slot != Slot::Value {
            let absent = parent.keys.iter().filter(|key| !self.siblings.contains(&&*key.name));
            offered.extend(absent.filter(|key| is_wanted(key)).map(|key| {
                let completion = Completion::new(CompletionKind::Key, &key.name, self.word);
                completion
                    .writing(self.written_key(&key.name))
                    .with_documentation(key.description())
            }));
        }
        if self.slot != Slot::Key {
            let values = parent.values.iter();
            offered
                .extend(values.map(|it| self.value(&it.name).with_documentation(it.description())));
            let is_flag = parent.takes("boolean") && !parent.takes("string");
            if is_flag && parent.values.is_empty() && self.quote().is_none() {
                let flag = |it| Completion::new(CompletionKind::Value, it, self.word);
                offered.extend(["true", "false"].map(flag));
            }
        }
        offered
    }

    /// A completion that writes the string `value` in place of the word.
    pub fn value(&self, value: &str) -> Completion {
        Completion::new(CompletionKind::Value, value, self.word).writing(self.written_string(value))
    }

    /// The same for the name of something.
    pub fn name(&self, icon: Icon, name: &str) -> Completion {
        Completion { kind: CompletionKind::Name(icon), ..self.value(name) }
    }

    /// The meaning of the key under the cursor.
    pub fn schema_hover(&self, root: &Key) -> Option<Hover> {
        let key = root.descend(&self.keys)?.get(self.word_text())?;
        if self.slot != Slot::Key || key.description().is_empty() {
            return None;
        }
        Some(Hover { span: self.word, markdown: key.explanation(self.word_text()) })
    }
}

impl Key {
    /// Markdown that says what the key means and takes, headed by the `name` that it has in a file.
    pub fn explanation(&self, name: &str) -> String {
        let mut markdown = format!("{}\n\n{}", markdown_code(name), self.description());
        if !self.values.is_empty() {
            let values = self.allowed().into_iter().map(markdown_code);
            markdown += &format!("\n\nOne of {}.", prose::series(values, "or"));
        }
        if let Some(default) = self.keyword("default") {
            let default = markdown_code(default.to_string().trim_matches('"'));
            markdown += &format!("\n\nDefault: {default}.");
        }
        markdown
    }
}
