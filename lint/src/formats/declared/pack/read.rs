//! From TOML to a [`Pack`], or to the first mistake in it.

use std::cell::Cell;

use itertools::Itertools;

use super::table::{Table, Word, positions, refuse_other_keys};
use super::{
    FilePattern, Finder, ItemSort, Kind, LinkSort, Pack, Pattern, Section, Source, Within,
};
use crate::prose::code;
use crate::schema::{self, Schema};
use crate::settings::Mistake;
use crate::syntax::{Node, json};

const MOST_PATTERNS: usize = 500;
pub(crate) const TABLES: [&str; 4] = ["kind", "item", "link", "check"];
const PATH: &str = "path";

/// A pack as its file has it.
pub(crate) struct Written<'t> {
    pub name: &'t str,
    pub text: &'t str,
    pub root: &'t Node,
    /// The text of a schema, by its path from the pack, or why it cannot be had.
    pub read: &'t dyn Fn(&str) -> Result<String, String>,
}

pub(super) struct Reader<'t> {
    pub written: &'t Written<'t>,
    pub kinds: Vec<Table<'t>>,
    pub items: Vec<Table<'t>>,
    pub links: Vec<Table<'t>>,
    pub checks: Vec<Table<'t>>,
    patterns: Cell<usize>,
}

impl Written<'_> {
    pub fn has_tables(root: &Node) -> bool {
        TABLES.iter().any(|it| root.get(it).is_some())
    }

    /// Reads a file that holds nothing but the pack.
    pub fn whole_file(&self) -> Result<Pack, Mistake> {
        refuse_other_keys(self.root, &[&TABLES[..], &["detect"]].concat(), "a pack")?;
        self.tables()
    }

    /// Reads the four tables, and passes over all else.
    pub fn tables(&self) -> Result<Pack, Mistake> {
        let all = |sort| Table::all(self.root, sort, schema::CONFIG.root());
        let (kinds, mut items, links, checks) =
            (all("kind")?, all("item")?, all("link")?, all("check")?);
        items.sort_by_key(|it| it.entry("under").is_some());
        Reader { written: self, kinds, items, links, checks, patterns: Cell::new(0) }.pack()
    }
}

