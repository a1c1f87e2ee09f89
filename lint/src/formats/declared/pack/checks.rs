//! The rules of a pack: those that come with its kinds, items and links, and its `[check]` tables.

use std::sync::Arc;

use itertools::Itertools;

use super::read::Reader;
use super::table::{Table, positions};
use super::{Check, Pack, Subjects, Test};
use crate::engine::{AnyRule, DeclaredRule, Fixes, Severity};
use crate::prose::{markdown_block, markdown_text, one_of};
use crate::settings::Mistake;

const TESTS: [&str; 5] = ["contains", "forbid", "links", "linked-by", "no-cycle"];
const WORDING: [&str; 3] = ["severity", "message", "help"];
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];

/// A rule before it is worded.
struct Draft<'t> {
    name: String,
    test: Test,
    each: Subjects,
    /// The kind, item or link that it comes with.
    origin: Option<Table<'t>>,
    check: Option<Table<'t>>,
}

impl<'t> Reader<'t> {
    pub fn all_checks(&self, pack: &Pack) -> Result<Vec<Check>, Mistake> {
        let mut drafts = self.implied(pack)?;
        let implied = drafts.iter().map(|it| it.name.clone()).collect_vec();
        for table in &self.checks {
            let other_key = table.keys().find(|it| !WORDING.contains(&it.text));
            match (implied.iter().position(|it| it == table.name.text), other_key) {
                (Some(at), None) => drafts[at].check = Some(*table),
                (Some(_), Some(key)) => {
                    return Err(key
                        .mistake(&format!("cannot be set in {}, which comes with a declaration", table.title()))
                        .help("set only `severity`, `message` and `help`, or give the check another name"));
                }
                (None, None) => {
                    let mistake = table.mistake("has no test, and rewords no rule");
                    return Err(
                        mistake.nearest(table.name.text, implied.iter().map(String::as_str))
                    );
                }
                (None, Some(_)) => drafts.push(self.draft(*table)?),
            }
        }
        drafts.sort_by(|a, b| a.name.cmp(&b.name));
        drafts.into_iter().map(|draft| self.worded(pack, draft)).collect()
    }

