//! The skeleton of a declared kind, and the keys and sections that a file lacks.

use crate::engine::ide_prelude::*;
use crate::engine::placeholder;
use crate::formats::declared::model::{Declared, Membership};
use crate::formats::declared::pack::{Kind, Section, Test};
use crate::schema::Key;
use crate::syntax::{Style, frontmatter};

const BARE: &str = "# «TODO its title»\n\n«TODO its text»\n";
const TITLE: &str = "# «TODO its title»\n";

/// A kind's own `skeleton`, or else a built-in format's, with all that the kinds ask for besides.
pub(in crate::formats::declared) fn skeleton(
    members: &[Membership],
    file: &NewFile<'_>,
) -> Option<Skeleton> {
    let kinds = members.iter().flat_map(|it| it.kinds.iter().map(|at| &it.pack.kinds[*at]));
    let kinds = kinds.collect_vec();
    let has_sections = kinds.iter().any(|it| !it.sections.is_empty());
    let has_title = kinds.iter().flat_map(|it| &it.sections).any(|it| it.level == Some(1));
    let mut skeleton = match (kinds.iter().find(|it| it.skeleton.is_some()), file.earlier) {
        (Some(kind), _) => {
            Skeleton::new(&kind.name, kind.skeleton.as_ref()?, path::stem(file.path))
        }
        (None, Some(earlier)) => earlier.clone(),
        (None, None) if has_title => Skeleton::new(&kinds.first()?.name, "", ""),
        (None, None) => {
            Skeleton::new(&kinds.first()?.name, if has_sections { TITLE } else { BARE }, "")
        }
    };
    for kind in kinds {
        let text = &mut skeleton.text;
        let block = frontmatter::find(text).ok().flatten();
        let written = block.map_or("", |it| &text[it.inner.range()]);
        let keys = keys(kind, |key| frontmatter::key_lines(written).all(|(it, _)| it != key));
        match block {
            _ if keys.is_empty() => {}
            Some(block) => text.insert_str(block.inner.end, &format!("{keys}\n")),
            None => text.insert_str(0, &format!("---\n{keys}\n---\n")),
        }
        for section in &kind.sections {
            if !text.lines().any(|line| line.starts_with(&heading(section))) {
                *text += &filler(text, section);
            }
        }
    }
    Some(skeleton)
}

/// The required keys that `is_missing`, as lines of YAML.
fn keys(kind: &Kind, is_missing: impl Fn(&str) -> bool) -> String {
    let Some(root) = kind.schema.as_ref().map(|it| it.root()) else { return String::new() };
    let missing = root.strings("required").unique().filter(|it| is_missing(it));
    missing.map(|name| entry(name, root.get(name))).join("\n")
}

fn entry(name: &str, key: Option<&Key>) -> String {
    let (written, asked) = (edit::yaml_string(name, false), placeholder::asking(name));
    let Some(key) = key else { return format!("{written}: {asked}") };
    let inner = key.strings("required").unique().map(|it| entry(it, key.get(it))).join("\n");
    let is_list = key.takes("array") && !key.takes("string");
    let value = match key.allowed()[..] {
        _ if !inner.is_empty() => inner.clone(),
        [] => asked,
        [only] => edit::yaml_string(only, false),
        ref several => placeholder::asking(&format!("{name} - {}", several.join(" | "))),
    };
    if is_list {
        format!("{written}:\n  - {}", value.replace('\n', "\n    "))
    } else if inner.is_empty() {
        format!("{written}: {value}")
    } else {
        format!("{written}:\n  {}", value.replace('\n', "\n  "))
    }
}

fn heading(section: &Section) -> String {
    format!("{} {}", "#".repeat(section.level.unwrap_or(2)), section.words)
}

/// `section`, to be added at the end of `text`.
fn filler(text: &str, section: &Section) -> String {
    let breaks = text.len() - text.trim_end_matches('\n').len();
    let gap = "\n".repeat(if text.is_empty() { 0 } else { 2_usize.saturating_sub(breaks) });
    let asked = placeholder::asking(&format!("the text of {}", section.words));
    format!("{gap}{}\n\n{asked}\n", heading(section))
}

/// Adds what a finding of `rule` says is missing from the whole file.
pub(super) fn add_missing(spec: Spec<'_, Declared>, rule: &AnyRule) -> Option<Action> {
    let (pack, check) = spec.model.readings.iter().find_map(|it| {
        let pack = &it.member.pack;
        Some((pack, pack.checks.iter().find(|check| check.rule == *rule)?))
    })?;
    let text = spec.file.text();
    let (title, edit) = match check.test {
        Test::Frontmatter(kind) => {
            let root = spec.model.frontmatter.as_ref().filter(|it| it.style != Style::Flow)?;
            let keys = keys(&pack.kinds[kind], |key| root.entry(key).is_none());
            let edit = match spec.body {
                _ if keys.is_empty() => return None,
                0 => Edit::insert(0, format!("---\n{keys}\n---\n")),
                _ => edit::add_entry(text, root, &keys)?,
            };
            ("Add the missing keys to fill in", edit)
        }
        Test::Sections(kind) => {
            let mut whole = text.to_owned();
            for section in &pack.kinds[kind].sections {
                if spec.headings.iter().all(|it| it.starts_like(text, section, 0).is_none()) {
                    whole += &filler(&whole, section);
                }
            }
            ("Add the missing sections to fill in", Edit::insert(text.len(), &whole[text.len()..]))
        }
        _ => return None,
    };
    placeholder::is_in(&edit.text).then(|| Action::editing(title, &spec.file.path, edit))
}
