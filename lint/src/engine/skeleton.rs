//! The text that a new file starts from. A format gives it by the file's place alone.

use std::fmt::Write;

use super::{Project, placeholder};
use crate::files::FilePath;
use crate::syntax::{edit, frontmatter};

/// Stands for the name that the file's place gives it.
const NAME: &str = "{name}";

#[derive(Clone)]
pub struct Skeleton {
    /// What the file is, such as `Codex agent`.
    pub noun: String,
    /// With a [`placeholder`] for all that its author must write.
    pub text: String,
}

/// What a format's `skeleton` is given.
pub(crate) struct NewFile<'a> {
    pub path: &'a FilePath,
    pub project: &'a Project<'a>,
    /// That of the formats before this one.
    pub earlier: Option<&'a Skeleton>,
}

impl Skeleton {
    /// `template`, with `name` for each `{name}`, quoted as its place needs.
    pub(crate) fn new(noun: impl Into<String>, template: &str, name: &str) -> Self {
        let text = template
            .split_inclusive('\n')
            .map(|line| match line.split_once(NAME) {
                Some((before, after)) if before.ends_with('"') && after.starts_with('"') => {
                    line.replace(&format!("\"{NAME}\""), &edit::double_quoted(name))
                }
                Some((before, "\n")) if before.ends_with(": ") => {
                    line.replace(NAME, &edit::yaml_string(name, false))
                }
                _ => line.replace(NAME, name),
            })
            .collect();
        Self { noun: noun.into(), text }
    }

    /// With both fences. Empty if it has none.
    pub(crate) fn frontmatter(&self) -> &str {
        &self.text[..frontmatter::body_start(&self.text)]
    }

    /// The text with a tab stop at each placeholder. Those that are equal are filled in together.
    pub(crate) fn snippet(&self) -> String {
        let text = self.text.as_str();
        let (mut snippet, mut stops, mut copied) = (String::new(), Vec::new(), 0);
        for span in placeholder::all(text) {
            if !stops.contains(&&text[span]) {
                stops.push(&text[span]);
            }
            let number = stops.iter().take_while(|it| **it != &text[span]).count() + 1;
            let (before, hint) = (&text[copied..span.start], text[span].replace(SPECIAL, ""));
            _ = write!(snippet, "{}${{{number}:{hint}}}", escaped(before));
            copied = span.end;
        }
        snippet + &escaped(&text[copied..])
    }
}

/// Within a tab stop.
const SPECIAL: [char; 3] = ['\\', '$', '}'];

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_quoted_as_its_place_needs() {
        let skeleton = Skeleton::new("", "a: {name}\nb = \"{name}\"\n# {name}\n", "1: \"x\"");
        assert_eq!(skeleton.text, "a: \"1: \\\"x\\\"\"\nb = \"1: \\\"x\\\"\"\n# 1: \"x\"\n");
    }

    #[test]
    fn only_placeholders_are_tab_stops() {
        let skeleton = Skeleton::new("", "«TODO a» {name} «TODO ${b}» «TODO a» \\$1", "${2:x}");
        assert_eq!(skeleton.snippet(), r"${1:«TODO a»} \${2:x} ${2:«TODO {b»} ${1:«TODO a»} \\\$1");
    }
}
