//! The scripts that a command runs.

use std::ops::Range;

use super::{PLUGIN_ROOT, PROJECT_DIR, variables};
use crate::files::path;
use crate::span::Span;
use crate::syntax::Node;
use crate::syntax::edit::{self, Edit};
use crate::syntax::shell::{Command, Script};

/// The words after which the next is a script.
const RUNNERS: &[&[&str]] = &[
    &["uv", "run", "--script"],
    &["uv", "run", "python"],
    &["uv", "run"],
    &["npx", "tsx"],
    &["bun", "run"],
    &["bash"],
    &["sh"],
    &["zsh"],
    &["python"],
    &["python3"],
    &["node"],
    &["bun"],
    &["tsx"],
    &["ruby"],
    &["source"],
];
const EXTENSIONS: [&str; 8] = ["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb"];
/// After one of these, a script may be elsewhere, or be run only if it exists.
const TURNS: [&str; 9] = ["cd", "pushd", "test", "[", "command", "which", "type", "ls", "chmod"];

#[derive(Clone)]
pub struct ScriptUse {
    /// The string that names it.
    pub node: Node,
    /// Its word in that string, with any quotes.
    word: Range<usize>,
    pub base: Base,
    /// From `base`.
    pub path: String,
    pub quoting: Quoting,
    /// No interpreter comes before it.
    pub is_direct: bool,
    /// It follows a `cd` or a test.
    pub is_conditional: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Relative,
    ProjectDir,
    PluginRoot,
}

/// How the word starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    /// No shell reads it.
    Argument,
    Bare,
    Double,
    Single,
}

impl Base {
    pub fn variable(self) -> &'static str {
        if self == Self::PluginRoot { PLUGIN_ROOT } else { PROJECT_DIR }
    }
}

impl ScriptUse {
    /// `value` is the word without its quotes.
    fn new(node: &Node, word: Range<usize>, value: &str, quoting: Quoting) -> Option<Self> {
        let (base, path) = match variables(value).next() {
            None => (Base::Relative, value),
            Some(variable) => {
                let base = match variable.name {
                    PROJECT_DIR => Base::ProjectDir,
                    PLUGIN_ROOT if !variable.has_default() => Base::PluginRoot,
                    _ => return None,
                };
                (base, value.strip_prefix(variable.written)?.strip_prefix('/')?)
            }
        };
        // Of a relative path, `@scope/name` is a package.
        if path.starts_with(['/', '~', '-', '@'])
            || path.contains(['$', '`', '*', '?', '{', '\\', ':', '%', '<', '='])
        {
            return None;
        }
        let (node, path) = (node.clone(), path.to_owned());
        Some(Self { node, word, base, path, quoting, is_direct: false, is_conditional: false })
    }

    pub fn written(&self) -> &str {
        self.node.as_text().and_then(|it| it.get(self.word.clone())).unwrap_or_default()
    }

    pub fn span(&self, file: &str) -> Span {
        self.node.span_of(file, self.word.clone()).unwrap_or(self.node.span)
    }

    /// Where `path` alone is written.
    pub fn path_span(&self, file: &str) -> Option<Span> {
        let start = self.word.start + self.written().rfind(&self.path)?;
        self.node.span_of(file, start..start + self.path.len())
    }

    /// Makes a relative path start from the variable of `base`.
    pub fn anchored(&self, file: &str, base: Base) -> Option<Edit> {
        let (written, name) = (self.written(), base.variable());
        let variable = match (base, self.quoting) {
            (Base::PluginRoot, _) | (_, Quoting::Argument) => format!("${{{name}}}"),
            _ => format!("${name}"),
        };
        let plain = |path: &'_ str| path.trim_start_matches("./").to_owned();
        let word = match self.quoting {
            Quoting::Argument => format!("{variable}/{}", plain(written)),
            Quoting::Double => format!("\"{variable}/{}", plain(&written[1..])),
            Quoting::Bare | Quoting::Single => format!("\"{variable}\"/{}", plain(written)),
        };
        edit::replace_in_string(file, &self.node, self.word.clone(), &word)
    }

    /// Puts the variable that starts a bare word in quotes.
    pub fn quoted(&self, file: &str) -> Option<Edit> {
        let variable = variables(self.written()).next()?.written;
        let range = self.word.start..self.word.start + variable.len();
        edit::replace_in_string(file, &self.node, range, &format!("\"{variable}\""))
    }
}

/// The scripts of a string that a shell reads.
pub(super) fn in_shell(node: &Node) -> Vec<ScriptUse> {
    let text = node.as_str().unwrap_or_default();
    if !text.contains(['/', '.']) {
        return Vec::new();
    }
    let first_test = text.find("[[").unwrap_or(usize::MAX);
    let (mut scripts, mut has_turned) = (Vec::new(), false);
    for command in Script::parse(text).commands {
        if let Some(script) = of_command(node, &command) {
            let is_conditional = has_turned || first_test < script.word.start;
            scripts.push(ScriptUse { is_conditional, ..script });
        }
        let sets_base =
            command.assignments.iter().any(|it| [PROJECT_DIR, PLUGIN_ROOT].contains(&&*it.0));
        has_turned |= TURNS.contains(&command.name()) || sets_base;
    }
    scripts
}

fn of_command(node: &Node, command: &Command) -> Option<ScriptUse> {
    let words: Vec<&str> = command.words.iter().map(|it| it.text.as_str()).collect();
    let at = position(&words)?;
    let word = &command.words[at];
    let written = node.as_str()?.get(word.range.clone())?;
    let quoting = match written.chars().next()? {
        '"' => Quoting::Double,
        '\'' => Quoting::Single,
        _ => Quoting::Bare,
    };
    // The shell takes the backslashes out of a Windows path, and the word may not be the one meant.
    if written.contains('\\') || !written.contains(path::name(&word.text)) {
        return None;
    }
    let script = ScriptUse::new(node, word.range.clone(), &word.text, quoting)?;
    Some(ScriptUse { is_direct: at == 0, ..script })
}

/// The script of a program that is started with these arguments, and without a shell.
pub(super) fn in_words(program: &Node, arguments: &[Node]) -> Vec<ScriptUse> {
    let nodes: Vec<&Node> = [program].into_iter().chain(arguments).collect();
    let words: Vec<&str> = nodes.iter().map(|it| it.as_str().unwrap_or_default()).collect();
    let script = position(&words).and_then(|at| {
        // These are a command line in the wrong place, which has a rule of its own.
        let first = words[at].split(' ').next()?;
        if words[at].contains(['"', '\'']) || !is_file(first) || first.starts_with("$CLAUDE") {
            return None;
        }
        let script = ScriptUse::new(nodes[at], 0..words[at].len(), words[at], Quoting::Argument)?;
        Some(ScriptUse { is_direct: at == 0, ..script })
    });
    script.into_iter().collect()
}

/// Which of a command's words is a script.
fn position(words: &[&str]) -> Option<usize> {
    if words.first()?.contains('/') {
        return Some(0);
    }
    let at = RUNNERS.iter().find(|it| words.starts_with(it))?.len();
    is_file(words.get(at)?).then_some(at)
}

pub(super) fn is_file(word: &str) -> bool {
    word.contains('/') || EXTENSIONS.contains(&path::extension(word))
}

/// Whether what should be one program is a bare name and more. A path may have spaces of its own.
pub fn has_arguments(program: &str) -> bool {
    program.trim().split_once(' ').is_some_and(|(name, _)| !name.contains(['/', '\\', '$']))
}
