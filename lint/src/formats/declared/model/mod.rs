//! What each pack finds in one file.

mod body;
mod names;
mod sections;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use body::Body;
pub use names::{Name, Origin, Page, innermost};
pub use sections::Heading;

use super::pack::{Check, Finder, Pack, Pattern, Placeholders, Test};
use crate::engine::{Input, Model};
use crate::span::{self, Span};
use crate::syntax::{Node, frontmatter};

const RANGE_MARKS: [&str; 4] = ["-", "–", "..", "~"];

pub struct Declared {
    /// Null if the file has none, and `None` if no pack reads it or it does not parse.
    pub frontmatter: Option<Node>,
    pub body: usize,
    /// Only if a kind asks for sections.
    pub headings: Vec<Heading>,
    pub readings: Vec<Reading>,
}

impl Model for Declared {
    fn text_needed(&self) -> usize {
        if self.frontmatter.is_some() { self.body.saturating_sub(1) } else { 0 }
    }
}

/// What a path is to one pack.
#[derive(Clone)]
pub struct Membership {
    pub pack: Arc<Pack>,
    pub kinds: Vec<usize>,
    pub placeholders: Placeholders,
    /// What each placeholder of the pack holds.
    scope: Vec<Box<str>>,
}

pub struct Reading {
    pub member: Membership,
    /// Both by sort, then in file order.
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// For each check that applies to anything here, by the position of the check.
    pub trials: Vec<Trial>,
}

pub struct Item {
    pub sort: usize,
    pub name: Name,
    pub parent: Option<usize>,
}

pub struct Link {
    pub sort: usize,
    pub name: Name,
    /// Whether the link before it starts a range that this one ends.
    pub ends_range: bool,
}

pub struct Trial {
    pub check: usize,
    /// Those that `when` and `unless` keep: the positions of items, or `None` for the file.
    pub subjects: Vec<Option<usize>>,
    /// The lines that `contains` matches, or the text that `forbid` does.
    pub matches: Vec<Span>,
}

impl Membership {
    pub fn of(pack: &Arc<Pack>, path: &str) -> Option<Self> {
        let (mut kinds, mut placeholders, mut scope) = (Vec::new(), 0, Vec::new());
        for (at, kind) in pack.kinds.iter().enumerate() {
            let Some(held) = kind.files.iter().find_map(|it| it.fit(path)) else { continue };
            if kind.except.iter().any(|it| it.fit(path).is_some()) {
                continue;
            }
            scope.resize(pack.placeholders, Box::default());
            for (placeholder, text) in held {
                if placeholders & 1 << placeholder == 0 {
                    scope[placeholder] = text.into();
                }
            }
            placeholders |= kind.placeholders;
            kinds.push(at);
        }
        (!kinds.is_empty()).then(|| Self { pack: pack.clone(), kinds, placeholders, scope })
    }

    /// What these placeholders hold. Files agree if it is the same for all that both have.
    pub fn scope(&self, placeholders: Placeholders) -> Vec<&str> {
        let held = self.scope.iter().enumerate().filter(|(at, _)| placeholders & 1 << at != 0);
        held.map(|(_, text)| &**text).collect()
    }

    pub fn is_of(&self, kinds: &[usize]) -> bool {
        self.kinds.iter().any(|it| kinds.contains(it))
    }

    pub(super) fn has(&self, finder: &Finder) -> bool {
        self.is_of(&finder.kinds)
    }

    pub fn reads_frontmatter(&self) -> bool {
        self.kinds.iter().any(|it| self.pack.kinds[*it].schema.is_some())
            || self.pack.finders().any(|it| it.is_field() && self.has(it))
    }
}

impl PartialEq for Membership {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pack, &other.pack)
            && self.kinds == other.kinds
            && self.scope == other.scope
    }
}

pub fn parse(input: &mut Input<'_>, memberships: &[Membership]) -> Declared {
    let text = if input.is_unreadable { "" } else { input.text };
    let start =
        input.reading.frontmatter.map_or_else(|| frontmatter::body_start(text), |it| it.body);
    let body = Body::read(text, start.min(text.len()));
    let is_read = !input.is_unreadable && memberships.iter().any(Membership::reads_frontmatter);
    let frontmatter = if is_read { read_frontmatter(input) } else { None };
    let page = Page { path: input.path, text, body: &body, frontmatter: frontmatter.as_ref() };
    let readings = memberships.iter().map(|it| Reading::new(it.clone(), page)).collect();
    let has_sections =
        |it: &Membership| it.kinds.iter().any(|kind| !it.pack.kinds[*kind].sections.is_empty());
    let headings =
        if memberships.iter().any(has_sections) { Heading::all(&body) } else { Vec::new() };
    Declared { frontmatter, body: start, headings, readings }
}

/// The reading of a built-in format wins, since that is the runtime's.
fn read_frontmatter(input: &mut Input<'_>) -> Option<Node> {
    if input.faults.iter().any(|it| it.is_fatal()) {
        return None;
    } else if let Some(root) = input.models.iter().find_map(|it| it.frontmatter(input.path)) {
        return Some(root.clone());
    }
    let parsed = input.frontmatter().map(|it| it.map_or(Node::null(0), |(_, root)| root));
    match input.reading.frontmatter_is_not_yaml {
        true => parsed.ok(),
        false => input.record(parsed, "its keys are not checked"),
    }
}

