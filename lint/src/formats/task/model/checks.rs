//! Acceptance checks: their commands, parsed once, and what is wrong with how they are written.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::paths::{self, ProsePath, Voice};
use crate::engine::placeholder;
use crate::files::path;
use crate::prose::code;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::shell::{Command, Script, Verdict, Word};
use crate::syntax::{Entry, Node, Style, Text};

const INTERPRETERS: [&str; 7] = ["node", "bash", "sh", "python", "python3", "tsx", "ruby"];
/// Of one command. Each costs a search through it.
const MOST_SCRIPTS: usize = 100;

#[derive(Default)]
pub struct Checks {
    /// Whether there is any entry, valid or not, other than a placeholder.
    pub(crate) has_entries: bool,
    pub commands: Vec<CheckCommand>,
    pub(crate) flaws: Vec<(Span, CheckFlaw)>,
}

pub struct CheckCommand {
    pub id: Option<Text>,
    pub cmd: Text,
    /// The command if it starts on the line of its key, else the key.
    pub span: Span,
    pub verdict: Verdict,
    /// It stands in its list with no `id` and `cmd` around it.
    pub is_bare: bool,
    pub ends_in_search: bool,
    /// Its paths may start elsewhere than at the project root.
    pub changes_folder: bool,
    /// The first path that it uses in one person's home.
    pub personal_path: Option<String>,
    /// Those that must exist for it to run.
    pub scripts: Vec<ScriptUse>,
    pub mentions: Vec<ProsePath>,
}

pub struct ScriptUse {
    pub path: String,
    /// In the command.
    pub range: Range<usize>,
}

pub enum CheckFlaw {
    /// Commands with no `id` and `cmd` around them, and the edits that put those there.
    Bare {
        commands: Vec<Span>,
        wrapping: Vec<Edit>,
    },
    NotAMapping(&'static str),
    Lacks(Vec<&'static str>),
    /// `command` or `run` in place of `cmd`.
    WrongKey(Text),
    RepeatedId {
        id: Text,
        first: Span,
    },
    BothKeys {
        first: Span,
    },
    /// A form that only the older runtimes accept.
    Retired(String),
}

/// Whether `list` has an entry that is more than a command to fill in.
pub(super) fn has_any(list: &Node) -> bool {
    let is_unfilled =
        |check: &Node| check.get("cmd").and_then(Node::as_str).is_some_and(placeholder::is_whole);
    !list.one_or_many().iter().all(is_unfilled)
}

impl Checks {
    pub(super) fn of_task(fields: &Fields<'_>, text: &str) -> Self {
        let mut checks = Self::default();
        let entries = ["checks", "tests"].into_iter().filter_map(|key| fields.entry(key));
        let entries =
            entries.filter(|it| !it.value.is_null()).sorted_by_key(|it| it.key.span).collect_vec();
        if let [first, second] = entries[..] {
            checks.flaws.push((second.key.span, CheckFlaw::BothKeys { first: first.key.span }));
        }
        entries.iter().for_each(|entry| checks.read(&entry.value, text));
        checks
    }

    pub(super) fn of_lists<'n>(lists: impl IntoIterator<Item = &'n Node>, text: &str) -> Self {
        let mut checks = Self::default();
        lists.into_iter().for_each(|list| checks.read(list, text));
        checks
    }

    pub(crate) fn mentions(&self) -> impl Iterator<Item = &ProsePath> {
        self.commands.iter().flat_map(|it| &it.mentions)
    }

    fn read(&mut self, list: &Node, text: &str) {
        self.has_entries |= has_any(list);
        let mut ids: FxHashMap<&str, Span> = FxHashMap::default();
        let mut bare = Vec::new();
        for item in list.items() {
            match Text::new(item) {
                _ if item.is_map() => self.read_mapping(item, text, &mut ids),
                Some(cmd) if is_test_reference(&cmd) => {
                    self.flaws.push((item.span, CheckFlaw::Retired(cmd.to_string())));
                }
                Some(cmd) => {
                    bare.push(item);
                    let command = CheckCommand::new(None, cmd, item.span);
                    self.commands.push(CheckCommand { is_bare: true, ..command });
                }
                None => self.flaws.push((item.span, CheckFlaw::NotAMapping(item.describe()))),
            }
        }
        if let Some(first) = bare.first() {
            let mut names =
                (1..).map(|it| format!("check-{it}")).filter(|it| !ids.contains_key(&**it));
            // All or none: the list is at fault while any is left.
            let edits: Option<Vec<_>> =
                bare.iter().zip(&mut names).map(|(item, id)| wrap(text, list, item, &id)).collect();
            let commands = bare.iter().map(|it| it.span).collect();
            let flaw = CheckFlaw::Bare { commands, wrapping: edits.unwrap_or_default().concat() };
            self.flaws.push((first.span, flaw));
        }
    }

    fn read_mapping<'n>(&mut self, item: &'n Node, text: &str, ids: &mut FxHashMap<&'n str, Span>) {
        let id = item.get("id").and_then(Text::new);
        if let Some((name, id)) = item.get("id").and_then(Node::as_text).zip(id.clone()) {
            let first = *ids.entry(name).or_insert(id.span());
            if first != id.span() {
                self.flaws.push((id.span(), CheckFlaw::RepeatedId { id, first }));
            }
        }
        if let Some(kind) = item.get("type")
            && let Some(name @ ("ai" | "test")) = kind.as_str()
        {
            return self.flaws.push((kind.span, CheckFlaw::Retired(format!("type: {name}"))));
        }
        let entry = ["cmd", "command", "run"].into_iter().find_map(|key| item.entry(key));
        let key = entry.and_then(|entry| Text::new(&entry.key));
        self.flaws
            .extend(key.filter(|it| &**it != "cmd").map(|it| (it.span(), CheckFlaw::WrongKey(it))));
        // A value of the wrong type is the schema's to report.
        let is_blank = |entry: Option<&Entry>| {
            entry.is_none_or(|it| {
                it.value.is_null() || it.value.as_str().is_some_and(|it| it.trim().is_empty())
            })
        };
        let needed = [("id", item.entry("id")), ("cmd", entry)].into_iter();
        let lacking =
            needed.filter(|(_, entry)| is_blank(*entry)).map(|(key, _)| key).collect_vec();
        if !lacking.is_empty() {
            let first_key = item.entries().first().map_or(item.span, |it| it.key.span);
            self.flaws.push((first_key, CheckFlaw::Lacks(lacking)));
        }
        if let Some(entry) = entry
            && let Some(cmd) = Text::new(&entry.value)
        {
            self.commands.push(CheckCommand::new(id, cmd, entry.value_or_key(text)));
        }
    }
}

