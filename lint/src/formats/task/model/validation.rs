//! Fields that the runtime refuses: those that break a schema, and those that contradict each other.

use super::{Listing, contract, paths};
use crate::near;
use crate::prose::{self, did_you_mean};
use crate::schema::{Schema, Violation, ViolationKind};
use crate::span::Span;
use crate::syntax::{Node, Text};

pub static TASK_SCHEMA: Schema = Schema::embedded(include_str!("../../../../../schemas/task.json"));
pub static MANIFEST_SCHEMA: Schema =
    Schema::embedded(include_str!("../../../../../schemas/playbook.json"));
pub static PARAMS_SCHEMA: Schema =
    Schema::embedded(include_str!("../../../../../schemas/params.json"));

pub struct FieldFlaw {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// The key or value, and the word that was probably meant.
    pub near_miss: Option<(Text, &'static str)>,
}

impl FieldFlaw {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: Some(help.into()), near_miss: None }
    }
}

pub(super) fn against(
    schema: &'static Schema,
    text: &str,
    root: &Node,
    is_template: bool,
) -> Vec<FieldFlaw> {
    let is_filled_in = |node: &Node| is_template && node.as_str().is_some_and(paths::has_variable);
    let violations = schema.violations(text, root).into_iter();
    violations.filter(|it| !is_filled_in(it.node)).map(|it| flaw(it, root)).collect()
}

fn flaw(violation: Violation<'static, '_>, root: &Node) -> FieldFlaw {
    let Violation { kind, mut choices, keys, node, span, message } = violation;
    let written = node.as_text().unwrap_or_default();
    let help = match kind {
        ViolationKind::UnknownKey => {
            let map = keys.iter().try_fold(root, |node, key| node.get(key));
            choices.retain(|key| map.is_none_or(|it| it.entry(key).is_none()));
            Some("remove it, or move it to the top level, where it becomes a var")
        }
        _ if !choices.is_empty() => None,
        _ if node.entries().first().is_some_and(|it| it.key.is_map()) => {
            Some("put it in quotes: YAML reads a bare `{{` as a mapping")
        }
        _ if node.is_list() && keys.last() == Some(&"cmd") => {
            Some("write it as one quoted string: YAML reads a bare `[` as a list")
        }
        _ if matches!(keys[..], ["checks" | "tests"]) => {
            Some("write each check as a list item: `- {id: …, cmd: …}`")
        }
        _ if matches!(keys[..], ["inputs" | "outputs"]) => {
            Some("list the paths alone, as in `[a.md, b.md]`")
        }
        _ => None,
    };
    let near_miss = Text::new(node).zip(near::near_miss(written, choices));
    let help = near_miss.as_ref().map(|(_, meant)| did_you_mean(meant)).or(help.map(str::to_owned));
    FieldFlaw { span, message, help, near_miss }
}

pub(super) fn of_task(text: &str, map: &Node, has_body: bool, is_template: bool) -> Vec<FieldFlaw> {
    let mut flaws = against(&TASK_SCHEMA, text, map, is_template);
    flaws.extend(child_limits(map));
    flaws.extend(bare_need(map));
    flaws.extend(mode_conflicts(map, has_body));
    flaws
}

/// In CI workflows `needs` lists the jobs to wait for, and it is easily taken for that here.
fn bare_need(map: &Node) -> Option<FieldFlaw> {
    let bare = map.get("needs")?.items().iter().find(|it| it.as_str().is_some())?;
    Some(FieldFlaw::new(
        bare.span,
        "an item of `needs` must be a mapping with `id` and `cmd`",
        "to wait for a task, list it under `depends_on`",
    ))
}

fn child_limits(map: &Node) -> Option<FieldFlaw> {
    let spawn = map.get("spawn")?;
    let (least, most) = (spawn.get("min_children")?, spawn.get("max_children")?.as_integer()?);
    let message = format!("`spawn.min_children` is above `spawn.max_children`, which is {most}");
    (least.as_integer()? > most && most > 0)
        .then(|| FieldFlaw::new(least.span, message, "lower the one or raise the other"))
}

fn mode_conflicts(map: &Node, has_body: bool) -> Vec<FieldFlaw> {
    let Some(node) = map.get("mode") else { return Vec::new() };
    let Some(mode @ ("task" | "leaf" | "spawner" | "converger" | "gateway")) = node.as_str() else {
        return Vec::new();
    };
    let key = |key| Some(map.entry(key).filter(|it| !it.value.one_or_many().is_empty())?.key.span);
    let is_gateway = mode == "gateway";
    let conflicts = [
        (key("spawn").filter(|_| mode != "spawner"), "`spawn`", "spawner"),
        (
            contract::loop_key(map).filter(|_| mode != "converger" && !is_gateway),
            "a `converge` loop",
            "converger",
        ),
        (key("outputs").filter(|_| is_gateway), "`outputs`", "task"),
        ((is_gateway && has_body).then_some(node.span), "a body", "task"),
    ];
    let flaws = conflicts.into_iter().filter_map(|(span, what, right)| {
        let message = format!("a task with `mode: {mode}` cannot have {what}");
        Some(FieldFlaw::new(span?, message, format!("use `mode: {right}`, or remove {what}")))
    });
    flaws.collect()
}

pub(super) fn unnamed_entries(tasks: &Node) -> impl Iterator<Item = FieldFlaw> {
    let is_unnamed = |entry: &&Node| {
        entry.is_map()
            && !Listing::NAME_KEYS
                .iter()
                .chain(&["playbook", "file"])
                .any(|key| entry.entry(key).is_some())
    };
    tasks.items().iter().filter(is_unnamed).map(|entry| {
        let span = entry.entries().first().map_or(entry.span, |it| it.key.span);
        let message = format!("an item of `tasks` has no {}", prose::one_of(Listing::NAME_KEYS));
        FieldFlaw::new(span, message, "name the task's folder with `path`")
    })
}
