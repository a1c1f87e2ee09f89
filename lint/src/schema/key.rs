//! A schema as a tree of keys, with `$ref`, `allOf`, `anyOf`, `oneOf` and `if` seen through.

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::near;
use crate::prose::markdown_text;

#[derive(Debug, Default)]
pub struct Key {
    pub name: String,
    /// See [`near::squashed`].
    pub squashed: String,
    pub is_required: bool,
    /// The names of the JSON types that the value itself may have.
    pub types: Vec<String>,
    /// Of a mapping, or of a list's mappings.
    pub keys: Vec<Key>,
    /// The strings that `enum` or `const` allow, also in a list, each as a key of that name.
    pub values: Vec<Key>,
    /// A list's item, less its `keys` and `values`.
    pub item: Option<Box<Key>>,
    /// Stands for every key that is not in `keys`.
    other: Option<Box<Key>>,
    /// The keywords that the fields above do not cover.
    pub(super) keywords: FxHashMap<String, Json>,
}

impl Key {
    /// No `$ref` of `schema` may lead in a circle.
    pub(crate) fn root(schema: &Json) -> Self {
        Self::new("", vec![schema], schema)
    }

    /// All that `branches` say together. Of a keyword that several have, the first counts.
    fn new<'j>(name: &str, mut branches: Vec<&'j Json>, root: &'j Json) -> Self {
        let mut key = Self::named(name);
        let (mut properties, mut items, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let mut next = 0;
        while let Some(&branch) = branches.get(next) {
            next += 1;
            for (keyword, value) in branch.as_object().into_iter().flatten() {
                match keyword.as_str() {
                    "$ref" => branches.extend(value.as_str().and_then(|it| definition(root, it))),
                    "allOf" | "anyOf" | "oneOf" | "then" | "else" => branches.extend(each(value)),
                    "properties" => properties.extend(value.as_object().into_iter().flatten()),
                    "items" => items.push(value),
                    "additionalProperties" if value.is_object() => others.push(value),
                    "type" => key.types.extend(strings(value).map(str::to_owned)),
                    "enum" => key.values.extend(strings(value).map(Self::named)),
                    "const" => key.values.extend(value.as_str().map(|name| Self {
                        keywords: branch.as_object().cloned().into_iter().flatten().collect(),
                        ..Self::named(name)
                    })),
                    "$defs" | "definitions" => {}
                    _ => _ = key.keywords.entry(keyword.clone()).or_insert_with(|| value.clone()),
                }
            }
        }
        let mut by_name = properties.iter().copied().into_group_map();
        for (name, _) in properties {
            let Some(branches) = by_name.remove(name) else { continue };
            let is_required = key.strings("required").any(|it| it == name);
            key.keys.push(Self { is_required, ..Self::new(name, branches, root) });
        }
        if !others.is_empty() {
            key.other = Some(Self::new("", others, root).into());
        }
        if !items.is_empty() {
            let mut item = Self::new("", items, root);
            key.keys.append(&mut item.keys);
            key.values.append(&mut item.values);
            key.other = key.other.or(item.other.take());
            key.item = Some(item.into());
        }
        key
    }

    /// Our own descriptions are Markdown. A project's are shown as it wrote them.
    pub(super) fn escape_descriptions(&mut self) {
        if let Some(Json::String(description)) = self.keywords.get_mut("description") {
            *description = markdown_text(description);
        }
        let boxed = self.item.iter_mut().chain(&mut self.other).map(Box::as_mut);
        self.keys
            .iter_mut()
            .chain(&mut self.values)
            .chain(boxed)
            .for_each(Self::escape_descriptions);
    }

    fn named(name: &str) -> Self {
        Self { name: name.into(), squashed: near::squashed(name), ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.keys.iter().find(|key| key.name == name).or(self.other.as_deref())
    }

    pub fn descend(&self, names: &[&str]) -> Option<&Self> {
        names.iter().try_fold(self, |key, name| key.get(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| key.name.as_str())
    }

    /// The names of `values`.
    pub fn allowed(&self) -> Vec<&str> {
        self.values.iter().map(|value| value.name.as_str()).unique().collect()
    }

    pub fn takes(&self, json_type: &str) -> bool {
        self.types.iter().any(|it| it == json_type)
    }

    /// The value of a keyword such as `default` or an `x-` extension, its own or its item's.
    pub fn keyword(&self, name: &str) -> Option<&Json> {
        self.keywords.get(name).or_else(|| self.item.as_ref()?.keyword(name))
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.keyword(keyword).is_some()
    }

    /// The string, or the list of strings, under `keyword`.
    pub fn strings(&self, keyword: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.keyword(keyword).into_iter().flat_map(strings)
    }

    /// Empty if it has none.
    pub fn description(&self) -> &str {
        self.strings("description").next().unwrap_or_default()
    }
}

/// What `reference` points at, if that is one of the definitions of `root`.
pub(super) fn definition<'j>(root: &'j Json, reference: &str) -> Option<&'j Json> {
    let is_local = reference.starts_with("#/$defs/") || reference.starts_with("#/definitions/");
    if is_local {
        root.pointer(&percent_decode_str(&reference[1..]).decode_utf8_lossy())
    } else {
        None
    }
}

pub(super) fn each(one_or_many: &Json) -> &[Json] {
    one_or_many.as_array().map_or(std::slice::from_ref(one_or_many), Vec::as_slice)
}

fn strings(one_or_many: &Json) -> impl Iterator<Item = &str> {
    each(one_or_many).iter().filter_map(Json::as_str)
}
