//! The places where a task makes a child from a template: its keys, and the fences of its body.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::paths;
use crate::span::{Span, Spanned};
use crate::syntax::edit::{self, Edit};
use crate::syntax::markdown::{Fence, Regions};
use crate::syntax::shell::{Script, Word};
use crate::syntax::{Node, Text};

const COMMAND: &str = "converge spawn template";
const LONGEST_VALUE: usize = 4096;

pub struct Spawn {
    /// With the shell variables that are known put in.
    pub template: Spanned<String>,
    /// The `id` of a `spawns` entry.
    pub id: Option<Text>,
    /// The vars that it passes, at the place to report one that is missing. `None` if they
    /// cannot all be known. Each name's span is without quotes.
    pub vars: Option<Spanned<Vec<Spanned<String>>>>,
}

impl Spawn {
    pub(super) fn in_fields(fields: &Fields<'_>, text: &str) -> Vec<Self> {
        let single = fields.at("spawn", "template").and_then(Node::spanned_text);
        let single = single.map(|template| Self { template, id: None, vars: None });
        let entries = fields.get("spawns").into_iter().flat_map(Node::items).filter_map(|entry| {
            let template = entry.get("template")?.spanned_text()?;
            let is_dynamic = [entry, fields.map]
                .iter()
                .any(|it| it.get("dynamic").and_then(Node::as_bool) == Some(true));
            let vars = entry.get("vars").filter(|it| !it.is_null());
            let names =
                vars.into_iter().flat_map(Node::entries).filter_map(|it| Text::new(&it.key));
            let names = names.map(|it| Spanned::new(it.to_string(), it.inner_span(text)));
            let names = names.collect_vec();
            let is_known = !is_dynamic
                && vars.is_none_or(Node::is_map)
                && !names.iter().any(|it| paths::has_variable(it));
            let vars = is_known.then(|| Spanned::new(names, template.span));
            Some(Self { template, id: entry.get("id").and_then(Text::new), vars })
        });
        single.into_iter().chain(entries).collect()
    }

    pub(super) fn in_fences(text: &str, body: usize) -> Vec<Self> {
        Regions::of(text, body).fences.iter().flat_map(|fence| in_fence(text, fence)).collect()
    }

    /// Where the last `name` in the reference is written in `text`.
    pub fn span_of(&self, text: &str, name: &str) -> Option<Span> {
        let written = &text[self.template.span];
        // A printed command has one span for all its words.
        let path = written.split_once("--path").and_then(|(_, rest)| rest.split(" --").next());
        let (_, found) = path.unwrap_or(written).rmatch_indices(name).next()?;
        Some(Span::of(found, text))
    }

    pub fn retarget(&self, text: &str, old: &str, new: &str) -> Option<Edit> {
        let fits = paths::needs_no_quotes(new) && edit::yaml_string(new, true) == new;
        self.span_of(text, old).filter(|_| fits).map(|span| Edit::replace(span, new))
    }
}

fn in_fence(text: &str, fence: &Fence) -> Vec<Spawn> {
    let content = &text[fence.content];
    let is_shell = matches!(&*fence.language, "bash" | "sh" | "shell");
    let constants =
        LazyCell::new(|| if is_shell { Constants::of(content) } else { Constants::default() });
    let mentions_plan = text[fence.span].contains("spawn.yml");
    let mut spawns = Vec::new();
    for line in logical_lines(content).map(str::trim).filter(|it| !it.starts_with('#')) {
        if line.contains(COMMAND) {
            spawns.extend(commands(text, line, &constants));
        } else if let Some(rest) = line.trim_start_matches("- ").strip_prefix("template: ")
            && mentions_plan
        {
            let name = rest.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            let template = Spanned::new(constants.put_into(name), Span::of(name, text));
            let is_name = !name.is_empty() && !name.contains([' ', '%', '\\', '|', '`']);
            spawns.extend(is_name.then_some(Spawn { template, id: None, vars: None }));
        }
    }
    spawns
}

/// Lines, with those that end in `\` joined to the next. A fence is read line by line because
/// many mix commands with pseudo-code, and would not parse whole.
fn logical_lines(content: &str) -> impl Iterator<Item = &str> {
    let breaks = memchr::memchr_iter(b'\n', content.as_bytes());
    let ends = breaks.filter(|at| !content[..*at].ends_with('\\')).chain([content.len()]);
    ends.scan(0, |start, end| content.get(std::mem::replace(start, end + 1)..end))
}