    fn implied(&self, pack: &Pack) -> Result<Vec<Draft<'t>>, Mistake> {
        let mut all = Vec::new();
        for (at, (kind, table)) in pack.kinds.iter().zip(&self.kinds).enumerate() {
            if kind.schema.is_some() {
                all.push((format!("{}-frontmatter", kind.name), Test::Frontmatter(at), table));
            }
            if !kind.sections.is_empty() {
                all.push((format!("{}-sections", kind.name), Test::Sections(at), table));
            }
        }
        for (at, table) in self.items.iter().enumerate() {
            all.push((format!("duplicate-{}", table.name.text), Test::Duplicate(at), table));
        }
        for (at, table) in self.links.iter().enumerate() {
            all.push((format!("unknown-{}", table.name.text), Test::Unknown(at), table));
        }
        if let Some((name, _, table)) = all.iter().duplicates_by(|it| &it.0).next() {
            return Err(table.mistake(&format!("makes a second rule named `{name}`")));
        }
        let draft = |(name, test, table): (String, Test, &Table<'t>)| Draft {
            name,
            test,
            each: Subjects::default(),
            origin: Some(*table),
            check: None,
        };
        Ok(all.into_iter().map(draft).collect())
    }

    fn draft(&self, table: Table<'t>) -> Result<Draft<'t>, Mistake> {
        let key = table.only_one_of(&TESTS, "test")?.text;
        let pattern = || self.compile(table.word(key)?.expect("the table has this key"));
        let links = || positions(&table.words(key)?.unwrap_or_default(), &self.links, "link");
        let test = match key {
            "contains" => Test::Contains(pattern()?),
            "forbid" => Test::Forbid(pattern()?),
            "links" => Test::Links(links()?),
            "linked-by" => Test::LinkedBy(links()?),
            _ => Test::NoCycle(links()?),
        };
        let mut each = Subjects {
            when: self.pattern(table, "when")?,
            unless: self.pattern(table, "unless")?,
            ..Subjects::default()
        };
        let kinds_and_items = [&self.kinds[..], &self.items].concat();
        let words = table.words("each")?.ok_or_else(|| table.mistake("has no `each`"))?;
        for word in words.into_iter().unique_by(|it| it.text) {
            match word.among(&kinds_and_items, "kind or item")? {
                at if at >= self.kinds.len() => each.items.push(at - self.kinds.len()),
                _ if matches!(test, Test::LinkedBy(_) | Test::NoCycle(_)) => {
                    return Err(word
                        .mistake(&format!("is a kind, and `{key}` is a test of items"))
                        .help("declare an item for each file, with `file` or `field`"));
                }
                at => each.kinds.push(at),
            }
        }
        if let Test::LinkedBy(_) | Test::NoCycle(_) = test {
            self.refuse_paths(table, key)?;
        }
        Ok(Draft { name: table.name.text.to_owned(), test, each, origin: None, check: Some(table) })
    }

    /// A path reaches no item, so every item would be an orphan, and none in a cycle.
    fn refuse_paths(&self, table: Table<'t>, key: &str) -> Result<(), Mistake> {
        for word in table.words(key)?.unwrap_or_default() {
            let link = self.links[word.among(&self.links, "link")?];
            if link.words("to")?.map_or(link.name, |to| to[0]).text == "path" {
                return Err(word
                    .mistake(&format!("leads to paths, and `{key}` follows links to items"))
                    .help("declare an item with `file`, and a link to that"));
            }
        }
        Ok(())
    }

    fn worded(&self, pack: &Pack, draft: Draft<'t>) -> Result<Check, Mistake> {
        let word = |key| draft.check.map_or(Ok(None), |table| table.word(key));
        let mut severity = Some(Severity::Warning);
        if let Some(word) = word("severity")? {
            let unknown =
                || word.mistake("is no severity").nearest(word.text, LEVELS.map(|it| it.0));
            severity = LEVELS.iter().find(|it| it.0 == word.text).ok_or_else(unknown)?.1;
        }
        let text =
            |key| Ok(word(key)?.map(|it| it.text.trim().to_owned()).filter(|it| !it.is_empty()));
        let (message, help): (Option<String>, Option<String>) = (text("message")?, text("help")?);
        let mut declaration = String::new();
        for (label, words) in [("Message", &message), ("Help", &help)] {
            if let Some(words) = words {
                declaration += &format!("**{label}.** {}\n\n", markdown_text(words));
            }
        }
        let tables = draft.origin.iter().chain(&draft.check).map(|it| it.quoted(self.written.text));
        declaration += &format!(
            "**Declaration**\n\n{}\n",
            markdown_block(&tables.format("\n\n").to_string(), "toml")
        );
        let summary = summary(pack, &draft);
        let rule = DeclaredRule {
            id: format!("{}/{}", pack.name, draft.name),
            severity,
            fixes: match draft.test {
                Test::Frontmatter(_) | Test::Unknown(_) => Fixes::Mixed,
                Test::Sections(_) => Fixes::Unsafe,
                _ => Fixes::None,
            },
            why: format!("{summary} The `{}` pack declares this rule.", pack.name),
            summary,
            declaration,
        };
        Ok(Check {
            rule: AnyRule::Declared(Arc::new(rule)),
            message,
            help,
            test: draft.test,
            each: draft.each,
        })
    }
}

fn summary(pack: &Pack, draft: &Draft<'_>) -> String {
    let origin = draft.origin.map_or("", |it| it.name.text);
    let kinds = draft.each.kinds.iter().map(|it| &*pack.kinds[*it].name);
    let each = one_of(kinds.chain(pack.item_names(&draft.each.items)));
    let links = |sorts| one_of(pack.link_names(sorts));
    match &draft.test {
        Test::Frontmatter(_) => format!("The frontmatter of a `{origin}` file breaks its schema."),
        Test::Sections(_) => format!("A section of a `{origin}` file is missing or empty."),
        Test::Duplicate(_) => format!("Two `{origin}` items have one name."),
        Test::Unknown(_) => format!("A `{origin}` link leads to nothing."),
        Test::Contains(_) => format!("A {each} lacks a part."),
        Test::Forbid(_) => format!("A {each} holds text that it must not."),
        Test::Links(sorts) => format!("A {each} has no {} link.", links(sorts)),
        Test::LinkedBy(sorts) => format!("No {} link reaches a {each}.", links(sorts)),
        Test::NoCycle(sorts) => format!("A {each} reaches itself through {} links.", links(sorts)),
    }
}
