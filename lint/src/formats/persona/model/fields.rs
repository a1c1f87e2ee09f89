//! The schema's fields, wherever they are written: frontmatter, labels, table rows or headings.

use itertools::Itertools;

use super::body::{Body, Heading, RunKind};
use super::claims::is_numbered_pain;
use super::frontmatter::Head;
use super::words::{self, COLONS, bare, has_any, is_placeholder, key_words, label};
use crate::span::{Span, Spanned};
use crate::syntax::Node;
use crate::syntax::edit::{self, Edit};
use crate::text::{is_slug, on_one_line};

/// Each recommended field, and the words that a key may carry it by.
pub const RECOMMENDED: [(&str, &[&str]); 6] = [
    ("goal", &["goal", "goals", "objective", "objectives"]),
    ("tasks", &["task", "tasks"]),
    ("approach", &["approach", "habits"]),
    ("context", &["context"]),
    ("knowledge", &["knowledge", "expertise"]),
    ("biography", &["biography", "bio", "background"]),
];

const LONGEST_NAME_WORDS: usize = 4;

pub struct Fields {
    pub slug: Option<Spanned<String>>,
    /// The `name` key, then the H1, as far as they are there.
    pub names: Vec<String>,
    /// The H1.
    pub title: Option<Span>,
    /// The recommended fields that have no value.
    pub missing: Vec<&'static str>,
    /// Those of `missing` that have a key or heading all the same.
    pub unfilled: Vec<&'static str>,
    first_job: Option<Job>,
    /// The slug, if it is in the frontmatter.
    pub slug_node: Option<Node>,
    /// Makes the file's stem its slug. `None` if the stem is no valid slug.
    pub slug_from_stem: Option<Edit>,
}

/// The first job-to-be-done statement.
pub struct Job {
    pub heading: Span,
    /// The goal that it implies.
    pub goal: String,
}

/// A key and its value, which may be a placeholder.
struct Carrier<'a> {
    key: Vec<String>,
    value: &'a str,
    span: Span,
}

impl Carrier<'_> {
    fn is_filled(&self) -> bool {
        !is_placeholder(self.value)
    }

    fn has_word(&self, wanted: &[&str]) -> bool {
        has_any(&self.key, wanted) && !has_any(&self.key, &["non", "anti"])
    }
}

impl Fields {
    pub(super) fn read(head: &Head, body: &Body<'_>, stem: &str) -> Self {
        let in_head = head.entries.iter().map(|(key, it)| Carrier {
            key: key_words(key),
            value: it,
            span: it.span,
        });
        let carriers: Vec<Carrier<'_>> =
            in_head.chain(labels(body)).chain(table_rows(body)).chain(sections(body)).collect();
        let filled = |key: &str| carriers.iter().find(|it| it.key == [key] && it.is_filled());
        // In `todo.md`, `todo` is no placeholder.
        let is_stem =
            |it: &&Carrier<'_>| it.key == ["slug"] && slug_in(it.value) == stem && is_slug(stem);
        let slug = filled("slug").or_else(|| carriers.iter().find(is_stem)).map(|it| {
            match it.span.start < head.body {
                true => Spanned::new(it.value.to_owned(), it.span),
                false => Spanned::of(slug_in(it.value), &body.prose),
            }
        });
        let title =
            body.headings.iter().find(|it| it.level == 1 && !is_placeholder(body.at(it.title)));
        let names =
            filled("name").map(|it| it.value).into_iter().chain(title.map(|it| body.at(it.title)));
        let (mut missing, mut unfilled) = (Vec::new(), Vec::new());
        for (field, wanted) in RECOMMENDED {
            let mut carrying = carriers.iter().filter(|it| it.has_word(wanted)).peekable();
            let has_key = carrying.peek().is_some();
            if !carrying.any(Carrier::is_filled) {
                missing.push(field);
                unfilled.extend(has_key.then_some(field));
            }
        }
        let blank_slug = carriers.iter().find(|it| it.key == ["slug"]).map(|it| it.span);
        let written = slug.as_ref().map(|it| it.span).or(blank_slug);
        let title = title.map(|it| it.span);
        Self {
            slug_from_stem: is_slug(stem)
                .then(|| set_slug(head, body, written, title, stem))
                .flatten(),
            slug_node: slug.as_ref().and_then(|it| head.node_at(it.span)).cloned(),
            slug,
            names: names.map(|name| bare(name).to_owned()).collect(),
            title,
            missing,
            unfilled,
            first_job: body
                .headings
                .iter()
                .filter(|it| is_about_jobs(it))
                .find_map(|it| first_job(body, it)),
        }
    }

    /// The job statement that stands in for a missing goal.
    pub fn inferable_goal(&self) -> Option<&Job> {
        self.first_job.as_ref().filter(|_| self.missing.contains(&"goal"))
    }

    /// Whether the slug or a name has one of `first` directly before one of `second`.
    pub fn is_called(&self, first: &[&str], second: &[&str]) -> bool {
        let mut names = self.names.iter().chain(self.slug.as_deref());
        let is_pair = |(a, b): (String, String)| first.contains(&&*a) && second.contains(&&*b);
        names.any(|name| words::words(name).tuple_windows().any(is_pair))
    }

    /// Site generators use `slug` for a page's address.
    pub fn has_url_for_slug(&self) -> bool {
        self.slug.as_ref().is_some_and(|slug| slug.starts_with('/'))
    }
}

fn carrier<'a>(body: &'a Body<'_>, key: Vec<String>, value: &'a str) -> Carrier<'a> {
    let trimmed = bare(value);
    let span = if trimmed.is_empty() {
        Span::empty(body.span_of(value.trim_end()).end)
    } else {
        body.span_of(trimmed)
    };
    Carrier { key, value: trimmed, span }
}

