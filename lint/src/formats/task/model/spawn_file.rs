//! The `spawn.yml` files that a fence writes. They are read by line, as the shell has yet to fill them in.

use itertools::Itertools;

use super::Spawn;
use super::spawn::SpawnFence;
use crate::files::path;
use crate::span::{Span, Spanned};
use crate::syntax::shell::Script;
use crate::text::is_name_character;

pub(super) const NAME: &str = "spawn.yml";
const QUOTES: [char; 2] = ['"', '\''];

impl SpawnFence<'_> {
    pub(super) fn files(&self) -> Vec<Spawn> {
        if !self.whole.contains(NAME) {
            return Vec::new();
        }
        let is_added_to = self.lines.iter().any(|it| may_add_to_file(it));
        let has_group = self.lines.iter().any(|it| it.contains("} >") && it.contains(NAME));
        let mut spawns = Vec::new();
        let mut lines = self.lines.iter().copied();
        while let Some(line) = lines.next() {
            let writes_file = line.contains(NAME);
            let content = match here_document_end(line).filter(|_| writes_file) {
                Some(end) => lines.by_ref().take_while(|it| it.trim() != end).collect(),
                None if !line.contains("template:") => continue,
                None if template_name(line).is_some() => vec![line],
                None if writes_file || has_group => printed_lines(line),
                None => continue,
            };
            // Deeper down, `template` is the name of a param.
            let named = content.iter().filter_map(|it| Some((indent(it), template_name(it)?)));
            let Some((top, name)) = named.min_by_key(|(indent, _)| *indent) else { continue };
            let span = Span::of(name, self.text);
            let is_whole = writes_file && !is_added_to;
            let params = if is_whole { params(&content, top) } else { None };
            let params = params.map(|it| it.into_iter().map(|it| Spanned::of(it, self.text)));
            spawns.push(Spawn {
                template: Spanned::new(self.constants.put_into(name), span),
                id: child_id(line).map(|it| self.constants.put_into(it)),
                vars: params.map(|it| Spanned::new(it.collect(), span)),
            });
        }
        spawns
    }
}

fn may_add_to_file(line: &str) -> bool {
    let Some((_, target)) = line.split_once(">>").or(line.split_once("tee -a")) else {
        return false;
    };
    let target = target.split_whitespace().next().unwrap_or_default();
    target.contains(NAME) || path::extension(target).is_empty()
}

fn here_document_end(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<<")?;
    let word = rest.trim_start_matches(['-', ' ', '"', '\'', '\\']);
    word.split(|c| !is_name_character(c)).next().filter(|it| !it.is_empty())
}

/// What the `printf` or `echo` in `line` prints, as it is written there.
fn printed_lines(line: &str) -> Vec<&str> {
    let commands = Script::parse(line).commands;
    let printers = commands.iter().filter(|it| matches!(it.name(), "printf" | "echo"));
    let mut lines = Vec::new();
    for printer in printers {
        let words = printer.arguments().iter().filter(|it| !it.text.starts_with('-'));
        let texts = words.map(|it| line[it.range.clone()].trim_matches(QUOTES)).collect_vec();
        match texts[..] {
            ["%s\\n", ..] => lines.extend(&texts[1..]),
            [format, ..] => lines.extend(format.split("\\n")),
            [] => {}
        }
    }
    lines
}

fn template_name(line: &str) -> Option<&str> {
    let rest = line.trim().trim_start_matches("- ").strip_prefix("template: ")?;
    let name = rest.split(" #").next()?.trim().trim_matches(QUOTES);
    (!name.is_empty() && !name.contains([' ', '\\', '|'])).then_some(name)
}

/// The keys under `params`, where top-level keys are indented by `top`. `None` if there may be more.
fn params<'t>(lines: &[&'t str], top: usize) -> Option<Vec<&'t str>> {
    let (mut names, mut section, mut depth) = (Vec::new(), "", None);
    for line in lines.iter().filter(|it| !it.trim().is_empty()) {
        if line.trim_start().starts_with(['$', '%', '`', '{', '<']) {
            return None;
        }
        if indent(line) <= top && !line.trim_start().starts_with("- ") {
            let (key, value) = key_and_value(line)?;
            section = key;
            match (section, value.strip_prefix('{').and_then(|it| it.strip_suffix('}'))) {
                ("params", Some("")) => {}
                ("params", Some(pairs)) => {
                    for pair in pairs.split(',') {
                        names.push(key_and_value(pair)?.0);
                    }
                }
                ("params", None) if !value.is_empty() => return None,
                _ => {}
            }
        } else if section == "params" && indent(line) == *depth.get_or_insert(indent(line)) {
            names.push(key_and_value(line)?.0);
        }
    }
    Some(names)
}

/// `None` unless the key is a plain name.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim().trim_matches(QUOTES);
    key.chars().all(|c| is_name_character(c) || c == '-').then_some((key, value.trim()))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The name of the folder that `line` writes the file in.
fn child_id(line: &str) -> Option<&str> {
    let (before, _) = line.split_once(NAME)?;
    let folder = before.strip_suffix('/')?.trim_end_matches(QUOTES);
    path::name(folder).rsplit([' ', '"', '\'', '>']).next()
}
