//! The forms of the `converge spawn` command.

use super::Spawn;
use super::spawn::SpawnFence;
use crate::span::{Span, Spanned};
use crate::syntax::shell::{Script, Word};

pub(super) const START: &str = "converge spawn";
const LAUNCHERS: [&str; 8] = ["npx", "pnpm", "yarn", "bunx", "exec", "env", "time", "command"];
const SWITCHES: [&str; 3] = ["--dry", "--no-inherit", "--json"];

/// What follows `converge spawn`, with the shell variables that are known put in.
#[derive(Default)]
struct Arguments {
    operands: Vec<Spanned<String>>,
    id: Option<String>,
    path: Option<Spanned<String>>,
    task_file: Option<Spanned<String>>,
    vars: Vec<Spanned<String>>,
    /// It may pass more vars than those.
    is_computed: bool,
}

impl SpawnFence<'_> {
    pub(super) fn commands(&self) -> Vec<Spawn> {
        let mut spawns = Vec::new();
        for line in self.lines.iter().map(|it| it.trim()).filter(|it| it.contains(START)) {
            let line = without_keywords(line);
            let start = Span::of(line, self.text).start;
            let place = |word: &Word| Span::from(word.range.clone()).shifted(start);
            for command in Script::parse(line).commands {
                spawns.extend(self.command(&command.words, place, false));
                // A seed often prints its commands for the runtime to run.
                for printed in command.words.iter().filter(|word| word.text.starts_with(START)) {
                    for inner in Script::parse(&printed.text).commands {
                        spawns.extend(self.command(&inner.words, |_| place(printed), true));
                    }
                }
            }
        }
        spawns
    }

    fn command(
        &self,
        words: &[Word],
        place: impl Fn(&Word) -> Span,
        is_printed: bool,
    ) -> Option<Spawn> {
        let start =
            words.windows(2).position(|it| it.iter().map(|it| &it.text).eq(START.split(' ')))?;
        let is_run = !is_printed && words[..start].iter().all(|it| LAUNCHERS.contains(&&*it.text));
        let Arguments { operands, id, path, task_file, vars, is_computed } =
            self.arguments(&words[start + 2..], &place);
        let (template, id, named_by) = match (operands.first()?.as_str(), &operands[1..]) {
            ("template", _) => (path?, id, 1),
            // Any other file may be written just before.
            ("task", _) => {
                let template = task_file.filter(|it| it.contains("templates/"))?;
                return Some(Spawn { template, id, vars: None });
            }
            ("status", _) => return None,
            (id, [template, rest @ ..]) => {
                // `echo converge spawn has failed` and `converge spawn ID TEMPLATE` spawn nothing.
                let is_command = (is_run && self.is_shell) || !vars.is_empty();
                let is_placeholder = !template.contains(char::is_lowercase) && template.is_ascii();
                if !is_command || is_placeholder || rest.iter().any(|it| !it.contains('$')) {
                    return None;
                }
                (template.clone(), Some(id.to_owned()), 2)
            }
            _ => return None,
        };
        // More flags may be added to a command that is printed or handed to another.
        let is_known = is_run && !is_computed && operands.len() == named_by;
        let at = place(&words[start]).join(place(&words[start + 2]));
        Some(Spawn { template, id, vars: is_known.then(|| Spanned::new(vars, at)) })
    }

    fn arguments(&self, words: &[Word], place: impl Fn(&Word) -> Span) -> Arguments {
        let filled = |value, word| Spanned::new(self.constants.put_into(value), place(word));
        let mut found = Arguments::default();
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            if !word.text.starts_with('-') {
                found.operands.push(filled(&word.text, word));
                continue;
            }
            let is_value =
                |next: &&Word| !SWITCHES.contains(&&*word.text) && !next.text.starts_with("--");
            let (flag, value) = match word.text.split_once('=') {
                Some((flag, value)) => (flag, Some(filled(value, word))),
                None => (&*word.text, words.next_if(is_value).map(|it| filled(&it.text, it))),
            };
            match (flag, value) {
                ("--id", value) => found.id = value.map(|it| it.value),
                ("--path", value) => found.path = value,
                ("--task-file", value) => found.task_file = value,
                ("--var", Some(pair)) => match self.var_name(&pair) {
                    Some(name) => found.vars.push(name),
                    None => found.is_computed = true,
                },
                _ => found.is_computed |= flag.contains(['$', '`']) || flag.contains("var"),
            }
        }
        found
    }

    fn var_name(&self, pair: &Spanned<String>) -> Option<Spanned<String>> {
        let (name, _) = pair.split_once('=')?;
        if name.contains(['$', '`', '{', '<']) {
            return None;
        }
        let start = pair.span.start + self.text[pair.span].find(&format!("{name}="))?;
        Some(Spanned::new(name.to_owned(), Span::new(start, start + name.len())))
    }
}

/// A line of a longer construct parses without the parts that join it to the others.
fn without_keywords(line: &str) -> &str {
    let starts = ["if ! ", "if ", "then ", "else ", "do ", "&& ", "|| "];
    let ends = ["; then", ";;", "&&", "||", "|| {"];
    let start = starts.iter().find_map(|it| line.strip_prefix(it));
    let line = start.filter(|_| !line.ends_with("fi")).unwrap_or(line);
    ends.iter().find_map(|it| line.strip_suffix(it)).unwrap_or(line)
}