fn is_test_reference(text: &str) -> bool {
    text.strip_prefix("test:").is_some_and(|name| !name.starts_with(' '))
}

/// Whether its first word is an ordinary one with a capital, or in a script that no program's name has.
fn is_sentence(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    first.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii_lowercase())
        && !first.contains(['=', '/'])
}

/// The edits that make a mapping of a bare command, keeping its quoting.
fn wrap(text: &str, list: &Node, item: &Node, id: &str) -> Option<Vec<Edit>> {
    let Span { start, end } = item.span;
    match (list.style, item.style) {
        _ if item.as_text().is_some_and(is_sentence) => None,
        (_, Style::Borrowed | Style::Block) => None,
        (Style::Flow, _) => {
            Some(vec![Edit::insert(start, format!("{{id: {id}, cmd: ")), Edit::insert(end, "}")])
        }
        _ => {
            let before = &text[Span::line_at(text, start).start..start];
            let fits = before.trim() == "-" && !text[item.span].contains('\n');
            let indent = " ".repeat(before.len());
            fits.then(|| vec![Edit::insert(start, format!("id: {id}\n{indent}cmd: "))])
        }
    }
}

impl CheckCommand {
    fn new(id: Option<Text>, cmd: Text, span: Span) -> Self {
        let script = Script::parse(&cmd);
        let changes_folder = script.commands.iter().any(|it| matches!(it.name(), "cd" | "pushd"));
        Self {
            scripts: if changes_folder { Vec::new() } else { scripts(&cmd, &script.commands) },
            mentions: paths::mentions(&cmd, Voice::Command).collect(),
            is_bare: false,
            ends_in_search: script.commands.last().is_some_and(Command::is_bare_search),
            personal_path: script.commands.iter().find_map(personal_path),
            verdict: script.verdict,
            changes_folder,
            id,
            cmd,
            span,
        }
    }

    /// "the check `id`", for messages.
    pub(crate) fn describe(&self) -> String {
        self.id.as_deref().map_or("this check".to_owned(), |id| format!("the check {}", code(id)))
    }

    /// Stands for it in a fingerprint.
    pub(crate) fn subject(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.cmd)
    }

    /// Where to report `range` of the command in `text`: there if that is on its first line.
    pub(crate) fn place_of(&self, text: &str, range: Range<usize>) -> Span {
        let first_line = Span::line_at(text, self.span.start);
        let part = self.cmd.span_of(text, range);
        part.filter(|it| first_line.contains(it.start)).unwrap_or(self.span)
    }
}

impl ScriptUse {
    pub fn has_script_extension(file: &str) -> bool {
        matches!(path::extension(file), "js" | "mjs" | "cjs" | "ts" | "py" | "sh" | "rb")
    }
}

fn scripts(cmd: &str, commands: &[Command]) -> Vec<ScriptUse> {
    // A path that comes twice is tested or made first, so it need not be there beforehand.
    let is_guarded =
        |word: &&Word| cmd.matches(word.text.trim_start_matches("./")).nth(1).is_some();
    let run = commands.iter().filter_map(script_run_by).take(MOST_SCRIPTS);
    let run = run.filter(|word| !is_guarded(word));
    run.map(|it| ScriptUse { path: it.text.clone(), range: it.range.clone() }).collect()
}

fn personal_path(command: &Command) -> Option<String> {
    let operands = command.words.iter().filter(|it| !it.text.starts_with('-'));
    // What is searched for, printed or sent to another machine is no file here.
    let not_files = match command.name() {
        "grep" | "egrep" | "rg" | "sed" | "awk" => 2,
        "echo" | "printf" | "docker" | "podman" | "kubectl" | "ssh" | "git" => return None,
        _ => 0,
    };
    operands.skip(not_files).map(|it| &it.text).find(|it| paths::is_personal(it)).cloned()
}

fn script_run_by(command: &Command) -> Option<&Word> {
    let word = match INTERPRETERS.contains(&command.name()) {
        true => command.arguments().first()?,
        false => command.words.first().filter(|word| word.text.contains('/'))?,
    };
    let is_plain = word.is_literal
        && !word.text.starts_with(['/', '~', '-'])
        && !word.text.contains(['*', '?', '{', ':', '<']);
    (is_plain && ScriptUse::has_script_extension(&word.text)).then_some(word)
}
