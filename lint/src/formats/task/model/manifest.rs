//! The files around the tasks: playbook.yml, PARAMS.yml and `goals/*.md`.

use itertools::Itertools;

use super::paths::{self, ProsePath, Voice};
use super::{Checks, Contract, FieldFlaw, MANIFEST_SCHEMA, PARAMS_SCHEMA, validation};
use crate::engine::Input;
use crate::span::{self, Span};
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Node, Style, Text, yaml};

pub struct Manifest {
    root: Node,
    pub is_read: bool,
    pub name: Option<Text>,
    /// The `tasks` entries, if there is such a list.
    pub listings: Option<Vec<Listing>>,
    pub vars: Vec<Text>,
    /// The skills that it gives a path.
    pub skills: Vec<Text>,
    /// Its own and its goals'.
    pub checks: Checks,
    pub unchecked_goals: Vec<UncheckedGoal>,
    /// It has a key by which a script supplies the tasks.
    pub has_task_source: bool,
    /// Of everything but `tasks`.
    pub mentions: Vec<ProsePath>,
    /// The words of its comments, sorted.
    commented: Vec<Box<str>>,
}

/// An entry of `tasks`.
pub struct Listing {
    pub name: Text,
    /// `path`, `id` or `name`.
    pub named_by: &'static str,
    /// The `playbook` or `file` that defines the task.
    pub source: Option<Text>,
    pub contract: Contract,
}

impl Manifest {
    pub(super) fn parse(input: &mut Input<'_>, flaws: &mut Vec<FieldFlaw>) -> Self {
        let text = input.text;
        let root = input.record(yaml::parse(text, 0), "the playbook cannot be loaded");
        let is_read =
            root.as_ref().is_some_and(|it| it.is_map() || it.is_null()) && !input.is_unreadable;
        let root = root.unwrap_or(Node::null(0));
        flaws.extend(validation::against(&MANIFEST_SCHEMA, text, &root, false));
        let keys_of = |key: &str| {
            let entries = root.get(key).into_iter().flat_map(Node::entries);
            entries.filter_map(|it| Text::new(&it.key))
        };
        let goals = root.get("goals").into_iter().flat_map(Node::items);
        let rest = root.entries().iter().filter(|it| it.name() != "tasks");
        let rest = rest.flat_map(|it| it.value.descendants()).unique_by(|it| it.span);
        let tasks = root.get("tasks").filter(|it| !it.items().is_empty());
        flaws.extend(tasks.into_iter().flat_map(validation::unnamed_entries));
        Self {
            is_read,
            name: root.get("name").and_then(Text::new),
            listings: tasks
                .map(|it| it.items().iter().filter_map(|it| Listing::new(it, text)).collect()),
            vars: ["inputs", "variables", "vars"].into_iter().flat_map(keys_of).collect(),
            skills: keys_of("skills").collect(),
            unchecked_goals: goals.clone().filter_map(UncheckedGoal::of).collect(),
            has_task_source: ["seed", "seeds", "wbs", "workflow"]
                .iter()
                .any(|key| root.get(key).is_some_and(|it| !it.is_null())),
            checks: Checks::of_lists(goals.chain([&root]).filter_map(|it| it.get("checks")), text),
            mentions: rest
                .filter_map(Node::as_str)
                .flat_map(|it| paths::mentions(it, Voice::Prose))
                .collect(),
            commented: commented_words(text, &root),
            root,
        }
    }

    pub fn has_in_comment(&self, word: &str) -> bool {
        self.commented.binary_search_by(|it| (**it).cmp(word)).is_ok()
    }

    /// Adds a `tasks` entry in the manner of the last one.
    pub fn add_listing(&self, text: &str, name: &str) -> Option<Edit> {
        let (tasks, last) = (self.root.get("tasks")?, self.listings.as_ref()?.last()?);
        let entry = format!("{}: {}", last.named_by, edit::yaml_string(name, true));
        let is_flow = tasks.items().last()?.style == Style::Flow || tasks.style == Style::Flow;
        edit::append(text, tasks, &if is_flow { format!("{{{entry}}}") } else { entry })
    }
}

impl Listing {
    pub(super) const NAME_KEYS: [&'static str; 3] = ["path", "id", "name"];

    fn new(entry: &Node, text: &str) -> Option<Self> {
        let named =
            Self::NAME_KEYS.into_iter().find_map(|key| Some((key, Text::new(entry.get(key)?)?)));
        let (named_by, name) = named.or_else(|| Some(("path", Text::new(entry)?)))?;
        let source = ["playbook", "file"].into_iter().find_map(|key| Text::new(entry.get(key)?));
        Some(Self {
            name,
            named_by,
            source,
            contract: Contract::new(entry.clone(), text, Vec::new()),
        })
    }

    /// Whether it is a task by itself, with no TASK.md.
    pub fn stands_alone(&self) -> bool {
        let it = &self.contract;
        self.source.is_some()
            || it.has_work
            || it.checks.has_entries
            || it.inputs.key.or(it.outputs.key).is_some()
    }
}

fn commented_words(text: &str, root: &Node) -> Vec<Box<str>> {
    if !text.contains('#') {
        return Vec::new();
    }
    let scalars = root.scalar_spans();
    let comments = text.lines().filter_map(|line| {
        let start = Span::of(line, text).start;
        let (at, _) =
            line.match_indices('#').find(|(at, _)| !span::any_contains(&scalars, start + at))?;
        Some(&line[at..])
    });
    let words =
        comments.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)));
    words.map(|it| it.trim_end_matches('.')).sorted().dedup().map(Box::from).collect()
}

