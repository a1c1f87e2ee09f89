//! `KIND-frontmatter`: the frontmatter breaks its schema.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Voice, in_frontmatter};
use crate::engine::{Document, Fix, Safety, Spec};
use crate::formats::declared::index::nearest;
use crate::formats::declared::model::Declared;
use crate::formats::declared::pack::Kind;
use crate::prose::{all_of, code, did_you_mean};
use crate::schema::{Schema, Violation, ViolationKind};
use crate::span::Span;
use crate::syntax::{Node, Value, edit};

/// Which keys stand in one mapping. Nodes are told apart by their addresses.
#[derive(Default)]
struct Siblings<'n> {
    map_of_key: FxHashMap<*const Node, *const Node>,
    names: FxHashSet<(*const Node, &'n str)>,
}

impl<'n> Siblings<'n> {
    fn in_all(root: &'n Node) -> Self {
        let mut siblings = Self::default();
        for map in root.descendants() {
            for entry in map.entries() {
                siblings.map_of_key.insert(&entry.key, map);
                siblings.names.insert((map, entry.name()));
            }
        }
        siblings
    }

    fn has(&self, key: &Node, name: &str) -> bool {
        let map = self.map_of_key.get(&std::ptr::from_ref(key));
        map.is_some_and(|map| self.names.contains(&(*map, name)))
    }
}

pub(super) fn check(spec: Spec<'_, Declared>, kind: &Kind, voice: &mut Voice<'_>) {
    let (Some(schema), Some(root)) = (&kind.schema, &spec.model.frontmatter) else { return };
    let empty = Node { value: Value::Map(Vec::new()), ..Node::null(0) };
    let root = if root.is_null() { &empty } else { root };
    let violations = schema.violations(spec.file.text(), root);
    let (missing, others): (Vec<_>, Vec<_>) =
        violations.iter().partition(|it| matches!(it.kind, ViolationKind::MissingKey(_)));
    let (mut misspelled, siblings) =
        (FxHashSet::default(), LazyCell::new(|| Siblings::in_all(root)));
    let by_mapping = missing.into_iter().into_group_map_by(|it| it.node.span);
    for (_, missing) in by_mapping.into_iter().sorted_by_key(|(span, _)| *span) {
        misspelled.extend(missing_keys(spec.file, schema, &missing, voice));
    }
    for violation in others.into_iter().filter(|it| !misspelled.contains(&it.node.span)) {
        let word = violation.node.as_str();
        let mut meant = word.and_then(|word| nearest(word, violation.choices.iter().copied()));
        let mut name = violation.keys.clone();
        if violation.kind == ViolationKind::UnknownKey {
            name.extend(violation.node.as_text());
            meant.take_if(|(meant, _)| siblings.has(violation.node, meant));
        }
        let message = violation.message.replace("the top level", "the frontmatter");
        let hint = meant.map(|(meant, _)| did_you_mean(meant));
        let finding = voice.say(spec.file.at(violation.span), &name.join("."), message, hint);
        finding.fix(meant.map(|meant| respelling(spec.file, violation.node, meant)));
    }
}

/// Reports what one mapping lacks. Returns the places of the keys that are typos for those.
fn missing_keys(
    file: &Document,
    schema: &Schema,
    violations: &[&Violation<'_, '_>],
    voice: &mut Voice<'_>,
) -> Vec<Span> {
    let Violation { keys, node, span, .. } = violations[0];
    let names = violations.iter().filter_map(|it| match &it.kind {
        ViolationKind::MissingKey(key) => Some(key.as_str()),
        _ => None,
    });
    let (mut missing, mut misspelled) = (names.unique().collect_vec(), Vec::new());
    let known = schema.root().descend(keys);
    let is_known = |name: &str| {
        known.is_some_and(|it| it.names().chain(it.strings("required")).contains(&name))
    };
    for entry in node.entries().iter().filter(|it| !is_known(it.name())) {
        let Some(meant @ (key, _)) = nearest(entry.name(), missing.iter().copied()) else {
            continue;
        };
        let message = format!("{} is required, and {} is not it", code(key), code(entry.name()));
        let finding = voice.say(file.at(entry.key.span), key, message, Some(did_you_mean(key)));
        finding.fix(respelling(file, &entry.key, meant));
        missing.retain(|it| *it != key);
        misspelled.push(entry.key.span);
    }
    if !missing.is_empty() {
        let (place, owner) = match keys.is_empty() {
            true => (file.first_line(), "the frontmatter".to_owned()),
            false => (file.at(*span), code(keys.join("."))),
        };
        let message = format!("{owner} lacks {}", all_of(&missing));
        let finding = voice.say(place, &missing.join(", "), message, None);
        finding.subject(format!("missing {}", keys.join("."))).parts(&missing);
    }
    misspelled
}

fn respelling(file: &Document, node: &Node, (meant, safety): (&str, Safety)) -> Fix {
    Fix::writing(meant, file, edit::set_string(node, meant)).safety(in_frontmatter(file, safety))
}
