//! The places where a task makes a child from a template: its keys, and the fences of its body.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::{paths, spawn_command, spawn_file};
use crate::span::{Span, Spanned};
use crate::syntax::edit::{self, Edit};
use crate::syntax::markdown::{Fence, Regions};
use crate::syntax::shell::Script;
use crate::syntax::{Node, Text};

const LONGEST_VALUE: usize = 4096;

pub struct Spawn {
    /// With the shell variables that are known put in.
    pub template: Spanned<String>,
    /// What the child will be called. It may hold variables.
    pub id: Option<String>,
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
            let id = entry.get("id").and_then(Node::as_text).map(str::to_owned);
            Some(Self { template, id, vars })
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
    if !content.contains(spawn_command::START) && !text[fence.span].contains(spawn_file::NAME) {
        return Vec::new();
    }
    let is_shell = matches!(&*fence.language, "bash" | "sh" | "shell");
    let constants = if is_shell { Constants::of(content) } else { Constants::default() };
    let lines = logical_lines(content).filter(|it| !it.trim_start().starts_with('#')).collect();
    let fence = SpawnFence { text, whole: &text[fence.span], lines, is_shell, constants };
    let mut spawns = fence.commands();
    spawns.extend(fence.files());
    spawns.retain(|it| !it.template.contains(['%', '`']) && !it.template.contains("..."));
    spawns
}

/// A fence that may spawn. Its strings are slices of `text`, the file.
pub(super) struct SpawnFence<'t> {
    pub text: &'t str,
    pub whole: &'t str,
    /// Without comments.
    pub lines: Vec<&'t str>,
    pub is_shell: bool,
    pub constants: Constants<'t>,
}

/// Lines, with those that end in `\` joined to the next. A fence is read line by line because
/// many mix commands with pseudo-code, and would not parse whole.
fn logical_lines(content: &str) -> impl Iterator<Item = &str> {
    let breaks = memchr::memchr_iter(b'\n', content.as_bytes());
    let ends = breaks.filter(|at| !content[..*at].ends_with('\\')).chain([content.len()]);
    ends.scan(0, |start, end| content.get(std::mem::replace(start, end + 1)..end))
}

/// The shell variables that a fence assigns exactly once, to a literal.
#[derive(Default)]
pub(super) struct Constants<'t>(FxHashMap<&'t str, String>);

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

    pub fn put_into(&self, text: &str) -> String {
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