impl Reading {
    pub fn new(member: Membership, page: Page<'_>) -> Self {
        let pack = member.pack.clone();
        let mut reading = Self { member, items: Vec::new(), links: Vec::new(), trials: Vec::new() };
        reading.find_items(&pack, page);
        reading.find_links(&pack, page);
        let trials =
            pack.checks.iter().enumerate().filter_map(|(at, it)| reading.trial(at, it, page.body));
        reading.trials = trials.collect();
        reading
    }

    fn find_items(&mut self, pack: &Pack, page: Page<'_>) {
        for (sort, declared) in pack.items.iter().enumerate() {
            if !self.member.has(&declared.finder) {
                continue;
            }
            let names = declared.finder.find(page, true);
            let Some(under) = declared.under else {
                self.items.extend(names.into_iter().map(|name| Item { sort, name, parent: None }));
                continue;
            };
            let first = self.items.partition_point(|it| it.sort < under);
            let parents = self.items_of(under).iter().map(|it| &it.name).collect_vec();
            let owners = innermost(&parents, names.iter().map(|it| it.span.start));
            for (mut name, owner) in names.into_iter().zip(owners) {
                let Some(parent) = owner.map(|it| first + it) else { continue };
                name.text = [&self.items[parent].name.text, ".", &name.text].concat().into();
                self.items.push(Item { sort, name, parent: Some(parent) });
            }
        }
    }

    fn find_links(&mut self, pack: &Pack, page: Page<'_>) {
        for (sort, declared) in pack.links.iter().enumerate() {
            if !self.member.has(&declared.finder) {
                continue;
            }
            let items = declared.to.iter().flat_map(|it| self.items_of(*it));
            let written = items.filter(|it| !matches!(it.name.origin, Origin::File(_)));
            let definitions: FxHashSet<Span> = written.map(|it| it.name.span).collect();
            let mut last_end = None;
            for name in declared.finder.find(page, false) {
                if definitions.contains(&name.span) {
                    continue;
                }
                let between = last_end.and_then(|end| page.text.get(end..name.span.start));
                last_end = Some(name.span.end);
                self.links.push(Link {
                    sort,
                    name,
                    ends_range: between.is_some_and(is_range_mark),
                });
            }
        }
    }

    fn trial(&self, at: usize, check: &Check, body: &Body<'_>) -> Option<Trial> {
        let each = &check.each;
        let mut subjects = Vec::from_iter(self.member.is_of(&each.kinds).then_some(None));
        if !each.items.is_empty() {
            subjects
                .extend(self.items.iter().positions(|it| each.items.contains(&it.sort)).map(Some));
        }
        if subjects.is_empty() {
            return None;
        }
        for (pattern, is_wanted) in [(&each.when, true), (&each.unless, false)] {
            if let Some(pattern) = pattern {
                let lines = body.matching(pattern);
                subjects.retain(|it| self.holds_any(*it, &lines) == is_wanted);
            }
        }
        let matches = match &check.test {
            Test::Contains(pattern) => body.matching(pattern),
            Test::Forbid(pattern) => forbidden(pattern, body),
            _ => Vec::new(),
        };
        Some(Trial { check: at, subjects, matches })
    }

    pub fn items_of(&self, sort: usize) -> &[Item] {
        span::starting_in(&self.items, Span::new(sort, sort + 1), |it| it.sort)
    }

    pub fn extent(&self, subject: Option<usize>) -> Span {
        subject.map_or(Span::new(0, usize::MAX), |it| self.items[it].name.extent)
    }

    /// Whether any of `spans`, which are sorted, starts in the extent of `subject`.
    pub fn holds_any(&self, subject: Option<usize>, spans: &[Span]) -> bool {
        !span::starting_in(spans, self.extent(subject), |it| it.start).is_empty()
    }

    /// The part of an item's name that is written at its place.
    pub fn own_name(&self, item: usize) -> &str {
        let Item { name, parent, .. } = &self.items[item];
        &name.text[parent.map_or(0, |it| self.items[it].name.text.len() + 1)..]
    }
}

fn is_range_mark(between: &str) -> bool {
    // The second end may repeat a prefix that is no part of its name, as in `R3-R5`.
    let between = between.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let mark = between.strip_prefix(' ').unwrap_or(between);
    RANGE_MARKS.contains(&mark.strip_suffix(' ').unwrap_or(mark))
}

fn forbidden(pattern: &Pattern, body: &Body<'_>) -> Vec<Span> {
    let lines = body.candidates(pattern).filter(|it| it.is_prose());
    let matches = lines.flat_map(|line| pattern.matches(&body.text, line.span));
    let is_shown = |span: &Span| {
        let regions = body.regions();
        !regions.in_code_span(span.start) && !regions.in_comment(span.start)
    };
    let outside_comments =
        |span: Span| if body.has_comment_in(span) { span.trimmed(&body.text) } else { span };
    matches
        .filter(|it| !it.is_empty())
        .map(outside_comments)
        .filter(|it| !it.is_empty())
        .filter(is_shown)
        .collect()
}