fn labels<'a>(body: &'a Body<'_>) -> impl Iterator<Item = Carrier<'a>> {
    // Several short fields may share a line.
    let lines = body
        .runs
        .iter()
        .flat_map(|run| body.at(run.span).split(['\n', '·', '|']).map(move |line| (line, run)));
    let mut lines = lines.filter(|(line, _)| !line.trim().is_empty()).peekable();
    std::iter::from_fn(move || {
        let (run, (key, value)) = lines.find_map(|(line, run)| {
            Some((run, label(line).filter(|_| run.kind != RunKind::Cell)?))
        })?;
        let below = lines.peek().filter(|(line, next)| {
            next.kind != RunKind::Heading && (next.depth > run.depth || label(line).is_none())
        });
        let below = below.filter(|_| bare(value).is_empty());
        Some(carrier(body, key, below.map_or(value, |(line, _)| line)))
    })
}

fn table_rows<'a>(body: &'a Body<'_>) -> impl Iterator<Item = Carrier<'a>> {
    body.rows.iter().filter_map(|row| {
        let [key, value] = row.cells[..] else { return None };
        let found = carrier(body, key_words(body.at(key)), body.at(value));
        // In `| Slug | Role |`, the second cell names a column.
        (!row.is_header || found.key != ["slug"] || is_slug(found.value)).then_some(found)
    })
}

fn sections<'a>(body: &'a Body<'_>) -> impl Iterator<Item = Carrier<'a>> {
    let headings = body.headings.iter().filter(|it| it.level > 1 && !is_numbered_pain(body, it));
    headings.map(|it| carrier(body, key_words(body.at(it.title)), body.at(it.section)))
}

/// The slug in a value that may go on with a remark or another field.
fn slug_in(value: &str) -> &str {
    let value = value.trim_start_matches("- ");
    let value = value.strip_prefix('[').and_then(|it| it.split_once("](")).map_or(value, |it| it.0);
    let parts = value.split(['\n', '`', '(', '|', '·', '*', ',', ';', '—']).map(bare);
    let part = parts.into_iter().find(|part| !part.is_empty()).unwrap_or(value);
    let remark = [" #", " - ", " – "].into_iter().filter_map(|it| part.find(it)).min();
    let slug = bare(&part[..remark.unwrap_or(part.len())]);
    slug.strip_suffix('.').filter(|it| is_slug(it)).unwrap_or(slug)
}

/// `written` is the slug, or the place left for one.
fn set_slug(
    head: &Head,
    body: &Body<'_>,
    written: Option<Span>,
    title: Option<Span>,
    slug: &str,
) -> Option<Edit> {
    let text = body.text;
    match (written, &head.root) {
        (Some(span), _) if span.start < head.body => edit::set_string(head.node_at(span)?, slug),
        (Some(span), _) if span.is_empty() => {
            let is_under_heading = body.headings.iter().any(|it| it.span.end == span.end);
            let gap = if is_under_heading { "\n\n" } else { " " };
            Some(Edit::insert(span.end, format!("{gap}{slug}")))
        }
        (Some(span), _) => {
            // A note, or a sentence below an empty label, is not ours to delete.
            let value = body.at(span);
            let is_beside_key = text[Span::line_at(text, span.start).start..span.start]
                .contains(|c| COLONS.contains(&c) || c == '|');
            let most_words = if is_beside_key { LONGEST_NAME_WORDS } else { 1 };
            (value == &text[span] && value.split_whitespace().count() <= most_words)
                .then(|| Edit::replace(span, slug))
        }
        (None, Some(root)) => {
            edit::add_entry(text, root, &format!("slug: {}", edit::yaml_string(slug, false)))
        }
        (None, None) => Some(match title {
            Some(title) => paragraph_after(text, title.end, &format!("**Slug:** {slug}")),
            None => Edit::insert(head.body, format!("**Slug:** {slug}\n\n")),
        }),
    }
}

/// Inserts a block after the line that holds `offset`, with a blank line on both sides.
pub fn paragraph_after(text: &str, offset: usize, paragraph: &str) -> Edit {
    let end = Span::line_at(text, offset).end;
    let is_next_line_blank = text[end..].lines().nth(1).is_none_or(|line| line.trim().is_empty());
    Edit::insert(end, format!("\n\n{paragraph}{}", if is_next_line_blank { "" } else { "\n" }))
}

pub(super) fn is_about_jobs(heading: &Heading) -> bool {
    has_any(&heading.words, &["jtbd", "jtbds"])
        || heading.words.windows(4).any(|it| it == ["jobs", "to", "be", "done"])
}

fn first_job(body: &Body<'_>, heading: &Heading) -> Option<Job> {
    let runs = body.runs_in(heading.section).iter().filter(|it| it.kind != RunKind::Heading);
    let texts = runs.map(|run| (on_one_line(&body.at(run.span).replace('*', "")), run.kind));
    let mut statements = texts.filter(|(it, _)| !is_placeholder(it) && !it.ends_with(':'));
    let wish = |statement: &str| {
        statement.to_ascii_lowercase().find("i want to ").map(|at| at + "i want to ".len())
    };
    let (statement, _) =
        statements.find(|(it, kind)| *kind == RunKind::Text || wish(it).is_some())?;
    let goal = wish(&statement).map_or(&*statement, |at| {
        let wanted = &statement[at..];
        wanted.split_once(", so ").or_else(|| wanted.split_once(" so ")).map_or(wanted, |it| it.0)
    });
    Some(Job { heading: heading.span, goal: bare(goal).to_owned() })
}
