//! A kind's `files`: globs in any letter case, whose wildcards may have names.

use regex::bytes::{Regex, RegexBuilder};

use super::{Placeholders, is_name};
use crate::prose::code;
use crate::settings::glob;

/// Stands for a placeholder while the rest of its pattern is read as a glob.
const STAND_IN: &str = "q0placeholder0q";

pub struct FilePattern {
    regex: Regex,
    /// The placeholder of each group.
    groups: Vec<usize>,
}

impl FilePattern {
    /// `known` are the pack's placeholders so far.
    pub fn new(written: &str, known: &mut Vec<String>) -> Result<Self, String> {
        let (mut plain, mut groups, mut wildcards) = (String::new(), Vec::new(), Vec::new());
        let mut rest = written;
        while let Some((before, after)) = rest.split_once('<') {
            let (inside, after) = after.split_once('>').ok_or("a `<` is never closed")?;
            let name = inside.trim_end_matches("...");
            if !is_name(name) {
                return Err(format!("{} is no name for a placeholder", code(inside)));
            }
            plain += before;
            if name == inside {
                wildcards.push("([^/]*)");
                rest = after;
            } else {
                let starts_segment = plain.is_empty() || plain.ends_with('/');
                let after = after.strip_prefix('/').filter(|_| starts_segment);
                rest = after
                    .ok_or(format!("`<{inside}>` stands for whole folders, between two `/`"))?;
                wildcards.push("((?:[^/]+/)*)");
            }
            plain += STAND_IN;
            groups.push(number_of(name, known)?);
        }
        plain += rest;
        // The `/` of a placeholder ties the pattern to the root, as any other does.
        if written.contains("...>/") {
            plain.insert(0, '/');
        }
        let mut source = glob(&plain)?.regex().to_owned();
        for wildcard in wildcards {
            source = source.replacen(STAND_IN, wildcard, 1);
        }
        // A pattern that matches a folder matches all that is in it.
        let source = format!("{}(?:/.*)?$", source.strip_suffix('$').unwrap_or(&source));
        let regex = RegexBuilder::new(&source).case_insensitive(true).build();
        Ok(Self { regex: regex.map_err(|_| "it is too large")?, groups })
    }

    pub fn placeholders(&self) -> Placeholders {
        self.groups.iter().fold(0, |set, placeholder| set | 1 << placeholder)
    }

    /// What each placeholder holds, if `path` fits.
    pub fn fit<'p>(&self, path: &'p str) -> Option<Vec<(usize, &'p str)>> {
        if !self.regex.is_match(path.as_bytes()) {
            return None;
        } else if self.groups.is_empty() {
            return Some(Vec::new());
        }
        let found = self.regex.captures(path.as_bytes())?;
        let mut held: Vec<(usize, &str)> = Vec::new();
        for (placeholder, group) in self.groups.iter().zip(found.iter().skip(1)) {
            let Some(group) = group else { continue };
            let text = path.get(group.range())?.trim_end_matches('/');
            if held.iter().any(|(earlier, other)| earlier == placeholder && *other != text) {
                return None;
            }
            held.push((*placeholder, text));
        }
        Some(held)
    }
}

fn number_of(name: &str, known: &mut Vec<String>) -> Result<usize, String> {
    if let Some(number) = known.iter().position(|it| it == name) {
        return Ok(number);
    } else if known.len() == Placeholders::BITS as usize {
        return Err(format!("the pack is past the limit of {} placeholders", Placeholders::BITS));
    }
    known.push(name.to_owned());
    Ok(known.len() - 1)
}
