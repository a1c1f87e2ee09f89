//! One table of a declaration, such as `[item.task]`, and the mistakes that its values can be.

use itertools::Itertools;

use crate::prose::{code, one_of};
use crate::schema::Key;
use crate::settings::Mistake;
use crate::span::Span;
use crate::syntax::{Entry, Node};
use crate::text::head;

const MOST_TABLES: usize = 200;
const LONGEST_NAME: usize = 64;
const MOST_QUOTED_BYTES: usize = 4000;

/// A string of the TOML.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Table<'t> {
    pub sort: &'static str,
    pub name: Word<'t>,
    node: &'t Node,
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.len() <= LONGEST_NAME
        && text.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

impl<'t> Table<'t> {
    /// The tables under `sort`, as they were written. `schema` is that of the whole file.
    pub fn all(root: &'t Node, sort: &'static str, schema: &Key) -> Result<Vec<Self>, Mistake> {
        let Some(outer) = root.entry(sort) else { return Ok(Vec::new()) };
        let unnamed = |span| {
            Mistake::new(span, format!("a {sort} is a table with a name, such as `[{sort}.NAME]`"))
        };
        if !outer.value.is_map() {
            return Err(unnamed(outer.key.span));
        }
        let keys = schema.descend(&[sort, ""]).expect("the schema describes every table");
        let mut tables = Vec::new();
        for entry in outer.value.entries() {
            let name = Word { text: entry.name(), span: entry.key.span };
            if !entry.value.is_map() {
                return Err(unnamed(name.span));
            } else if !is_name(name.text) {
                return Err(name.mistake("is no valid name").help(format!(
                    "use up to {LONGEST_NAME} of `a-z`, `0-9` and `-`, starting with a letter"
                )));
            } else if tables.len() == MOST_TABLES {
                return Err(name.mistake(&format!("is past the limit of {MOST_TABLES} {sort}s")));
            }
            let table = Self { sort, name, node: &entry.value };
            refuse_other_keys(table.node, &keys.names().collect_vec(), &table.title())?;
            tables.push(table);
        }
        Ok(tables)
    }

    pub fn title(self) -> String {
        format!("`[{}.{}]`", self.sort, self.name.text)
    }

    pub fn mistake(self, predicate: &str) -> Mistake {
        Mistake::new(self.name.span, format!("{} {predicate}", self.title()))
    }

    pub fn entry(self, key: &str) -> Option<&'t Entry> {
        self.node.entry(key)
    }

    pub fn keys(self) -> impl Iterator<Item = Word<'t>> {
        self.node.entries().iter().map(|it| Word { text: it.name(), span: it.key.span })
    }

    pub fn word(self, key: &str) -> Result<Option<Word<'t>>, Mistake> {
        self.node.get(key).map(|node| Word::of(node, key)).transpose()
    }

    /// A list that is not empty, or a string as a list of one.
    pub fn words(self, key: &str) -> Result<Option<Vec<Word<'t>>>, Mistake> {
        let Some(node) = self.node.get(key) else { return Ok(None) };
        if node.one_or_many().is_empty() && !["except", "sections"].contains(&key) {
            return Err(Mistake::new(node.span, format!("`{key}` is empty")));
        }
        node.one_or_many().iter().map(|it| Word::of(it, key)).try_collect().map(Some)
    }

    pub fn flag(self, key: &str) -> Result<bool, Mistake> {
        let Some(node) = self.node.get(key) else { return Ok(false) };
        node.as_bool().ok_or(Mistake::new(node.span, format!("`{key}` must be `true` or `false`")))
    }

    /// The one of `keys` that the table has.
    pub fn only_one_of(self, keys: &[&str], noun: &str) -> Result<Word<'t>, Mistake> {
        let mut written = self.keys().filter(|it| keys.contains(&it.text));
        match (written.next(), written.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(second
                .mistake(&format!("is a second {noun} in {}, after `{}`", self.title(), first.text))
                .help("give each a table of its own")),
            (None, _) => {
                Err(self.mistake(&format!("has no {noun}")).help(format!("add {}", one_of(keys))))
            }
        }
    }

    /// Its lines in `text`.
    pub fn quoted(self, text: &str) -> &str {
        let whole = self.node.descendants().fold(self.name.span, |span, node| span.join(node.span));
        head(text[whole.whole_lines(text)].trim_end(), MOST_QUOTED_BYTES)
    }
}

impl<'t> Word<'t> {
    pub fn of(node: &'t Node, key: &str) -> Result<Self, Mistake> {
        let wrong = || format!("`{key}` must be text, but is {}", node.describe());
        let text = node.as_str().ok_or_else(|| Mistake::new(node.span, wrong()))?;
        Ok(Self { text, span: node.span })
    }

    pub fn mistake(self, predicate: &str) -> Mistake {
        Mistake::new(self.span, format!("{} {predicate}", code(self.text)))
    }

    /// Its position among `tables`, which are each a `noun`.
    pub fn among(self, tables: &[Table<'_>], noun: &str) -> Result<usize, Mistake> {
        let names = tables.iter().map(|it| it.name.text);
        let unknown = || {
            self.mistake(&format!("is no {noun} of this pack")).nearest(self.text, names.clone())
        };
        names.clone().position(|it| it == self.text).ok_or_else(unknown)
    }
}

pub fn positions(
    words: &[Word<'_>],
    tables: &[Table<'_>],
    noun: &str,
) -> Result<Vec<usize>, Mistake> {
    let found: Vec<usize> = words.iter().map(|it| it.among(tables, noun)).try_collect()?;
    Ok(found.into_iter().unique().collect())
}

pub fn refuse_other_keys(table: &Node, known: &[&str], title: &str) -> Result<(), Mistake> {
    let unknown = table.entries().iter().filter(|it| !known.contains(&it.name()));
    let Some(entry) = unknown.min_by_key(|it| it.key.span) else { return Ok(()) };
    let message = format!("{} is not a key of {title}", code(entry.name()));
    let mistake = Mistake::new(entry.key.span, message);
    Err(match entry.name() {
        "packs" | "exclude" | "fail-on" | "baseline" => {
            mistake.help("it belongs in spec-lint.toml, above the first table")
        }
        other => mistake.nearest(other, known.iter().copied()),
    })
}