impl Reader<'_> {
    fn pack(&self) -> Result<Pack, Mistake> {
        let mut placeholders = Vec::new();
        let kinds: Vec<Kind> =
            self.kinds.iter().map(|it| self.kind(*it, &mut placeholders)).try_collect()?;
        let mut pack = Pack {
            name: self.written.name.to_owned(),
            is_shipped: false,
            placeholders: placeholders.len(),
            items: self.items.iter().map(|it| self.item(*it, &kinds)).try_collect()?,
            links: self.links.iter().map(|it| self.link(*it)).try_collect()?,
            checks: Vec::new(),
            kinds,
        };
        pack.checks = self.all_checks(&pack)?;
        Ok(pack)
    }

    fn kind(&self, table: Table<'_>, placeholders: &mut Vec<String>) -> Result<Kind, Mistake> {
        let bad_glob =
            |word: Word<'_>, cause| word.mistake(&format!("is no valid pattern: {cause}"));
        let mut files: Vec<FilePattern> = Vec::new();
        for word in table.words("files")?.ok_or_else(|| table.mistake("has no `files`"))? {
            self.count_pattern(word)?;
            let pattern =
                FilePattern::new(word.text, placeholders).map_err(|it| bad_glob(word, it))?;
            if files.first().is_some_and(|first| first.placeholders() != pattern.placeholders()) {
                return Err(word.mistake("has other placeholders than the kind's first pattern"));
            }
            files.push(pattern);
        }
        let mut except = Vec::new();
        for word in table.words("except")?.unwrap_or_default() {
            self.count_pattern(word)?;
            if word.text.contains('<') {
                return Err(word
                    .mistake("has a placeholder, which only `files` takes")
                    .help("write `*`"));
            }
            except
                .push(FilePattern::new(word.text, placeholders).map_err(|it| bad_glob(word, it))?);
        }
        let sections = table.words("sections")?.unwrap_or_default();
        Ok(Kind {
            name: table.name.text.to_owned(),
            placeholders: files[0].placeholders(),
            files,
            except,
            schema: self.schema(table)?,
            skeleton: table.word("skeleton")?.map(|it| it.text.to_owned()),
            sections: sections.into_iter().unique_by(|it| it.text).map(section).try_collect()?,
        })
    }

    fn schema(&self, table: Table<'_>) -> Result<Option<Schema>, Mistake> {
        let Some(entry) = table.entry("frontmatter") else { return Ok(None) };
        let span = if entry.value.is_map() { entry.key.span } else { entry.value.span };
        let bad =
            |cause: String| Mistake::new(span, format!("this schema cannot be used: {cause}"));
        let json = match entry.value.as_str() {
            Some(path) => {
                let text = (self.written.read)(path).map_err(bad)?;
                let root = json::parse(&text, 0).map_err(|fault| {
                    let line = bytecount::count(&text.as_bytes()[..fault.span.start], b'\n') + 1;
                    bad(format!("line {line} of {}: {}", code(path), fault.cause))
                })?;
                root.to_json()
            }
            None if entry.value.is_map() => entry.value.to_json(),
            None => return Err(bad("it must be a table, or the path of a JSON file".into())),
        };
        Schema::load(&json).map(Some).map_err(bad)
    }

    fn item(&self, table: Table<'_>, kinds: &[Kind]) -> Result<ItemSort, Mistake> {
        if table.name.text == PATH {
            return Err(table.mistake("cannot have this name, which `to` uses for files"));
        } else if self.kinds.iter().any(|it| it.name.text == table.name.text) {
            return Err(table.mistake("has the name of a kind, so `each` could mean either"));
        }
        let finder = self.finder(table, &["line", "field", "file"])?;
        let Ok(placeholders) =
            finder.kinds.iter().map(|it| kinds[*it].placeholders).all_equal_value()
        else {
            return Err(table
                .mistake("is in kinds whose placeholders differ")
                .help("say with `in` which kinds define it"));
        };
        let mut under = None;
        if let Some(word) = table.word("under")? {
            let parent = word.among(&self.items, "item")?;
            if self.items[parent].entry("under").is_some() {
                return Err(
                    word.mistake("is under an item itself, and items nest only one level deep")
                );
            }
            under = Some(parent);
        }
        Ok(ItemSort { finder, under, is_loose: table.flag("loose")?, placeholders })
    }

    fn link(&self, table: Table<'_>) -> Result<LinkSort, Mistake> {
        let finder = self.finder(table, &["line", "field"])?;
        let to = match table.words("to")?.as_deref() {
            Some([Word { text: PATH, .. }]) => Vec::new(),
            Some(words) => match words.iter().find(|it| it.text == PATH) {
                Some(path) => return Err(path.mistake("cannot stand beside an item in `to`")),
                None => positions(words, &self.items, "item")?,
            },
            None if table.name.text == PATH => Vec::new(),
            None => vec![table.name.among(&self.items, "item").map_err(|unknown| Mistake {
                message: format!("{} has no `to`, and no item has its name", table.title()),
                ..unknown
            })?],
        };
        Ok(LinkSort { finder, to })
    }

    fn finder(&self, table: Table<'_>, sources: &[&str]) -> Result<Finder, Mistake> {
        let kinds = match table.words("in")? {
            Some(words) => positions(&words, &self.kinds, "kind")?,
            None if self.kinds.is_empty() => {
                return Err(table
                    .mistake("is in no file")
                    .help("declare a `[kind.NAME]` with `files`"));
            }
            None => (0..self.kinds.len()).collect(),
        };
        let key = table.only_one_of(sources, "source")?.text;
        let word = table.word(key)?.expect("the table has this key");
        let source = match key {
            "line" => Source::Line {
                pattern: self.compile(word)?,
                within: Within {
                    only: self.pattern(table, "section")?,
                    except: self.pattern(table, "except-section")?,
                },
            },
            _ if let Some(section) = table.keys().find(|it| it.text.ends_with("section")) => {
                return Err(section.mistake("needs `line` as the source"));
            }
            "file" => Source::File(self.compile(word)?),
            _ if word.text.split('.').any(str::is_empty) => {
                return Err(word.mistake("has an empty key"));
            }
            _ => Source::Field(word.text.split('.').map(str::to_owned).collect()),
        };
        Ok(Finder {
            name: table.name.text.to_owned(),
            kinds,
            source,
            pick: self.pattern(table, "pick")?,
        })
    }

    pub fn pattern(&self, table: Table<'_>, key: &str) -> Result<Option<Pattern>, Mistake> {
        table.word(key)?.map(|word| self.compile(word)).transpose()
    }

    pub fn compile(&self, word: Word<'_>) -> Result<Pattern, Mistake> {
        self.count_pattern(word)?;
        let bad =
            |cause: &str| Mistake::new(word.span, format!("this regex cannot be used: {cause}"));
        if word.text.contains('\u{8}') {
            return Err(
                bad("between double quotes, `\\b` is a backspace").help("use single quotes")
            );
        }
        Pattern::new(word.text).map_err(|cause| bad(&cause))
    }

    fn count_pattern(&self, word: Word<'_>) -> Result<(), Mistake> {
        self.patterns.set(self.patterns.get() + 1);
        if self.patterns.get() > MOST_PATTERNS {
            return Err(
                word.mistake(&format!("is past the limit of {MOST_PATTERNS} patterns in a pack"))
            );
        }
        Ok(())
    }
}

fn section(word: Word<'_>) -> Result<Section, Mistake> {
    let written = word.text.trim();
    let words = written.trim_start_matches('#');
    let level = written.len() - words.len();
    if words.trim().is_empty() || level > 6 || words.contains(char::is_control) {
        return Err(word.mistake("is no heading").help("write its words, after up to six `#`"));
    }
    Ok(Section { level: (level > 0).then_some(level), words: words.trim().to_owned() })
}