fn commands(text: &str, line: &str, constants: &Constants<'_>) -> Vec<Spawn> {
    let span = Span::of(line, text);
    let place = |word: &Word| Span::from(word.range.clone()).shifted(span.start);
    let mut spawns = Vec::new();
    for command in Script::parse(line).commands {
        spawns.extend(from_words(text, &command.words, place, constants));
        // A seed often prints its commands for the runtime to run.
        for printed in command.words.iter().filter(|word| word.text.starts_with(COMMAND)) {
            let inner = Script::parse(&printed.text).commands;
            spawns.extend(
                inner
                    .iter()
                    .filter_map(|it| from_words(text, &it.words, |_| place(printed), constants)),
            );
        }
    }
    // More flags may be added to a command that is only a part of its line.
    if !line.starts_with(COMMAND) {
        spawns.iter_mut().for_each(|it| it.vars = None);
    }
    spawns.retain(|it| !it.template.contains(['%', '`']) && !it.template.contains("..."));
    spawns
}

fn from_words(
    text: &str,
    words: &[Word],
    place: impl Fn(&Word) -> Span,
    constants: &Constants<'_>,
) -> Option<Spawn> {
    let start =
        words.windows(3).position(|it| it.iter().map(|it| &it.text).eq(COMMAND.split(' ')))?;
    let (mut template, mut vars, mut is_known) = (None, Vec::new(), true);
    let mut rest = words[start + 3..].iter().peekable();
    while let Some(word) = rest.next() {
        let is_value = |next: &&Word| word.text.starts_with('-') && !next.text.starts_with("--");
        let (flag, value) = match word.text.split_once('=') {
            Some((flag, value)) => (flag, Some((value, word))),
            None => (&*word.text, rest.next_if(is_value).map(|it| (&*it.text, it))),
        };
        let value = value.map(|(value, word)| Spanned::new(constants.put_into(value), place(word)));
        match (flag, value) {
            ("--path", value) => template = value,
            ("--var", Some(pair)) => match pair.split_once('=') {
                Some((name, _)) if !name.contains(['$', '`', '{', '<']) => {
                    let key = text[pair.span].find(&format!("{name}="));
                    is_known &= key.is_some();
                    let start = pair.span.start + key.unwrap_or_default();
                    vars.push(Spanned::new(name.to_owned(), Span::new(start, start + name.len())));
                }
                _ => is_known = false,
            },
            _ => {
                is_known &=
                    flag.starts_with('-') && !flag.contains(['$', '`']) && !flag.contains("var")
            }
        }
    }
    let at = place(&words[start]).join(place(&words[start + 2]));
    Some(Spawn { template: template?, id: None, vars: is_known.then(|| Spanned::new(vars, at)) })
}

/// The shell variables that a fence assigns exactly once, to a literal.
#[derive(Default)]
struct Constants<'t>(FxHashMap<&'t str, String>);

impl<'t> Constants<'t> {
    fn of(content: &'t str) -> Self {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        // Any use of a name without `$` may set it: `for X`, `read X`, `X+=`.
        let names = content.split(|c| !is_name(c)).filter(|name| {
            let before = &content[..Span::of(name, content).start];
            !name.is_empty() && !before.ends_with(['$', '/', '-', '.']) && !before.ends_with("${")
        });
        let settings = names.counts();
        let constant = |line: &'t str| {
            let line = line.trim_start();
            let keywords = ["export ", "local ", "readonly "];
            let line = keywords.iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
            let (name, _) =
                line.split_once('=').filter(|(name, _)| settings.get(name) == Some(&1))?;
            let (_, value) =
                Script::parse(line).commands.into_iter().next()?.assignments.into_iter().next()?;
            value.is_literal.then_some((name, value.text))
        };
        Self(logical_lines(content).filter_map(constant).collect())
    }

    fn put_into(&self, text: &str) -> String {
        let (mut filled, mut from) = (String::new(), 0);
        for variable in paths::variables(text) {
            let name =
                text[variable.clone()].strip_prefix('$').map(|it| it.trim_matches(['{', '}']));
            if let Some(value) = name
                .and_then(|it| self.0.get(it))
                .filter(|it| filled.len() + it.len() < LONGEST_VALUE)
            {
                filled.extend([&text[from..variable.start], value]);
                from = variable.end;
            }
        }
        filled + &text[from..]
    }
}