/// A name that a template takes a value for.
pub struct Var {
    pub name: Text,
    pub is_required: bool,
    pub description: Option<Text>,
    /// How many lines of text its value has.
    pub lines: usize,
}

impl Var {
    pub(super) fn of_template(vars: &Node) -> Vec<Self> {
        let keys = vars.entries().iter().map(|it| {
            (&it.key, it.value.is_null() || it.value.as_str() == Some(""), lines_of(&it.value))
        });
        let vars = keys.chain(vars.items().iter().map(|name| (name, false, 0)));
        vars.filter_map(|(name, is_required, lines)| {
            Some(Self { name: Text::new(name)?, is_required, description: None, lines })
        })
        .collect()
    }
}

fn lines_of(value: &Node) -> usize {
    value.as_str().map_or(0, |it| it.trim().lines().count())
}

pub struct Params {
    /// `None` if the file does not parse, or has no such mapping.
    params: Option<Node>,
    pub vars: Vec<Var>,
}

impl Params {
    pub(super) fn parse(input: &mut Input<'_>, flaws: &mut Vec<FieldFlaw>) -> Self {
        let root = input.record(yaml::parse(input.text, 0), "the template cannot be loaded");
        flaws.extend(
            root.iter().flat_map(|it| validation::against(&PARAMS_SCHEMA, input.text, it, false)),
        );
        let params =
            root.as_ref().and_then(|it| it.get("params")).filter(|it| it.is_map() || it.is_null());
        let vars = params.into_iter().flat_map(Node::entries).filter_map(|it| {
            let is_required = it.value.get("required").and_then(Node::as_bool) == Some(true)
                && it.value.get("default").is_none_or(Node::is_null);
            let description = it.value.get("description").and_then(Text::new);
            let lines = it.value.get("default").map_or(0, lines_of);
            Some(Var { name: Text::new(&it.key)?, is_required, description, lines })
        });
        Self { vars: vars.collect(), params: params.cloned() }
    }

    pub fn is_read(&self) -> bool {
        self.params.is_some()
    }

    /// Adds `name` as optional text.
    pub fn declare(&self, text: &str, name: &str) -> Option<Edit> {
        let (params, name) = (self.params.as_ref()?, edit::yaml_string(name, true));
        if params.span.is_empty() {
            let line = Span::line_at(text, params.span.end);
            return Some(Edit::insert(line.end, format!("\n  {name}:\n    type: string")));
        }
        let written = match params.style {
            Style::Flow => format!("{name}: {{type: string}}"),
            _ => format!("{name}:\n  type: string"),
        };
        Some(Edit { stacks: !self.vars.is_empty(), ..edit::append(text, params, &written)? })
    }
}

pub struct Goal {
    pub checks: Checks,
    pub(crate) unchecked: Option<UncheckedGoal>,
    pub(crate) mentions: Vec<ProsePath>,
}

impl Goal {
    pub(super) fn parse(input: &mut Input<'_>) -> Self {
        let parsed = input.frontmatter().transpose().map(|it| it.map(|(_, root)| root));
        let root = parsed.and_then(|it| input.record(it, "the goal cannot be loaded"));
        Self {
            checks: Checks::of_lists(root.as_ref().and_then(|it| it.get("checks")), input.text),
            unchecked: root.as_ref().and_then(UncheckedGoal::of),
            mentions: paths::mentions(input.text, Voice::Prose).collect(),
        }
    }
}

/// A goal with nothing to tell whether it is met.
pub struct UncheckedGoal {
    pub id: Option<Text>,
    /// Its `id`, or else its first key.
    pub span: Span,
}

impl UncheckedGoal {
    fn of(goal: &Node) -> Option<Self> {
        let first_key = goal.entries().first()?.key.span;
        // Earlier runtimes measured a goal by `metric` or `dod`.
        let mut measures =
            ["checks", "tests", "metric", "dod"].iter().filter_map(|it| goal.get(it));
        if measures.any(super::checks::has_any) {
            return None;
        }
        let id = goal.get("id");
        Some(Self { id: id.and_then(Text::new), span: id.map_or(first_key, |it| it.span) })
    }
}
